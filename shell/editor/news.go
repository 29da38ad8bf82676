package editor

import (
	"cmp"
	"fmt"
	"os"
	"strings"

	"copsh/internal/term"
)

// KeepWaiting shows what has happened while the editor waits for a key. It implements [term.Watcher].
func (e *editor) KeepWaiting() bool {
	if e.News == nil {
		return true
	}
	prompt, notice := e.News()
	prompt = cmp.Or(prompt, e.Prompt)
	if prompt == e.Prompt && notice == "" {
		return true
	}
	e.rl.Display.CursorToLineStart()
	up := strings.Repeat(term.CursorUp(1), strings.Count(e.Prompt, "\n"))
	fmt.Fprint(os.Stderr, "\r", up, term.EraseToEndOfScreen)
	for row := range strings.Lines(notice) {
		fmt.Fprint(os.Stderr, strings.TrimSuffix(row, "\n"), "\r\n")
	}
	e.Prompt = prompt
	e.reprintPrompt(prompt)
	e.redraw()
	return true
}
