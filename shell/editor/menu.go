package editor

import (
	"copsh/completion"
	"copsh/internal/term"
)

// menuKeys are the keys of the completion menu. Up, Left, Right and Enter keep their usual meaning until Tab or Down
// has selected something.
var menuKeys = term.ListKeys{
	Next:           []string{term.KeyTab, term.KeyDown, term.KeyCtrlN},
	PreviousOrLast: []string{term.KeyShiftTab},
	Previous:       []string{term.KeyUp, term.KeyCtrlP},
	NextColumn:     []string{term.KeyRight},
	PreviousColumn: []string{term.KeyLeft},
	Accept:         []string{term.KeyEnter, term.KeyNewline},
}

// showMenu shows completions in columns below the line, and puts the chosen one in place of the text between from and
// the cursor. Selecting does not change the line, so a second Tab from habit does no harm. A key that the menu has no
// use for closes it, and then does what it always does.
func (e *editor) showMenu(from int, candidates []completion.Candidate) {
	if len(candidates) == 0 {
		return
	}
	items := make([]term.Item, len(candidates))
	for i, candidate := range candidates {
		items[i] = term.Item{Text: candidate.Display, Remark: candidate.Description}
	}
	keys := menuKeys
	// In vi mode Esc also has to leave insert mode, so there it is passed on like any other key.
	if e.rl.Keymap.IsEmacs() {
		keys.Cancel = []string{term.KeyEscape}
	}
	e.menu = e.UI.NewList(term.Grid, keys, items)
	defer func() { e.menu = nil }()

	for {
		e.rl.Display.Refresh() // beforeDrawing renders e.menu
		key := e.nextKey()
		outcome := e.menu.Press(key)
		switch outcome {
		case term.ListChanged:
			continue
		case term.ListAccepted:
			e.insertCandidate(from, candidates[e.menu.Selected()])
		case term.KeyIgnored:
			e.unread(key)
		}
		return
	}
}
