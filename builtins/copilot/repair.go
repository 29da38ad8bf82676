package copilot

import (
	"strconv"
	"strings"

	"copsh/internal/config"
	"copsh/internal/fix"
	"copsh/internal/llm"
	"copsh/internal/memory"
	"copsh/internal/repair"
	"copsh/internal/ui"
	"copsh/interp"
)

// Run runs a typed line. If it fails, fixes are offered until one works, the user has had enough,
// or max_fix_attempts is reached.
func (c *Copilot) Run(sh *interp.Shell, line string) { c.mend(sh, line, c.runOnce(sh, line)) }

// mend is the loop that follows a line's failure, if it has had one.
func (c *Copilot) mend(sh *interp.Shell, line string, f *fix.Failure) {
	for tried := []string{line}; f != nil && !c.line.declined; {
		settings, _ := c.Settings(sh)
		if !settings.Assist {
			return
		}
		u := c.UI(sh)
		if u.FreshLine(); len(tried) > settings.MaxFixAttempts {
			u.Fail("exit "+strconv.Itoa(f.Status), "no more fixes are offered after "+strconv.Itoa(settings.MaxFixAttempts))
			return
		}
		incident, diagnosis := c.diagnose(sh, f, tried...)
		chosen := c.offer(sh, *f, diagnosis, settings, tried)
		if chosen.Command == "" {
			return
		}
		// A fix is as private as the line that it is made from, and the history goes by the same space.
		if c.line.private && strings.HasPrefix(line, " ") {
			chosen.Command = " " + strings.TrimLeft(chosen.Command, " ")
		}
		tried = append(tried, strings.TrimLeft(chosen.Command, " "))
		f = c.runOnce(sh, chosen.Command)
		if sh.Status() == 0 && !sh.Ended() {
			u.FreshLine()
			u.Done("fixed")
		}
		// A fix that the user stopped has shown nothing.
		if incident != nil && (f != nil || sh.Status() == 0) {
			c.withMemory(sh, func(m *memory.Memory) error { return m.Tried(incident, chosen, f == nil) })
		}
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
	step := c.runTyped(sh, line)
	if finished(sh.Status()); step == nil {
		return nil
	}
	output := ""
	if c.Recorder != nil {
		output = ui.Plain(c.Recorder.Output())
	}
	return c.failed(sh, step, output)
}

func (c *Copilot) runTyped(sh *interp.Shell, line string) (failed *interp.Step) {
	// A subcommand's line is as private as the one that called it.
	c.line = lineState{running: true, private: isPrivate(sh, line) || c.line.running && c.line.private}
	failed = sh.RunTyped(line, c.lines+1)
	c.line.running = false
	c.lines += strings.Count(line, "\n") + 1
	c.notePasses(sh, failed)
	return failed
}

// failed returns a step's failure if that deserves help, and keeps it for copsh explain.
func (c *Copilot) failed(sh *interp.Shell, step *interp.Step, output string) *fix.Failure {
	f := c.failureOf(sh, step)
	// Another copsh has had its own say.
	if f.Output = output; !repair.Deserves(f) || f.Is("copsh") && (f.Has("-c") || IsSubcommand(f.Arg(1))) {
		return nil
	}
	c.last = &f
	return c.last
}

// failureOf describes a step of a line, from that step on: the shell has run what came before.
func (c *Copilot) failureOf(sh *interp.Shell, step *interp.Step) fix.Failure {
	_, set := c.Settings(sh)
	f := fix.Failure{Command: here(sh, step.Args...).In(step.Dir), Shell: view{sh, set}, Line: step.Line, Start: step.Start, Status: step.Status}
	return f.Resumed(func(string) bool { return false })
}

// diagnose finds the fixes for a failure, and its step if that is not known. It returns no incident if the
// failure is not remembered.
func (c *Copilot) diagnose(sh *interp.Shell, f *fix.Failure, tried ...string) (*memory.Incident, fix.Diagnosis) {
	settings, set := c.Settings(sh)
	diagnosis, deserved := fix.Diagnosis{}, true
	if len(f.Args) == 0 {
		*f, diagnosis, deserved = repair.Investigate(*f, set, scene(sh), tried...)
	} else {
		diagnosis = repair.Diagnose(*f, set, scene(sh), tried...)
	}
	if f.NotFound() && c.isSpared(sh, f.Args[0]) {
		return nil, fix.Diagnosis{Fixes: []fix.Fix{}}
	}
	if !deserved || !settings.UseCache || c.line.private {
		return nil, diagnosis
	}
	incident := memory.Recognise(*f, masker(sh))
	c.withMemory(sh, func(m *memory.Memory) (err error) {
		if diagnosis, err = m.Recall(incident, diagnosis); err != nil {
			return err
		}
		diagnosis.Fixes = repair.Vet(diagnosis.Fixes, scene(sh), append(tried, f.Line)...)
		return m.Note(incident, diagnosis)
	})
	return incident, diagnosis
}

// offer shows the menu for a failure, and returns the fix to run next, or one with no command.
func (c *Copilot) offer(sh *interp.Shell, f fix.Failure, diagnosis fix.Diagnosis, settings config.Settings, tried []string) fix.Fix {
	u, changes := c.UI(sh), c.changes(sh, f)
	if len(diagnosis.Fixes)+len(diagnosis.Cause)+len(changes) == 0 && u.Keys == nil {
		return fix.Fix{}
	}
	if u.Fail("exit "+strconv.Itoa(f.Status), diagnosis.Cause); len(changes) > 0 {
		u.Note("  since it last passed here: " + strings.Join(changes, "; "))
	}
	if settings.AutoExecute && u.Keys != nil && len(diagnosis.Fixes) > 0 && len(diagnosis.Fixes[0].Risks) == 0 {
		u.Echo(diagnosis.Fixes[0].Command)
		return diagnosis.Fixes[0]
	}
	chosen, other := c.choose(sh, diagnosis.Fixes, ui.Item{Text: "Ask " + llm.Title(settings) + " to explain and fix"})
	if other {
		fixes, _ := c.explainFailure(sh, f)
		chosen, _ = c.choose(sh, repair.Vet(fixes, scene(sh), tried...))
	}
	return chosen
}

// choose returns the fix that the user agreed to run, or reports that one of the other items was chosen.
func (c *Copilot) choose(sh *interp.Shell, fixes []fix.Fix, others ...ui.Item) (chosen fix.Fix, other bool) {
	var items []ui.Item
	for _, f := range fixes {
		items = append(items, ui.Item{Text: f.Command, Command: true, Risks: f.Risks, Verified: f.Verified})
	}
	if items = append(items, others...); len(items) == 0 {
		return chosen, false
	}
	u := c.UI(sh)
	i := u.Choose(items)
	if i == ui.Dismissed || i >= len(fixes) || !u.Insist(fixes[i].Risks) {
		return chosen, i >= len(fixes)
	}
	u.Echo(fixes[i].Command)
	return fixes[i], false
}
