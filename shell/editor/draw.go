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
	if e.menu == nil {
		return nil
	}
	rows := e.menu.Render(e.UI.Keys.Width(), e.UI.Keys.Height())
	return []rune(strings.Join(rows, "\r\n"))
}

// suggestion returns the earlier line whose rest is shown after the cursor, or "".
func (e *editor) suggestion() string {
	if !e.canSuggest() {
		return ""
	}
	suggestion := e.History.Suggest(string(e.runes()))
	// The library prints a suggestion as it is, so one with a control character cannot be shown.
	if string(runesOf(suggestion)) != suggestion {
		return ""
	}
	return suggestion
}

func (e *editor) canSuggest() bool {
	// Without colours a suggestion would look as if it had been typed.
	if e.History == nil || !e.UI.Coloured() {
		return false
	}
	if e.length() == 0 || e.cursor() < e.length() {
		return false
	}
	// A waiting key, perhaps from a macro, must not accept a suggestion that nobody has seen.
	if e.UI.Keys.Pending() {
		return false
	}
	choosing := e.menu != nil || e.searchPrompt != "" || e.current == steppedInHistory
	return !choosing && !e.ending && !e.inViCommandMode()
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
