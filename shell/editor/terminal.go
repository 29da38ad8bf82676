package editor

import (
	"fmt"
	"os"
	"syscall"

	"golang.org/x/sys/unix"

	"copsh/internal/term"
	"copsh/interp"
	"copsh/interp/proc"
)

// The escapes that give the cursor a shape.
const (
	defaultCursor = "\x1b[0 q"
	blockCursor   = "\x1b[1 q"
	beamCursor    = "\x1b[5 q"
)

// takeTerminal has the terminal pass on each key as it is typed. Output is still processed, for the sake of whatever
// else prints meanwhile, such as a trap or a job in the background.
func (e *editor) takeTerminal() {
	e.restoreModes = proc.ChangeModes(syscall.Stdin, func(modes *unix.Termios) {
		modes.Iflag &^= unix.BRKINT | unix.PARMRK | unix.ISTRIP | unix.INLCR | unix.IGNCR | unix.ICRNL | unix.IXON
		modes.Lflag &^= unix.ECHO | unix.ECHONL | unix.ICANON | unix.ISIG | unix.IEXTEN
		modes.Cc[unix.VMIN] = 1
		modes.Cc[unix.VTIME] = 0
	})
	if e.keys.On("enable-bracketed-paste") {
		fmt.Fprint(os.Stderr, term.EnableBracketedPaste)
	}
}

// releaseTerminal puts the terminal back as a command expects to find it.
func (e *editor) releaseTerminal() {
	e.setCursorShape("")
	if e.keys.On("enable-bracketed-paste") {
		fmt.Fprint(os.Stderr, term.DisableBracketedPaste)
	}
	e.restoreModes()
}

// showModeInCursor makes the cursor a beam in vi's insert mode and a block in its command mode. A user who has the mode
// shown in the prompt may set the shape there.
func (e *editor) showModeInCursor() {
	switch {
	case e.keys.On("show-mode-in-prompt"):
		e.setCursorShape("")
	case e.inViInsertMode():
		e.setCursorShape(beamCursor)
	case e.inViCommandMode():
		e.setCursorShape(blockCursor)
	default:
		e.setCursorShape("")
	}
}

// setCursorShape sends the escape for a shape if the cursor has another. The empty shape is the user's own.
func (e *editor) setCursorShape(shape string) {
	if shape == e.cursorShape {
		return
	}
	e.cursorShape = shape
	if shape == "" {
		shape = defaultCursor
	}
	fmt.Fprint(os.Stderr, shape)
}

// isKnownToRewrap reports whether the environment names a terminal that wraps its lines afresh when it is resized.
func isKnownToRewrap(sh *interp.Shell) bool {
	for _, name := range []string{"TERM_PROGRAM", "KONSOLE_VERSION", "WT_SESSION", "ALACRITTY_WINDOW_ID", "KITTY_PID"} {
		if sh.Get(name) != "" {
			return true
		}
	}
	return false
}
