package store

import (
	"context"
	"iter"
	"strings"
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
		searchSources(ctx, s, sources, wanted)(yield)
	}
}

// searchSources merges the matches of some sources by time. The store may be nil if none of them has stored lines.
func searchSources(ctx context.Context, s *Store, sources []source, wanted search) iter.Seq2[Entry, error] {
	return func(yield func(Entry, error) bool) {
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
