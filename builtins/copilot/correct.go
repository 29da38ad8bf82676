package copilot

import (
	"slices"

	"copsh/internal/fix"
	"copsh/internal/memory"
	"copsh/internal/repair"
	"copsh/internal/risk"
	"copsh/internal/ui"
	"copsh/interp"
)

// DidYouMean is the remark on a missing command, for a shell that asks nothing and reads no settings.
func DidYouMean(sh *interp.Shell, name string) string {
	if near := repair.Corrections(view{Shell: sh}, name); len(near) > 0 && !risk.Worsens(fix.Join(name), fix.Join(near[0]), Scene(sh)) {
		return " (did you mean " + ui.Safe(near[0]) + "?)"
	}
	return ""
}

// correction returns the command that one which was not found stands for, if the best fix is a single one.
func (c *Copilot) correction(sh *interp.Shell, args []string) (corrected []string, best fix.Fix) {
	_, set := c.Settings(sh)
	f := fix.Failure{Command: here(sh, args...), Shell: view{sh, set}, Line: fix.Join(args...), Status: 127, Output: args[0] + ": command not found"}
	if fixes := repair.Diagnose(f, set, Scene(sh)).Fixes; len(fixes) > 0 {
		// An alias is text, and the line has already been read.
		if corrected = fix.Words(fixes[0].Command); len(corrected) > 0 && sh.Runs(corrected[0]) {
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
		if !u.Insist(best.Risks) {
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
	case ui.Cancelled:
		return nil
	case '!':
		c.withMemory(sh, func(m *memory.Memory) error { return m.Spare(name) })
	}
	c.line.declined = true
	return args
}
