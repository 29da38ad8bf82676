package copilot

import (
	"slices"
	"strings"

	"copsh/internal/copilot/rule"
)

// noteIfSlip tells the shell of a failed line whose best fix only spells it differently.
func (c *Copilot) noteIfSlip(d diagnosedFailure) {
	if len(d.diagnosis.Fixes) == 0 {
		return
	}
	fix := d.diagnosis.Fixes[0]
	if fix.Edit == nil && !fix.IsUntried() && respells(d.failure.Line, fix.Command) {
		c.noteSlip(c.session.line.typed.Line, d.failure.Line, fix)
	}
}

// noteCorrection tells the shell of a line in which a command was a typo for another. Such a line goes on, and may well
// end with the status 0.
func (c *Copilot) noteCorrection(step Step, corrected []string, fix rule.Fix) {
	failure := c.failureAt(step)
	fix.Command = ""
	if lines := failure.With(corrected...); len(lines) > 0 {
		fix.Command = lines[0]
	}
	c.noteSlip(step.Line, failure.Line, fix)
}

// noteSlip takes a typed line, the end of it that failed, and the fix for that end. A fix that has a risk is not passed
// on, since a suggestion comes with no warning.
func (c *Copilot) noteSlip(typed, failed string, fix rule.Fix) {
	meant := ""
	start, endsSo := strings.CutSuffix(typed, failed)
	if endsSo && fix.Command != "" && len(fix.Risks) == 0 {
		meant = start + fix.Command
	}
	c.shell.NoteSlip(typed, meant)
}

// respells reports whether a fix takes words out of a line, and puts a near spelling in for each of them. One that only
// adds, as sudo or --force does, shows that the line was typed as it was meant.
func respells(line, fix string) bool {
	typed, meant := strings.Fields(line), strings.Fields(fix)
	removed := slices.DeleteFunc(slices.Clone(typed), func(word string) bool { return slices.Contains(meant, word) })
	added := slices.DeleteFunc(meant, func(word string) bool { return slices.Contains(typed, word) })
	if len(removed) == 0 {
		return false
	}
	onlySpacesDiffer := strings.Join(removed, "") == strings.Join(added, "")
	hasNoSpelling := func(word string) bool {
		// Any short option is near any other, as -d is near -D.
		isShortOption := len(word) == 2 && word[0] == '-'
		return isShortOption || len(rule.Nearest(word, added)) == 0
	}
	return onlySpacesDiffer || !slices.ContainsFunc(removed, hasNoSpelling)
}
