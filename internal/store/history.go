package store

import (
	"database/sql"
	"slices"
	"time"
)

// Entry is a line of the history.
type Entry struct {
	// ID is never used twice. A typed line has a larger one than any before it, and an imported line a negative one.
	ID        int64
	Line, Dir string
	StartedMs int64 // in Unix milliseconds; 0 if it is not known
	// HasStatus and HasDuration are false for a line that is still running, whose shell was killed, or that was
	// imported from a file that does not say. Status and DurationMs are then 0.
	HasStatus, HasDuration bool
	Status                 int
	DurationMs             int64
}

// selectEntries starts a query whose rows are for scanEntry.
const selectEntries = "SELECT id, line, dir, started_ms, status, duration_ms FROM history "

func scanEntry(rows *sql.Rows, e *Entry) error {
	var status, duration any // each is an int64 or nil, which is quicker to scan than an sql.NullInt64
	err := rows.Scan(&e.ID, &e.Line, &e.Dir, &e.StartedMs, &status, &duration)
	if status, known := status.(int64); known {
		e.Status = int(status)
		e.HasStatus = true
	}
	e.DurationMs, e.HasDuration = duration.(int64)
	return err
}

// Add records a line as it starts, so that it is kept even if the shell never comes back from it.
func (s *Store) Add(e Entry) (id int64, err error) {
	result, err := s.db.Exec("INSERT INTO history (line, dir, started_ms) VALUES (?, ?, ?)", e.Line, e.Dir, e.StartedMs)
	if err != nil {
		return 0, err
	}
	return result.LastInsertId()
}

// Finish records how a line ended.
func (s *Store) Finish(id int64, status int, took time.Duration) error {
	_, err := s.db.Exec("UPDATE history SET status = ?, duration_ms = ? WHERE id = ?", status, took.Milliseconds(), id)
	return err
}

// LastID returns the ID of the latest typed line, or 0.
func (s *Store) LastID() (id int64, err error) {
	err = s.db.QueryRow("SELECT ifnull(max(id), 0) FROM history WHERE id > 0").Scan(&id)
	return id, err
}

// TypedAfter returns the entries after an ID, the oldest first. If there are more than limit, it returns the latest.
func (s *Store) TypedAfter(id int64, limit int) ([]Entry, error) {
	entries, err := collect(s.db, scanEntry, selectEntries+"WHERE id > ? ORDER BY id DESC LIMIT ?", id, limit)
	slices.Reverse(entries)
	return entries, err
}

// Has reports whether the history still has an entry.
func (s *Store) Has(id int64) (bool, error) {
	var has bool
	err := s.db.QueryRow("SELECT EXISTS (SELECT 1 FROM history WHERE id = ?)", id).Scan(&has)
	return has, err
}
