package agent

import (
	"slices"
	"strings"

	"copsh/internal/copilot/transcript"
)

// This file keeps what a command prints from the model, once that command is known to print secrets. The user's
// terminal goes on getting all of the output.

// withholding lasts from just before secrets are printed until the next command starts.
type withholding struct {
	// screen is what the model is shown meanwhile: the text from before, and a note.
	screen string
	// jobs are those that such a command has left running or stopped. They may print more, so it lasts until they end.
	jobs []int
}

// withhold hides all output from now on.
func (a *agent) withhold() {
	if a.withheld == nil {
		a.withheld = &withholding{screen: strings.TrimLeft(a.console.Text()+"\n"+transcript.Withheld, "\n")}
	}
	if a.command.running {
		a.command.printsSecrets = true
	}
	// The line that has started the agent shows the same output.
	a.job.Model.MarkPrintsSecrets()
}

// screenForModel returns the text of the terminal, without what is withheld.
func (a *agent) screenForModel() string {
	if a.withheld != nil {
		return a.withheld.screen
	}
	return a.console.Text()
}

// noteJobs takes in the jobs that the shell has at the end of a command.
func (a *agent) noteJobs(jobs []int) {
	if w := a.withheld; w != nil {
		isKept := func(job int) bool {
			return slices.Contains(w.jobs, job) || a.command.printsSecrets && !slices.Contains(a.jobs, job)
		}
		w.jobs = slices.DeleteFunc(slices.Clone(jobs), func(job int) bool { return !isKept(job) })
	}
	a.jobs = jobs
}

// endWithholding is called before a command starts. It wipes the secrets from the terminal's text, so that no later
// step can scroll back to them.
func (a *agent) endWithholding() {
	if a.withheld == nil {
		return
	}
	if len(a.withheld.jobs) > 0 {
		a.effect.outcome = "The output stays withheld until the job that prints secrets has ended."
		return
	}
	a.showBacklog()
	if a.console.IsFullScreen() {
		a.show([]byte(leaveFullScreen))
	}
	a.console.Replace(a.withheld.screen)
	a.withheld = nil
}
