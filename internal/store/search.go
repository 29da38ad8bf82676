package store

import (
	"context"
	"database/sql"
	"iter"
	"math"
	"path"
	"strings"
)

// Search yields the entries that a query is for, the latest first. After an error, which may be that of ctx, it yields
// nothing more. It holds no lock while it yields.
func (s *Store) Search(ctx context.Context, q Query) iter.Seq2[Entry, error] {
	return func(yield func(Entry, error) bool) {
		matches := q.Matcher()
		for before := int64(math.MaxInt64); ; {
			batch, err := s.batchBefore(ctx, before)
			if err != nil {
				yield(Entry{}, err)
				return
			}
			if len(batch) == 0 {
				return
			}
			for _, e := range batch {
				if matches(e) && !yield(e, nil) {
					return
				}
			}
			before = batch[len(batch)-1].ID
		}
	}
}

// batchBefore reads only some lines, since a long read keeps every shell from writing under a rollback journal.
func (s *Store) batchBefore(ctx context.Context, id int64) (entries []Entry, err error) {
	const batchSize = 1000
	rows, err := s.db.QueryContext(ctx, `SELECT id, line, dir, started_ms, status, duration_ms FROM history
		WHERE id < ? ORDER BY id DESC LIMIT ?`, id, batchSize)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	for rows.Next() {
		var e Entry
		var status, duration sql.NullInt64
		if err := rows.Scan(&e.ID, &e.Line, &e.Dir, &e.StartedMs, &status, &duration); err != nil {
			return nil, err
		}
		e.Status, e.HasStatus = int(status.Int64), status.Valid
		e.DurationMs, e.HasDuration = duration.Int64, duration.Valid
		entries = append(entries, e)
	}
	return entries, rows.Err()
}

// DirUse says how much the user has worked in a directory.
type DirUse struct {
	Dir    string
	Lines  int   // how many were run there
	LastMs int64 // when the latest of them started, in Unix milliseconds
}

// DirsNamed returns the directories of the history whose last part is a name, in any case. They come in no particular
// order, and may no longer exist.
func (s *Store) DirsNamed(ctx context.Context, name string) (dirs []DirUse, err error) {
	rows, err := s.db.QueryContext(ctx, "SELECT dir, count(*), max(started_ms) FROM history GROUP BY dir")
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	for rows.Next() {
		var use DirUse
		if err := rows.Scan(&use.Dir, &use.Lines, &use.LastMs); err != nil {
			return nil, err
		}
		if use.Dir != "" && strings.EqualFold(path.Base(use.Dir), name) {
			dirs = append(dirs, use)
		}
	}
	return dirs, rows.Err()
}
