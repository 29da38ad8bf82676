package proc

import (
	"errors"
	"os"
	"slices"
	"syscall"

	"golang.org/x/sys/unix"

	"copsh/internal/sys"
)

// terminal is the controlling terminal of a shell with job control.
// One that has hung up fails every call, and SIGHUP then ends the shell, so those errors are dropped.
type terminal struct {
	host         *host
	fd           int
	pgid         int           // the shell's process group
	originalPgid int           // the group that the shell started in
	modes        *unix.Termios // as they were before the foreground job
}

// TakeTerminal readies job control, once the shell is in the foreground of its terminal.
func (p *Process) TakeTerminal() error {
	fd, err := unix.Open("/dev/tty", unix.O_RDWR|unix.O_CLOEXEC, 0)
	if err != nil {
		return err
	}
	tty := NewFile(fd)
	t := &terminal{host: p.host, fd: tty.fd, pgid: os.Getpid(), originalPgid: syscall.Getpgrp()}
	err = t.awaitForeground()
	if err == nil && t.originalPgid != t.pgid {
		err = syscall.Setpgid(0, 0)
	}
	if err != nil {
		tty.Release()
		return err
	}
	t.give(t.pgid)
	p.host.terminal = t
	return nil
}

// awaitForeground stops the shell's group until its parent gives it the terminal.
func (t *terminal) awaitForeground() error {
	const maxTries = 16 // an orphaned group is never stopped, and would ask for ever
	for range maxTries {
		foreground, err := t.foreground()
		if err != nil || foreground == t.originalPgid {
			return err
		}
		t.host.withAction(SetOf(syscall.SIGTTIN), Default, func() { _ = sys.SignalOwnGroup(syscall.SIGTTIN) })
	}
	return errors.New("the terminal belongs to another process group")
}

func (t *terminal) foreground() (int, error) { return unix.IoctlGetInt(t.fd, unix.TIOCGPGRP) }

// currentModes returns nil if the terminal has hung up.
func (t *terminal) currentModes() *unix.Termios {
	modes, err := sys.TerminalModes(t.fd)
	if err != nil {
		return nil
	}
	return &modes
}

// give makes a group the foreground. The kernel only lets a background process do that if it ignores SIGTTOU.
func (t *terminal) give(pgid int) {
	t.host.withAction(SetOf(syscall.SIGTTOU), Ignore, func() {
		_ = unix.IoctlSetPointerInt(t.fd, unix.TIOCSPGRP, pgid)
	})
}

// terminal returns the terminal if the shell has to look after it for this job.
func (j *Job) terminal() *terminal {
	if j.owner.parent != nil || j.Kind != Foreground {
		return nil
	}
	return j.owner.host.terminal
}

// saveModes notes the modes before a job first gets the terminal. They are only restored if the job is stopped or
// killed, since one that ends normally may change them for good, as stty does.
func (t *terminal) saveModes(j *Job) {
	if !j.savedModes {
		t.modes = t.currentModes()
		j.savedModes = true
	}
}

// giveToStoppedJob gives the terminal back to a job that has been stopped, with the modes that it had.
func (t *terminal) giveToStoppedJob(j *Job) {
	t.modes = t.currentModes()
	if j.modes != nil {
		_ = sys.SetTerminalModes(t.fd, *j.modes)
	}
	t.give(j.pgid)
}

// reclaim takes the terminal back from a job. If the job was stopped or killed, it also restores the terminal's modes.
func (t *terminal) reclaim(j *Job) {
	t.give(t.pgid)
	t.host.events.Lock()
	abrupt := j.state() == Stopped || slices.ContainsFunc(j.children, func(c *Child) bool { return c.signal != 0 })
	t.host.events.Unlock()
	if abrupt && j.savedModes && t.modes != nil {
		j.modes = t.currentModes()
		_ = sys.SetTerminalModes(t.fd, *t.modes)
	}
}

// LeaveTerminal gives the terminal back to the group that the shell started in.
func (p *Process) LeaveTerminal() {
	t := p.host.terminal
	if t != nil && t.originalPgid != t.pgid {
		t.give(t.originalPgid)
		_ = syscall.Setpgid(0, t.originalPgid)
	}
}

// LockTerminal gives p sole use of the terminal, to ask the user something, until it calls done. If p is part of the
// foreground job, the real process becomes the foreground meanwhile. If p is in a background job, it reports false.
func (p *Process) LockTerminal() (done func(), ok bool) {
	h := p.host
	h.terminalLock.Lock()
	if p.job == nil || h.terminal == nil {
		return h.terminalLock.Unlock, true
	}
	foreground, err := h.terminal.foreground()
	if err != nil || foreground != p.job.pgid {
		h.terminalLock.Unlock()
		return nil, false
	}
	h.terminal.give(h.terminal.pgid)
	return func() {
		h.terminal.give(p.job.pgid)
		// A program of the job that has touched the terminal meanwhile has been stopped for it.
		_ = p.job.resume()
		h.terminalLock.Unlock()
	}, true
}

// ChangeModes changes the modes of a terminal, and returns a function that restores them. It ignores any other file.
func ChangeModes(fd int, change func(*unix.Termios)) (restore func()) {
	saved, err := sys.TerminalModes(fd)
	if err != nil {
		return func() {}
	}
	modes := saved
	change(&modes)
	_ = sys.SetTerminalModes(fd, modes)
	return func() { _ = sys.SetTerminalModes(fd, saved) }
}
