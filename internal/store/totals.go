package store

import (
	"context"
	"database/sql"
	"errors"
	"math"
	"path"
	"strings"
)

// allIDs is the range of all sources.
func allIDs() idRange { return idRange{first: math.MinInt64, end: math.MaxInt64} }

// CountUpTo returns how many entries the history has, or limit if it has more.
func (s *Store) CountUpTo(limit int) (count int, err error) {
	var sources []source
	err = s.inSnapshot(func(tx *sql.Tx) error {
		segments, err := readSegments(tx, allIDs())
		if err != nil {
			return err
		}
		for _, s := range segments {
			count += s.lines
		}
		for _, gap := range gapsIn(allIDs(), segments) {
			lines, err := countIn(tx, gap, max(limit-count, 0))
			if err != nil {
				return err
			}
			count += lines
		}
		sources, err = readSources(tx)
		return err
	})
	for _, src := range sources {
		for src.hasUnread() && count < limit && err == nil {
			var entries []Entry
			entries, src, err = src.nextPiece()
			count += len(entries)
		}
	}
	return min(count, limit), err
}

func countIn(db querier, ids idRange, limit int) (count int, err error) {
	const query = "SELECT count(*) FROM (SELECT 1 FROM history WHERE id >= ? AND id < ? LIMIT ?)"
	err = db.QueryRow(query, ids.first, ids.end, limit).Scan(&count)
	return count, err
}

// DirUse says how much the user has worked in a directory.
type DirUse struct {
	Dir    string
	Lines  int   // how many were run there
	LastMs int64 // when the latest of them started, in Unix milliseconds
}

func addUse(uses map[string]*DirUse, more DirUse) {
	use := uses[more.Dir]
	if use == nil {
		use = &DirUse{Dir: more.Dir}
		uses[more.Dir] = use
	}
	use.Lines += more.Lines
	use.LastMs = max(use.LastMs, more.LastMs)
}

// DirsNamed returns the directories of the history whose last part is a name, in any case. They come in no particular
// order, and may no longer exist.
func (s *Store) DirsNamed(ctx context.Context, name string) (dirs []DirUse, err error) {
	scan := func(rows *sql.Rows, use *DirUse) error { return rows.Scan(&use.Dir, &use.Lines, &use.LastMs) }
	pattern := roughPattern("/" + name)
	var parts []DirUse
	err = s.inSnapshot(func(tx *sql.Tx) error {
		segments, err := readSegments(tx, allIDs())
		if err != nil {
			return err
		}
		parts, err = collect(tx, scan, "SELECT dir, lines, last_ms FROM visits WHERE dir LIKE ?", pattern)
		for _, gap := range gapsIn(allIDs(), segments) {
			if err := errors.Join(err, ctx.Err()); err != nil {
				return err
			}
			var more []DirUse
			more, err = collect(tx, scan, `SELECT dir, count(*), max(started_ms) FROM history
				WHERE id >= ? AND id < ? AND dir LIKE ? GROUP BY dir`, gap.first, gap.end, pattern)
			parts = append(parts, more...)
		}
		return err
	})
	uses := map[string]*DirUse{}
	for _, part := range parts {
		if strings.EqualFold(path.Base(part.Dir), name) {
			addUse(uses, part)
		}
	}
	for _, use := range uses {
		dirs = append(dirs, *use)
	}
	return dirs, err
}
