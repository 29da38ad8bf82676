package agent

import (
	"cmp"
	"context"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"copsh/interp/parse"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"

	"copsh/internal/copilot/agent/console"
	"copsh/internal/copilot/risk"
	"copsh/internal/copilot/risk/dryrun"
	"copsh/internal/plaintext"
	"copsh/internal/term"
)

// programs returns the names of the commands in a line, or nil if one is only known when it runs.
func programs(line string) (names []string) {
	for node := range syntax.Preorder(parse.Tree(line)) {
		if call, ok := node.(*syntax.CallExpr); ok && len(call.Args) > 0 {
			if name := call.Args[0].Lit(); name == "" {
				return nil
			} else if !slices.Contains(names, name) {
				names = append(names, name)
			}
		}
	}
	return names
}

// approve returns the line that may run, or "" if the user skips it.
func (a *agent) approve(line string) (approved string, err error) {
	names := programs(line)
	if a.Yes || names != nil && !slices.ContainsFunc(names, func(name string) bool { return !slices.Contains(a.always, name) }) {
		return line, nil
	}
	question, letters := "Run it, edit it, or skip it?", "Res"
	if names != nil {
		question, letters = "Run it, edit it, skip it, or always run "+strings.Join(names, " and ")+"?", "Resa"
	}
	err = a.aside(func() (err error) {
		a.UI.Echo(line)
		switch a.UI.Ask(question, letters) {
		case term.Cancelled:
			return context.Canceled
		case 'e':
			approved, err = a.Edit("$ ", line)
		case 'a':
			a.always = append(a.always, names...)
			fallthrough
		case 'r':
			approved = line
		}
		return err
	})
	return strings.TrimSpace(approved), err
}

// confirm asks about something that --yes covers.
func (a *agent) confirm(question string) (allowed bool, err error) {
	if a.Yes {
		return true, nil
	}
	err = a.aside(func() error {
		answer := a.UI.Ask(question, "Yn")
		if allowed = answer == 'y'; answer == term.Cancelled {
			return context.Canceled
		}
		return nil
	})
	return allowed, err
}

// insist asks about something risky, whatever --yes says. It returns "" if that may run, and else why not.
func (a *agent) insist(command string, risks risk.List) (refusal string) {
	const shown = 600
	reason := "it " + strings.Join(risks.Strings(), ", and ")
	_ = a.aside(func() error {
		if a.UI.Warn("about to run: "+clip(command, shown), ""); !a.UI.CanAsk() {
			a.UI.Fail("refused: "+reason, "that needs a yes, typed on a terminal")
			refusal = "refused, since " + reason + ", and there is no user to allow that"
		} else if !a.UI.ConfirmRisks(risks.Strings()) {
			refusal = "refused by the user, since " + reason
		}
		return nil
	})
	return refusal
}

// judge answers the shell's question about a command that it is about to run.
func (a *agent) judge(r console.Report) {
	// Whoever lets a download be run has agreed to the shell that is fed it.
	covered := len(r.Risks) == 1 && r.Risks.Has(risk.Unchecked) && a.allowed.Has(risk.FromNetwork)
	refusal := ""
	if !covered {
		refusal = a.insist(r.Command, r.Risks)
	}
	if a.refusal = cmp.Or(refusal, a.refusal); refusal == "" {
		a.allowed = append(a.allowed, r.Risks...)
	}
	r.Allow(refusal == "")
}

// judgeTyping decides whether keys may be pressed. A line that they would enter is judged as a command, since a
// program may run it. Where the program is known to, it needs approval too.
func (a *agent) judgeTyping(keys string, s *step) (allowed bool, err error) {
	all := a.typed + keys
	end := strings.LastIndexAny(all, "\r\n\x04\x0f") // Ctrl-D and Ctrl-O enter a line too
	if end > 0 || end == 0 && all[0] != '\x04' {
		line := strings.ReplaceAll(all[:end], "\r", "\n")
		kind, dir := a.console.Listener()
		if risks := a.risksOfTyping(line, kind, cmp.Or(dir, a.dir)); len(risks) > 0 {
			s.result = a.insist(strconv.Quote(line), risks)
		} else if kind != console.Program {
			if allowed, err = a.confirm("Type " + strconv.Quote(line) + "?"); !allowed {
				s.result = "skipped by the user"
			}
		}
		s.isCommand = kind == console.Shell && s.result == ""
	}
	if s.result != "" {
		return false, err
	}
	// Ctrl-C discards what has been typed.
	a.typed = all[max(end, strings.LastIndexByte(all, '\x03'))+1:]
	return true, nil
}

// risksOfTyping knows nothing of the variables of a nested shell, nor what history or completion would make of a line.
func (a *agent) risksOfTyping(line string, kind console.Listener, dir string) risk.List {
	line = line[strings.LastIndexByte(line, '\x03')+1:]
	env := expand.FuncEnviron(func(name string) string {
		if name == "IFS" || kind != console.Shell {
			return ""
		}
		return cmp.Or(map[string]string{"HOME": a.Here.Getenv("HOME")}[name], dryrun.Unknown)
	})
	risks := risk.Of(plaintext.Safe(line), risk.Env{Dir: dir, Env: env})
	if kind != console.Shell {
		return risks.Without(risk.Unchecked)
	}
	recalls := regexp.MustCompile(`^\^|![^\s=("']`).MatchString(line)
	opaque := plaintext.Safe(line) != line || strings.Contains(line, "\t") || strings.HasSuffix(line, `\`) || parse.Tree(line) == nil || recalls
	if opaque && !risks.Has(risk.Unchecked) {
		risks = append(risks, risk.Risk{Kind: risk.Unchecked})
	}
	return risks
}
