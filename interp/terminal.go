package interp

import (
	"errors"
	"os"
	"slices"
	"sync/atomic"
	"syscall"

	"golang.org/x/sys/unix"
	"golang.org/x/term"
)

// terminal is the controlling terminal of a shell with job control. Its methods do nothing on nil.
// A terminal that has hung up fails them all, and SIGHUP then ends the shell, so their errors are dropped.
type terminal struct {
	fd             int
	pgid, original int // the shell's group, and the one that it started in
	modes          *term.State
}

var ownsTerminal atomic.Bool

func (sh *Shell) controlsJobs() bool { return sh.opts[optMonitor] && sh.parent == nil }

// ControlsJobs reports whether jobs get process groups of their own.
func (sh *Shell) ControlsJobs() bool { return sh.controlsJobs() }

// TakeTerminal turns job control on, once the shell is in the foreground of its terminal.
func (sh *Shell) TakeTerminal() error {
	tty, err := unix.Open("/dev/tty", unix.O_RDWR|unix.O_CLOEXEC, 0)
	if err != nil {
		return err
	}
	const patience = 16 // an orphaned group is never stopped, and would ask for ever
	for tries := 0; ; tries++ {
		foreground, err := unix.IoctlGetInt(tty, unix.TIOCGPGRP)
		if err == nil && foreground == syscall.Getpgrp() {
			break
		}
		if err != nil || tries == patience {
			syscall.Close(tty)
			return errors.Join(err, errors.New("the terminal belongs to another process group"))
		}
		stopWith(syscall.SIGTTIN)
	}
	t := &terminal{fd: tty, pgid: os.Getpid(), original: syscall.Getpgrp()}
	if t.original != t.pgid {
		if err := syscall.Setpgid(0, 0); err != nil {
			syscall.Close(tty)
			return err
		}
	}
	t.give(t.pgid)
	sh.terminal, sh.opts[optMonitor] = t, true
	ownsTerminal.Store(true)
	return nil
}

// stopWith stops the shell's group with a signal that the shell otherwise catches.
func stopWith(sig syscall.Signal) {
	signals.mu.Lock()
	defer signals.mu.Unlock()
	dispose(sig, byDefault)
	_ = syscall.Kill(0, sig)
	dispose(sig, signals.current[sig])
}

func (t *terminal) give(pgid int) {
	whileIgnoring(bit(syscall.SIGTTOU), func() { _ = unix.IoctlSetPointerInt(t.fd, unix.TIOCSPGRP, pgid) })
}

// remember notes the modes before a foreground job. A job that ends normally may change them for good, as stty does.
func (t *terminal) remember() {
	if t != nil {
		t.modes, _ = term.GetState(t.fd)
	}
}

func (t *terminal) lend(j *Job) {
	if t == nil || j.pgid == 0 {
		return
	}
	if t.remember(); j.modes != nil {
		_ = term.Restore(t.fd, j.modes)
	}
	t.give(j.pgid)
}

// reclaim takes the terminal back, and puts right what a job that was stopped or killed left behind.
func (t *terminal) reclaim(j *Job) {
	if t == nil {
		return
	}
	t.give(t.pgid)
	abrupt := events.holds(func() bool { return slices.ContainsFunc(j.procs, func(p *process) bool { return p.signal != 0 }) })
	if abrupt && t.modes != nil {
		j.modes, _ = term.GetState(t.fd)
		_ = term.Restore(t.fd, t.modes)
	}
}

func (t *terminal) leave() {
	if t != nil && t.original != t.pgid {
		t.give(t.original)
		_ = syscall.Setpgid(0, t.original)
	}
}

// ChangeModes changes the modes of a terminal, and returns the way back. On any other file it does nothing.
func ChangeModes(fd int, change func(*unix.Termios)) (restore func()) {
	saved, err := unix.IoctlGetTermios(fd, getTermios)
	if err != nil {
		return func() {}
	}
	modes := *saved
	change(&modes)
	_ = unix.IoctlSetTermios(fd, setTermios, &modes)
	return func() { _ = unix.IoctlSetTermios(fd, setTermios, saved) }
}
