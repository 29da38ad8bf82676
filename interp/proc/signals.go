package proc

import (
	"syscall"
	"time"
)

// Action is what a shell wants done when it is sent a signal.
type Action uint8

// The actions.
const (
	// Default is what the signal does to any process.
	Default Action = iota
	// Ignore drops it, and programs inherit that.
	Ignore
	// Survive drops it, but programs get the default.
	Survive
	// Trap keeps it for NextTrap.
	Trap
	// CleanUpAndDie keeps it for TakeFatalSignal, so that the shell can tidy up before it dies.
	CleanUpAndDie
)

// signalState is what a Process does with each signal, and which ones it has been sent.
type signalState struct {
	ignored, trapped SignalSet
	pending          SignalSet // arrived, and not yet acted on
	endedChildren    int       // how often the trap on SIGCHLD still has to run
	death            Ending    // has a signal once a subshell is dying of one
}

// SetAction says what to do with a signal from now on.
func (p *Process) SetAction(sig syscall.Signal, action Action) {
	if sig == syscall.SIGKILL || sig == syscall.SIGSTOP {
		return
	}
	p.alert(func() {
		p.signals.ignored = p.signals.ignored.with(sig, action == Ignore)
		p.signals.trapped = p.signals.trapped.with(sig, action == Trap)
		hasNoEffect := action == Ignore || action != Trap && harmless.Has(sig)
		if hasNoEffect {
			p.signals.pending &^= SetOf(sig)
		}
	})
	if p.parent == nil {
		p.host.setAction(sig, action)
		return
	}
	// A signal for the whole group must not end the real process before this subshell has handled it.
	if action != Default && Terminating.Has(sig) {
		p.host.postpone(sig)
	}
	if action == Trap && sig != syscall.SIGCHLD {
		p.ensureStandIn()
	}
	if s := p.liveStandIn(); s != nil && Stopping.Has(sig) {
		s.flush() // every order also tells the stand-in which signals may stop it
	}
}

// Ignored returns the signals that are ignored.
func (p *Process) Ignored() SignalSet { return p.signals.ignored }

// alert makes a change under the lock, and has every Process look at its signals again.
func (p *Process) alert(change func()) {
	p.host.events.announce(func() {
		change()
		p.host.alerts.Add(1)
	})
}

// receive notes a signal that has arrived, unless it is to have no effect. The caller holds the lock.
func (p *Process) receive(sig syscall.Signal) {
	if p.signals.trapped.Has(sig) || !(p.signals.ignored | harmless).Has(sig) {
		p.signals.pending |= SetOf(sig)
		p.host.alerts.Add(1)
	}
}

// Raise acts as if p had been sent a signal, without the kernel.
func (p *Process) Raise(sig syscall.Signal) {
	p.host.events.announce(func() { p.receive(sig) })
}

// childEnded has the trap on SIGCHLD run once more. The caller holds the lock.
// The real signal is of no use for that: several merge into one, and not every child is a process.
func (p *Process) childEnded() {
	if p.signals.trapped.Has(syscall.SIGCHLD) {
		p.signals.endedChildren++
		p.receive(syscall.SIGCHLD)
	}
}

// MayHaveSignal reports, very cheaply, whether TakeFatalSignal or NextTrap may have something to give.
func (p *Process) MayHaveSignal() bool { return p.host.alerts.Load() != p.alertsSeen }

// Pending reports whether a signal waits for p to act on it.
func (p *Process) Pending() bool {
	p.host.events.Lock()
	defer p.host.events.Unlock()
	return p.signals.pending != 0
}

// fatalSignals returns the signals that p has to die of. The caller holds the lock.
func (p *Process) fatalSignals() SignalSet {
	if p.signals.death.Signal != 0 {
		return 0
	}
	if p.deadline != nil && p.deadline.hasPassed {
		return SetOf(syscall.SIGKILL)
	}
	own := p.signals.pending &^ p.signals.trapped
	if p.parent == nil {
		return own
	}
	var shared SignalSet // the parent's signals that apply to p too
	switch {
	case p.standIn == nil:
		// With no pid of its own, it has to assume that a signal was meant for the whole group, as Ctrl-C is.
		shared = p.parent.fatalSignals() | p.parent.pendingInterrupt()
	case !p.concurrent:
		// Its parent cannot die until this subshell returns, so it dies too. For SIGINT the parent waits, as in bash.
		shared = p.parent.fatalSignals() &^ interruptSignal
	}
	return own | shared&^(p.signals.trapped|p.signals.ignored)
}

// HasFatalSignal reports whether TakeFatalSignal has a signal to give.
func (p *Process) HasFatalSignal() bool {
	p.host.events.Lock()
	defer p.host.events.Unlock()
	return p.fatalSignals() != 0
}

// pendingInterrupt returns the set of just SIGINT if that has reached p, even if p traps it, and otherwise the empty
// set. A subshell without a stand-in shares its parent's. The caller holds the lock.
func (p *Process) pendingInterrupt() SignalSet {
	for p.parent != nil && p.standIn == nil && !p.signals.pending.Has(syscall.SIGINT) {
		p = p.parent
	}
	return p.signals.pending & interruptSignal
}

// isStopped reports whether a subshell's stand-in is stopped. The caller holds the lock.
func (p *Process) isStopped() bool {
	return p.standIn != nil && p.standIn.child.state == Stopped
}

// TakeFatalSignal takes the signal that p has to die of, or returns 0. A subshell that has been stopped waits here.
func (p *Process) TakeFatalSignal() (sig syscall.Signal) {
	p.host.events.waitUntil(func() bool {
		fatal := p.fatalSignals()
		// SIGKILL comes before any other signal, and SIGINT after all of them.
		if fatal.Has(syscall.SIGKILL) {
			fatal = SetOf(syscall.SIGKILL)
		} else if fatal != interruptSignal {
			fatal &^= interruptSignal
		}
		sig = fatal.lowest()
		if sig != 0 {
			p.signals.pending &^= fatal
		}
		return sig != 0 || !p.isStopped()
	})
	return sig
}

// NextTrap takes a signal whose trap has to run, or returns 0. Those in busy are left for later.
func (p *Process) NextTrap(busy SignalSet) syscall.Signal {
	p.host.events.Lock()
	defer p.host.events.Unlock()
	s := &p.signals
	sig := (s.pending & s.trapped &^ busy).lowest()
	if sig == syscall.SIGCHLD && s.endedChildren > 1 {
		s.endedChildren--
		return sig
	}
	if sig == syscall.SIGCHLD {
		s.endedChildren = 0
	}
	if sig != 0 {
		s.pending &^= SetOf(sig)
	} else if s.pending == 0 && p.fatalSignals() == 0 && !p.isStopped() {
		p.alertsSeen = p.host.alerts.Load()
	}
	return sig
}

// interruptingSignal returns the signal for which p has to stop waiting in a builtin, or 0. The caller holds the lock.
func (p *Process) interruptingSignal() syscall.Signal {
	return (p.fatalSignals() | p.signals.pending&^quiet).lowest()
}

// MarkDying records that a signal is killing a subshell, or has killed the program that it exec'd. From then on no
// other signal is fatal to it, so that it can finish cleaning up.
func (p *Process) MarkDying(death Ending) {
	p.host.events.Lock()
	defer p.host.events.Unlock()
	death.Status = SignalStatus(death.Signal)
	if death.Pid == 0 {
		death.Pid = p.id
	}
	p.signals.death = death
}

// Death returns what MarkDying has recorded. Its Signal is 0 if nothing has been.
func (p *Process) Death() Ending { return p.signals.death }

// IgnoreKeyboardSignals makes a subshell that is about to start in the background ignore Ctrl-C and Ctrl-\.
// It returns all the signals that the subshell then ignores.
func (p *Process) IgnoreKeyboardSignals() SignalSet {
	p.signals.ignored |= SetOf(syscall.SIGINT, syscall.SIGQUIT)
	return p.signals.ignored
}

// InterruptAll raises SIGINT in p and the shells above it, as Ctrl-C would. Under job control it stays within p's job.
func (p *Process) InterruptAll() {
	p.host.events.announce(func() {
		for above := p; above != nil && above.job == p.job; above = above.parent {
			above.receive(syscall.SIGINT)
		}
	})
}

// AwaitSentSignals waits until the signals that have been sent to p are pending, so that the trap for one that a child
// has sent runs before the next command.
func (p *Process) AwaitSentSignals() {
	if s := p.liveStandIn(); s != nil {
		s.flush()
	}
	p.host.dispositions.flush()
}

// ForgetInterrupt drops a Ctrl-C that came when there was nothing to interrupt, even one that is still on its way.
func (p *Process) ForgetInterrupt() {
	p.AwaitSentSignals()
	p.host.events.Lock()
	defer p.host.events.Unlock()
	for ; p != nil; p = p.parent {
		p.signals.pending &^= interruptSignal
		if p.concurrent {
			return
		}
	}
}

// leaveInterruptToChild drops a pending SIGINT that a child has handled, as an editor does. A trap on it still runs.
func (p *Process) leaveInterruptToChild() {
	p.host.events.Lock()
	defer p.host.events.Unlock()
	for ; p != nil; p = p.parent {
		p.signals.pending &^= interruptSignal &^ p.signals.trapped
		if p.concurrent {
			return
		}
	}
}

// awaitInterrupt gives a Ctrl-C that has ended a child in p's own group a moment to reach p too.
// On a busy machine the thread that the kernel chose for it may not have run yet, which AwaitSentSignals cannot see.
func (p *Process) awaitInterrupt() {
	const timeout = 100 * time.Millisecond
	p.AwaitSentSignals()
	arrived := func() bool {
		p.host.events.Lock()
		defer p.host.events.Unlock()
		// A stand-in has only one thread, so AwaitSentSignals has already collected all of its signals.
		return p.pendingInterrupt() != 0 || p.standIn != nil || p.signals.ignored.Has(syscall.SIGINT)
	}
	for start := time.Now(); !arrived() && time.Since(start) < timeout; {
		time.Sleep(time.Millisecond)
	}
}

// AfterSubshell is called after p has waited for a subshell. It triggers p's trap on SIGCHLD, and decides whether a
// Ctrl-C interrupts p too, as [Job.PropagateInterrupt] does for a job.
func (p *Process) AfterSubshell(sub *Process) {
	// In the usual case there is nothing to do, which can be seen without the lock.
	if sub.standIn == nil && p.signals.trapped == 0 {
		return
	}
	p.host.events.announce(p.childEnded)
	switch {
	case sub.standIn == nil:
	case sub.Death().Signal == syscall.SIGINT:
		p.awaitInterrupt()
	default:
		p.leaveInterruptToChild()
	}
}
