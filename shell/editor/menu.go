package editor

import (
	"fmt"
	"os"
	"strings"
	"unicode"
	"unicode/utf8"

	"copsh/internal/term"
	"copsh/shell/editor/keymap"
)

// menuKeys are the keys of the completion menu. Up, Left, Right and Enter keep their usual meaning until Tab or Down
// has selected something.
var menuKeys = term.ListKeys{
	Next:           []string{term.KeyTab, term.KeyDown, term.KeyCtrlN},
	PreviousOrLast: []string{term.KeyShiftTab},
	Previous:       []string{term.KeyUp, term.KeyCtrlP},
	NextColumn:     []string{term.KeyRight},
	PreviousColumn: []string{term.KeyLeft},
	NextPage:       []string{term.KeyPageDown},
	PreviousPage:   []string{term.KeyPageUp},
	Accept:         []string{term.KeyEnter, term.KeyNewline},
}

// menu is the widget that shows completions below the line, and puts the chosen one in place of the word.
//
// Selecting does not change the line, so a second Tab from habit does no harm. Characters and Backspace go into the
// line as ever, and the menu follows. A key that it has no use for closes it, and then does what it always does.
type menu struct {
	editor *editor
	found  completions
	cells  *menuCells
	list   *term.List

	end    int    // the end of the word, which in vi's command mode is not where the cursor stays
	opened string // the line before the cursor, when all the candidates were shown
	edited bool   // the word has changed since the completer ran
}

// showMenu shows some completions, of which there is at least one.
func (e *editor) showMenu(found completions) {
	m := &menu{editor: e}
	m.show(found)
	if e.asksFirst(found) && !e.confirmListing(len(found.Candidates)) {
		return
	}
	width := e.UI.Keys.Width()
	if !e.keys.On("page-completions") && m.list.Scrolls(width, e.UI.Keys.Height()) {
		rows := m.list.RenderAll(width)
		e.withCookedTerminal(func() { fmt.Fprintln(os.Stderr, strings.Join(rows, "\n")) })
		return
	}
	e.runWidget(m)
}

// show makes the menu show all of some completions.
func (m *menu) show(found completions) {
	m.found = found
	m.cells = m.editor.newMenuCells(found.Result)
	m.end = m.editor.cursor()
	m.opened = m.editor.textBeforeCursor()
	m.edited = false
	m.showOnly(m.cells.all())
}

func (m *menu) showOnly(indexes []int) {
	keys := menuKeys
	// In vi mode Esc also has to leave insert mode, so there it is passed on like any other key.
	if m.editor.keymapName() == keymap.Emacs {
		keys.Cancel = []string{term.KeyEscape}
	}
	m.list = m.editor.UI.NewGrid(keys, m.cells.grid(indexes))
}

func (m *menu) rows(width, height int) []string { return m.list.Render(width, height) }

func (m *menu) press(key string) bool {
	e := m.editor
	if key == term.KeyTab && m.edited && m.list.Selected() == term.Dismissed {
		return m.completeAgain()
	}
	switch m.list.Press(key) {
	case term.ListChanged:
		return true
	case term.ListCancelled:
		return false
	case term.ListAccepted:
		e.moveTo(m.end)
		e.insertCandidate(m.found.from, m.found.Candidates[m.list.Selected()])
		return false
	}
	switch {
	case e.typesItself(key):
		e.insert(key)
		return m.narrow(key)
	case e.erasesBackward(key) && e.cursor() > m.found.from:
		e.replace(e.cursor()-1, e.cursor(), "")
		return m.widen()
	}
	e.unread(key)
	return false
}

// typesItself reports whether a key is a character that goes into the line.
func (e *editor) typesItself(key string) bool {
	r, _ := utf8.DecodeRuneInString(key)
	keys := e.activeKeys()
	isUnboundLetter := keys[key] == "" && r >= utf8.RuneSelf
	inserts := keys[key] == "self-insert" || isUnboundLetter
	return inserts && unicode.IsGraphic(r) && !e.inViCommandMode() && !e.startsLongerBinding(key)
}

func (e *editor) erasesBackward(key string) bool {
	return e.activeKeys()[key] == "backward-delete-char" && !e.inViCommandMode()
}

// narrow follows a character that has been typed, and reports whether the menu stays open.
func (m *menu) narrow(key string) bool {
	typed := m.editor.typedFrom(m.found.from)
	if key == "/" && m.found.HasFiles() {
		return false
	}
	// The hidden files are not among the candidates for an empty name.
	startsHiddenName := typed == "." || strings.HasSuffix(typed, "/.")
	if startsHiddenName && m.found.HasFiles() {
		return m.findAgain()
	}
	return m.filter()
}

// widen follows a Backspace, and reports whether the menu stays open.
func (m *menu) widen() bool {
	before := m.editor.textBeforeCursor()
	isCovered := strings.HasPrefix(before, m.found.asked) || strings.HasPrefix(before, m.opened)
	if !isCovered {
		return m.findAgain()
	}
	return m.filter()
}

// filter shows the candidates that match the word as it is now. If none does, the menu stays open and empty, so that
// Backspace brings them back.
func (m *menu) filter() bool {
	e := m.editor
	before := e.textBeforeCursor()
	m.end = e.cursor()
	m.edited = true
	if strings.HasPrefix(m.opened, before) {
		m.showOnly(m.cells.all())
		return true
	}
	indexes, inWord := m.found.Narrow(e.Shell, before, len(before))
	m.showOnly(indexes)
	return inWord
}

// findAgain runs the completer for a word that the candidates do not cover.
func (m *menu) findAgain() bool {
	found := m.editor.findCompletions(m.found.source)
	m.show(found)
	m.edited = true
	return len(found.Candidates) > 0 && !found.AllCommands
}

// completeAgain is Tab after typing, which completes as it would with no menu. If it has nothing to insert, it selects
// the first candidate.
func (m *menu) completeAgain() bool {
	e := m.editor
	found := e.findCompletions(m.found.source)
	changed := e.insertShared(found)
	m.show(found)
	if !changed {
		m.list.Press(term.KeyTab)
	}
	return len(found.Candidates) > 1
}
