package store

import (
	"context"
	"database/sql"
	"errors"
	"os"
	"slices"

	"golang.org/x/sys/unix"
)

// The index is made of segments. A segment covers a range of IDs, and has for each key the set of its lines that have
// that key. The keys (keys.go) stand for three bytes of a line, its start, its directory and so on. A search intersects
// the sets of its keys, and reads only the lines that are left.
//
// A segment never changes. Deleting one of its lines deletes it too, since its sets could spell that line out. The
// lines that no segment covers are scanned, so a search is right whatever state the index is in.

// The sizes of segments. The latest typed lines have at most one segment that is a multiple of mediumStep, and then
// one that is a multiple of smallStep. Each is built again when it can grow.
const (
	fullSegment = 1 << 15
	mediumStep  = 1 << 12
	smallStep   = 1 << 7
)

// segment is a row of the table of that name.
type segment struct {
	idRange
	number   int64
	lines    int
	latestMs int64
}

// readSegments returns the segments that overlap a range, the latest first.
func readSegments(db querier, ids idRange) ([]segment, error) {
	scan := func(rows *sql.Rows, s *segment) error {
		return rows.Scan(&s.number, &s.first, &s.end, &s.lines, &s.latestMs)
	}
	return collect(db, scan, `SELECT number, first_id, end_id, lines, latest_ms FROM segments
		WHERE end_id > ? AND first_id < ? ORDER BY first_id DESC`, ids.first, ids.end)
}

// gapsIn returns the parts of a range that lie outside its segments, the latest first.
func gapsIn(ids idRange, segments []segment) (gaps []idRange) {
	for _, s := range segments {
		if s.end < ids.end {
			gaps = append(gaps, idRange{first: s.end, end: ids.end})
		}
		ids.end = s.first
	}
	if ids.first < ids.end {
		gaps = append(gaps, ids)
	}
	return gaps
}

// lastIDIn returns the largest ID of a range that the history has.
func lastIDIn(db querier, ids idRange) (id int64, found bool, err error) {
	var last sql.NullInt64
	err = db.QueryRow("SELECT max(id) FROM history WHERE id >= ? AND id < ?", ids.first, ids.end).Scan(&last)
	return last.Int64, last.Valid, err
}

// Maintain finishes the import of bash's file, and brings the index up to date. That may take seconds, in which other
// calls and other processes are hardly kept waiting. It can be stopped at any point. If another process is already
// at it, Maintain does nothing. It reports whether it has built anything large.
func (s *Store) Maintain(ctx context.Context) (didMuch bool, err error) {
	dir, err := os.Open(s.dir)
	if err != nil {
		return false, err
	}
	defer dir.Close()
	// The lock only saves work, so a file system that has no such locks does without.
	if errors.Is(unix.Flock(int(dir.Fd()), unix.LOCK_EX|unix.LOCK_NB), unix.EWOULDBLOCK) {
		return false, nil
	}
	if err := s.FinishImport(ctx); err != nil {
		return false, err
	}
	for {
		ids, found, err := s.nextToIndex()
		if err != nil || !found {
			return didMuch, err
		}
		if err := s.buildSegment(ctx, ids); err != nil {
			return didMuch, err
		}
		didMuch = didMuch || ids.end-ids.first > mediumStep
	}
}

// nextToIndex returns the range of a segment that is missing.
func (s *Store) nextToIndex() (ids idRange, found bool, err error) {
	err = s.inSnapshot(func(tx *sql.Tx) error {
		sources, err := readSources(tx)
		for _, src := range sources {
			isWorthIndexing := src.number == 0 || src.complete && src.lines >= smallStep
			if isWorthIndexing && !found && err == nil {
				ids, found, err = src.missingSegment(tx)
			}
		}
		return err
	})
	return ids, found, err
}

// missingSegment returns the range of the latest segment that a source should have, and has not.
func (s source) missingSegment(tx *sql.Tx) (ids idRange, found bool, err error) {
	indexable := s.ids()
	if !s.complete {
		last, _, err := lastIDIn(tx, indexable)
		if err != nil {
			return ids, false, err
		}
		indexable.end = roundDown(last, smallStep)
	}
	segments, err := readSegments(tx, indexable)
	if err != nil {
		return ids, false, err
	}
	// A segment that is smaller than it could be by now counts as missing.
	segments = slices.DeleteFunc(segments, func(existing segment) bool {
		wanted := segmentAround(existing.first, indexable.end)
		return existing.first > wanted.first || existing.end < wanted.end
	})
	for _, gap := range gapsIn(indexable, segments) {
		id, found, err := lastIDIn(tx, gap)
		if found || err != nil {
			return segmentAround(id, indexable.end), found, err
		}
	}
	return ids, false, nil
}

// segmentAround returns the range of the segment for an ID, if the index is to reach up to end.
func segmentAround(id, end int64) idRange {
	start := roundDown(id, fullSegment)
	mediumEnd := roundDown(end, mediumStep)
	switch {
	case start+fullSegment <= end:
		return idRange{first: start, end: start + fullSegment}
	case id < mediumEnd:
		return idRange{first: start, end: mediumEnd}
	}
	return idRange{first: mediumEnd, end: end}
}

// roundDown rounds towards the smaller ID, also below 0. The step is a power of two.
func roundDown(id, step int64) int64 { return id &^ (step - 1) }
