package copilot

import (
	"context"
	"errors"
	"slices"
	"strconv"
	"strings"

	"copsh/internal/config"
	"copsh/internal/copilot/failures"
	"copsh/internal/copilot/repair"
	"copsh/internal/copilot/rule"
	"copsh/internal/llm"
)

// repairLoop offers fixes for a failed line, runs the one that is chosen, and goes round again if that fails too.
type repairLoop struct {
	copilot *Copilot
	// tried holds the line that failed, and then each fix that has been run.
	tried []string
	// failures holds the failure that the model would be asked about, and then those of the model's fixes.
	failures      []diagnosedFailure
	modelAnswered bool
	// status is that of the last line that ran.
	status int
}

// run goes round until there is no failure left, or no fix is chosen.
func (l *repairLoop) run(failure *rule.Failure) {
	c := l.copilot
	for failure != nil && !c.session.line.declined {
		settings := c.Settings()
		if !settings.Assist {
			return
		}
		c.user.Notify(Notice{Kind: OutputEnded})
		if len(l.tried) > settings.MaxFixAttempts {
			c.reportExit(failure.Status, "no more fixes are offered after "+strconv.Itoa(settings.MaxFixAttempts))
			return
		}

		diagnosed := c.diagnose(*failure, l.tried...)
		l.failures = append(l.failures, diagnosed)
		c.watchFailure(diagnosed)
		c.noteIfSlip(diagnosed)
		chosen := l.offer(diagnosed, settings)
		if chosen == nil {
			return
		}
		failure = l.attempt(*chosen, "")
	}
}

func (c *Copilot) reportExit(status int, cause string) {
	c.user.Notify(Notice{Kind: Failure, Text: "exit " + strconv.Itoa(status), Detail: cause})
}

// offer says what went wrong and shows the menu. It returns the fix to run next, or nil.
func (l *repairLoop) offer(d diagnosedFailure, settings config.Settings) *rule.Fix {
	c := l.copilot
	presence := c.user.Presence()
	fixes := d.diagnosis.Fixes
	changes := c.changesSinceSuccess(d.failure)
	nothingToSay := len(fixes) == 0 && d.diagnosis.Cause == "" && len(changes) == 0
	if nothingToSay && !presence.HasTerminal {
		return nil
	}
	showsMenuFirst := !presence.CanAsk || !l.asksModelAtOnce(d, settings)
	if len(fixes) == 0 && showsMenuFirst && c.canOfferQuietly() {
		l.offerQuietly(d, settings, changes)
		return nil
	}
	c.reportExit(d.failure.Status, d.diagnosis.Cause)
	if len(changes) > 0 {
		c.note("  " + sinceItPassed(changes))
	}

	if settings.AutoExecute && presence.HasTerminal && !l.modelAnswered && mayRunUnasked(fixes) {
		return &fixes[0]
	}
	editor := c.editorOfferFor(d.failure)
	if showsMenuFirst {
		chosen, wantsModel := l.choose(fixes, editor, askModelChoice(settings, d.secrets, "to explain and fix"))
		if !wantsModel {
			return chosen
		}
		// The user chose the model over these fixes, so they are not offered again.
		fixes = nil
	}
	return l.chooseFromModel(fixes, editor, showsMenuFirst)
}

func sinceItPassed(changes []string) string {
	return "since it last passed here: " + strings.Join(changes, "; ")
}

// chooseFromModel asks the model, and shows the menu of its fixes and then some others. It returns the fix to run next,
// or nil.
func (l *repairLoop) chooseFromModel(others []rule.Fix, editor *editorOffer, editorWasOffered bool) *rule.Fix {
	c := l.copilot
	fromModel, err := l.askModel()
	if err != nil {
		c.reportModelError(err)
	}
	fixes := repair.Vet(slices.Concat(fromModel, others), c.riskEnv())
	// The user has just passed over the editor, so that alone is not worth a second menu.
	if editorWasOffered && len(fixes) == 0 {
		return nil
	}
	chosen, _ := l.choose(fixes, editor)
	return chosen
}

// reportModelError shows why a model gave no answer, unless that was the user's own doing.
func (c *Copilot) reportModelError(err error) {
	if !errors.Is(err, ErrDeclined) && !errors.Is(err, context.Canceled) {
		c.user.Notify(Notice{Kind: Error, Text: err.Error()})
	}
}

// choose shows the menu for the latest failure: some fixes, some other choices, and the editor unless that is nil.
func (l *repairLoop) choose(fixes []rule.Fix, editor *editorOffer, others ...string) (chosen *rule.Fix, isOther bool) {
	c := l.copilot
	if editor == nil {
		chosen, other := c.chooseFix(fixes, others...)
		return chosen, other != Dismissed
	}
	// Each entry needs a digit of its own, and so do the editor and Cancel.
	const maxEntries = 7
	fixes = fixes[:min(len(fixes), maxEntries-len(others))]
	chosen, other := c.chooseFix(fixes, append(slices.Clone(others), "Open "+editor.place)...)
	if other != len(others) {
		return chosen, other != Dismissed
	}
	return l.editAndOfferRetry(*editor), false
}

// editAndOfferRetry opens the editor. If that changes the file, it offers the failed line again.
func (l *repairLoop) editAndOfferRetry(editor editorOffer) *rule.Fix {
	c := l.copilot
	wasWritten := c.openEditor(editor, l.isHiddenBySpace())
	if !wasWritten {
		return nil
	}
	again := rule.Fix{Command: editor.retry, Source: rule.FromUser}
	chosen, _ := c.chooseFix(repair.Vet([]rule.Fix{again}, c.riskEnv()))
	return chosen
}

// isHiddenBySpace reports whether a space before the failed line has kept it out of the history. The lines that
// follow from it then get one too.
func (l *repairLoop) isHiddenBySpace() bool {
	return l.copilot.session.line.private && strings.HasPrefix(l.tried[0], " ")
}

// mayRunUnasked reports whether auto_execute covers the best fix. It never covers a risk, a model's guess, a change
// to the text of a file, commands that copsh has only seen the user run, or a choice that is the user's.
func mayRunUnasked(fixes []rule.Fix) bool {
	if len(fixes) == 0 {
		return false
	}
	best := fixes[0]
	changesText := best.Edit != nil || repair.RewritesFiles(best.Command)
	return len(best.Risks) == 0 && !best.IsUntried() && !best.IsLearnt() && !changesText && !best.IsChoice
}

// asksModelAtOnce reports whether the model is asked with no menu first.
func (l *repairLoop) asksModelAtOnce(d diagnosedFailure, settings config.Settings) bool {
	// Once the user has asked the model, it is told how its fix went.
	if l.modelAnswered && len(l.failures) > 1 {
		return true
	}
	_, isKnown := d.knownFix()
	return settings.AutoExplain && !isKnown && hasModel(settings, d.secrets.keys)
}

// askModelChoice returns the menu's entry for asking the model.
func askModelChoice(settings config.Settings, s secrets, purpose string) string {
	return "Ask " + modelTitle(settings, s) + " " + purpose
}

// modelTitle returns what to call the model that would be asked. It names none that the user has not set up.
func modelTitle(settings config.Settings, s secrets) string {
	if !hasModel(settings, s.keys) {
		return "a model"
	}
	provider, _ := llm.Chosen(settings, s.keys) // hasModel has seen that there is one
	return provider.Title
}

// hasModel reports whether a model can be asked without setting one up first.
func hasModel(settings config.Settings, keys config.Keys) bool {
	provider, err := llm.Chosen(settings, keys)
	if err != nil {
		return false
	}
	rank, _ := keys.Source(provider.Name, provider.Variable)
	needsKey := provider.KeyPage != ""
	return !needsKey || rank != config.Nowhere
}

// attempt runs a fix, and returns its own failure or nil. cdPrefix is the start of the fix that only goes to the
// failure's directory, which the memory has no use for.
func (l *repairLoop) attempt(fix rule.Fix, cdPrefix string) *rule.Failure {
	c := l.copilot
	// The same choice may be right again, as at each stop of a rebase.
	if !fix.IsChoice {
		l.tried = append(l.tried, strings.TrimLeft(fix.Command, " "))
	}
	toRun := fix
	if l.isHiddenBySpace() && !strings.HasPrefix(fix.Line(), " ") {
		toRun = fix.Prefixed(" ")
	}

	target := l.failures[len(l.failures)-1]
	result, ranLine := c.runFix(toRun, string(target.failure.Dir))
	l.status = result.Outcome.Status
	if !ranLine {
		return nil
	}
	failure := c.failureOf(result)
	if fix.IsChoice {
		l.failures = nil
		if fix.AsksAgain && l.status == 0 && !result.Outcome.ShellEnded {
			return &target.failure
		}
		return failure
	}
	if failure != nil && fix.Edit != nil && fix.Source == rule.FromModel {
		failure.ModelsDiff = fix.Edit.Diff(0)
	}
	worked := l.status == 0
	if worked && !result.Outcome.ShellEnded {
		c.user.Notify(Notice{Kind: OutputEnded})
		c.user.Notify(Notice{Kind: Success, Text: "fixed"})
	}

	if fix.Source == rule.FromModel {
		// Each of the model's fixes is for the failure that it was first asked about.
		target = l.failures[0]
	} else if fix.Explanation == "" {
		// If a rule's fix fails, that is a new problem, and the model need not hear of the old one.
		l.failures = nil
	}
	// A fix that the user interrupted has neither worked nor failed.
	hasVerdict := worked || failure != nil
	// An edit is for one state of one file, so the memory has no use for it.
	isReusable := fix.Edit == nil && fix.Source != rule.FromUser
	if target.incident != nil && hasVerdict && isReusable {
		fix.Command = strings.TrimPrefix(fix.Command, cdPrefix)
		c.withMemory(func(m *failures.Memory) error { return m.RecordOutcome(target.incident, fix, worked) })
	}
	return failure
}
