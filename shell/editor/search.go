package editor

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"copsh/internal/term"
	"copsh/shell/editor/keymap"
)

// This file has the keys of Ctrl-R. searchselect.go decides which line is selected, searchmatches.go fetches the lines,
// and searchview.go shows them.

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
	s.restart()
	s.refresh()
	e.runWidget(s)
}

func (s *search) press(key string) (open bool) {
	e := s.editor
	s.notice = ""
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
	default:
		// What the other keys do depends on the selection, so they wait for a search that was cut short.
		s.update(context.Background())
		if !s.pressControl(key) {
			s.accept()
			e.unread(key)
			return false
		}
	}
	s.refresh()
	return true
}

// isTerminator reports whether a key ends the search and does nothing more. Tab is such a key, since in bash it would
// go on to complete in the middle of the line.
func (s *search) isTerminator(key string) bool {
	terminators := keymap.Decode(s.editor.keys.Setting("isearch-terminators"))
	terminators = cmp.Or(terminators, term.KeyEscape+term.KeyNewline)
	return key == term.KeyTab || len(key) == 1 && strings.Contains(terminators, key)
}

// pressControl applies a key that is not text. It reports false for one that the search has no use for, which ends the
// search and then does what it always does.
func (s *search) pressControl(key string) bool {
	command := s.editor.activeKeys()[key]
	switch {
	case key == term.KeyCtrlR || command == "reverse-search-history":
		s.repeat(backward)
	case key == term.KeyCtrlS || command == "forward-search-history":
		s.repeat(forward)
	case term.IsBackspace(key):
		s.removeLastCharacter()
	case key == keyCtrlW:
		rest := s.restOfLine()
		s.addText(strings.TrimSuffix(rest, strings.TrimLeftFunc(rest, inWord)))
	case key == keyCtrlY:
		s.addText(s.restOfLine())
	case key == term.KeyCtrlT:
		s.scope = s.editor.nextScope(s.scope)
		s.restart()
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
		s.stale = true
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

// deleteSelected takes the selected line out of the history, and selects the one that takes its place.
func (s *search) deleteSelected() {
	if s.selected == noMatch {
		return
	}
	e := s.editor
	line := s.matches.entries[s.selected].Line
	if err := e.History.Forget(line); err != nil {
		s.notice = "not deleted: " + err.Error()
		return
	}
	s.notice = "deleted from the history"
	e.dropFromWalk(line)
	if line == s.originalLine {
		s.originalLine = ""
		s.originalCursor = 0
	}
	s.dropSelected()
}

// dropFromWalk keeps Up from bringing back a line that has been deleted.
func (e *editor) dropFromWalk(line string) {
	for i := len(e.walk.lines) - 2; i >= 0; i-- {
		if e.walk.lines[i] != line {
			continue
		}
		e.walk.lines = slices.Delete(e.walk.lines, i, i+1)
		clear(e.walk.originals) // their places have changed
		if i < e.walk.index {
			e.walk.index--
		}
	}
}

// accept leaves the line that was found in the editor. Up, Down and Ctrl-O go on from there.
func (s *search) accept() {
	e := s.editor
	s.update(context.Background())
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
