package editor

import (
	"fmt"
	"os"

	"copsh/shell/editor/display"
	"copsh/shell/editor/keymap"
)

// Printable returns a prompt without the bytes that mark its hidden parts.
func Printable(prompt string) string { return display.Printable(prompt) }

// lastRow returns the part of a prompt that shares a row with the line.
func lastRow(prompt string) string {
	_, last := display.SplitPrompt(prompt)
	return last
}

// upperRows returns the rows of the prompt that are drawn above the line, each with its newline.
func (e *editor) upperRows() string {
	if e.onlyLastRow {
		return ""
	}
	upper, _ := display.SplitPrompt(e.Prompt)
	return upper
}

// prompt returns the prompt to draw. As in bash, a search or a numeric argument takes the place of its last row.
func (e *editor) prompt() string {
	row := e.modifiedMark() + e.modeString() + lastRow(e.Prompt)
	switch {
	case e.ending:
	case e.searchPrompt != "":
		row = e.searchPrompt
	case e.nextArgument.begun:
		row = fmt.Sprintf("(arg: %d) ", e.nextArgument.count())
	}
	return e.upperRows() + row
}

// modeString returns what readline's show-mode-in-prompt puts before the prompt, such as "(ins)".
func (e *editor) modeString() string {
	if !e.keys.On("show-mode-in-prompt") {
		return ""
	}
	setting := "emacs-mode-string"
	switch e.mode {
	case keymap.ViInsert:
		setting = "vi-ins-mode-string"
	case keymap.ViCommand:
		setting = "vi-cmd-mode-string"
	}
	return keymap.Decode(e.keys.Setting(setting))
}

// reprintPrompt has the line drawn from now on where the cursor is, after the whole prompt or after its last row.
func (e *editor) reprintPrompt(prompt string) {
	e.onlyLastRow = prompt != e.Prompt
	e.screen.Forget()
	e.drawLater()
}

// eraseLine takes the line and the last row of the prompt off the screen, and leaves the cursor in their place.
func (e *editor) eraseLine() {
	e.screen.Draw(display.View{Prompt: e.upperRows()})
	e.screen.Forget()
}

// clearScreen prints the escapes that clear it, and then the whole prompt.
func (e *editor) clearScreen(escapes string) {
	fmt.Fprint(os.Stderr, escapes)
	e.reprintPrompt(e.Prompt)
}
