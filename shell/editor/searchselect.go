package editor

import (
	"slices"
	"strings"
	"unicode/utf8"
)

// noMatch is the index of the selection while there is none.
const noMatch = -1

// selection is where a search stands in the history. It depends only on the keys, and not on how quickly they came.
type selection struct {
	selected int  // an index into the matches, or noMatch
	failed   bool // there is no match, or no further one

	// unsearched has each text that the keys have made and that has yet to move the selection, the present one last.
	unsearched []string
	// passed has the lines that are later than the place where the search stands. More text does not go back to them.
	passed map[string]bool
	// lastExact is the last line that had the text exactly as it was typed. As in bash, it stays selected for as long
	// as it has that, and stays in the editor when nothing matches.
	lastExact string
	// missed is a text that no line matches, and missedExactly one that no line has as it was typed. Either may be "".
	// They save looking for the longer ones.
	missed, missedExactly string
}

// restart puts the search back at the line from which it was opened, which Up may have recalled.
func (s *search) restart() {
	s.selection = selection{selected: noMatch, lastExact: s.originalLine, passed: map[string]bool{}}
	s.matches.stop()
	walk := s.editor.walk
	for i := walk.index + 1; i < len(walk.lines)-1; i++ {
		s.passed[walk.lines[i]] = true
	}
	delete(s.passed, s.originalLine)
}

// searchFor changes the text. The selection follows at the next [search.update].
func (s *search) searchFor(text string) {
	s.text = text
	s.unsearched = append(s.unsearched, text)
}

func (s *search) addText(text string) {
	if text == "" {
		return
	}
	if s.text == "" {
		s.restart()
	}
	s.searchFor(s.text + text)
}

// removeLastCharacter is Backspace. What is typed after it may find a later line again, which in bash it cannot.
func (s *search) removeLastCharacter() {
	if s.text == "" {
		return
	}
	if s.direction == backward && len(s.passed) > 0 {
		s.update()
		clear(s.passed)
	}
	_, size := utf8.DecodeLastRuneInString(s.text)
	s.searchFor(s.text[:len(s.text)-size])
}

// update has the selection catch up with the text. It reports false if the wait for that was given up.
func (s *search) update() bool {
	for ; len(s.unsearched) > 0; s.unsearched = s.unsearched[1:] {
		text := s.unsearched[0]
		// Of an earlier text, all that lasts is what it does to lastExact.
		keepsLastExact := s.staysSelected(text) || extends(text, s.missedExactly)
		if len(s.unsearched) > 1 && keepsLastExact {
			continue
		}
		if !s.selectFor(text) {
			return false
		}
	}
	return true
}

func (s *search) staysSelected(text string) bool {
	return s.lastExact != s.originalLine && strings.Contains(s.lastExact, text)
}

// selectFor selects a match for a text, and fetches no more of them than that takes. It reports false if the wait was
// given up, and then goes on from there when it is called again.
func (s *search) selectFor(text string) bool {
	if s.matches.cancel == nil || s.matches.text != text {
		s.matches.stop()
		s.matches = s.findMatches(text)
		s.selected = noMatch
		s.firstRow = 0
	}
	unpassed := 0
	for s.fetch(unpassed+1) && unpassed < len(s.matches.entries) && s.passed[s.matches.entries[unpassed].Line] {
		unpassed++
	}
	index := s.choose(text, unpassed)
	if s.wait.isGivenUp {
		return false
	}
	if !s.matches.hasExact() && !extends(text, s.missedExactly) {
		s.missedExactly = text
	}
	if len(s.matches.entries) == 0 && strings.TrimSpace(text) != "" && !extends(text, s.missed) {
		s.missed = text
	}
	s.show(index)
	return true
}

// choose returns the match to select for a new text, given the first that has not been passed.
func (s *search) choose(text string, unpassed int) int {
	for i := 0; s.staysSelected(text) && i < unpassed+maxSearchRows; i++ {
		if s.fetch(i+1) && i < len(s.matches.entries) && s.matches.entries[i].Line == s.lastExact {
			return i
		}
	}
	if text == "" {
		return noMatch
	}
	return s.nearest(unpassed, len(s.matches.entries))
}

// nearest returns the first of some matches that lies in the search's direction, or noMatch. If all are later than the
// place where a backward search stands, it starts again from the latest.
func (s *search) nearest(unpassed, count int) int {
	switch {
	case count == 0:
		return noMatch
	case s.direction == forward:
		return unpassed - 1
	case unpassed >= count:
		return 0
	}
	return unpassed
}

// moveBy moves the selection down the list by some rows, or up, and reports whether there was room to move.
func (s *search) moveBy(rows int) bool {
	index := max(s.selected+rows, 0)
	s.fetch(index + 1)
	index = min(index, len(s.matches.entries)-1)
	if index == s.selected {
		return false
	}
	s.show(index)
	clear(s.passed)
	for _, entry := range s.matches.entries[:index] {
		s.passed[entry.Line] = true
	}
	return true
}

// dropSelected takes the selected line out of the list, and selects the one that takes its place.
func (s *search) dropSelected() {
	s.matches.entries = slices.Delete(s.matches.entries, s.selected, s.selected+1)
	s.fetch(s.selected + 1)
	s.lastExact = s.originalLine
	s.show(min(s.selected, len(s.matches.entries)-1))
}

// show selects a match and puts it into the editor, with the cursor on the text if it has that as it was typed.
func (s *search) show(index int) {
	e := s.editor
	text := s.matches.text
	s.selected = index
	s.failed = index == noMatch && text != ""
	line := s.lastExact
	if index != noMatch {
		line = s.matches.entries[index].Line
	} else if text == "" {
		line = s.originalLine
	}
	e.setText(line)
	at := strings.LastIndex(line, text)
	switch {
	case index == noMatch && line == s.originalLine:
		e.moveTo(s.originalCursor)
	case index != noMatch && at >= 0:
		s.lastExact = line
		e.moveTo(len(runesOf(line[:at])))
	}
}
