package term

import (
	"bytes"
	"errors"
	"io"
	"os"
	"strings"
	"syscall"
	"time"
	"unicode/utf8"

	"golang.org/x/sys/unix"
	xterm "golang.org/x/term"

	"copsh/internal/plaintext"
	"copsh/internal/sys"
)

// Keyboard reads a terminal one key at a time, so that what is typed after Enter is left for the command.
// The menu and the editor share it: a key that the one has no use for is held for the other.
type Keyboard struct {
	// Redraws is set if the terminal can move its cursor.
	Redraws bool
	// Idle, if set, is called at intervals during a wait, and ends the input by returning false.
	Idle func() bool

	tty  *os.File
	held []byte
}

// NewKeyboard returns the keyboard of a terminal.
func NewKeyboard(tty *os.File, redraws bool) *Keyboard { return &Keyboard{Redraws: redraws, tty: tty} }

const (
	keyEscape    = "\x1b"
	keyInterrupt = "\x03"
	keyEnd       = "\x04"
	keyTurn      = "\x14"
	pasteStart   = "\x1b[200~"
	pasteEnd     = "\x1b[201~"

	// escapeDelay is how long the rest of an escape sequence may take to arrive.
	escapeDelay = 30 * time.Millisecond
)

func (k *Keyboard) fd() int { return int(k.tty.Fd()) }

// Width returns the number of columns.
func (k *Keyboard) Width() int {
	if width, _, err := xterm.GetSize(k.fd()); err == nil && width > 0 {
		return width
	}
	return 80
}

// Height returns the number of rows.
func (k *Keyboard) Height() int {
	if _, height, err := xterm.GetSize(k.fd()); err == nil && height > 1 {
		return height
	}
	return 24
}

// ready waits for a key. A signal does not cut the wait short, or it could split an escape sequence.
func (k *Keyboard) ready(timeout time.Duration) bool { return sys.AwaitInput(k.fd(), timeout) }

func (k *Keyboard) fetch() (byte, error) {
	for !k.ready(200 * time.Millisecond) {
		if k.Idle != nil && !k.Idle() {
			return 0, io.EOF
		}
	}
	var b [1]byte
	_, err := k.tty.Read(b[:])
	return b[0], err
}

// key reads one key, which may be a character of several bytes or an escape sequence.
func (k *Keyboard) key(useHeld bool) (string, error) {
	var key []byte
	for !isWholeKey(key) {
		if useHeld && len(k.held) > 0 {
			key, k.held = append(key, k.held[0]), k.held[1:]
			continue
		}
		if len(key) > 0 && !k.ready(escapeDelay) {
			break
		}
		b, err := k.fetch()
		if err != nil {
			return "", err
		}
		key = append(key, b)
	}
	// A report of the cursor's position answers a program that has gone, and is no key.
	if bytes.HasPrefix(key, []byte("\x1b[")) && bytes.Contains(key, []byte(";")) && key[len(key)-1] == 'R' {
		return k.key(useHeld)
	}
	return string(key), nil
}

func isWholeKey(key []byte) bool {
	switch {
	case len(key) == 0 || key[0] != keyEscape[0]:
		return utf8.FullRune(key)
	case len(key) == 1:
		return false
	case key[1] == '[' || key[1] == 'O':
		const longest = 32
		return len(key) > 2 && (key[len(key)-1] >= '@' || len(key) == longest)
	}
	return true
}

// Key gives the editor the next key, the held ones first.
func (k *Keyboard) Key() (string, error) {
	key, err := k.key(true)
	if key == keyEscape+keyEscape {
		// The second may start a sequence of its own.
		k.Unread(keyEscape)
		key = keyEscape
	}
	return key, err
}

// Unread makes some keys the next that Key gives.
func (k *Keyboard) Unread(keys string) { k.held = append([]byte(keys), k.held...) }

// Pending reports whether Key would not have to wait.
func (k *Keyboard) Pending() bool { return k.Arrives(0) }

// Arrives reports whether a key is there within some time.
func (k *Keyboard) Arrives(within time.Duration) bool { return len(k.held) > 0 || k.ready(within) }

// Release returns the held keys as text, for a reader that leaves editing to the terminal. It accepts nil.
func (k *Keyboard) Release() (text string) {
	if k != nil {
		text, k.held = strings.TrimRight(plaintext.Safe(strings.ReplaceAll(string(k.held), "\r", "\n")), "\n"), nil
	}
	return text
}

// Close gives the held keys back to the terminal, for the shell that reads it next. It accepts nil.
func (k *Keyboard) Close() error {
	if k == nil {
		return nil
	}
	held := k.held
	k.held = nil
	return sys.ReturnKeys(k.fd(), held)
}

// CanAsk reports whether there is a terminal, and it is this job's turn to use it.
func (u *UI) CanAsk() bool {
	if u.Keys == nil {
		return false
	}
	// A terminal that controls nothing has no foreground.
	foreground, err := unix.IoctlGetInt(u.Keys.fd(), unix.TIOCGPGRP)
	return err != nil || foreground == 0 || foreground == syscall.Getpgrp()
}

// Raw gives the terminal to a caller that reads each key itself, and that prints what a program wrote to another.
func (u *UI) Raw() (restore func()) {
	if !u.CanAsk() {
		return func() {}
	}
	modes, err := xterm.MakeRaw(u.Keys.fd())
	return func() {
		if err == nil {
			_ = xterm.Restore(u.Keys.fd(), modes)
		}
	}
}

// listen makes the terminal raw for a question, and holds back what was typed before it was asked.
func (u *UI) listen() (restore func(), err error) {
	k := u.Keys
	if !u.CanAsk() {
		return nil, errors.New("no terminal")
	}
	modes, err := xterm.MakeRaw(k.fd())
	if err != nil {
		return nil, err
	}
	for k.ready(0) {
		b, err := k.fetch()
		if err != nil {
			break
		}
		k.held = append(k.held, b)
	}
	if k.Redraws {
		u.print("\x1b[?2004h")
	}
	return func() {
		if k.Redraws {
			u.print("\x1b[?2004l")
		}
		_ = xterm.Restore(k.fd(), modes)
	}, nil
}

// answer reads a key that was pressed in answer to a question. A paste is held for the editor whole,
// and gives pasteStart. A terminal that has gone away gives Ctrl-C.
func (k *Keyboard) answer() string {
	key, err := k.key(false)
	if key == pasteStart {
		for piece := key; err == nil; piece, err = k.key(false) {
			if k.held = append(k.held, piece...); piece == pasteEnd {
				break
			}
		}
	}
	switch {
	case err != nil:
		return keyInterrupt
	case key == "\n":
		return "\r"
	}
	return key
}
