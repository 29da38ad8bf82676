package copilot

import (
	"slices"
	"strconv"
	"strings"

	"copsh/internal/fix"
	"copsh/internal/llm"
	"copsh/internal/repair"
	"copsh/internal/ui"
	"copsh/interp"
)

// Run runs a typed line. If it fails, fixes are offered until one works, the user has had enough,
// or max_fix_attempts is reached.
func (c *Copilot) Run(sh *interp.Shell, line string) {
	var tried []string
	for line != "" {
		f := c.runOnce(sh, line)
		if f == nil {
			return
		}
		settings, _ := c.Settings(sh)
		if !settings.Assist || c.Declined {
			return
		}
		c.UI(sh).FreshLine()
		if tried = append(tried, line); len(tried) > settings.MaxFixAttempts {
			c.UI(sh).Fail("exit "+strconv.Itoa(f.Status), "no more fixes are offered after "+strconv.Itoa(settings.MaxFixAttempts))
			return
		}
		line = c.offer(sh, *f, llm.Title(settings), tried)
	}
}

// runOnce runs a line, and returns its failure if that deserves help.
func (c *Copilot) runOnce(sh *interp.Shell, line string) *fix.Failure {
	if c.Recorder != nil {
		c.Recorder.Mark()
	}
	finished := func(int) {}
	if c.Remember != nil {
		finished = c.Remember(line)
	}
	c.Declined = false
	step := sh.RunTyped(line, c.lines+1)
	c.lines += strings.Count(line, "\n") + 1
	if finished(sh.Status()); step == nil {
		return nil
	}
	f := FailureOf(step)
	if !repair.Deserves(f) {
		return nil
	}
	if c.Recorder != nil {
		f.Output = ui.Plain(c.Recorder.Output())
	}
	c.last = &f
	return c.last
}

// FailureOf describes a step of a line, from that step on.
func FailureOf(step *interp.Step) fix.Failure {
	command := fix.Command{Args: step.Args, Dir: step.Dir}
	return fix.Failure{Command: command, Line: step.Line, Start: step.Start, End: step.End, Status: step.Status}.Resumed()
}

func (c *Copilot) diagnose(sh *interp.Shell, f fix.Failure) fix.Diagnosis {
	_, set := c.Settings(sh)
	return repair.Diagnose(f, append(set.Rules, misspelt(sh)))
}

// offer shows the menu for a failure, and returns the line to run next, or "".
func (c *Copilot) offer(sh *interp.Shell, f fix.Failure, model string, tried []string) string {
	diagnosis, u := c.diagnose(sh, f), c.UI(sh)
	fixes := repair.Vet(diagnosis.Fixes, tried...)
	if len(fixes) == 0 && u.Keys == nil {
		return ""
	}
	u.Fail("exit "+strconv.Itoa(f.Status), diagnosis.Cause)
	line, other := c.choose(sh, fixes, ui.Item{Text: "Ask " + model + " to explain and fix"})
	if other {
		fixes, _ = c.explainFailure(sh, f)
		line, _ = c.choose(sh, repair.Vet(fixes, tried...))
	}
	return line
}

// choose returns the fix that the user agreed to run, or reports that one of the other items was chosen.
func (c *Copilot) choose(sh *interp.Shell, fixes []fix.Fix, others ...ui.Item) (line string, other bool) {
	// What is run has to be exactly what is shown.
	fixes = slices.DeleteFunc(fixes, func(f fix.Fix) bool { return ui.Safe(f.Command) != f.Command })
	var items []ui.Item
	for _, f := range fixes {
		items = append(items, ui.Item{Text: f.Command, Command: true, Risks: f.Risks})
	}
	if items = append(items, others...); len(items) == 0 {
		return "", false
	}
	u := c.UI(sh)
	i := u.Choose(items)
	if i == ui.Dismissed || i >= len(fixes) || !u.Insist(fixes[i].Risks) {
		return "", i >= len(fixes)
	}
	u.Echo(fixes[i].Command)
	return fixes[i].Command, false
}
