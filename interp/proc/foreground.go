package proc

import (
	"slices"
	"syscall"
)

// Wait waits until a foreground job has ended, or has stopped under job control, and takes the terminal back.
// It gives Running if the shell has a signal to die of first. Ctrl-C is not one: that is the job's to answer.
func (j *Job) Wait() State {
	p := j.owner
	if first := j.children[0]; !j.watched && first.direct {
		first.watch(0, func() {})
	}
	for {
		var state State
		p.host.events.waitUntil(func() bool {
			state = j.state()
			if state == Stopped && !j.Grouped {
				state = Running
			}
			return state != Running || p.fatalSignals()&^interrupt != 0
		})
		if state == Running {
			return state
		}
		left := j.leaveForeground(state)
		if left {
			return state
		}
	}
}

// leaveForeground takes the terminal back. It reports false if the job has since left the state, as happens when it
// was only stopped while one of its subshells asked the user something.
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

// FollowSignals settles what the signals that reached a foreground job, and the shell meanwhile, mean for the shell.
func (j *Job) FollowSignals(interactive bool) {
	p := j.owner
	interrupted := slices.ContainsFunc(j.children, func(c *Child) bool { return c.signal == syscall.SIGINT })
	// The job may have sent one, or been sent one along with the shell.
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
		// The shell was not in the group that got it, and has to give up its line all the same.
		p.Raise(syscall.SIGINT)
	case !j.Grouped:
		p.leaveInterruptToChild()
	}
}

// WaitOptions say what ends a wait besides the end of a job.
type WaitOptions struct {
	// Stops makes a job that is stopped count too.
	Stops bool
	// Traps makes a trapped signal break the wait off. A deadly one always does.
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
