// Package term is how copsh itself talks to the user: notices, questions and the menu.
// It writes to the terminal and never into a stream that a command line has redirected.
package term

import (
	"io"
	"strings"

	"copsh/internal/plaintext"

	"github.com/muesli/termenv"
)

// UI prints notices, and asks questions if it has a keyboard.
type UI struct {
	// Keys is nil when there is nobody to ask.
	Keys *Keyboard
	// Prefill is text that the editor is to start the next line with.
	Prefill string

	out     io.Writer
	profile termenv.Profile
}

// New returns a UI. It uses the 16 ANSI colours or none, and never asks the terminal what it can do:
// the answer would eat typed keys.
func New(out io.Writer, keys *Keyboard, colour bool) *UI {
	u := &UI{Keys: keys, out: out, profile: termenv.Ascii}
	if colour {
		u.profile = termenv.ANSI
	}
	return u
}

// print has nowhere to report a terminal that has gone away.
func (u *UI) print(pieces ...string) { _, _ = io.WriteString(u.out, strings.Join(pieces, "")) }

func (u *UI) paint(colour termenv.ANSIColor, text string) string {
	return u.profile.String(plaintext.Safe(text)).Foreground(u.profile.Convert(colour)).String()
}

// Coloured reports whether colours are wanted.
func (u *UI) Coloured() bool { return u.profile != termenv.Ascii }

// Faint returns a text in the style of a remark.
func (u *UI) Faint(text string) string {
	return u.profile.String(plaintext.Safe(text)).Faint().String()
}

func (u *UI) bold(text string) string { return u.profile.String(plaintext.Safe(text)).Bold().String() }

// Warn prints a warning, with its remedy if it has one.
func (u *UI) Warn(message, hint string) {
	if hint != "" {
		hint = u.Faint(" · " + hint)
	}
	// Yellow words cannot be read on a light background.
	u.print(u.paint(termenv.ANSIYellow, "⚠ "), u.bold(message), hint, "\n")
}

// Fail prints what went wrong, with its cause if that is known.
func (u *UI) Fail(message, cause string) {
	if cause != "" {
		cause = " · " + plaintext.Safe(cause)
	}
	u.print(u.paint(termenv.ANSIRed, "✗ "+message), cause, "\n")
}

// Done prints that something has worked.
func (u *UI) Done(message string) { u.print(u.paint(termenv.ANSIGreen, "✓ "+message), "\n") }

// Note prints a remark.
func (u *UI) Note(text string) { u.print(u.Faint(text), "\n") }

// Echo shows a line that is about to run.
func (u *UI) Echo(line string) { u.print(u.Faint("→ "), u.bold(line), "\n") }

// Progress shows a text in the current row, in place of the last one. An empty one only clears the row.
func (u *UI) Progress(text string) {
	if u.Keys != nil && u.Keys.Redraws {
		u.print("\r", u.Faint(fold(plaintext.Safe(text), u.Keys.Width()-1)[0]), "\x1b[K")
	}
}

// FreshLine moves to the start of a line without erasing output that lacks a final newline, which gets a mark.
// A full row of text wraps only if the cursor was not at the margin.
func (u *UI) FreshLine() {
	if u.Keys != nil && u.Keys.Redraws {
		u.print(u.Faint("⏎"), strings.Repeat(" ", u.Keys.Width()-1), "\r\x1b[K")
	}
}
