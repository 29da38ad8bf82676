package proc

import (
	"iter"
	"math/bits"
	"syscall"
)

// SignalSet is a set of signals, laid out as the kernel's.
type SignalSet uint64

// SetOf returns the set of some signals.
func SetOf(signals ...syscall.Signal) SignalSet {
	var set SignalSet
	for _, sig := range signals {
		set |= 1 << (sig - 1)
	}
	return set
}

// Has reports whether a signal is in the set.
func (s SignalSet) Has(sig syscall.Signal) bool { return s&SetOf(sig) != 0 }

// All yields the signals in the order of their numbers.
func (s SignalSet) All() iter.Seq[syscall.Signal] {
	return func(yield func(syscall.Signal) bool) {
		for rest := s; rest != 0; rest &^= SetOf(rest.lowest()) {
			if !yield(rest.lowest()) {
				return
			}
		}
	}
}

// lowest returns the signal with the lowest number, or 0 if the set is empty.
func (s SignalSet) lowest() syscall.Signal {
	if s == 0 {
		return 0
	}
	return syscall.Signal(bits.TrailingZeros64(uint64(s)) + 1)
}

// with returns the set with a signal put in or taken out.
func (s SignalSet) with(sig syscall.Signal, member bool) SignalSet {
	if member {
		return s | SetOf(sig)
	}
	return s &^ SetOf(sig)
}

const (
	interruptSignal SignalSet = 1 << (syscall.SIGINT - 1)
	childSignal     SignalSet = 1 << (syscall.SIGCHLD - 1)

	// Terminating are the usual signals that end a process, and that Go lets a program take over.
	Terminating SignalSet = interruptSignal | 1<<(syscall.SIGHUP-1) | 1<<(syscall.SIGQUIT-1) | 1<<(syscall.SIGABRT-1) |
		1<<(syscall.SIGUSR1-1) | 1<<(syscall.SIGUSR2-1) | 1<<(syscall.SIGALRM-1) | 1<<(syscall.SIGTERM-1) |
		1<<(syscall.SIGXCPU-1) | 1<<(syscall.SIGXFSZ-1) | 1<<(syscall.SIGVTALRM-1)
	// Stopping are the signals that stop a process unless it handles them.
	Stopping SignalSet = 1<<(syscall.SIGTSTP-1) | 1<<(syscall.SIGTTIN-1) | 1<<(syscall.SIGTTOU-1)

	// quiet are the signals that do nothing by default. As in bash, a trap on one does not break off a wait or a write.
	quiet SignalSet = childSignal | 1<<(syscall.SIGURG-1) | 1<<(syscall.SIGWINCH-1) | platformQuiet
	// harmless are all those that do not end a process by default.
	harmless SignalSet = quiet | Stopping | 1<<(syscall.SIGCONT-1) | 1<<(syscall.SIGSTOP-1)

	// faults are the signals that Go takes for a bug in the program, whoever has sent them.
	faults SignalSet = 1<<(syscall.SIGSEGV-1) | 1<<(syscall.SIGBUS-1) | 1<<(syscall.SIGFPE-1) |
		1<<(syscall.SIGILL-1) | 1<<(syscall.SIGTRAP-1) | 1<<(syscall.SIGSYS-1)
	// runtimeSignals keep Go's handler. It needs most of them, and ignoring SIGCHLD would lose children's statuses.
	runtimeSignals SignalSet = faults | childSignal | 1<<(syscall.SIGURG-1) | 1<<(syscall.SIGPROF-1)
)

// SignalStatus returns the exit status that stands for a signal.
func SignalStatus(sig syscall.Signal) int { return 128 + int(sig) }
