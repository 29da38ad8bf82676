package store

import (
	"context"
	"database/sql"
	"hash/maphash"
)

// segmentBuilder collects what a segment holds. It is given the lines with the latest first.
type segmentBuilder struct {
	segment
	postings postingsBuilder
	visits   map[string]*DirUse
	seed     maphash.Seed
	seen     map[uint64]bool // the hashes of the lines and the runs so far
	keys     []key           // reused for each line
}

// buildSegment indexes a range, and removes the segments that overlap it. If one of its lines is deleted meanwhile, it
// does neither.
func (s *Store) buildSegment(ctx context.Context, ids idRange) error {
	b := &segmentBuilder{visits: map[string]*DirUse{}, seed: maphash.MakeSeed(), seen: map[uint64]bool{}}
	b.idRange = ids
	const readBatch = 1000
	for end := ids.end; end > ids.first; end -= readBatch {
		if err := ctx.Err(); err != nil {
			return err
		}
		entries, err := collect(s.db, scanEntry, selectEntries+"WHERE id >= ? AND id < ? ORDER BY id DESC",
			max(end-readBatch, ids.first), end)
		if err != nil {
			return err
		}
		for _, e := range entries {
			b.add(e)
		}
	}
	pages := b.postings.pages()
	return inTransaction(s.db, func(tx *sql.Tx) error {
		lines, err := countIn(tx, ids, fullSegment)
		if err != nil || lines != b.lines {
			return err
		}
		return b.write(tx, pages)
	})
}

func (b *segmentBuilder) add(e Entry) {
	b.lines++
	b.latestMs = max(b.latestMs, e.StartedMs)
	if e.Dir != "" {
		addUse(b.visits, DirUse{Dir: e.Dir, Lines: 1, LastMs: e.StartedMs})
	}

	b.keys = appendKeys(b.keys[:0], e)
	if b.isNew(maphash.String(b.seed, e.Line)) {
		b.keys = append(b.keys, latestOfLineKey)
	}
	type run struct {
		line, dir string
		status    int
		ended     bool
	}
	if b.isNew(maphash.Comparable(b.seed, run{e.Line, e.Dir, e.Status, e.HasStatus})) || mayStillEnd(e) {
		b.keys = append(b.keys, latestOfRunKey)
	}
	b.postings.add(b.rowOf(e.ID), b.keys)
}

func (b *segmentBuilder) isNew(hash uint64) bool {
	wasSeen := b.seen[hash]
	b.seen[hash] = true
	return !wasSeen
}

// A segment numbers its rows from the latest, which is 0.
func (s segment) rowOf(id int64) int { return int(s.end - 1 - id) }
func (s segment) idOf(row int) int64 { return s.end - 1 - int64(row) }

func (b *segmentBuilder) write(tx *sql.Tx, pages []page) error {
	if _, err := tx.Exec("DELETE FROM segments WHERE end_id > ? AND first_id < ?", b.first, b.end); err != nil {
		return err
	}
	const insert = "INSERT INTO segments (first_id, end_id, lines, latest_ms) VALUES (?, ?, ?, ?) RETURNING number"
	if err := tx.QueryRow(insert, b.first, b.end, b.lines, b.latestMs).Scan(&b.number); err != nil {
		return err
	}
	insertPage, err := tx.Prepare("INSERT INTO postings (id, page) VALUES (?, ?)")
	if err != nil {
		return err
	}
	for _, p := range pages {
		if _, err := insertPage.Exec(b.pageID(p.lastKey), p.data); err != nil {
			return err
		}
	}
	insertVisit, err := tx.Prepare("INSERT INTO visits (segment, dir, lines, last_ms) VALUES (?, ?, ?, ?)")
	if err != nil {
		return err
	}
	for _, use := range b.visits {
		if _, err := insertVisit.Exec(b.number, use.Dir, use.Lines, use.LastMs); err != nil {
			return err
		}
	}
	return nil
}
