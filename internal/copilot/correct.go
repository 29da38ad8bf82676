package copilot

import (
	"slices"

	"copsh/internal/copilot/failures"
	"copsh/internal/copilot/plugin"
	"copsh/internal/copilot/repair"
	"copsh/internal/copilot/risk"
	"copsh/internal/copilot/rule"
	"copsh/internal/sys/cmdline"
	"copsh/internal/sys/workdir"
)

// statusNotFound is the shell's status for a command that does not exist.
const statusNotFound = 127

// NearestCommand returns the command that a missing one is likely a typo for, or "". It is for a shell that asks
// nothing and reads no settings, and never names a command that destroys anything.
func NearestCommand(shell Shell, plugins plugin.Set, name string) string {
	command := cmdline.Command{Args: []string{name}, Dir: workdir.Dir(shell.Dir())}
	nearest := repair.NearestCommand(rule.Failure{Command: command, Shell: ruleShell{shell: shell}})
	if nearest == "" || risk.DestroysMore(cmdline.Join(name), cmdline.Join(nearest), RiskEnv(shell, plugins)) {
		return ""
	}
	return nearest
}

// Correction says how a line goes on after a command that does not exist.
type Correction struct {
	// Args is the command to run, corrected or not. If it is nil, the line is given up.
	Args []string
	// ToEdit, if set, is the corrected line, which the user wants to edit first.
	ToEdit string
}

// Correct offers another command for a step whose own was not found, while the line is running.
func (c *Copilot) Correct(step Step) Correction {
	line := &c.session.line
	name := step.Args[0]
	unchanged := Correction{Args: step.Args}
	if agreed, ok := line.corrections[name]; ok {
		// The user agreed to the name in a harmless command, which does not cover a risky one.
		args := append([]string{agreed}, step.Args[1:]...)
		if len(risk.Of(cmdline.Join(args...), c.riskEnv())) == 0 {
			return Correction{Args: args}
		}
	}
	if line.declined || !c.user.Presence().CanAsk {
		return unchanged
	}
	if c.isNeverCorrected(name) {
		line.declined = true
		return unchanged
	}
	fix, corrected := c.bestCorrection(step.Args)
	if corrected == nil || c.isWholeLineAmiss(step) {
		return unchanged
	}

	reply := c.user.ConfirmCorrection(name, fix)
	if reply != NeverCorrect {
		c.noteCorrection(step, corrected, fix)
	}
	switch reply {
	case RunCorrected:
		if !c.user.ConfirmRisks(fix.Risks) {
			break
		}
		// A loop meets the same typo again, and the user is not asked each time.
		onlyNameDiffers := slices.Equal(corrected[1:], step.Args[1:])
		if onlyNameDiffers && len(fix.Risks) == 0 {
			line.corrections = map[string]string{name: corrected[0]}
		}
		return Correction{Args: corrected}
	case EditCorrected:
		if wholeLine := c.failureAt(step).With(corrected...); len(wholeLine) > 0 {
			return Correction{ToEdit: wholeLine[0]}
		}
		return Correction{ToEdit: fix.Command}
	case CancelLine:
		return Correction{}
	case NeverCorrect:
		c.withMemory(func(m *failures.Memory) error { return m.NeverCorrect(name) })
	}
	line.declined = true
	return unchanged
}

// isWholeLineAmiss reports whether a command is missing because of a fault in its line, such as a pasted prompt. No
// other command in its place would mend that, so it is left to the menu of fixes.
func (c *Copilot) isWholeLineAmiss(step Step) bool {
	if step.Line == "" || step.Line == cmdline.Join(step.Args...) {
		return false
	}
	step.Status = statusNotFound
	failure := c.failureAt(step)
	failure.Output = step.Args[0] + ": command not found"
	return repair.HasFixAsWhole(failure, c.riskEnv())
}

// bestCorrection returns the best fix for a command that was not found, with its arguments. Those are nil unless the
// fix is one plain command that can take the other's place in a running line.
func (c *Copilot) bestCorrection(args []string) (fix rule.Fix, corrected []string) {
	failure := rule.Failure{
		Command: c.Command(args...),
		Shell:   c.ruleShell(),
		Line:    cmdline.Join(args...),
		Status:  statusNotFound,
		Output:  args[0] + ": command not found",
	}
	fixes := repair.Diagnose(failure, c.repairPlugins(), c.riskEnv()).Fixes
	if len(fixes) == 0 {
		return rule.Fix{}, nil
	}
	corrected = cmdline.Words(fixes[0].Command)
	// It is too late for an alias, since the line has already been read.
	if len(corrected) == 0 || c.shell.Resolve(corrected[0]) != Runnable {
		return rule.Fix{}, nil
	}
	return fixes[0], corrected
}
