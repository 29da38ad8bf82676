package copilot

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"copsh/internal/config"
	modelcontext "copsh/internal/copilot/context"
	"copsh/internal/copilot/failures"
	"copsh/internal/copilot/repair"
	"copsh/internal/copilot/rule"
	"copsh/internal/secret"
	"copsh/internal/store"
	"copsh/internal/sys/cmdline"
)

// Explain has the model explain the last failure, and offers its fixes. It returns the status of the fix that ran, or
// 0 if none did.
func (c *Copilot) Explain() (status int, err error) {
	d, found := c.latestFailure()
	if !found {
		return 0, errors.New("nothing has failed; to ask something, type ?? and a question")
	}
	c.session.line.declined = false
	c.session.line.private = c.lastFailureIsPrivate()

	cdPrefix := ""
	if dir := string(d.failure.Dir); dir != c.shell.Dir() && d.failure.Dir.IsDir() {
		cdPrefix = cmdline.Join("cd", dir) + " && "
		c.note("In " + c.abbreviate(dir) + ":")
	}
	c.note("$ " + d.failure.Line)

	loop := &repairLoop{copilot: c, tried: []string{d.failure.Line}, failures: []diagnosedFailure{d}}
	chosen, err := loop.explain(d, cdPrefix)
	if chosen == nil {
		return 0, err
	}
	loop.run(loop.attempt(*chosen, cdPrefix))
	return loop.status, nil
}

func (c *Copilot) lastFailureIsPrivate() bool {
	return c.session.lastFailure != nil && c.session.lastFailure.private
}

// explain shows the explanation that the memory has, or else the model's. It returns the fix that the user chose.
func (l *repairLoop) explain(d diagnosedFailure, cdPrefix string) (*rule.Fix, error) {
	c := l.copilot
	if fix, isKnown := d.knownFix(); isKnown {
		c.note("This error is known, so nothing was sent.")
		c.user.Notify(Notice{Kind: Answer, Text: explanationOf(d, fix)})
		askAnyway := askModelChoice(c.Settings(), d.secrets, "anyway")
		chosen, wantsModel := l.chooseWithPrefix(cdPrefix, d, []rule.Fix{fix}, askAnyway)
		if !wantsModel {
			return chosen, nil
		}
	}
	fixes, err := l.askModel()
	if err != nil {
		return nil, err
	}
	chosen, _ := l.chooseWithPrefix(cdPrefix, d, fixes)
	return chosen, nil
}

// explanationOf returns the answer that a fix came in, or for a rule's fix one of the same form.
func explanationOf(d diagnosedFailure, fix rule.Fix) string {
	if fix.Explanation != "" {
		return fix.Explanation
	}
	const form = "**Error:** exit %d\n**Cause:** %s\n**Fix:**\n```sh\n%s\n```"
	return fmt.Sprintf(form, d.failure.Status, d.diagnosis.Cause, fix.Command)
}

// chooseWithPrefix is chooseFix for fixes that may first have to go to the failure's directory.
func (l *repairLoop) chooseWithPrefix(
	cdPrefix string, d diagnosedFailure, fixes []rule.Fix, others ...string,
) (chosen *rule.Fix, wantsOther bool) {
	c := l.copilot
	if !c.user.Presence().SeesAnswers {
		return nil, false
	}
	for i := range fixes {
		fixes[i] = fixes[i].Prefixed(cdPrefix)
		// The risks are judged again, since they depend on the directory.
		if !fixes[i].IsChoice {
			fixes[i].Risks = nil
		}
	}
	fixes = c.vetFixes(d.secrets, fixes, l.tried...)
	if len(fixes) == 0 && len(others) == 0 {
		return nil, false
	}
	d.failure.Line = cdPrefix + d.failure.Line
	return l.choose(fixes, c.editorOfferFor(d.failure), others...)
}

// latestFailure returns this shell's last failure, or else the latest that any shell has stored.
func (c *Copilot) latestFailure() (d diagnosedFailure, found bool) {
	usesMemory := c.Settings().UseCache && !c.lastFailureIsPrivate()
	if kept := c.session.lastFailure; kept != nil {
		d.failure = kept.failure
		d.secrets = c.secretsIn(string(kept.failure.Dir))
		d.secrets.masker.Inherit(kept.secrets.masker)
	} else {
		stored := c.storedFailures()
		if len(stored) == 0 {
			return d, false
		}
		d = c.restoreFailure(stored[0])
	}
	if usesMemory && c.hasStore() {
		c.recall(&d)
	}
	return d, true
}

// restoreFailure makes a failure of one that was stored, with its secrets masked.
func (c *Copilot) restoreFailure(stored store.Failure) diagnosedFailure {
	d := diagnosedFailure{secrets: c.secretsIn(stored.Dir)}
	d.secrets.masker.AssumeMasked(stored.Line + "\n" + stored.Output)
	whole := rule.Failure{
		Command: c.Command().In(stored.Dir),
		Shell:   c.ruleShell(),
		Line:    stored.Line,
		Status:  stored.Status,
		Output:  stored.Output,
	}
	// With no plugins, this only finds which command of the line failed.
	d.failure, _, _ = repair.DiagnoseLine(whole, nil, c.riskEnv())
	d.failure.Line = stored.Line
	return d
}

// askModel has the model explain the failures so far, and returns its fixes.
func (l *repairLoop) askModel() ([]rule.Fix, error) {
	c := l.copilot
	model, err := c.Connect()
	if err != nil {
		return nil, err
	}
	// The failure's own directory has the .env file that its output and its fix are about.
	first := l.failures[0]
	model.switchSecrets(first.secrets)

	var all []rule.Failure
	for _, d := range l.failures {
		all = append(all, d.failure)
	}
	proposed, err := model.explain(all)
	if err != nil {
		return nil, err
	}
	l.modelAnswered = true

	// A fix proves itself by running the failed line again, unless that was stored with a secret masked.
	retried := first.failure
	if strings.Contains(retried.Line, secret.Placeholder) {
		retried = rule.Failure{}
	}
	fixes := model.fixesIn(proposed, retried)
	excluded := append(slices.Clone(l.tried), first.failure.Line)
	fixes = c.vetFixes(model.secrets, fixes, excluded...)
	if len(fixes) > 0 && fixes[0].Edit == nil && first.incident != nil {
		c.withMemory(func(m *failures.Memory) error { return m.SaveModelFix(first.incident, fixes[0]) })
	}
	return fixes, nil
}

// explain sends a failure and those of the fixes that were tried for it, and shows the answer.
func (m *ModelSession) explain(tried []rule.Failure) (proposal, error) {
	m.learnSecrets()
	builder := m.contextBuilder()
	// A briefing says all that the report would say of the project, and a user who wants none wants neither.
	if m.mayBrief() || m.sharing() == config.ShareNever {
		builder.IncludeProject = false
	}
	report := builder.FailureReport(tried)
	along, err := m.share(shareRequest{
		subject:       "the failure",
		untyped:       report,
		briefingBytes: modelcontext.MaxBriefing,
		reported:      &tried[len(tried)-1],
	})
	if err != nil {
		return proposal{}, err
	}
	m.noteShared(along)
	request := builder.Explanation(along.text() + report)
	reply, err := m.ask(request, holdJSON)
	if err != nil {
		return proposal{}, err
	}
	m.keepForFollowUp(exchange{question: report, answer: reply.Text, isAboutOutput: true, hasContext: true})
	return m.proposeAfter(request, reply.Text, editSite{here: tried[0].Command, isForFailure: true}), nil
}
