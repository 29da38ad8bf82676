package editor

import (
	"cmp"
	"fmt"
	"os"
	"strings"

	"github.com/rivo/uniseg"

	"copsh/internal/plaintext"
	"copsh/shell/editor/keymap"
)

// Printable removes the bytes that mark the parts of a prompt which take no room.
func Printable(prompt string) string {
	return strings.NewReplacer("\x01", "", "\x02", "").Replace(prompt)
}

// lastRow returns the part of a prompt that shares a row with the line.
func lastRow(prompt string) string {
	start, hidden := 0, false
	for i, c := range []byte(prompt) {
		if hidden = c == 1 || hidden && c != 2; c == '\n' || c == '\r' && !hidden {
			start = i + 1
		}
	}
	return prompt[start:]
}

// measurable reduces a prompt to its text and colours, which is all that the library can measure.
func measurable(prompt string) (visible string) {
	for piece := range strings.SplitSeq(prompt, "\x02") {
		shown, hidden, _ := strings.Cut(piece, "\x01")
		visible += plaintext.KeepColours(shown, true) + plaintext.KeepColours(hidden, false)
	}
	return visible
}

func widthOf(coloured string) int { return uniseg.StringWidth(plaintext.Safe(coloured)) }

// prompt is called several times for each key. The whole prompt is printed here just once, with the escapes that
// set a title or mark its ends, and after that the library draws only what is visible of the last row.
func (e *editor) prompt() string {
	if e.searchLabel != "" {
		return e.searchLabel
	}
	visible := measurable(e.modeString() + lastRow(e.Prompt))
	if e.header != "" {
		wrapped := max(widthOf(measurable(lastRow(e.header)))-1, 0) / e.UI.Keys.Width()
		fmt.Fprint(os.Stderr, Printable(e.header), strings.Repeat("\x1b[A", wrapped))
		e.header = ""
		return ""
	}
	// The cursor is at the margin already, but Midnight Commander takes all since the last return for the prompt.
	return "\r" + visible
}

func (e *editor) modeString() string {
	if !e.keys.On("show-mode-in-prompt") {
		return ""
	}
	names := map[string]string{keymap.ViInsert: "vi-ins", keymap.ViCommand: "vi-cmd"}
	return keymap.Decode(e.keys.Setting(cmp.Or(names[string(e.rl.Keymap.Main())], "emacs") + "-mode-string"))
}

// startAgain prints a prompt where the cursor is, and has the line drawn there from now on.
func (e *editor) startAgain(header string) {
	e.header, e.drawn = header, ""
	e.rl.Display.PrintPrimaryPrompt()
}

func (e *editor) clear(escapes string) func() {
	return func() {
		fmt.Fprint(os.Stderr, escapes)
		e.startAgain(e.Prompt)
	}
}

// beforeDrawing is the one hook that runs just before the line is drawn. What it returns is shown below that.
func (e *editor) beforeDrawing([]rune, int) []rune {
	// Programs that a key starts would inherit this pipe, and the keyboard has no use for it.
	e.rl.Keys.CloseWake()
	if e.UI.Prefill != "" && !e.ending {
		e.setText(e.UI.Prefill)
		e.UI.Prefill = ""
	}
	suggestion := e.suggestion()
	e.rl.SetInlineSuggestion(suggestion)
	e.makeRoom(cmp.Or(suggestion, string(*e.rl.Line())))
	if e.menu == nil {
		return nil
	}
	return []rune(e.menu.draw(e.UI))
}

// suggestion returns the earlier line to show beyond the cursor. There is none while keys are waiting, so that
// no macro takes one in that nobody has seen, nor without colours, where it would look as if it had been typed.
func (e *editor) suggestion() string {
	line := *e.rl.Line()
	if e.History == nil || len(line) == 0 || e.cursor() < len(line) || !e.UI.Coloured() || e.UI.Keys.Pending() ||
		e.ending || e.menu != nil || e.searchLabel != "" || e.current == stepped || e.rl.Keymap.Main() == keymap.ViCommand {
		return ""
	}
	if suggestion := e.History.Suggest(string(line)); string(runesOf(suggestion)) == suggestion {
		return suggestion
	}
	return ""
}

// paint returns the line as it is drawn. The library has a second prompt for the last row only, so it is put here
// in the margin of each.
func (e *editor) paint(line []rune) string {
	e.drawn = string(line)
	text := strings.Map(picture, e.drawn)
	if e.rl.Selection().IsVisual() {
		return text // the library would mark its ends in the middle of an escape
	}
	if e.History != nil && e.UI.Coloured() {
		text = highlight(e.Shell, text)
	}
	margin := measurable(lastRow(e.Continuation))
	if widthOf(margin) > e.rl.Prompt.LastUsed() {
		margin = ""
	}
	return strings.ReplaceAll(text, "\n", "\x1b[K\n\x1b7\r\x1b[0m"+margin+"\x1b8")
}
