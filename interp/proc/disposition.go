package proc

import (
	"os"
	"os/signal"
	"sync"
	"sync/atomic"
	"syscall"
	"time"

	"copsh/internal/sys"
)

// dispositions is what the real process does with each signal.
type dispositions struct {
	// These can be read without mu. The first two each hold a SignalSet.
	deadly   atomic.Uint64 // those with the action CleanUpAndDie
	trapped  atomic.Uint64 // those with the action Trap
	catching atomic.Bool   // some signal is being caught, so arrivals is not nil

	mu        sync.Mutex
	actions   [LastSignal + 1]Action // what the owner has asked for
	postponed SignalSet              // for these, Default is treated as CleanUpAndDie; see postpone
	arrivals  chan os.Signal
}

// adoptSignals makes the process treat signals as a C program would. Left alone, Go's runtime handles signals that
// the parent had ignored, prints stacks on SIGQUIT and SIGABRT, and drops most of the others.
func (p *Process) adoptSignals() {
	h := p.host
	ignored := ignoredAtStart() &^ runtimeSignals
	p.signals.ignored = ignored
	for sig := range ignored.All() {
		h.dispositions.actions[sig] = Ignore
		h.install(sig, Ignore)
	}
	goLeavesAlone := SetOf(syscall.SIGHUP, syscall.SIGINT, syscall.SIGTERM)
	for sig := range ((Terminating | platformFatal) &^ goLeavesAlone &^ ignored).All() {
		h.install(sig, Default)
	}
}

// effective returns the action that is in force for a signal. The caller holds mu.
func (d *dispositions) effective(sig syscall.Signal) Action {
	if d.actions[sig] == Default && d.postponed.Has(sig) {
		return CleanUpAndDie
	}
	return d.actions[sig]
}

// change calls edit, which may alter the action for one signal, and installs the new action if it differs.
func (h *host) change(sig syscall.Signal, edit func(d *dispositions)) {
	d := &h.dispositions
	d.mu.Lock()
	defer d.mu.Unlock()
	before := d.effective(sig)
	edit(d)
	after := d.effective(sig)
	if after == before {
		return
	}
	deadly := SignalSet(d.deadly.Load()).with(sig, after == CleanUpAndDie)
	d.deadly.Store(uint64(deadly))
	trapped := SignalSet(d.trapped.Load()).with(sig, after == Trap)
	d.trapped.Store(uint64(trapped))
	h.install(sig, after)
}

func (h *host) setAction(sig syscall.Signal, action Action) {
	h.change(sig, func(d *dispositions) { d.actions[sig] = action })
}

// postpone keeps a signal from ending the real process at once. It is caught and left pending instead, so that a child
// or a subshell can react first. The shell dies of it when it next checks for signals.
func (h *host) postpone(sig syscall.Signal) {
	h.change(sig, func(d *dispositions) { d.postponed |= SetOf(sig) })
}

// install tells the kernel of an action. The caller holds mu.
func (h *host) install(sig syscall.Signal, action Action) {
	switch {
	case runtimeSignals.Has(sig):
		h.catch(sig)
	case action == Ignore:
		signal.Ignore(sig)
	case action == Default && sig != syscall.SIGPIPE:
		// After Ignore, Go knows that its handler is gone, and so a later Notify installs it again.
		signal.Ignore(sig)
		setDefaultAction(sig)
	case sig == syscall.SIGPIPE:
		// SIGPIPE is caught even by default, since a subshell's write to a closed pipe must not end the real process.
		// If Go found it ignored, it would keep dropping most of them, so that is undone first.
		if currentHandler(sig) == ignoreHandler {
			setDefaultAction(sig)
		}
		h.catch(sig)
	default:
		h.catch(sig)
	}
}

// catch has a signal sent to dispatchSignals, which it starts the first time. The caller holds mu.
func (h *host) catch(sig syscall.Signal) {
	d := &h.dispositions
	if d.arrivals == nil {
		d.arrivals = make(chan os.Signal, 2*LastSignal)
		d.catching.Store(true)
		go h.dispatchSignals()
		for fault := range faults.All() {
			signal.Notify(d.arrivals, fault)
		}
	}
	signal.Notify(d.arrivals, sig)
}

// barrier is a fake signal that flush sends through arrivals. It is closed once the signals before it are dealt with.
type barrier chan struct{}

func (barrier) Signal()        {}
func (barrier) String() string { return "barrier" }

// dispatchSignals is the goroutine that receives every signal that the real process catches.
func (h *host) dispatchSignals() {
	for arrival := range h.dispositions.arrivals {
		switch arrival := arrival.(type) {
		case barrier:
			close(arrival)
		case syscall.Signal:
			h.arrived(arrival)
		}
	}
}

// arrived passes a signal that the real process has caught on to the shell that owns it.
func (h *host) arrived(sig syscall.Signal) {
	d := &h.dispositions
	// Ctrl-C also ends the line of an interactive shell, which survives it.
	wanted := SignalSet(d.deadly.Load()|d.trapped.Load()) | interruptSignal
	switch {
	case sig == syscall.SIGCHLD:
		// childEnded runs the trap on this one.
	case wanted.Has(sig):
		h.owner.Raise(sig)
	case faults.Has(sig) && d.action(sig) == Default:
		Die(sig)
	}
}

func (d *dispositions) action(sig syscall.Signal) Action {
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.effective(sig)
}

// flush waits until the signals that have reached the real process have been passed on to the shell.
func (d *dispositions) flush() {
	handleQueuedSignals()
	if !d.catching.Load() {
		return
	}
	// signal.Stop only returns once the runtime has delivered every signal that it has received to its channel.
	probe := make(chan os.Signal, 1)
	signal.Notify(probe, syscall.SIGURG)
	signal.Stop(probe)
	noted := make(barrier)
	d.arrivals <- noted
	<-noted
}

// withAction runs f with another action in force for some signals.
func (h *host) withAction(set SignalSet, action Action, f func()) {
	d := &h.dispositions
	d.mu.Lock()
	defer d.mu.Unlock()
	for sig := range set.All() {
		if d.effective(sig) != action {
			h.install(sig, action)
			defer h.install(sig, d.effective(sig))
		}
	}
	f()
}

// ReleaseSignal restores the shell's action for a signal, after other code has called signal.Notify for it.
func (p *Process) ReleaseSignal(sig syscall.Signal) {
	d := &p.host.dispositions
	d.mu.Lock()
	defer d.mu.Unlock()
	signal.Reset(sig)
	if d.effective(sig) != Default {
		p.host.install(sig, d.effective(sig))
	}
}

// Die ends the real process by a signal, so that its parent can tell.
func Die(sig syscall.Signal) {
	signal.Ignore(sig)
	setDefaultAction(sig)
	// Pid 1, as in a container, cannot kill itself with a signal. It can only exit with the matching status.
	if os.Getpid() != 1 {
		if err := sys.SignalSelf(sig); err == nil {
			time.Sleep(time.Second) // the signal ends the process during this
		}
	}
	os.Exit(SignalStatus(sig))
}
