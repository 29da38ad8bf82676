package copsh

import (
	"slices"

	"copsh/internal/copilot/failures"
	"copsh/internal/copilot/repair"
	"copsh/internal/copilot/risk"
	"copsh/internal/copilot/rule"
	"copsh/internal/plaintext"
	"copsh/internal/sys/cmdline"
	"copsh/internal/term"
	"copsh/interp"
)

// DidYouMean is the remark on a missing command, for a shell that asks nothing and reads no settings.
func DidYouMean(sh *interp.Shell, name string) string {
	if near := repair.Corrections(view{Shell: sh}, name); len(near) > 0 && !risk.Worsens(cmdline.Join(name), cmdline.Join(near[0]), Scene(sh)) {
		return " (did you mean " + plaintext.Safe(near[0]) + "?)"
	}
	return ""
}

// correction returns the command that one which was not found stands for, if the best fix is a single one.
func (c *Copilot) correction(sh *interp.Shell, args []string) (corrected []string, best rule.Fix) {
	_, set := c.Settings(sh)
	f := rule.Failure{Command: here(sh, args...), Shell: view{sh, set}, Line: cmdline.Join(args...), Status: 127, Output: args[0] + ": command not found"}
	if fixes := repair.Diagnose(f, set, Scene(sh)).Fixes; len(fixes) > 0 {
		// An alias is text, and the line has already been read.
		if corrected = cmdline.Words(fixes[0].Command); len(corrected) > 0 && sh.IsRunnable(corrected[0]) {
			return corrected, fixes[0]
		}
	}
	return nil, best
}

// Correct asks whether to run another command for a step whose own was not found. It returns the arguments to go
// on with, or nil if the line is to be given up.
func (c *Copilot) Correct(step *interp.Step, args []string) []string {
	sh, name := step.Shell, args[0]
	u := c.UI(sh)
	if agreed, ok := c.line.corrected[name]; ok {
		return append([]string{agreed}, args[1:]...)
	}
	if !u.CanAsk() || c.line.declined {
		return args
	}
	if c.line.declined = c.isSpared(sh, name); c.line.declined {
		return args
	}
	corrected, best := c.correction(sh, args)
	if corrected == nil {
		return args
	}
	letters := "Yne"
	if len(best.Risks) > 0 {
		letters = "yNe"
	}
	u.FreshLine()
	switch u.AskOr("Run "+best.Command+"?", letters, "! never for "+name) {
	case 'y':
		if !u.ConfirmRisks(best.Risks.Strings()) {
			break
		}
		// A loop comes here again.
		if slices.Equal(corrected[1:], args[1:]) && len(best.Risks) == 0 {
			c.line.corrected = map[string]string{name: corrected[0]}
		}
		return corrected
	case 'e':
		u.Prefill = append(c.failureOf(sh, step).With(corrected...), best.Command)[0]
		return nil
	case term.Cancelled:
		return nil
	case '!':
		c.withMemory(sh, func(m *failures.Memory) error { return m.Spare(name) })
	}
	c.line.declined = true
	return args
}
