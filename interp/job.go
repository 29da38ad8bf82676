package interp

import (
	"cmp"
	"slices"
	"strconv"
	"syscall"

	"copsh/interp/proc"
)

// Source implements [proc.Command]: it returns the text of a command, for the list of jobs.
func (s *location) Source() string { return s.formatted() }

// ControlsJobs reports whether job control is on, so that jobs get process groups of their own.
func (sh *Shell) ControlsJobs() bool { return sh.opts[optMonitor] && sh.parent == nil }

// TakeTerminal turns job control on, once the shell is in the foreground of its terminal.
func (sh *Shell) TakeTerminal() error {
	if err := sh.proc.TakeTerminal(); err != nil {
		return err
	}
	sh.opts[optMonitor] = true
	return nil
}

func (sh *Shell) newJob(kind proc.JobKind, command *location) *proc.Job {
	return sh.proc.NewJob(proc.JobOptions{
		Kind:     kind,
		Command:  command,
		Grouped:  sh.ControlsJobs() && kind != proc.Hidden,
		Pipefail: sh.opts[optPipefail],
	})
}

// Jobs returns the jobs in the order of their numbers.
func (sh *Shell) Jobs() []*proc.Job { return sh.proc.Jobs.List() }

// DescribeJob returns the line that `jobs` prints for a job, or if long is set `jobs -l`.
// A job that is shown as finished leaves the table.
func (sh *Shell) DescribeJob(j *proc.Job, long bool) string {
	return sh.proc.Jobs.Describe(j, proc.ListStyle{Long: long, Posix: sh.opts[optPosix]})
}

// AllowExitWithJobs is called when `jobs` lists them. If the user typed that, an exit just after it gives no warning.
func (sh *Shell) AllowExitWithJobs() {
	if sh.typedLine.isOwn() {
		sh.proc.Jobs.MarkShown(sh.typedLineCount)
	}
}

// JobNotices returns the lines for the jobs that have ended or stopped since they were last shown.
func (sh *Shell) JobNotices() string {
	notices := sh.proc.Jobs.Notices(proc.ListStyle{Posix: sh.opts[optPosix]})
	sh.closeEndedCoprocesses()
	return notices
}

// addBackgroundJob puts a job that has been started and is not waited for in the table, and makes it $!.
// An interactive shell prints its number and its pid, as in "[1] 4242".
func (sh *Shell) addBackgroundJob(j *proc.Job) {
	sh.proc.Jobs.Add(j)
	sh.lastJob = j.Last()
	if j.Kind == proc.Hidden {
		return
	}
	sh.status = 0
	if sh.Interactive() && sh.ControlsJobs() {
		sh.PrintStderr("[" + strconv.Itoa(j.Number()) + "] " + strconv.Itoa(sh.lastJobPid()) + "\n")
	}
}

// ContinueJob resumes a job as fg does, and returns its status, or else as bg does.
func (sh *Shell) ContinueJob(j *proc.Job, foreground bool) int {
	if foreground {
		sh.Print("fg", j.Text()+"\n")
		j.Continue(proc.Foreground)
		return sh.waitForeground(j)
	}
	label := sh.proc.Jobs.Label(j)
	if sh.opts[optPosix] {
		label = "[" + strconv.Itoa(j.Number()) + "]"
	}
	sh.Print("bg", label+" "+j.Text()+" &\n")
	j.Continue(proc.Background)
	sh.lastJob = j.Last()
	return 0
}

// waitForeground waits until a job has ended or stopped, and returns its status.
func (sh *Shell) waitForeground(j *proc.Job) int {
	if !sh.awaitJob(j) {
		return proc.SignalStatus(cmp.Or(j.Ending().Signal, syscall.SIGTSTP))
	}
	sh.reportKilled(j.Ending(), j.Command, false)
	sh.pollInterrupt()
	return j.Status()
}

// awaitJob waits for a foreground job, and reports whether it has ended. If it has only stopped, it is now in the table
// as a background job.
func (sh *Shell) awaitJob(j *proc.Job) (ended bool) {
	var report func()
	// A hook's job is not grouped. A report during that would land in the prompt or in the line that is being edited.
	if j.Grouped && sh.notifiesAtOnce() {
		report = sh.ReportJobsAtOnce
	}
	state := j.Wait(report)
	for state == proc.Running {
		// A signal has cut the wait short. If that is SIGHUP, the shell passes it on to the jobs in its table.
		if j.Grouped {
			sh.proc.Jobs.Add(j)
		}
		sh.pollInterrupt()
		state = j.Wait(report)
	}
	if state == proc.Stopped {
		j.Kind = proc.Background
		sh.proc.Jobs.Add(j)
		if sh.interactive {
			sh.PrintStderr("\n" + sh.DescribeJob(j, false))
		}
		// As in bash, Ctrl-Z breaks out of every loop, which would otherwise start the next job at once.
		if sh.loopDepth > 0 {
			sh.flow = flowBreak
			sh.flowLevels = sh.loopDepth
		}
		return false
	}
	sh.proc.Jobs.Remove(j)
	j.PropagateInterrupt(sh.Interactive())
	return true
}

// reportKilled says which signal has killed a command, where bash would. The short form is just "Killed" or the like.
// A script's long form also has the line, the pid and the command.
func (sh *Shell) reportKilled(e proc.Ending, command proc.Command, background bool) {
	if e.Signal == 0 {
		return
	}
	expected := e.Signal == syscall.SIGINT || e.Signal == syscall.SIGPIPE
	terminated := e.Signal == syscall.SIGTERM
	inSubstitution := sh.traceLevel > 0 && sh.subshellLevel > 0
	if expected || inSubstitution || background && terminated {
		return
	}
	if sh.interactive || terminated || sh.traps.isSet(int(e.Signal)) {
		sh.PrintStderr(e.String() + "\n")
		return
	}
	sh.Errorf("%5d %-24s%s", e.Pid, e, command.Source())
}

// WaitableJobs returns the jobs that `wait` without operands waits for. A process substitution, which is a hidden job,
// is among them only if it is $!. A stopped job is left out under job control.
func (sh *Shell) WaitableJobs() []*proc.Job {
	return slices.DeleteFunc(sh.proc.Jobs.Own(), func(j *proc.Job) bool {
		if j.Kind == proc.Hidden && j.Last() != sh.lastJob {
			return true
		}
		return j.State() == proc.Stopped && sh.ControlsJobs()
	})
}

// WaitAny waits for the first of some jobs to end, and returns it with its status. Under job control one that stops
// counts too, unless toTheEnd is set. If a trapped signal comes first, the job is nil and the status is the signal's.
func (sh *Shell) WaitAny(jobs []*proc.Job, toTheEnd bool) (*proc.Job, int) {
	options := proc.WaitOptions{Stops: sh.ControlsJobs() && !toTheEnd, Traps: !sh.traps.anyRunning()}
	j, sig := sh.proc.WaitAny(jobs, options)
	if j == nil {
		sh.pollInterrupt()
		return nil, proc.SignalStatus(sig)
	}
	if j.State() != proc.Done {
		return j, j.Status()
	}
	if j.Kind != proc.Hidden {
		scriptControlsJobs := sh.ControlsJobs() && !sh.interactive
		terminated := scriptControlsJobs && j.Ending().Signal == syscall.SIGTERM
		if terminated || j.Grouped && sh.notifiesAtOnce() {
			sh.PrintStderr(sh.DescribeJob(j, false))
		} else {
			sh.reportKilled(j.Ending(), j.Command, true)
		}
	}
	sh.proc.Jobs.Remove(j)
	sh.closeEndedCoprocesses()
	return j, j.Status()
}
