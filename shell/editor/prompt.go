package editor

import (
	"fmt"
	"os"
	"strings"

	"copsh/internal/plaintext"
	"copsh/internal/term"
	"copsh/shell/editor/keymap"
)

// The \[ and \] of $PS1 expand to these bytes. What is between them, such as a colour, takes no room on the screen.
const (
	hiddenStart = '\x01'
	hiddenEnd   = '\x02'
)

// Printable returns a prompt without the bytes that mark its hidden parts.
func Printable(prompt string) string {
	return strings.NewReplacer(string(hiddenStart), "", string(hiddenEnd), "").Replace(prompt)
}

// lastRow returns the part of a prompt that shares a row with the line.
func lastRow(prompt string) string {
	start := 0
	hidden := false
	for i, c := range []byte(prompt) {
		switch {
		case c == hiddenStart:
			hidden = true
		case c == hiddenEnd:
			hidden = false
		case c == '\n', c == '\r' && !hidden:
			start = i + 1
		}
	}
	return prompt[start:]
}

// measurable reduces a prompt to its text and colours, which is all that the library can measure.
func measurable(prompt string) string {
	var visible strings.Builder
	for piece := range strings.SplitSeq(prompt, string(hiddenEnd)) {
		shown, hidden, _ := strings.Cut(piece, string(hiddenStart))
		visible.WriteString(plaintext.KeepColours(shown, true))
		visible.WriteString(plaintext.KeepColours(hidden, false))
	}
	return visible.String()
}

// prompt gives the library the prompt to draw, which it asks for several times for each key. The first call prints
// the whole prompt itself, with any escapes that set the window's title or mark the prompt's ends. After that the
// library gets only the visible part of the last row.
func (e *editor) prompt() string {
	if e.searchPrompt != "" {
		return e.searchPrompt
	}
	if e.unprintedPrompt != "" {
		e.printWholePrompt()
		return ""
	}
	// The cursor is at the margin already, but Midnight Commander takes all since the last return for the prompt.
	return "\r" + measurable(e.modeString()+lastRow(e.Prompt))
}

// printWholePrompt leaves the cursor in the screen row where the prompt's last row starts, for the library to draw
// over it. That is further up if the row is wider than the window.
func (e *editor) printWholePrompt() {
	const cursorUpOne = "\x1b[A"
	width := term.TextWidth(measurable(lastRow(e.unprintedPrompt)))
	wraps := max(width-1, 0) / e.UI.Keys.Width()
	fmt.Fprint(os.Stderr, Printable(e.unprintedPrompt), strings.Repeat(cursorUpOne, wraps))
	e.unprintedPrompt = ""
}

// modeString returns what readline's show-mode-in-prompt puts before the prompt, such as "(ins)".
func (e *editor) modeString() string {
	if !e.keys.On("show-mode-in-prompt") {
		return ""
	}
	setting := "emacs-mode-string"
	switch e.keymapName() {
	case keymap.ViInsert:
		setting = "vi-ins-mode-string"
	case keymap.ViCommand:
		setting = "vi-cmd-mode-string"
	}
	return keymap.Decode(e.keys.Setting(setting))
}

// reprintPrompt prints a prompt where the cursor is, and has the line drawn there from now on.
func (e *editor) reprintPrompt(prompt string) {
	e.unprintedPrompt = prompt
	e.drawn = ""
	e.rl.Display.PrintPrimaryPrompt()
}

// clearScreen prints the escapes that clear it, and then the whole prompt.
func (e *editor) clearScreen(escapes string) {
	fmt.Fprint(os.Stderr, escapes)
	e.reprintPrompt(e.Prompt)
}
