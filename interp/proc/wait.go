package proc

import (
	"os"
	"time"

	"golang.org/x/sys/unix"

	"copsh/internal/sys"
)

// pollInterval is how often a blocked read or write checks for signals. It has to poll, because Go restarts a system
// call that a signal interrupts.
const pollInterval = 50 * time.Millisecond

// await waits for a condition that the lock of the host's events guards. Whenever a signal may have come it calls
// onSignal, which is free to run traps, and to panic.
func (p *Process) await(condition func() bool, onSignal func()) {
	done := false
	for !done {
		alerts := p.host.alerts.Load()
		onSignal()
		p.host.events.waitUntil(func() bool {
			done = condition()
			return done || p.host.alerts.Load() != alerts
		})
	}
}

// mayBeSignalled reports whether p has to watch for signals while it blocks. It need not if it is the top-level shell
// and catches none, since the kernel then acts on every signal by itself.
func (p *Process) mayBeSignalled() bool {
	return p.parent != nil || p.host.dispositions.catching.Load()
}

// AwaitInput waits until a read of f would not block, or gives [os.ErrDeadlineExceeded] at the deadline, if there is
// one. See await for onSignal.
func (p *Process) AwaitInput(f *File, deadline time.Time, onSignal func()) error {
	for !deadline.IsZero() || p.mayBeSignalled() {
		timeout := pollInterval
		if !deadline.IsZero() {
			timeout = min(timeout, time.Until(deadline))
		}
		if timeout <= 0 {
			return os.ErrDeadlineExceeded
		}
		ready := sys.Ready(f.fd, false, timeout)
		onSignal()
		if ready {
			break
		}
	}
	return nil
}

// AfterEndOfInput is called when a read of f has found its end. Ctrl-C goes to a whole pipeline, so the writer may have
// died of a signal that has yet to reach p. This waits until such a signal is pending.
func (p *Process) AfterEndOfInput(f *File) {
	const maxPause = 50 * time.Millisecond
	age := time.Since(f.opened)
	// So young a pipe was filled by the shell itself, as for a here-string, and loops make many of those.
	if age < time.Millisecond {
		return
	}
	hasWriter := f.Kind() == unix.S_IFIFO || f.Kind() == unix.S_IFSOCK
	hadEnded := f.hasEnded.Swap(true)
	if !hasWriter || hadEnded {
		return
	}
	// Nothing shows that a thread has taken a signal and then lost its core. Only time helps there, so this spends a
	// fiftieth of what the pipeline has taken.
	if pause := min(age/50, maxPause); pause >= time.Millisecond {
		time.Sleep(pause)
	}

	// A subshell without a stand-in shares its parent's signals.
	for receiver := p; receiver != nil; receiver = receiver.parent {
		if s := receiver.liveStandIn(); s != nil {
			s.flushFor(p)
			break
		}
	}
	p.host.dispositions.flush()
}

// PeekPipe returns how many bytes a pipe can give at once without going past a delimiter, or 0 if that is not known.
// It spares read a system call for each byte.
func (p *Process) PeekPipe(f *File, delimiter byte) int { return p.host.peeker.peek(f.fd, delimiter) }
