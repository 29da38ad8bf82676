package proc

import (
	"syscall"
	"time"

	"copsh/internal/sys"
)

// Kill sends a signal for the kill builtin. As in kill(2), a pid that is not positive names a group.
// If the signal reaches p itself, it is pending when Kill returns.
func (p *Process) Kill(pid int, sig syscall.Signal) error {
	if sig == 0 {
		return syscall.Kill(pid, sig)
	}
	// Without a pid of its own, a subshell would take a signal for its parent as meant for itself too.
	p.ensureOwnID()
	owner := p.host.owner
	if pid == owner.id && p.host.reachesOwnerDirectly(sig) {
		owner.Raise(sig)
		return nil
	}
	p.host.awaitStartup(max(pid, -pid))
	if sig == syscall.SIGCONT {
		p.Jobs.markContinued(pid)
	}
	if err := syscall.Kill(pid, sig); err != nil {
		return err
	}
	p.awaitDelivery(pid)
	return nil
}

// InterruptGroup sends SIGINT to the shell's process group, as Ctrl-C would have if the terminal were not raw.
func (p *Process) InterruptGroup() error {
	err := sys.SignalOwnGroup(syscall.SIGINT)
	p.awaitDelivery(0)
	return err
}

// reachesOwnerDirectly reports whether a signal that the shell sends itself should bypass the kernel, which may
// deliver it late on another thread. A trap has to run, and a deadly signal has to act, before the next command.
func (h *host) reachesOwnerDirectly(sig syscall.Signal) bool {
	if sig < 1 || sig > LastSignal || sig == syscall.SIGCONT {
		return false
	}
	action := h.dispositions.action(sig)
	isDeadly := action != Survive && sig != syscall.SIGKILL && !harmless.Has(sig)
	return action == Trap || isDeadly
}

// awaitDelivery waits until a signal for pid is pending, if it concerns p or a shell that waits for p.
func (p *Process) awaitDelivery(pid int) {
	if pid == p.host.owner.id || pid == 0 || pid == -syscall.Getpgrp() {
		// The kernel may have picked another thread for the handler.
		time.Sleep(2 * time.Millisecond)
		p.host.dispositions.flush()
	}
	for waiting := p; waiting != nil; waiting = waiting.parent {
		s := waiting.liveStandIn()
		if s != nil && (pid <= 0 || pid == s.child.pid) {
			s.flushFor(p)
		}
		if waiting.concurrent {
			return
		}
	}
}
