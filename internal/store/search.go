package store

import (
	"context"
	"iter"
	"strings"
	"unicode/utf8"
)

// search is a query with the conditions that only this package sets.
type search struct {
	Query
	prefix   string // if not "", the line starts with this and is longer
	onlyWith key    // if not 0, an indexed line without this key is of no interest
}

// Search yields the entries that a query is for, the latest first. After an error, which may be that of ctx, it yields
// nothing more. It holds no lock while it yields.
func (s *Store) Search(ctx context.Context, q Query) iter.Seq2[Entry, error] {
	return s.run(ctx, search{Query: q})
}

// SearchLines is Search for a caller that wants only the latest entry of each line. It leaves out most of the others,
// and so is much quicker for a line that was run often.
func (s *Store) SearchLines(ctx context.Context, q Query) iter.Seq2[Entry, error] {
	if q.Dir != "" || q.Failed {
		return s.run(ctx, search{Query: q, onlyWith: latestOfRunKey})
	}
	return s.run(ctx, search{Query: q, onlyWith: latestOfLineKey})
}

// Continuations is Search for the lines that start with a prefix and are longer. It leaves out most of the entries that
// a later one repeats, with the same directory and status.
func (s *Store) Continuations(ctx context.Context, prefix string, q Query) iter.Seq2[Entry, error] {
	return s.run(ctx, search{Query: q, prefix: prefix, onlyWith: latestOfRunKey})
}

func (s *Store) run(ctx context.Context, wanted search) iter.Seq2[Entry, error] {
	return func(yield func(Entry, error) bool) {
		sources, err := readSources(s.db)
		if err != nil {
			yield(Entry{}, err)
			return
		}
		var cursors []*cursor
		for _, src := range sources {
			cursors = append(cursors, newCursor(s, src, wanted))
		}
		for {
			latest, err := latestOf(ctx, cursors)
			if err != nil {
				yield(Entry{}, err)
				return
			}
			if latest == nil || !yield(latest.take(), nil) {
				return
			}
		}
	}
}

// latestOf returns the cursor whose next entry started last, or nil if none has any left. The first one wins a tie.
func latestOf(ctx context.Context, cursors []*cursor) (latest *cursor, err error) {
	for _, c := range cursors {
		// An import is not searched at all until the results reach back to its time.
		if latest != nil && c.source.latestMs <= latest.found[0].StartedMs {
			continue
		}
		if err := c.fill(ctx); err != nil {
			return nil, err
		}
		if len(c.found) > 0 && (latest == nil || c.found[0].StartedMs > latest.found[0].StartedMs) {
			latest = c
		}
	}
	return latest, ctx.Err()
}

// matcher returns the exact test of an entry.
func (s search) matcher() func(Entry) bool {
	matches := s.Matcher()
	if s.prefix == "" {
		return matches
	}
	return func(e Entry) bool {
		return len(e.Line) > len(s.prefix) && strings.HasPrefix(e.Line, s.prefix) && matches(e)
	}
}

// roughFilter returns conditions of SQL, each after an AND, that the wanted entries meet along with some others.
// SQLite passes over a row ten times as quickly as it hands one over.
func (s search) roughFilter() (conditions string, args []any) {
	add := func(condition string, values ...any) {
		conditions += " AND " + condition
		args = append(args, values...)
	}
	if s.prefix != "" {
		add("line > ? AND substr(CAST(line AS BLOB), 1, ?) = ?", s.prefix, len(s.prefix), []byte(s.prefix))
	}
	if s.Dir != "" {
		// The byte after / is 0.
		top := strings.TrimSuffix(s.Dir, "/")
		add("dir >= ? AND dir < ?", top, top+"0")
	}
	if s.Failed {
		add("status != 0")
	}
	if !s.Since.IsZero() {
		add("started_ms >= ?", s.Since.UnixMilli())
	}
	const maxWords = 4
	for _, word := range s.Words[:min(len(s.Words), maxWords)] {
		add("line LIKE ?", roughPattern(word))
	}
	return conditions, args
}

// roughPattern returns a pattern for LIKE that any line with a word matches. LIKE knows only the cases of ASCII, so
// there is a wildcard for any other character, and for the three letters that such a character folds to.
func roughPattern(word string) string {
	const maxBytes = 32
	word = fold(word)
	pattern := []byte(word[:min(len(word), maxBytes)])
	for i, c := range pattern {
		switch {
		case c >= utf8.RuneSelf:
			pattern[i] = '%'
		case c == 'i' || c == 'k' || c == 's':
			pattern[i] = '_'
		}
	}
	return "%" + strings.Trim(string(pattern), "_") + "%"
}
