package store

import (
	"database/sql"
	"iter"
	"math"
)

// Run is a line of the history with how it ended.
type Run struct {
	Entry
	// Ended is false for a line that is still running, whose shell was killed, or that was imported.
	Ended      bool
	DurationMs int64
}

// Latest yields the whole history, the latest line first. After an error it yields nothing more.
func (s *Store) Latest() iter.Seq2[Run, error] {
	return func(yield func(Run, error) bool) {
		for before := int64(math.MaxInt64); ; {
			batch, err := s.batchBefore(before)
			if err != nil {
				yield(Run{}, err)
				return
			}
			if len(batch) == 0 {
				return
			}
			for _, run := range batch {
				if !yield(run, nil) {
					return
				}
			}
			before = batch[len(batch)-1].ID
		}
	}
}

// batchBefore reads only some lines, since a long read keeps every shell from writing under a rollback journal.
func (s *Store) batchBefore(id int64) (runs []Run, err error) {
	const batchSize = 1000
	rows, err := s.db.Query(`SELECT id, line, dir, started_ms, status, ifnull(duration_ms, 0) FROM history
		WHERE id < ? ORDER BY id DESC LIMIT ?`, id, batchSize)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	for rows.Next() {
		var run Run
		var status sql.Null[int]
		if err := rows.Scan(&run.ID, &run.Line, &run.Dir, &run.StartedMs, &status, &run.DurationMs); err != nil {
			return nil, err
		}
		run.Status = status.V
		run.Ended = status.Valid
		runs = append(runs, run)
	}
	return runs, rows.Err()
}

// Has reports whether the history still has an entry.
func (s *Store) Has(id int64) (bool, error) {
	var has bool
	err := s.db.QueryRow("SELECT EXISTS (SELECT 1 FROM history WHERE id = ?)", id).Scan(&has)
	return has, err
}
