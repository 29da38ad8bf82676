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
	// The first two are each a SignalSet, which can be read without the lock.
	dying    atomic.Uint64 // those with the action CleanUpAndDie, caught only to end the process a little later
	trapped  atomic.Uint64 // those with the action Trap
	catching atomic.Bool   // arrivals exists

	mu        sync.Mutex
	actions   [LastSignal + 1]Action // what the owner has asked for
	postponed SignalSet              // CleanUpAndDie stands in for their Default, for the sake of a child or a subshell
	arrivals  chan os.Signal
}

// adoptSignals makes the process treat signals as a C program would. Go's runtime takes over signals that were
// ignored, prints stacks on SIGQUIT and SIGABRT, and drops most of the others.
func (p *Process) adoptSignals() {
	h := p.host
	ignored := ignoredAtStart() &^ runtimeSignals
	p.signals.ignored = ignored
	for sig := range ignored.All() {
		h.dispositions.actions[sig] = Ignore
		h.install(sig, Ignore)
	}
	goLeavesAlone := SetOf(syscall.SIGHUP, syscall.SIGINT, syscall.SIGTERM)
	for sig := range ((Terminating | fatalHere) &^ goLeavesAlone &^ ignored).All() {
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

// change makes a change that bears on one signal, and puts the result in force.
func (h *host) change(sig syscall.Signal, change func(d *dispositions)) {
	d := &h.dispositions
	d.mu.Lock()
	defer d.mu.Unlock()
	before := d.effective(sig)
	change(d)
	after := d.effective(sig)
	if after == before {
		return
	}
	dying := SignalSet(d.dying.Load()).with(sig, after == CleanUpAndDie)
	d.dying.Store(uint64(dying))
	trapped := SignalSet(d.trapped.Load()).with(sig, after == Trap)
	d.trapped.Store(uint64(trapped))
	h.install(sig, after)
}

func (h *host) setAction(sig syscall.Signal, action Action) {
	h.change(sig, func(d *dispositions) { d.actions[sig] = action })
}

// postpone keeps a signal from ending the real process before the shell looks at it.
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
		// Ignore makes Go let go of it, so that it would install its handler again.
		signal.Ignore(sig)
		setDefaultAction(sig)
	case sig == syscall.SIGPIPE:
		// It is caught even by default, since a write of a subshell must not end the real process.
		// Go would go on dropping most of them if it found it ignored.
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

// barrier travels with the signals, and is closed when those before it have been noted.
type barrier chan struct{}

func (barrier) Signal()        {}
func (barrier) String() string { return "barrier" }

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
	wanted := SignalSet(d.dying.Load()|d.trapped.Load()) | interrupt
	switch {
	case sig == syscall.SIGCHLD:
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

// settle waits until the signals that have reached the real process have been passed on.
func (d *dispositions) settle() {
	if !d.catching.Load() {
		return
	}
	// Stop returns only once Go has handed over all that it has received.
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

// ReleaseSignal takes a signal back from a library that has asked for it and never lets go.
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
	// The first process of a container is not killed by its own signal, and has only its status to tell with.
	if os.Getpid() != 1 && sys.SignalSelf(sig) == nil {
		time.Sleep(time.Second)
	}
	os.Exit(SignalStatus(sig))
}
