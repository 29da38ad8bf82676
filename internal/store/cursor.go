package store

import (
	"context"
	"database/sql"
	"math"
	"slices"
	"strconv"
)

// cursor goes through the lines of one source that a search is for, from the latest. Each step is a short read of its
// own, and the index may change between two of them.
type cursor struct {
	store  *Store
	source source
	search search

	matches    func(Entry) bool
	conditions []keyRange // for the index

	unsearched idRange // the stored lines that have yet to be looked at
	candidates []int64 // the IDs that the index has given, and that have yet to be read
	found      []Entry // the matches that have yet to be taken
	batchSize  int
}

// A cursor reads few lines at first, since most callers want few, and then more with each step.
const (
	firstBatchSize = 64
	maxBatchSize   = 1024
)

func newCursor(s *Store, src source, wanted search) *cursor {
	return &cursor{
		store: s, source: src, search: wanted,
		matches: wanted.matcher(), conditions: wanted.conditions(),
		unsearched: src.storedIDs(), batchSize: firstBatchSize,
	}
}

func (c *cursor) take() Entry {
	e := c.found[0]
	c.found = c.found[1:]
	return e
}

// fill searches until it has found an entry, or there are none left.
func (c *cursor) fill(ctx context.Context) (err error) {
	// bash's file has neither directories nor statuses.
	mayBeInFile := c.search.Dir == "" && !c.search.Failed
	for len(c.found) == 0 && err == nil {
		switch {
		case ctx.Err() != nil:
			return ctx.Err()
		case c.source.file.path != "" && !mayBeInFile:
			return nil
		case len(c.candidates) > 0:
			err = c.readCandidates()
		case c.unsearched.first < c.unsearched.end:
			err = c.store.inSnapshot(c.advance)
		case c.source.hasUnread():
			err = c.readFile()
		default:
			return nil
		}
	}
	return err
}

func (c *cursor) keepMatches(entries []Entry) {
	c.found = slices.DeleteFunc(entries, func(e Entry) bool { return !c.matches(e) })
}

func (c *cursor) readFile() error {
	entries, rest, err := c.source.nextPiece()
	c.source = rest
	slices.Reverse(entries)
	c.keepMatches(entries)
	return err
}

func (c *cursor) readCandidates() error {
	n := min(len(c.candidates), c.batchSize)
	ids := c.candidates[:n]
	c.candidates = c.candidates[n:]
	// It is quicker to pass over a few other rows than to look each one up.
	if latest, oldest := ids[0], ids[n-1]; latest-oldest < int64(n+n/4) {
		return c.read(c.store.db, "id >= ? AND id <= ?", oldest, latest)
	}
	return c.read(c.store.db, "id IN (SELECT value FROM json_each(?))", jsonArray(ids))
}

// read finds the matches among the rows that meet a condition.
func (c *cursor) read(db querier, condition string, args ...any) error {
	filter, filterArgs := c.search.roughFilter()
	query := selectEntries + "WHERE " + condition + filter + " ORDER BY id DESC"
	entries, err := collect(db, scanEntry, query, slices.Concat(args, filterArgs)...)
	c.keepMatches(entries)
	c.batchSize = min(c.batchSize*2, maxBatchSize)
	return err
}

// advance goes through the segments until it has a batch of candidates, or comes to lines that it has to scan.
func (c *cursor) advance(tx *sql.Tx) error {
	segments, err := readSegments(tx, c.unsearched)
	if err != nil {
		return err
	}
	pages, err := tx.Prepare(selectPages)
	if err != nil {
		return err
	}
	for _, s := range segments {
		switch {
		case len(c.candidates) >= c.batchSize:
			return nil
		case s.end < c.unsearched.end:
			return c.scan(tx, s.end)
		case !c.search.Since.IsZero() && s.latestMs < c.search.Since.UnixMilli():
			// All its lines are too old.
		case len(c.conditions) == 0:
			return c.scan(tx, s.first)
		default:
			if err := c.lookUp(pages, s); err != nil {
				return err
			}
		}
		c.unsearched.end = s.first
	}
	return c.scan(tx, c.unsearched.first)
}

// scan looks at the next few lines without the index, going no lower than an ID.
func (c *cursor) scan(tx *sql.Tx, lowest int64) error {
	if len(c.candidates) > 0 {
		return nil // those are later, and have to be read first
	}
	last, found, err := lastIDIn(tx, idRange{first: lowest, end: c.unsearched.end})
	if !found || err != nil {
		c.unsearched.end = lowest
		return err
	}
	rows := int64(c.batchSize)
	if len(c.conditions) > 0 {
		rows *= 4 // most of them will be passed over, which is quick
	}
	c.unsearched.end = max(last+1-rows, lowest)
	return c.read(tx, "id >= ? AND id <= ?", c.unsearched.end, last)
}

// lookUp makes candidates of the lines of a segment that meet the conditions.
func (c *cursor) lookUp(pages *sql.Stmt, s segment) error {
	var left rowSet
	count := int(min(s.end-s.first, fullSegment))
	for i := range count / 64 {
		left[i] = math.MaxUint64
	}
	// It is quicker to read so few lines than to narrow them further.
	const few = 24
	for i := 0; i < len(c.conditions) && count > few; i++ {
		condition := c.conditions[i]
		var meeting rowSet
		if err := s.rowsWith(pages, condition, &meeting); err != nil {
			return err
		}
		before := count
		count = left.intersect(&meeting)
		// A condition that rules out much here is likely to do so in the next segment, and is tried first there.
		if count < before/2 {
			copy(c.conditions[1:], c.conditions[:i])
			c.conditions[0] = condition
		}
	}
	for row := range left.rows {
		if id := s.idOf(row); c.unsearched.first <= id && id < c.unsearched.end {
			c.candidates = append(c.candidates, id)
		}
	}
	return nil
}

func jsonArray(numbers []int64) string {
	array := []byte{'['}
	for i, n := range numbers {
		if i > 0 {
			array = append(array, ',')
		}
		array = strconv.AppendInt(array, n, 10)
	}
	return string(append(array, ']'))
}
