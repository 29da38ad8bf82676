package editor

import (
	"context"
	"iter"
	"slices"
	"strings"
	"time"

	"copsh/internal/copilot/edit"
	"copsh/internal/store"
)

// matchList is the start of the lines that match a text. First come those that have it exactly as it was typed, which
// are all that bash would find, and then those that have its words in any order and case. Each part has the latest
// line first. A goroutine finds them, and stays one ahead of the entries.
type matchList struct {
	text    string
	entries []store.Entry

	more   <-chan store.Entry // nil once there are no more
	cancel context.CancelFunc // nil if nothing has been looked for
}

// findMatches starts the list for a text. Call [matchList.stop] when it is no longer needed.
func (s *search) findMatches(text string) matchList {
	ctx, cancel := context.WithCancel(context.Background())
	more := make(chan store.Entry)
	list := matchList{text: text, more: more, cancel: cancel}
	typed := s.typedMatch(text)
	if typed != "" {
		list.entries = append(list.entries, store.Entry{Line: typed})
	}

	exact, inexact := slices.Values([]store.Entry{}), slices.Values([]store.Entry{})
	if !extends(text, s.missedExactly) {
		query := s.scope.query()
		query.Exact = text
		exact = s.editor.History.Find(ctx, query)
	}
	if !extends(text, s.missed) && strings.TrimSpace(text) != "" {
		query := s.scope.query()
		query.Words = strings.Fields(text)
		inexact = s.editor.History.Find(ctx, query)
	}
	go func() {
		defer close(more)
		defer func() { _ = recover() }() // a fault in a search must not end the shell
		send(ctx, more, exact, func(line string) bool { return line != typed })
		send(ctx, more, inexact, func(line string) bool { return !strings.Contains(line, text) })
	}()
	return list
}

// send passes on the entries whose lines are wanted, until ctx ends.
func send(ctx context.Context, to chan<- store.Entry, entries iter.Seq[store.Entry], isWanted func(string) bool) {
	for entry := range entries {
		if !isWanted(entry.Line) {
			continue
		}
		select {
		case to <- entry:
		case <-ctx.Done():
			return
		}
	}
}

// extends reports whether a text starts with another that is not empty.
func extends(text, start string) bool { return start != "" && strings.HasPrefix(text, start) }

// receive adds entries until there are some number of them, or there are no more. It reports false if the time is up
// first.
func (m *matchList) receive(count int, within time.Duration) bool {
	timeout := time.After(within)
	for m.more != nil && len(m.entries) < count {
		select {
		case entry, isOpen := <-m.more:
			if isOpen {
				m.entries = append(m.entries, entry)
			} else {
				m.more = nil
			}
		case <-timeout:
			return false
		}
	}
	return true
}

// stop ends the goroutine, and empties the list.
func (m *matchList) stop() {
	if m.cancel != nil {
		m.cancel()
	}
	*m = matchList{}
}

func (m *matchList) hasExact() bool {
	return len(m.entries) > 0 && strings.Contains(m.entries[0].Line, m.text)
}

// typedMatch returns the line that was being typed if it has a text before the cursor, and otherwise "".
// bash looks there first.
func (s *search) typedMatch(text string) string {
	walk := s.editor.walk
	isRecalled := walk.index < len(walk.lines)-1 && walk.lines[walk.index] == s.originalLine
	cursor := len(textOf(runesOf(s.originalLine)[:s.originalCursor]))
	at := strings.Index(s.originalLine, text)
	if isRecalled || text == "" || at < 0 || at > cursor {
		return ""
	}
	return s.originalLine
}

// searchScope is the place to which a search is narrowed. The zero value is everywhere.
type searchScope struct {
	dir       string
	isProject bool // the directories below dir count too
}

func (s searchScope) query() store.Query { return store.Query{Dir: s.dir, Below: s.isProject} }

// nextScope goes round from everywhere to this directory, and on to this project.
func (e *editor) nextScope(present searchScope) searchScope {
	dir := e.Shell.Dir(false)
	switch {
	case present.isProject:
		return searchScope{}
	case present.dir == "":
		return searchScope{dir: dir}
	}
	return searchScope{dir: edit.RootAsEntered(dir, e.Shell.Get("HOME")), isProject: true}
}
