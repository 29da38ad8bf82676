package interp

import (
	"math/bits"
	"os"
	"os/signal"
	"slices"
	"sync"
	"sync/atomic"
	"syscall"
	"time"
)

// events wakes whoever waits for a signal or for a change in a process. Its lock guards those changes.
var events broadcast

type broadcast struct {
	sync.Mutex
	changed chan struct{}
}

// next returns a channel that is closed at the next change.
func (b *broadcast) next() <-chan struct{} {
	b.Lock()
	defer b.Unlock()
	if b.changed == nil {
		b.changed = make(chan struct{})
	}
	return b.changed
}

func (b *broadcast) announce(change func()) {
	b.Lock()
	defer b.Unlock()
	change()
	if b.changed != nil {
		close(b.changed)
		b.changed = nil
	}
}

func (b *broadcast) holds(condition func() bool) bool {
	b.Lock()
	defer b.Unlock()
	return condition()
}

// waitUntil waits for a condition that events guards. Only an interrupt ends the wait early.
func (sh *Shell) waitUntil(condition func() bool) {
	for {
		changed := events.next()
		if events.holds(condition) {
			return
		}
		sh.pollInterrupt()
		<-changed
	}
}

type disposition uint8

const (
	byDefault disposition = iota
	ignored
	caught
)

// signals is the process's side of traps. Only the shell that owns the process acts on what is pending;
// a subshell inside the process just ends when a process would have been killed.
var signals struct {
	pending  atomic.Uint64
	deadly   atomic.Uint64 // caught only so that the shell can tidy up before it dies
	trapped  atomic.Uint64
	catching atomic.Bool

	mu       sync.Mutex
	current  [lastSignal + 1]disposition
	arrivals chan os.Signal
}

func bit(sig syscall.Signal) uint64 { return 1 << (sig - 1) }

func signalStatus(sig syscall.Signal) int { return 128 + int(sig) }

var (
	// terminating are the signals that end a process by default, and that Go lets a program take over.
	terminating = []syscall.Signal{
		syscall.SIGHUP, syscall.SIGINT, syscall.SIGQUIT, syscall.SIGABRT, syscall.SIGUSR1, syscall.SIGUSR2,
		syscall.SIGALRM, syscall.SIGTERM, syscall.SIGXCPU, syscall.SIGXFSZ, syscall.SIGVTALRM,
	}
	stopping = []syscall.Signal{syscall.SIGTSTP, syscall.SIGTTIN, syscall.SIGTTOU}
	// survived are those that do not end an interactive shell. Its own history may outgrow ulimit -f.
	survived = []syscall.Signal{syscall.SIGINT, syscall.SIGQUIT, syscall.SIGTERM, syscall.SIGXFSZ}
	// runtimeSignals stay with Go: it needs their handlers, and ignoring SIGCHLD would lose the status of children.
	runtimeSignals = []syscall.Signal{
		syscall.SIGCHLD, syscall.SIGURG, syscall.SIGPROF, syscall.SIGSEGV, syscall.SIGBUS, syscall.SIGFPE,
	}
)

// restoreDefaultSignals undoes Go's habits: it prints stacks on SIGQUIT and SIGABRT, and drops the others.
func restoreDefaultSignals() {
	for _, sig := range terminating {
		switch {
		case signal.Ignored(sig):
			signals.current[sig] = ignored
		case sig != syscall.SIGHUP && sig != syscall.SIGINT && sig != syscall.SIGTERM:
			dispose(sig, byDefault)
		}
	}
}

// dispose sets what the process does with a signal. The caller holds signals.mu.
func dispose(sig syscall.Signal, d disposition) {
	if d != caught && (slices.Contains(runtimeSignals, sig) || sig == syscall.SIGPIPE && d == byDefault) {
		d = caught
	}
	if d == caught {
		if signals.arrivals == nil {
			signals.arrivals = make(chan os.Signal, 2*lastSignal)
			signals.catching.Store(true)
			go dispatchSignals()
		}
		signal.Notify(signals.arrivals, sig)
		return
	}
	if signal.Ignore(sig); d == byDefault {
		setDefaultAction(sig)
	}
}

func setDisposition(sig syscall.Signal, d disposition) {
	signals.mu.Lock()
	defer signals.mu.Unlock()
	if signals.current[sig] != d {
		signals.current[sig] = d
		dispose(sig, d)
	}
}

// whileIgnoring runs f with some signals ignored, which is the only way to have a child inherit that.
func whileIgnoring(mask uint64, f func()) {
	signals.mu.Lock()
	defer signals.mu.Unlock()
	for ; mask != 0; mask &= mask - 1 {
		if sig := syscall.Signal(bits.TrailingZeros64(mask) + 1); signals.current[sig] != ignored {
			dispose(sig, ignored)
			defer dispose(sig, signals.current[sig])
		}
	}
	f()
}

// barrier travels with the signals, and is closed when those before it have been noted.
type barrier chan struct{}

func (barrier) Signal()        {}
func (barrier) String() string { return "barrier" }

func dispatchSignals() {
	for arrival := range signals.arrivals {
		switch arrival := arrival.(type) {
		case barrier:
			close(arrival)
		case syscall.Signal:
			raise(arrival)
		}
	}
}

func raise(sig syscall.Signal) {
	if wanted := signals.trapped.Load() | signals.deadly.Load() | bit(syscall.SIGINT); wanted&bit(sig) != 0 {
		events.announce(func() { signals.pending.Or(bit(sig)) })
	}
}

// settleSignals waits until the signals that have reached the process are pending,
// so that the trap for one that a child sent runs before the next command.
func settleSignals() {
	if !signals.catching.Load() {
		return
	}
	// Stop returns only once Go has handed over all that it has received.
	probe := make(chan os.Signal, 1)
	signal.Notify(probe, syscall.SIGURG)
	signal.Stop(probe)
	noted := make(barrier)
	signals.arrivals <- noted
	<-noted
}

// awaitInterrupt gives a Ctrl-C that has ended a child in the shell's own group a moment to reach the shell too.
// On a busy machine the thread that the kernel chose for it may not have run yet, which settleSignals cannot see.
func awaitInterrupt() {
	const moment = 100 * time.Millisecond
	for start := time.Now(); signals.catching.Load() && signals.pending.Load()&bit(syscall.SIGINT) == 0 && time.Since(start) < moment; {
		time.Sleep(time.Millisecond)
	}
}

func (sh *Shell) catchInteractiveSignals() {
	for _, sig := range slices.Concat(terminating, stopping) {
		sh.applyTrap(sig)
	}
}

// applyTrap makes the process treat a signal as the shell's traps and its kind require.
func (sh *Shell) applyTrap(sig syscall.Signal) {
	if sh.parent != nil || sig == syscall.SIGKILL || sig == syscall.SIGSTOP {
		return
	}
	signals.trapped.And(^bit(sig))
	signals.deadly.And(^bit(sig))
	d := caught
	switch {
	case sh.traps.ignored()&bit(sig) != 0:
		d = ignored
	case sh.traps.isSet(int(sig)):
		signals.trapped.Or(bit(sig))
	case sh.Interactive() && (slices.Contains(stopping, sig) || slices.Contains(survived, sig)):
	case slices.Contains(terminating, sig) && (sh.Interactive() || sh.traps.isSet(trapExit)):
		signals.deadly.Or(bit(sig))
	default:
		d = byDefault
	}
	setDisposition(sig, d)
}

// outliveInterrupts lets the shell wait for a child through Ctrl-C, and leave it to the child whether that ends both.
func outliveInterrupts() {
	signals.mu.Lock()
	defer signals.mu.Unlock()
	if signals.current[syscall.SIGINT] == byDefault {
		signals.current[syscall.SIGINT] = caught
		dispose(syscall.SIGINT, caught)
	}
}

// poll runs between commands, where traps may.
func (sh *Shell) poll() {
	if signals.pending.Load() != 0 {
		sh.handleSignals()
	}
}

func (sh *Shell) handleSignals() {
	if sh.pollInterrupt(); sh.parent != nil {
		return
	}
	for pending := signals.pending.Load(); pending != 0; pending &= pending - 1 {
		if n := bits.TrailingZeros64(pending) + 1; !sh.inTrap[n] {
			signals.pending.And(^bit(syscall.Signal(n)))
			sh.runTrap(n)
		}
	}
}

// pollInterrupt acts on a signal that ends what the shell is doing, and may be called anywhere.
func (sh *Shell) pollInterrupt() {
	pending := signals.pending.Load() & (signals.deadly.Load() | bit(syscall.SIGINT))
	if pending == 0 || sh.inTrap[trapExit] && sh.parent != nil {
		return
	}
	if sh.parent != nil {
		if pending&^sh.traps.ignored() != 0 {
			panic(interrupted)
		}
		return
	}
	if pending &^= signals.trapped.Load(); pending == 0 {
		return
	}
	sig := syscall.Signal(bits.Len64(pending))
	signals.pending.And(^bit(sig))
	if sig == syscall.SIGINT && sh.Interactive() {
		panic(interrupted)
	}
	sh.die(sig)
}

// die ends the process by a signal, so that its parent can tell.
func (sh *Shell) die(sig syscall.Signal) {
	sh.catch(sh.runExitTrap)
	sh.leaveHistory()
	if sig == syscall.SIGHUP && sh.Interactive() {
		sh.hangUpJobs()
	}
	signal.Ignore(sig)
	setDefaultAction(sig)
	_ = syscall.Kill(os.Getpid(), sig)
	time.Sleep(time.Second)
	os.Exit(signalStatus(sig))
}

func (sh *Shell) brokenPipe() {
	switch {
	case sh.traps.ignored()&bit(syscall.SIGPIPE) != 0 || sh.Interactive():
	case sh.parent != nil:
		sh.Exit(signalStatus(syscall.SIGPIPE))
	case sh.traps.isSet(int(syscall.SIGPIPE)):
		settleSignals()
	default:
		sh.die(syscall.SIGPIPE)
	}
}

// Kill sends a signal to a process, or to a group if pid is negative.
// One that reaches this shell has taken effect when Kill returns.
func (sh *Shell) Kill(pid int, sig syscall.Signal) error {
	if pid == os.Getpid() && 0 < sig && sig <= lastSignal && signals.trapped.Load()&bit(sig) != 0 {
		raise(sig)
		return nil
	}
	if pid == os.Getpid() && sig == syscall.SIGPIPE {
		sh.brokenPipe()
	}
	err := syscall.Kill(pid, sig)
	if err == nil && sig != 0 && (pid == os.Getpid() || pid == 0 || pid == -syscall.Getpgrp()) {
		// The kernel may have picked another thread for the handler.
		time.Sleep(2 * time.Millisecond)
		settleSignals()
	}
	return err
}
