// Package term is how copsh itself talks to the user: notices, questions, lists and styled answers.
// It writes to the terminal and never into a stream that a command line has redirected.
//
// Start with [UI], which prints notices and asks questions, and reads the answers from a [Keyboard].
// [List] is the one list widget, behind [UI.Choose], [UI.Pick] and the editor's completion menu.
// [Report] builds the output of a subcommand, and [Markdown] styles a model's answer as it streams.
package term

import (
	"io"
	"strings"

	"github.com/muesli/termenv"

	"copsh/internal/plaintext"
)

// UI prints notices, and asks questions if it has a keyboard.
type UI struct {
	// Keys is nil when there is nobody to ask.
	Keys *Keyboard
	// Prefill is text that the editor is to start the next line with.
	Prefill string

	out    io.Writer
	style  palette
	offers int // see [UI.Offer]
}

// New returns a UI that writes to out. It uses the 16 ANSI colours or none. It never asks the terminal which colours
// it has, because reading the reply would swallow keys that the user has typed ahead.
func New(out io.Writer, keys *Keyboard, colour bool) *UI {
	profile := termenv.Ascii
	if colour {
		profile = termenv.ANSI
	}
	return &UI{Keys: keys, out: out, style: palette{profile: profile}}
}

// print writes its pieces in one call. It drops the error: with the terminal gone there is nowhere to report it.
func (u *UI) print(pieces ...string) { _, _ = io.WriteString(u.out, strings.Join(pieces, "")) }

func (u *UI) canRedraw() bool { return u.Keys != nil && u.Keys.Redraws }

// Coloured reports whether colours are wanted.
func (u *UI) Coloured() bool { return u.style.profile != termenv.Ascii }

// Faint returns a text in the style of a remark.
func (u *UI) Faint(text string) string { return u.style.faint(text) }

// Warn prints a warning, with a hint at its remedy unless that is empty.
func (u *UI) Warn(message, hint string) {
	if hint != "" {
		hint = u.style.faint(" · " + hint)
	}
	// Only the sign is yellow, since yellow words cannot be read on a light background.
	u.print(u.style.yellow("⚠ "), u.style.bold(message), hint, "\n")
}

// Fail prints what went wrong, with its cause unless that is empty.
func (u *UI) Fail(message, cause string) {
	if cause != "" {
		cause = " · " + plaintext.Safe(cause)
	}
	u.print(u.style.red("✗ "+message), cause, "\n")
}

// Done prints that something has worked.
func (u *UI) Done(message string) { u.print(u.style.green("✓ "+message), "\n") }

// Note prints a remark.
func (u *UI) Note(text string) { u.print(u.style.faint(text), "\n") }

// Echo shows a command line that is about to run.
func (u *UI) Echo(line string) { u.print(u.style.faint("→ "), u.style.bold(line), "\n") }

// Progress shows a text in the current row, in place of the last one. An empty text only clears the row.
func (u *UI) Progress(text string) {
	if !u.canRedraw() {
		return
	}
	row := fold(plaintext.Safe(text), u.Keys.Width()-1)[0]
	u.print("\r", u.style.faint(row), EraseToEndOfRow)
}

// FreshLine moves to the start of an empty row. Output that lacks a final newline, as that of `printf hi`, stays on
// the screen with a mark after it.
//
// It does not need to know where the cursor is. It prints exactly one row's worth of text, which wraps to the next row
// only if the cursor was not at the margin, and then erases the row that it has ended in.
func (u *UI) FreshLine() {
	if u.canRedraw() {
		u.print(u.style.faint("⏎"), strings.Repeat(" ", u.Keys.Width()-1), "\r", EraseToEndOfRow)
	}
}
