package editor

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"copsh/internal/term"
	"copsh/shell/editor/keymap"
)

// This file has the keys of Ctrl-R. searchselect.go decides which line is selected, searchmatches.go fetches the lines,
// searchwait.go waits for them, and searchview.go shows them.

// The keys that only the search knows. Those that delete are ones that no finger reaches for in bash.
const (
	keyCtrlW       = "\x17"
	keyCtrlY       = "\x19"
	keyShiftDelete = "\x1b[3;2~"
	keyF8          = "\x1b[19~"
)

// search is the widget of Ctrl-R: bash's incremental search, with a list of the matches below it.
type search struct {
	editor         *editor
	originalLine   string
	originalCursor int

	text      string // what is being looked for
	direction int    // in which Ctrl-R or Ctrl-S last went
	scope     searchScope
	matches   matchList
	selection

	wait   searchWait
	isSlow bool // the list is not whole yet, and says so

	firstRow    int    // the index of the first match that is shown
	hasScrolled bool   // an arrow has moved the selection
	notice      string // is shown in place of the names of the keys, until the next key
}

// searchHistory is Ctrl-R, or Ctrl-S if it goes forward.
func (e *editor) searchHistory(direction int) {
	if e.History == nil {
		return
	}
	s := &search{editor: e, originalLine: e.text(), originalCursor: e.cursor(), direction: direction}
	defer func() { e.searchPrompt = "" }()
	defer s.matches.stop()
	s.restart()
	s.searchFor("")
	e.widget = s // a slow search is drawn before it ends
	s.refresh()
	e.runWidget(s)
}

func (s *search) press(key string) (open bool) {
	s.notice = ""
	if !s.applyKey(func() { open = s.act(key) }) {
		s.editor.unread(term.KeyCtrlC)
		return false
	}
	if open {
		s.refresh()
	}
	return open
}

// act does what a key is for, and reports whether the search stays open.
func (s *search) act(key string) (open bool) {
	e := s.editor
	first, _ := utf8.DecodeRuneInString(key)
	switch {
	case s.isTerminator(key):
		s.accept()
		return false
	case key == term.KeyCtrlG:
		e.setText(s.originalLine)
		e.moveTo(s.originalCursor)
		return false
	case key == term.KeyCtrlC:
		e.unread(key)
		return false
	case key == term.KeyPasteStart:
		s.addText(e.readPaste())
	case !unicode.IsControl(first):
		s.addText(key)
	case term.IsBackspace(key):
		s.removeLastCharacter()
	case key == term.KeyCtrlT && !s.repeatsSearch(key):
		s.scope = e.nextScope(s.scope)
		s.restart()
		s.searchFor(s.text)
	case s.update() && !s.pressControl(key):
		s.accept()
		e.unread(key)
		return false
	}
	return true
}

func (s *search) repeatsSearch(key string) bool {
	command := s.editor.activeKeys()[key]
	return command == "reverse-search-history" || command == "forward-search-history"
}

// isTerminator reports whether a key ends the search and does nothing more. Tab is such a key, since in bash it would
// go on to complete in the middle of the line.
func (s *search) isTerminator(key string) bool {
	terminators := keymap.Decode(s.editor.keys.Setting("isearch-terminators"))
	terminators = cmp.Or(terminators, term.KeyEscape+term.KeyNewline)
	return key == term.KeyTab || len(key) == 1 && strings.Contains(terminators, key)
}

// pressControl applies a key that depends on the selection. It reports false for one that the search has no use for,
// which ends the search and then does what it always does.
func (s *search) pressControl(key string) bool {
	command := s.editor.activeKeys()[key]
	switch {
	case key == term.KeyCtrlR || command == "reverse-search-history":
		s.repeat(backward)
	case key == term.KeyCtrlS || command == "forward-search-history":
		s.repeat(forward)
	case key == keyCtrlW:
		rest := s.restOfLine()
		s.addText(strings.TrimSuffix(rest, strings.TrimLeftFunc(rest, inWord)))
	case key == keyCtrlY:
		s.addText(s.restOfLine())
	case key == keyShiftDelete || key == keyF8:
		s.deleteSelected()
	default:
		return s.scroll(term.RowsMovedBy(key, maxSearchRows))
	}
	return true
}

// repeat goes to the next match in a direction. As in bash, a change of direction only turns the search around, and
// with nothing typed the last search is made again.
func (s *search) repeat(direction int) {
	turns := direction != s.direction
	s.direction = direction
	switch {
	case s.selected == noMatch && s.text == "":
		s.addText(s.editor.lastSearch)
	case s.selected == noMatch:
		s.searchFor(s.text)
	case !turns:
		// The list has the latest line first, so back in time is down.
		s.failed = !s.moveBy(-direction)
	}
}

// scroll moves the selection down by some rows, or up. It reports false if the key is not the list's: Up on the first
// match is bash's Up, which goes to the line before that one, unless the user has been moving through the list.
func (s *search) scroll(rows int) bool {
	if rows == 0 || rows == -1 && s.selected <= 0 && !s.hasScrolled {
		return false
	}
	s.hasScrolled = true
	s.moveBy(rows)
	return true
}

// restOfLine returns what follows the text in the line that was found, or "" if that does not have it as it was typed.
func (s *search) restOfLine() string {
	e := s.editor
	rest, found := strings.CutPrefix(textOf(e.runes()[e.cursor():]), s.text)
	if !found {
		return ""
	}
	return rest
}

// accept leaves the line that was found in the editor. Up, Down and Ctrl-O go on from there.
func (s *search) accept() {
	e := s.editor
	s.update()
	e.lastSearch = s.text
	found := e.text()
	if found == s.originalLine {
		return
	}
	lines := e.historyLines()
	for i, line := range slices.Backward(lines) {
		if line == found {
			e.editWalk(e.walk.index, s.originalLine)
			e.walk.index = i
			cursor := e.cursor()
			e.startUndoFrom(found)
			e.moveTo(cursor)
			return
		}
	}
}
