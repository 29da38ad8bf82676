package copsh

import (
	"os"

	xterm "golang.org/x/term"

	"copsh/internal/term"
	"copsh/interp"
)

// Terminal is where copsh talks to the user, wherever a command line has sent its own streams. It is opened at its
// first use, so a script that needs no help never opens it.
type Terminal struct {
	// InSubshell is set for a part of a typed line, such as a stage of a pipeline. The user is at the terminal then,
	// whatever its descriptors are.
	InSubshell bool

	ui *term.UI
}

// UI returns the way to the user: the terminal if the process started on one, and else stderr.
func (t *Terminal) UI(sh *interp.Shell) *term.UI {
	if t.ui == nil {
		t.ui = t.open(sh)
	}
	if t.ui.Keys != nil {
		t.ui.Keys.NoEditor = sh.StartedInteractive() && !sh.EditsLines()
	}
	return t.ui
}

// Opened returns the way to the user if it has been used, and else nil.
func (t *Terminal) Opened() *term.UI { return t.ui }

func (t *Terminal) open(sh *interp.Shell) *term.UI {
	onTerminal := xterm.IsTerminal(0) && xterm.IsTerminal(2)
	if onTerminal || t.InSubshell {
		if tty, err := os.OpenFile("/dev/tty", os.O_RDWR, 0); err == nil {
			return term.New(tty, term.NewKeyboard(tty, canRedraw(sh)), wantsColour(sh))
		}
	}
	if onTerminal {
		// Under su -c there is a terminal, but it is not the controlling one, so /dev/tty does not open.
		return term.New(os.Stderr, term.NewKeyboard(os.Stdin, canRedraw(sh)), wantsColour(sh))
	}
	return term.New(os.Stderr, nil, false)
}

func stdoutIsTerminal(sh *interp.Shell) bool { return sh.UnaryTest('t', "1") }

func canRedraw(sh *interp.Shell) bool { return sh.Get("TERM") != "dumb" && sh.Get("TERM") != "" }

func wantsColour(sh *interp.Shell) bool { return canRedraw(sh) && sh.Get("NO_COLOR") == "" }
