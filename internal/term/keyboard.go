package term

import (
	"os"
	"strings"
	"time"

	xterm "golang.org/x/term"

	"copsh/internal/plaintext"
	"copsh/internal/sys"
)

// Keyboard reads a terminal one key at a time, so that what is typed after Enter is left for the command to read.
// Questions and the editor share it. Keys that were typed ahead of a question, or that a menu has no use for,
// are held here until the editor reads them.
type Keyboard struct {
	// Redraws is set if the terminal can move its cursor.
	Redraws bool
	// NoEditor is set while the shell's editor is turned off, and the terminal edits each line itself.
	NoEditor bool

	tty      *os.File
	ttyFD    int  // kept, because tty.Fd makes a system call
	isSilent bool // the terminal has not answered the last question
	held     []byte
	watchers []Watcher
	wakeup   wakeupPipe

	recording bool
	recorded  []byte
}

// escapeDelay is how long the rest of an escape sequence may take to arrive. After that, Esc is a key of its own.
const escapeDelay = 30 * time.Millisecond

// The size that is assumed of a terminal that does not tell its own.
const (
	DefaultWidth  = 80
	DefaultHeight = 24
)

// NewKeyboard returns the keyboard of a terminal.
func NewKeyboard(tty *os.File, redraws bool) *Keyboard {
	return &Keyboard{Redraws: redraws, tty: tty, ttyFD: int(tty.Fd())}
}

func (k *Keyboard) fd() int { return k.ttyFD }

// Width returns the number of columns of the terminal.
func (k *Keyboard) Width() int {
	width, _, err := xterm.GetSize(k.fd())
	if err != nil || width <= 0 {
		return DefaultWidth
	}
	return width
}

// Height returns the number of rows of the terminal, which is at least 2.
func (k *Keyboard) Height() int {
	_, height, err := xterm.GetSize(k.fd())
	if err != nil || height <= 1 {
		return DefaultHeight
	}
	return height
}

// ready waits for input. A signal does not cut the wait short, because that could split an escape sequence.
func (k *Keyboard) ready(timeout time.Duration) bool { return sys.AwaitInput(k.fd(), timeout) }

// read reads input that is known to be there. It takes the held keys first if useHeld is set.
func (k *Keyboard) read(buffer []byte, useHeld bool) (int, error) {
	if useHeld && k.hasHeldKeys() {
		n := copy(buffer, k.held)
		k.held = k.held[n:]
		return n, nil
	}
	n, err := k.tty.Read(buffer)
	if useHeld && k.recording {
		k.recorded = append(k.recorded, buffer[:n]...)
	}
	return n, err
}

// readByte waits for a byte from the terminal, and leaves the held keys alone.
func (k *Keyboard) readByte() (byte, error) {
	if err := k.awaitInput(false); err != nil {
		return 0, err
	}
	var buffer [1]byte
	_, err := k.read(buffer[:], false)
	return buffer[0], err
}

// readSequence reads a character, which may have several bytes, or an escape sequence.
func (k *Keyboard) readSequence(useHeld bool) (string, error) {
	if err := k.awaitInput(useHeld); err != nil {
		return "", err
	}
	var key []byte
	var next [1]byte
	for {
		if _, err := k.read(next[:], useHeld); err != nil {
			return "", err
		}
		key = append(key, next[0])
		if isWholeKey(string(key)) {
			return string(key), nil
		}
		restIsHeld := useHeld && k.hasHeldKeys()
		if !restIsHeld && !k.ready(escapeDelay) {
			return string(key), nil
		}
	}
}

// readKey reads one key. It takes the held keys first if useHeld is set, and otherwise leaves them alone.
func (k *Keyboard) readKey(useHeld bool) (string, error) {
	for {
		key, err := k.readSequence(useHeld)
		// Whoever asked for a report has stopped waiting for it.
		if !isCursorReport(key) && !isKindReport(key) {
			return key, err
		}
		k.isSilent = false
	}
}

// Key returns the next key, taking the held ones first.
func (k *Keyboard) Key() (string, error) {
	key, err := k.readKey(true)
	if key == KeyEscape+KeyEscape {
		// The second Esc may start a sequence of its own.
		k.Unread(KeyEscape)
		key = KeyEscape
	}
	return key, err
}

// readAnswer reads a key that was pressed in answer to a question, so it skips the held keys. A paste is never an
// answer: it is held whole for the editor, and KeyPasteStart is returned. A terminal that has gone away gives Ctrl-C.
func (k *Keyboard) readAnswer() string {
	key, err := k.readKey(false)
	switch {
	case err != nil:
		return KeyCtrlC
	case key == KeyPasteStart:
		pasted, end := k.readRawPaste(false)
		if end == KeyCtrlC {
			return KeyCtrlC
		}
		k.hold(KeyPasteStart + pasted + KeyPasteEnd)
	case key == KeyNewline:
		return KeyEnter
	}
	return key
}

// holdTypedAhead holds all the input that is waiting in the terminal.
func (k *Keyboard) holdTypedAhead() {
	var buffer [256]byte
	for k.ready(0) {
		n, err := k.read(buffer[:], false)
		if err != nil {
			return
		}
		k.held = append(k.held, buffer[:n]...)
	}
}

func (k *Keyboard) hold(keys string)  { k.held = append(k.held, keys...) }
func (k *Keyboard) hasHeldKeys() bool { return len(k.held) > 0 }

// Unread makes some keys the next that Key returns.
func (k *Keyboard) Unread(keys string) { k.held = append([]byte(keys), k.held...) }

// StartRecording begins to collect what Key reads from the terminal, for a keyboard macro. Held keys are left out:
// they were recorded when they were first read, or stand for a key that was.
func (k *Keyboard) StartRecording() {
	k.recording = true
	k.recorded = nil
}

// IsRecording reports whether StartRecording has been called since the last StopRecording.
func (k *Keyboard) IsRecording() bool { return k.recording }

// StopRecording returns the keys since StartRecording, without any that were read ahead and given back.
func (k *Keyboard) StopRecording() string {
	k.recording = false
	return strings.TrimSuffix(string(k.recorded), string(k.held))
}

// Pending reports whether Key would return without waiting.
func (k *Keyboard) Pending() bool { return k.WaitForKey(0) }

// WaitForKey waits up to the given time for a key, and reports whether there is one. It does not read it.
func (k *Keyboard) WaitForKey(within time.Duration) bool { return k.hasHeldKeys() || k.ready(within) }

// TakeHeldText removes the held keys and returns them as plain text, for a caller that reads lines without the editor.
// The keyboard may be nil.
func (k *Keyboard) TakeHeldText() string {
	if k == nil {
		return ""
	}
	text := strings.ReplaceAll(string(k.held), KeyEnter, "\n")
	k.held = nil
	return strings.TrimRight(plaintext.Safe(text), "\n")
}

// Close gives the held keys back to the terminal, for the shell that reads it next. The keyboard may be nil.
func (k *Keyboard) Close() error {
	if k == nil {
		return nil
	}
	held := k.held
	k.held = nil
	return sys.ReturnKeys(k.fd(), held)
}
