package editor

import (
	"strconv"
	"syscall"

	xterm "golang.org/x/term"

	"copsh/internal/term"
	"copsh/interp"
)

// InitSize gives $COLUMNS and $LINES a value if they have none, as bash does when it first sets readline up.
// Without a terminal they get the usual size.
func InitSize(sh *interp.Shell) {
	width, height, err := xterm.GetSize(syscall.Stdin)
	if err != nil || width <= 0 || height <= 0 {
		width = term.DefaultWidth
		height = term.DefaultHeight
	}
	if sh.Get("COLUMNS") == "" {
		sh.Set("COLUMNS", strconv.Itoa(width))
	}
	if sh.Get("LINES") == "" {
		sh.Set("LINES", strconv.Itoa(height))
	}
}

// updateSize sets $COLUMNS and $LINES after a resize at the prompt, as readline does.
func (e *editor) updateSize() {
	if !e.screen.IsResized() {
		return
	}
	e.Shell.Set("COLUMNS", strconv.Itoa(e.UI.Keys.Width()))
	e.Shell.Set("LINES", strconv.Itoa(e.UI.Keys.Height()))
}
