package term

import (
	"errors"
	"syscall"

	"golang.org/x/sys/unix"
	xterm "golang.org/x/term"
)

// CanAsk reports whether there is a terminal, and this process is not in the background on it.
func (u *UI) CanAsk() bool {
	if u.Keys == nil {
		return false
	}
	foreground, err := unix.IoctlGetInt(u.Keys.fd(), unix.TIOCGPGRP)
	if err != nil || foreground == 0 {
		// It is not our controlling terminal, so job control does not keep us from reading it.
		return true
	}
	return foreground == syscall.Getpgrp()
}

// Raw puts the terminal in raw mode, if there is one to use, until restore is called. It is for a caller that reads
// each key itself and relays output that a program wrote to another terminal, as the agent does.
func (u *UI) Raw() (restore func()) {
	if !u.CanAsk() {
		return func() {}
	}
	modes, err := xterm.MakeRaw(u.Keys.fd())
	if err != nil {
		return func() {}
	}
	return func() { _ = xterm.Restore(u.Keys.fd(), modes) }
}

// beginQuestion puts the terminal in raw mode until restore is called. What was typed before the question appeared
// cannot be its answer, and is held for the editor.
func (u *UI) beginQuestion() (restore func(), err error) {
	if !u.CanAsk() {
		return nil, errors.New("no terminal")
	}
	if u.sendsLines() {
		return u.beginLineQuestion()
	}
	keyboard := u.Keys
	modes, err := xterm.MakeRaw(keyboard.fd())
	if err != nil {
		return nil, err
	}
	keyboard.holdTypedAhead()
	u.print(EnableBracketedPaste)
	return func() {
		u.print(DisableBracketedPaste)
		_ = xterm.Restore(keyboard.fd(), modes)
	}, nil
}
