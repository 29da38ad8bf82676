package editor

import (
	"context"
	"slices"
	"strings"

	"copsh/internal/copilot/edit"
	"copsh/internal/store"
)

// matchList is the start of the lines that match a text. First come those that have it exactly as it was typed, which
// are all that bash would find, and then those that have its words in any order and case. Each part has the latest
// line first.
type matchList struct {
	history History
	text    string
	place   store.Query // where the lines were run
	typed   string      // a line that is not in the history and comes before all others, or ""

	entries    []store.Entry
	isComplete bool // there are no more
	lacksExact bool // it is known that no line has the text as it was typed
}

// next returns the list for another text. Nothing of it is fetched yet, but what the present list has failed to find is
// not looked for again.
func (m *matchList) next(history History, text string, place store.Query, typed string) matchList {
	next := matchList{history: history, text: text, place: place, typed: typed}
	if m.isComplete && strings.TrimSpace(m.text) != "" && strings.HasPrefix(text, m.text) {
		next.isComplete = len(m.entries) == 0
	}
	next.lacksExact = m.lacksExact && strings.HasPrefix(text, m.text)
	return next
}

func (m *matchList) hasExact() bool {
	return len(m.entries) > 0 && strings.Contains(m.entries[0].Line, m.text)
}

// fetch makes sure of some entries, if there are that many. It starts again from the latest line, and so takes at least
// twice as many as it has.
func (m *matchList) fetch(ctx context.Context, count int) {
	if m.isComplete || len(m.entries) >= count || ctx.Err() != nil {
		return
	}
	count = max(count, 2*len(m.entries))
	m.entries = nil
	if m.typed != "" {
		m.entries = append(m.entries, store.Entry{Line: m.typed})
	}
	if !m.lacksExact {
		m.fill(ctx, count, true)
		m.lacksExact = len(m.entries) == 0
	}
	if strings.TrimSpace(m.text) != "" {
		m.fill(ctx, count, false)
	}
	m.isComplete = len(m.entries) < count
}

// fill adds the exact matches, or else the others, until there are enough entries.
func (m *matchList) fill(ctx context.Context, count int, exact bool) {
	if len(m.entries) >= count {
		return
	}
	query := m.place
	query.Words = strings.Fields(m.text)
	if exact && m.text != "" {
		query.Words = nil
		query.Exact = m.text
	}
	for entry := range m.history.Find(ctx, query) {
		if entry.Line == m.typed || strings.Contains(entry.Line, m.text) != exact {
			continue
		}
		m.entries = append(m.entries, entry)
		if len(m.entries) == count {
			return
		}
	}
}

func (m *matchList) remove(index int) {
	if m.entries[index].Line == m.typed {
		m.typed = ""
	}
	m.entries = slices.Delete(m.entries, index, index+1)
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
