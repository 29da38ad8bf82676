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
	list := e.UI.NewList(term.Grid, keys, items)
	e.runWidget(&menu{editor: e, list: list, from: from, candidates: candidates})
}

// menu is the widget that shows completions.
type menu struct {
	editor     *editor
	list       *term.List
	from       int
	candidates []completion.Candidate
}

func (m *menu) rows(width, height int) []string { return m.list.Render(width, height) }

func (m *menu) press(key string) bool {
	switch m.list.Press(key) {
	case term.ListChanged:
		return true
	case term.ListAccepted:
		m.editor.insertCandidate(m.from, m.candidates[m.list.Selected()])
	case term.KeyIgnored:
		m.editor.unread(key)
	}
	return false
}
