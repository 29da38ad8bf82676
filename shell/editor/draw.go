package editor

import (
	"cmp"
	"strings"

	"copsh/internal/term"
)

// beforeDrawing is the library's only hook that runs just before the line is drawn, so it also does what has to
// happen then. What it returns is shown below the line.
func (e *editor) beforeDrawing([]rune, int) []rune {
	// The library opens a pipe to interrupt its own reads. keyReader has no use for it, and programs that a key
	// starts would inherit it.
	e.rl.Keys.CloseWake()
	if e.UI.Prefill != "" && !e.ending {
		e.setText(e.UI.Prefill)
		e.UI.Prefill = ""
	}
	suggestion := e.suggestion()
	e.rl.SetInlineSuggestion(suggestion)
	e.makeRoom(cmp.Or(suggestion, string(e.runes())))
	if e.widget == nil {
		return nil
	}
	rows := e.widget.rows(e.UI.Keys.Width(), e.UI.Keys.Height())
	return []rune(strings.Join(rows, "\r\n"))
}

// paint returns the line as it is to be drawn: highlighted, and with $PS2 in front of each row but the first.
// The library would show $PS2 on the last row only.
func (e *editor) paint(line []rune) string {
	const (
		saveCursor    = "\x1b7"
		restoreCursor = "\x1b8"
		plainStyle    = "\x1b[0m"
	)
	e.drawn = string(line)
	text := strings.Map(displayRune, e.drawn)
	if e.rl.Selection().IsVisual() {
		return text // the library would mark the ends of the selection in the middle of an escape
	}
	if e.History != nil && e.UI.Coloured() {
		text = highlight(e.Shell, text)
	}
	// The library indents each row by the width of the first prompt, and $PS2 has to fit in that.
	margin := measurable(lastRow(e.Continuation))
	if term.TextWidth(margin) > e.rl.Prompt.LastUsed() {
		margin = ""
	}
	rowBreak := term.EraseToEndOfRow + "\n" + saveCursor + "\r" + plainStyle + margin + restoreCursor
	return strings.ReplaceAll(text, "\n", rowBreak)
}
