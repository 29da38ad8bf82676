package editor

import (
	"context"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"copsh/internal/store"
)

// noMatch is the index of the selection while there is none.
const noMatch = -1

// selection is where a search stands in the history. It depends only on the keys, and not on which of them came too
// quickly to get a search of their own.
type selection struct {
	selected int  // an index into the matches, or noMatch
	failed   bool // there is no match, or no further one
	stale    bool // the text has changed since the matches were fetched

	// passed has the lines that are later than the place where the search stands. More text does not go back to them.
	passed map[string]bool
	// lastExact is the last line that had the text exactly as it was typed. As in bash, it stays selected for as long
	// as it has that, and stays in the editor when nothing matches.
	lastExact string
	// skipped has the texts that have had no search of their own, the shortest first.
	skipped []string
}

// restart puts the search back at the line from which it was opened, which Up may have recalled.
func (s *search) restart() {
	s.selection = selection{selected: noMatch, stale: true, lastExact: s.originalLine, passed: map[string]bool{}}
	s.matches = matchList{}
	walk := s.editor.walk
	for i := walk.index + 1; i < len(walk.lines)-1; i++ {
		s.passed[walk.lines[i]] = true
	}
	delete(s.passed, s.originalLine)
}

func (s *search) addText(text string) {
	if text == "" {
		return
	}
	if s.text == "" {
		s.restart()
	} else if s.stale {
		s.skipped = append(s.skipped, s.text)
	}
	s.text += text
	s.stale = true
}

// removeLastCharacter is Backspace. What is typed after it may find a later line again, which in bash it cannot.
func (s *search) removeLastCharacter() {
	if s.text == "" {
		return
	}
	s.text = withoutLastRune(s.text)
	s.stale = true
	if s.direction == backward {
		clear(s.passed)
	}
}

// refresh brings the matches and the prompt up to date, but gives way to the next key.
func (s *search) refresh() {
	e := s.editor
	if s.stale && !e.UI.Keys.Pending() {
		e.untilNextKey(s.update)
	}
	e.searchPrompt = s.prompt()
}

// untilNextKey does some work, and cancels its context as soon as a key is waiting.
func (e *editor) untilNextKey(work func(context.Context)) {
	const pollInterval = 5 * time.Millisecond
	ctx, cancel := context.WithCancel(context.Background())
	stopped := make(chan struct{})
	go func() {
		defer close(stopped)
		for ctx.Err() == nil {
			select {
			case <-ctx.Done():
			case <-time.After(pollInterval):
				if e.UI.Keys.Pending() {
					cancel()
				}
			}
		}
	}()
	work(ctx)
	cancel()
	<-stopped
}

// update fetches the matches for a text that has changed, and selects one. If ctx ends first, the search stays stale.
func (s *search) update(ctx context.Context) {
	if !s.stale {
		return
	}
	matches := s.matches.next(s.editor.History, s.text, s.scope.query(), s.typedMatch())
	unpassed := s.firstUnpassed(ctx, &matches)
	if !matches.hasExact() {
		s.catchUp(ctx)
	}
	if ctx.Err() != nil {
		return
	}
	s.matches = matches
	s.stale = false
	s.skipped = nil
	s.firstRow = 0
	s.show(s.choose(unpassed))
}

// typedMatch returns the line that was being typed if it has the text before the cursor, and otherwise "".
// bash looks there first.
func (s *search) typedMatch() string {
	walk := s.editor.walk
	isRecalled := walk.index < len(walk.lines)-1 && walk.lines[walk.index] == s.originalLine
	cursor := len(textOf(runesOf(s.originalLine)[:s.originalCursor]))
	at := strings.Index(s.originalLine, s.text)
	if isRecalled || s.text == "" || at < 0 || at > cursor {
		return ""
	}
	return s.originalLine
}

// firstUnpassed fetches matches until there is one that the search has not passed, with a page after it.
// It returns that one's index, or the number of matches if there is none.
func (s *search) firstUnpassed(ctx context.Context, matches *matchList) int {
	index := 0
	for {
		matches.fetch(ctx, index+maxSearchRows)
		if index >= len(matches.entries) || !s.passed[matches.entries[index].Line] {
			return index
		}
		index++
	}
}

// catchUp sets lastExact to what it would be if each of the skipped texts had been searched for.
func (s *search) catchUp(ctx context.Context) {
	for _, text := range s.skipped {
		if strings.Contains(s.lastExact, text) {
			continue
		}
		matches := s.matches.next(s.editor.History, text, s.scope.query(), "")
		unpassed := s.firstUnpassed(ctx, &matches)
		if ctx.Err() != nil || !matches.hasExact() {
			return
		}
		index := s.nearest(unpassed, len(matches.entries))
		if index != noMatch && strings.Contains(matches.entries[index].Line, text) {
			s.lastExact = matches.entries[index].Line
		}
	}
}

// choose returns the match to select for a new text, given the first that has not been passed.
func (s *search) choose(unpassed int) int {
	isLastExact := func(e store.Entry) bool { return e.Line == s.lastExact && strings.Contains(e.Line, s.text) }
	index := slices.IndexFunc(s.matches.entries, isLastExact)
	switch {
	case index != noMatch && s.lastExact != s.originalLine:
		return index
	case s.text == "":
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
	s.matches.fetch(context.Background(), s.selected+rows+maxSearchRows)
	index := min(max(s.selected+rows, 0), len(s.matches.entries)-1)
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
	s.matches.remove(s.selected)
	s.matches.fetch(context.Background(), s.selected+maxSearchRows)
	s.lastExact = s.originalLine
	s.show(min(s.selected, len(s.matches.entries)-1))
}

// show selects a match and puts it into the editor, with the cursor on the text if it has that as it was typed.
func (s *search) show(index int) {
	e := s.editor
	s.selected = index
	s.failed = index == noMatch && s.text != ""
	line := s.lastExact
	if index != noMatch {
		line = s.matches.entries[index].Line
	} else if s.text == "" {
		line = s.originalLine
	}
	e.setText(line)
	at := strings.LastIndex(line, s.text)
	switch {
	case index == noMatch && line == s.originalLine:
		e.moveTo(s.originalCursor)
	case index != noMatch && at >= 0:
		s.lastExact = line
		e.moveTo(len(runesOf(line[:at])))
	}
}

func withoutLastRune(text string) string {
	_, size := utf8.DecodeLastRuneInString(text)
	return text[:len(text)-size]
}
