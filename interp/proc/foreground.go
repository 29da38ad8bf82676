package proc

import (
	"slices"
	"syscall"
)

// Wait waits until a foreground job has ended, or has stopped under job control, and takes the terminal back.
// It returns Running if a signal that kills the shell comes first. SIGINT does not count, since the job may handle it.
// Meanwhile it calls report, unless that is nil, whenever [JobTable.Notices] has something to show.
func (j *Job) Wait(report func()) State {
	p := j.owner
	if first := j.children[0]; !j.watched && first.direct {
		first.watch(0, func() {})
	}
	for {
		var state State
		var hasNews bool
		p.host.events.waitUntil(func() bool {
			state = j.state()
			if state == Stopped && !j.Grouped {
				state = Running
			}
			hasNews = report != nil && p.Jobs.hasNews()
			return state != Running || hasNews || p.fatalSignals()&^interruptSignal != 0
		})
		if hasNews {
			report()
			continue
		}
		if state == Running {
			return state
		}
		left := j.leaveForeground(state)
		if left {
			return state
		}
	}
}

// leaveForeground takes the terminal back from a job that has reached a state. It reports false if the job is not in
// that state any more. That happens when it was only stopped while one of its subshells asked the user something.
func (j *Job) leaveForeground(state State) bool {
	t := j.terminal()
	if t == nil {
		return true
	}
	t.host.terminalLock.Lock()
	defer t.host.terminalLock.Unlock()
	if j.State() != state {
		return false
	}
	t.reclaim(j)
	return true
}

// PropagateInterrupt is called after a foreground job, and decides whether a Ctrl-C during it interrupts the shell too.
// As in bash, it does if the job died of SIGINT, and does not if the job handled the signal, as an editor does.
func (j *Job) PropagateInterrupt(interactive bool) {
	p := j.owner
	interrupted := slices.ContainsFunc(j.children, func(c *Child) bool { return c.signal == syscall.SIGINT })
	// A signal may be on its way to the shell: the job may have sent it, or both may have been sent the same one.
	signalled := slices.ContainsFunc(j.children, func(c *Child) bool {
		return c.signal != 0 && c.signal != syscall.SIGPIPE
	})
	hasTraps := SignalSet(p.host.dispositions.trapped.Load())&^childSignal != 0
	if signalled || hasTraps {
		p.AwaitSentSignals()
	}
	switch {
	case interrupted && !j.Grouped:
		p.awaitInterrupt()
	case interrupted && interactive:
		// Only the job's process group got the signal, but the shell has to abandon the command line too.
		p.Raise(syscall.SIGINT)
	case !j.Grouped:
		p.leaveInterruptToChild()
	}
}

// WaitOptions say what ends a wait besides the end of a job.
type WaitOptions struct {
	// Stops makes a job that is stopped count too.
	Stops bool
	// Traps makes a trapped signal end the wait. A signal that kills the shell always does.
	Traps bool
}

// WaitAny waits for the first of some jobs. If a signal breaks the wait off, it returns that instead.
func (p *Process) WaitAny(jobs []*Job, options WaitOptions) (first *Job, sig syscall.Signal) {
	p.host.events.waitUntil(func() bool {
		for _, j := range jobs {
			if state := j.state(); state == Done || state == Stopped && options.Stops {
				first = j
				sig = 0
				return true
			}
		}
		sig = p.fatalSignals().lowest()
		if options.Traps {
			sig = p.interruptingSignal()
		}
		return sig != 0
	})
	return first, sig
}
