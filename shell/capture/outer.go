package capture

import (
	"sync"
	"syscall"

	"golang.org/x/sys/unix"

	"copsh/internal/sys"
)

// outerTerminal is the one that the relay was started on, as its standard input.
//
// While a program runs, the foreground is lent to its namesake. Only the foreground may read, so the relay takes
// it back for the moment of each read.
type outerTerminal struct {
	modes unix.Termios // as they were found
	group int          // the relay's process group

	mu       sync.Mutex
	borrower int // the group that should have the foreground, or 0 for the relay's
	holder   int // the group that the relay last gave it to
	reading  bool
}

func newOuterTerminal() (*outerTerminal, error) {
	modes, err := sys.TerminalModes(syscall.Stdin)
	group := syscall.Getpgrp()
	return &outerTerminal{modes: modes, group: group, holder: group}, err
}

// leadGroup gives the relay a foreground group of its own, as an interactive bash takes one, and returns the way back.
// tmux looks only at the leader of the foreground group, which under `sh -c copsh` would be sh.
func (t *outerTerminal) leadGroup() (leave func()) {
	original, own := t.group, syscall.Getpid()
	foreground, err := unix.IoctlGetInt(syscall.Stdin, unix.TIOCGPGRP)
	if err != nil || original <= 0 || original == own || foreground != original {
		return func() {}
	}
	if syscall.Setpgid(0, 0) != nil {
		return func() {}
	}
	if setForeground(syscall.Stdin, own) != nil {
		_ = syscall.Setpgid(0, original)
		return func() {}
	}
	t.group, t.holder = own, own
	// These fail only if the terminal or the other group has gone, and then nobody is waiting for it.
	return func() {
		_ = setForeground(syscall.Stdin, original)
		_ = syscall.Setpgid(0, original)
	}
}

// hasShell reports whether the terminal outlasts the relay, with a shell or the like that will use it next.
func (t *outerTerminal) hasShell() bool {
	session, err := unix.Getsid(0)
	return err == nil && session != syscall.Getpid()
}

func (t *outerTerminal) makeRaw() {
	raw := t.modes
	raw.Iflag &^= unix.IGNBRK | unix.BRKINT | unix.PARMRK | unix.ISTRIP | unix.IXON
	raw.Iflag &^= unix.INLCR | unix.IGNCR | unix.ICRNL
	raw.Oflag &^= unix.OPOST
	// With TOSTOP the relay could not write while the foreground is lent.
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

// lend gives the foreground to a process group, or with 0 takes it back.
func (t *outerTerminal) lend(group int) {
	// A group whose leader is outside this PID namespace has no id here, so it could not be given the terminal again.
	if t.group > 0 {
		t.update(func() { t.borrower = group })
	}
}

// update makes a change, and then gives the foreground to the group that is due it.
func (t *outerTerminal) update(change func()) {
	t.mu.Lock()
	defer t.mu.Unlock()
	change()
	due := t.borrower
	if due == 0 || t.reading {
		due = t.group
	}
	if due == t.holder {
		return
	}
	// If an outer shell has taken the terminal, it is not the relay's to give.
	current, err := unix.IoctlGetInt(syscall.Stdin, unix.TIOCGPGRP)
	if err != nil || current != t.holder && current != t.group {
		return
	}
	if setForeground(syscall.Stdin, due) == nil {
		t.holder = due
	}
}
