package capture

import (
	"sync"
	"syscall"

	"golang.org/x/sys/unix"

	"copsh/internal/sys"
)

// outerTerminal is the terminal that the relay was started on, as its standard input.
//
// While a program runs, its [namesake] is the foreground group here. Only the foreground group may read a terminal,
// so the relay takes the foreground back for the moment of each read.
type outerTerminal struct {
	modes unix.Termios // as they were found
	group int          // the relay's process group

	mu      sync.Mutex
	wanted  int  // the group that should have the foreground, or 0 for the relay's
	current int  // the group that the relay last gave it to
	reading bool // whether the relay needs the foreground now
}

func newOuterTerminal() (*outerTerminal, error) {
	modes, err := sys.TerminalModes(syscall.Stdin)
	group := syscall.Getpgrp()
	return &outerTerminal{modes: modes, group: group, current: group}, err
}

// leadGroup puts the relay in a new foreground process group, as an interactive bash does for itself, and returns a
// function that undoes that. tmux names a window after the leader of the foreground group, which under
// `sh -c copsh` would otherwise be sh.
func (t *outerTerminal) leadGroup() (undo func()) {
	nothing := func() {}
	original := t.group
	own := syscall.Getpid()
	if original <= 0 || original == own {
		return nothing
	}
	foreground, err := unix.IoctlGetInt(syscall.Stdin, unix.TIOCGPGRP)
	if err != nil || foreground != original {
		return nothing
	}
	if err := syscall.Setpgid(0, 0); err != nil {
		return nothing
	}
	if err := setForeground(syscall.Stdin, own); err != nil {
		_ = syscall.Setpgid(0, original)
		return nothing
	}
	t.group = own
	t.current = own
	return func() {
		// These fail only if the terminal or the original group has gone, and then nothing needs them.
		_ = setForeground(syscall.Stdin, original)
		_ = syscall.Setpgid(0, original)
	}
}

// hasShell reports whether another process, usually a shell, will go on using the terminal after the relay. That is
// so unless the relay leads the terminal's session, as it does after a login.
func (t *outerTerminal) hasShell() bool {
	session, err := unix.Getsid(0)
	return err == nil && session != syscall.Getpid()
}

// makeRaw has the terminal pass every byte through unchanged. Echo, line editing and Ctrl-C are left to the inner one.
func (t *outerTerminal) makeRaw() {
	raw := t.modes
	raw.Iflag &^= unix.IGNBRK | unix.BRKINT | unix.PARMRK | unix.ISTRIP | unix.IXON
	raw.Iflag &^= unix.INLCR | unix.IGNCR | unix.ICRNL
	raw.Oflag &^= unix.OPOST
	// With TOSTOP the relay could not write while a namesake has the foreground.
	raw.Lflag &^= unix.ECHO | unix.ECHONL | unix.ICANON | unix.ISIG | unix.IEXTEN | unix.TOSTOP
	raw.Cflag &^= unix.CSIZE | unix.PARENB
	raw.Cflag |= unix.CS8
	raw.Cc[unix.VMIN] = 1
	raw.Cc[unix.VTIME] = 0
	_ = sys.SetTerminalModes(syscall.Stdin, raw)
}

func (t *outerTerminal) restore() { _ = sys.SetTerminalModes(syscall.Stdin, t.modes) }

func (t *outerTerminal) read(buf []byte) (int, error) {
	t.update(func() { t.reading = true })
	defer t.update(func() { t.reading = false })
	return syscall.Read(syscall.Stdin, buf)
}

// setForegroundGroup gives the foreground to a namesake's process group, or with 0 takes it back for the relay.
func (t *outerTerminal) setForegroundGroup(group int) {
	// The relay's group has the id 0 if its leader is outside this PID namespace. It could not then take the
	// foreground back, so it never gives it away.
	if t.group > 0 {
		t.update(func() { t.wanted = group })
	}
}

// update makes a change under the lock, and then gives the foreground to the group that should now have it.
func (t *outerTerminal) update(change func()) {
	t.mu.Lock()
	defer t.mu.Unlock()
	change()
	next := t.wanted
	if next == 0 || t.reading {
		next = t.group
	}
	if next == t.current {
		return
	}
	actual, err := unix.IoctlGetInt(syscall.Stdin, unix.TIOCGPGRP)
	// If an outer shell has taken the foreground, the relay must leave it there.
	takenByAnother := actual != t.current && actual != t.group
	if err != nil || takenByAnother {
		return
	}
	if err := setForeground(syscall.Stdin, next); err == nil {
		t.current = next
	}
}
