package agent

import (
	"errors"
	"fmt"
	"slices"
	"syscall"
	"time"

	"copsh/internal/copilot/agent/console"
	"copsh/internal/copilot/risk"
	"copsh/internal/copilot/transcript"
)

// The size of the agent's terminal is that of the user's, but at least the minimum. Without one it is the default.
const (
	minColumns     = 20
	minRows        = 5
	defaultColumns = 120
	defaultRows    = 40
)

// stoppedStatus is recorded for a command that is still running when the job ends, as if Ctrl-C had ended it.
const stoppedStatus = 128 + int(syscall.SIGINT)

// command is a line that the agent's shell was given to run.
type command struct {
	line, dir string
	step      *step
	started   time.Time
	output    transcript.Buffer
	// printsSecrets is set once a part of it is known to.
	printsSecrets bool

	running     bool
	state       console.State // as it was last seen
	waitTimeout time.Duration // how long it may run before the model is told that it is still running

	acceptedRisks risk.List
	refusal       string // why a risky part of it was not allowed to run, if one was not
	typed         string // what has been typed into the program since the last Enter
}

func (a *agent) newConsole() (*console.Console, error) {
	size := console.Size{Columns: defaultColumns, Rows: defaultRows}
	if terminal := a.job.User.Terminal(); terminal.Exists {
		size.Columns = max(terminal.Columns, minColumns)
		size.Rows = max(terminal.Rows, minRows)
	}
	// An earlier command may have removed the directory.
	if !a.job.Here.Dir.IsDir(a.dir) || a.hasLeftProject() {
		a.dir = string(a.job.Here.Dir)
	}
	environ := append(slices.Clone(a.job.Here.Env), "PWD="+a.dir)
	if a.isConfined() {
		return console.StartConfined(a.job.Sandbox, a.dir, environ, size, a.job.User.Note)
	}
	return console.Start(a.dir, environ, size)
}

// start has the shell run a line, whose result will go to a step.
func (a *agent) start(order console.RunRequest, s *step) {
	if a.isConfined() {
		order.ExtraEnv = nil // they are secrets
	}
	a.endLine()
	a.endWithholding()
	a.command = command{
		line:        order.Line,
		dir:         a.dir,
		step:        s,
		started:     time.Now(),
		running:     true,
		waitTimeout: firstWaitTimeout,
	}
	a.effect.wasBusy = false
	s.result = "still running"
	s.isCommand = true
	a.echo(order.Line)
	a.console.Run(order)
}

// finish takes in the shell's report that the line has ended.
func (a *agent) finish(report console.Report) {
	a.job.Model.AddSecrets(report.Dir, report.Secrets)
	a.record(report.Status)
	a.command.step.result = a.command.refusal
	if a.command.refusal == "" {
		a.command.step.result = fmt.Sprintf("exit status %d", a.lastFinished.Status)
	}
	a.dir = report.Dir
	a.noteJobs(report.Jobs)
	a.explainConfinement()
}

// record ends the running command, and adds it to the transcript.
func (a *agent) record(status int) {
	c := &a.command
	c.running = false
	entry := transcript.Entry{Line: c.line, Dir: c.dir, Status: status, Started: c.started, Ended: time.Now()}
	entry.Kind = transcript.ByAgent
	entry.PrintsSecrets = a.withheld != nil
	a.job.Transcript.LearnSecrets(a.job.Model.Secrets())
	entry = a.job.Transcript.Add(entry, c.output.Take())
	a.lastFinished = &entry
}

// restartShell replaces a shell that a command has ended, as `exit` does.
func (a *agent) restartShell() error {
	a.showBacklog()
	status := a.console.Status()
	if !a.command.running || status < 0 {
		return errors.New("the agent's shell was killed")
	}
	a.finish(console.Report{Status: status, Dir: a.dir})
	a.effect.outcome = "That ended the shell, with its jobs and variables. A new one has been started."
	if a.isConfined() {
		a.effect.outcome += " Its /tmp is empty."
	}
	a.sandbox.isOutside = false
	return a.replaceShell()
}

// replaceShell ends the shell with all that it has started, and starts another. Its screen starts with the old text.
func (a *agent) replaceShell() error {
	screen := a.screenForModel()
	a.leaveScreen()
	defer a.job.User.Resume()
	a.console.Close()
	a.noteJobs(nil)
	fresh, err := a.newConsole()
	if err != nil {
		return err
	}
	a.console = fresh
	a.console.Replace(screen)
	return nil
}
