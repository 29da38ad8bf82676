package editor

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"copsh/internal/term"
)

// search is the state of one incremental search.
type search struct {
	text    string // what is being looked for
	skipped int    // how many later matches have been passed over
	failed  bool

	originalLine   string
	originalCursor int
}

func (s *search) setText(text string) {
	s.text = text
	s.skipped = 0
}

func (s *search) prompt() string {
	label := "reverse-i-search"
	if s.failed {
		label = "failed " + label
	}
	return "(" + label + ")`" + strings.Map(displayRune, string(runesOf(s.text))) + "': "
}

// incrementalSearch is Ctrl-R. A key that it has no use for ends it, and then does what it always does.
func (e *editor) incrementalSearch() {
	if e.History == nil {
		return
	}
	s := &search{originalLine: e.text(), originalCursor: e.cursor()}
	for {
		e.searchPrompt = s.prompt()
		e.redraw()
		key := e.nextKey()
		used := e.applySearchKey(s, key)
		if !used {
			e.endSearch(s, key)
			return
		}
		e.showMatch(s)
	}
}

// applySearchKey changes a search by a key, or reports false if the key is not one of the search's.
func (e *editor) applySearchKey(s *search, key string) bool {
	first, _ := utf8.DecodeRuneInString(key)
	switch {
	case key == term.KeyCtrlR && s.text == "":
		s.text = e.lastSearch
	case key == term.KeyCtrlR:
		s.skipped++
	case key == term.KeyCtrlS:
		s.skipped = max(s.skipped-1, 0)
	case term.IsBackspace(key):
		s.setText(withoutLastRune(s.text))
	case key == term.KeyPasteStart:
		s.setText(s.text + strings.ReplaceAll(e.readPaste(), "\n", " "))
	case !unicode.IsControl(first):
		s.setText(s.text + key)
	default:
		return false
	}
	return true
}

// showMatch puts the matching line into the editor, with the cursor on the match. With none, the last one stays.
func (e *editor) showMatch(s *search) {
	line, found := e.History.Search(s.text, s.skipped)
	s.failed = !found
	if !found {
		s.skipped = max(s.skipped-1, 0)
		return
	}
	if s.text != "" {
		e.setText(line)
		beforeMatch := line[:strings.LastIndex(line, s.text)]
		e.moveTo(len(runesOf(beforeMatch)))
	}
}

// endSearch leaves the search because of a key. Ctrl-G brings back the line from before it.
func (e *editor) endSearch(s *search, key string) {
	found := e.text()
	e.searchPrompt = ""
	if s.text != "" {
		e.lastSearch = s.text
	}
	if key == term.KeyCtrlG {
		e.setText(s.originalLine)
		e.moveTo(s.originalCursor)
	} else if key != term.KeyEscape {
		e.unread(key)
	}

	// Up and Down go on from the line that was found.
	lines := e.historyLines()
	if e.text() == s.originalLine {
		return
	}
	for i, line := range slices.Backward(lines) {
		if line == found {
			lines[e.walk.index] = s.originalLine
			e.walk.index = i
			return
		}
	}
}
