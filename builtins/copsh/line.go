package copsh

import (
	"strings"

	"copsh/internal/copilot/repair"
	"copsh/internal/copilot/rule"
	"copsh/interp"
)

// Run runs a typed line. If it fails, fixes are offered until one works, the user has had enough,
// or max_fix_attempts is reached.
func (c *Copilot) Run(sh *interp.Shell, line string) { c.mend(sh, line, c.runOnce(sh, line)) }

// runOnce runs a line, and returns its failure if that deserves help.
func (c *Copilot) runOnce(sh *interp.Shell, line string) *rule.Failure {
	if c.Recorder != nil {
		c.Recorder.Discard()
	}
	finished := func(int) {}
	if c.Remember != nil {
		finished = c.Remember(line)
	}
	step := c.runTyped(sh, line)
	if finished(sh.Status()); step == nil {
		return nil
	}
	output := ""
	if c.Recorder != nil {
		output = c.Recorder.Take().Tail(64 << 10)
	}
	return c.failed(sh, step, output)
}

func (c *Copilot) runTyped(sh *interp.Shell, line string) (failed *interp.Step) {
	// A subcommand's line is as private as the one that called it.
	c.line = lineState{running: true, private: sh.IsPrivate(line) || c.line.running && c.line.private}
	failed = sh.RunTyped(line, c.lines+1)
	c.line.running = false
	c.lines += strings.Count(line, "\n") + 1
	c.notePasses(sh, failed)
	return failed
}

// failed returns a step's failure if that deserves help, and keeps it for copsh explain.
func (c *Copilot) failed(sh *interp.Shell, step *interp.Step, output string) *rule.Failure {
	f := c.failureOf(sh, step)
	// Another copsh has had its own say.
	if f.Output = output; !repair.Deserves(f) || f.Is("copsh") && (f.Has("-c") || IsSubcommand(f.Arg(1))) {
		return nil
	}
	c.last = &lastFailure{f, secretsIn(sh, string(f.Dir)), c.line.private}
	return &f
}

// failureOf describes a step of a line, from that step on: the shell has run what came before.
func (c *Copilot) failureOf(sh *interp.Shell, step *interp.Step) rule.Failure {
	_, set := c.Settings(sh)
	f := rule.Failure{Command: here(sh, step.Args...).In(step.Dir), Shell: view{sh, set}, Line: step.Line, Start: step.Start, Status: step.Status}
	return f.Resumed(func(string) bool { return false })
}

// runFix runs a fix that the user has agreed to, and returns its failure if that deserves help.
func (c *Copilot) runFix(sh *interp.Shell, f rule.Fix) *rule.Failure {
	defer lending(sh, f)()
	return c.runOnce(sh, f.Command)
}
