package copsh

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	modelcontext "copsh/internal/copilot/context"
	"copsh/internal/copilot/failures"
	"copsh/internal/copilot/repair"
	"copsh/internal/copilot/rule"
	"copsh/internal/llm"
	"copsh/internal/secret"
	"copsh/internal/store"
	"copsh/internal/sys/cmdline"
	"copsh/internal/term"
	"copsh/interp"
)

func (c *Copilot) explain(sh *interp.Shell, args []string) int {
	if len(args) > 0 {
		newFlags(sh, "explain").Usage()
		return misuse
	}
	d, found := c.latest(sh)
	if !found {
		return complain(sh, errors.New("nothing has failed; to ask something, type ?? and a question"))
	}
	c.line.declined, c.line.private = false, c.last != nil && c.last.private
	m := &mending{Copilot: c, sh: sh, tried: []string{d.Line}, failures: []diagnosed{d}}
	u, prefix := c.UI(sh), ""
	if string(d.Dir) != sh.Dir(false) && sh.IsDir(string(d.Dir)) {
		prefix = cmdline.Join("cd", string(d.Dir)) + " && "
		u.Note("In " + sh.AbbreviateHome(string(d.Dir)) + ":")
	}
	u.Note("$ " + d.Line)
	chosen := m.chooseExplained(d, prefix)
	if chosen.Command == "" {
		return m.status
	}
	m.loop(m.attempt(chosen, prefix))
	return sh.Status()
}

// chooseExplained shows the explanation that the memory has, or else the model's, and offers the fixes after a prefix.
func (m *mending) chooseExplained(d diagnosed, prefix string) rule.Fix {
	choose := func(fixes []rule.Fix, others ...term.Item) (rule.Fix, bool) {
		if !m.showsMenus(m.sh) {
			return rule.Fix{}, false
		}
		for i := range fixes {
			fixes[i].Command, fixes[i].Risks = prefix+fixes[i].Command, nil
		}
		return m.choose(m.sh, d.secrets.vet(fixes, m.tried...), others...)
	}
	if f, known := d.known(); known {
		m.UI(m.sh).Note("This error is known, so nothing was sent.")
		out := newPage(m.sh)
		out.add(cmp.Or(f.Explanation, fmt.Sprintf("**Error:** exit %d\n**Cause:** %s\n**Fix:**\n```sh\n%s\n```", d.Status, d.Cause, f.Command)))
		out.end()
		settings, _ := m.Settings(m.sh)
		if chosen, other := choose([]rule.Fix{f}, askItem(settings, d.secrets, "anyway")); !other {
			return chosen
		}
	}
	chosen, _ := choose(m.explained())
	return chosen
}

// latest returns this shell's last failure, or else the latest of any shell.
func (c *Copilot) latest(sh *interp.Shell) (d diagnosed, found bool) {
	settings, set := c.Settings(sh)
	var stored []store.Failure
	if c.last == nil && hasStore(sh) {
		c.withMemory(sh, func(m *failures.Memory) (err error) {
			stored, err = m.Failures("")
			return err
		})
	}
	switch {
	case c.last != nil:
		d.Failure, d.secrets = c.last.Failure, secretsIn(sh, string(c.last.Dir))
		d.secrets.Inherit(c.last.secrets.Masker)
	case len(stored) == 0:
		return d, false
	default:
		f := stored[0]
		d.secrets = secretsIn(sh, f.Dir)
		d.secrets.Assume(f.Line + "\n" + f.Output)
		d.Failure = rule.Failure{Command: here(sh).In(f.Dir), Shell: view{sh, set}, Line: f.Line, Status: f.Status, Output: f.Output}
		d.Failure, _, _ = repair.Investigate(d.Failure, nil, Scene(sh))
		d.Line = f.Line
	}
	if settings.UseCache && hasStore(sh) && (c.last == nil || !c.last.private) {
		c.recall(sh, &d)
	}
	return d, true
}

// explained has the model explain the failures so far, and returns its fixes, each of which proves itself.
func (m *mending) explained() (fixes []rule.Fix) {
	l, err := m.connect(m.sh)
	if err != nil {
		m.status = complain(m.sh, err)
		return nil
	}
	// The failure's own directory has the .env that its output and its fix are about.
	first := m.failures[0]
	first.secrets.Inherit(l.Masker)
	l.Masker, l.secrets = first.secrets.Masker, first.secrets
	report := l.report(m.failures)
	var answer llm.Answer
	if err = l.agree(report); err == nil {
		answer, err = l.consult(l.builder().Explanation(report), true)
	}
	if m.status = complain(m.sh, err); err != nil {
		return nil
	}
	l.remember(report, answer.Text)
	m.consulted, fixes = true, l.fixesIn(answer.Text)
	for i, f := range fixes {
		// A stored line may have lost a secret, and then cannot be run again.
		if !strings.Contains(first.Line, secret.Placeholder) {
			fixes[i].Command = repair.Verifying(first.Failure, f.Command)
		}
	}
	fixes = l.secrets.vet(fixes, append(slices.Clip(m.tried), first.Line)...)
	if len(fixes) > 0 && first.incident != nil {
		m.withMemory(m.sh, func(known *failures.Memory) error { return known.Suggested(first.incident, fixes[0]) })
	}
	return fixes
}

// report returns what the model is told of some failures.
func (l *link) report(all []diagnosed) string {
	var failures []rule.Failure
	for _, d := range all {
		failures = append(failures, d.Failure)
	}
	return l.builder().FailureReport(failures)
}

func (l *link) builder() modelcontext.Builder {
	_, set := l.c.Settings(l.sh)
	return modelcontext.Builder{Mask: l.Mask, Plugins: set, IncludeProject: l.settings.IncludeProjectContext}
}
