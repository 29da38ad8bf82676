package interp

import (
	"cmp"
	"slices"
	"strconv"
	"syscall"

	"copsh/interp/proc"
)

// Source returns the text of a command, for the list of jobs.
func (s *site) Source() string { return s.layout() }

// ControlsJobs reports whether jobs get process groups of their own.
func (sh *Shell) ControlsJobs() bool { return sh.opts[optMonitor] && sh.parent == nil }

// TakeTerminal turns job control on, once the shell is in the foreground of its terminal.
func (sh *Shell) TakeTerminal() error {
	if err := sh.proc.TakeTerminal(); err != nil {
		return err
	}
	sh.opts[optMonitor] = true
	return nil
}

func (sh *Shell) newJob(kind proc.JobKind, command *site) *proc.Job {
	return sh.proc.NewJob(proc.JobOptions{
		Kind:     kind,
		Command:  command,
		Grouped:  sh.ControlsJobs() && kind != proc.Hidden,
		Pipefail: sh.opts[optPipefail],
	})
}

// Jobs returns the jobs in the order of their numbers.
func (sh *Shell) Jobs() []*proc.Job { return sh.proc.Jobs.List() }

// DescribeJob returns a job's line for jobs. A job that is shown as finished leaves the table.
func (sh *Shell) DescribeJob(j *proc.Job, long bool) string {
	return sh.proc.Jobs.Describe(j, proc.ListStyle{Long: long, Posix: sh.opts[optPosix]})
}

// JobNotices returns the lines for the jobs that have ended or stopped since they were last shown.
func (sh *Shell) JobNotices() string {
	notices := sh.proc.Jobs.Notices(proc.ListStyle{Posix: sh.opts[optPosix]})
	sh.closeEndedCoprocesses()
	return notices
}

// leaveInBackground records a job that has been launched and is not waited for.
func (sh *Shell) leaveInBackground(j *proc.Job) {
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

// Continue resumes a job in the foreground, and returns its status, or else in the background.
func (sh *Shell) Continue(j *proc.Job, foreground bool) int {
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
	sh.reportDeath(j.Ending(), j.Command, false)
	sh.pollInterrupt()
	return j.Status()
}

// awaitJob waits for a foreground job. It reports false if that has only stopped, and is now in the table.
func (sh *Shell) awaitJob(j *proc.Job) bool {
	state := j.Wait()
	for state == proc.Running {
		// A shell that is hung up on passes that on to the jobs in its table.
		if j.Grouped {
			sh.proc.Jobs.Add(j)
		}
		sh.pollInterrupt()
		state = j.Wait()
	}
	if state == proc.Stopped {
		j.Kind = proc.Background
		sh.proc.Jobs.Add(j)
		if sh.interactive {
			sh.PrintStderr("\n" + sh.DescribeJob(j, false))
		}
		if sh.loops > 0 {
			sh.flow, sh.flowLevels = flowBreak, sh.loops
		}
		return false
	}
	sh.proc.Jobs.Remove(j)
	j.FollowSignals(sh.Interactive())
	return true
}

// reportDeath says what has killed a command, where bash would.
func (sh *Shell) reportDeath(e proc.Ending, command proc.Command, background bool) {
	inSubstitution := sh.evals > 0 && sh.level > 0
	switch {
	case e.Signal == 0 || e.Signal == syscall.SIGINT || e.Signal == syscall.SIGPIPE || inSubstitution:
	case background && e.Signal == syscall.SIGTERM:
	case sh.interactive || e.Signal == syscall.SIGTERM || sh.traps.isSet(int(e.Signal)):
		sh.PrintStderr(e.String() + "\n")
	default:
		sh.Errorf("%5d %-24s%s", e.Pid, e, command.Source())
	}
}

// Children returns the jobs that wait waits for when it is not told which.
func (sh *Shell) Children() []*proc.Job {
	return slices.DeleteFunc(sh.proc.Jobs.Own(), func(j *proc.Job) bool {
		return j.Kind == proc.Hidden && j.Last() != sh.lastJob || j.State() == proc.Stopped && sh.ControlsJobs()
	})
}

// WaitAny waits for the first of some jobs to end, and returns it with its status. Under job control one that stops
// counts too, unless toTheEnd is set. If a trapped signal comes first, the job is nil and the status is the signal's.
func (sh *Shell) WaitAny(jobs []*proc.Job, toTheEnd bool) (*proc.Job, int) {
	options := proc.WaitOptions{Stops: sh.ControlsJobs() && !toTheEnd, Traps: sh.trapStatus < 0}
	j, sig := sh.proc.WaitAny(jobs, options)
	if j == nil {
		sh.pollInterrupt()
		return nil, proc.SignalStatus(sig)
	}
	if j.State() == proc.Done {
		switch {
		case j.Kind == proc.Hidden:
		case j.Ending().Signal == syscall.SIGTERM && sh.ControlsJobs() && !sh.interactive:
			sh.PrintStderr(sh.DescribeJob(j, false))
		default:
			sh.reportDeath(j.Ending(), j.Command, true)
		}
		sh.proc.Jobs.Remove(j)
		sh.closeEndedCoprocesses()
	}
	return j, j.Status()
}
