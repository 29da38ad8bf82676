package store

import (
	"context"
	"slices"
	"time"
)

// Entry is a line of the history.
type Entry struct {
	ID        int64 // never used twice, and larger for each new entry
	Line, Dir string
	StartedMs int64 // in Unix milliseconds; 0 if it is not known
	// HasStatus and HasDuration are false for a line that is still running, whose shell was killed, or that was
	// imported from a file that does not say. Status and DurationMs are then 0.
	HasStatus, HasDuration bool
	Status                 int
	DurationMs             int64
}

const insertEntry = "INSERT INTO history (line, dir, started_ms) VALUES (?, ?, ?)"

// Add records a line as it starts, so that it is kept even if the shell never comes back from it.
func (s *Store) Add(e Entry) (id int64, err error) {
	result, err := s.db.Exec(insertEntry, e.Line, e.Dir, e.StartedMs)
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

// Delete removes an entry.
func (s *Store) Delete(id int64) error {
	_, err := s.db.Exec("DELETE FROM history WHERE id = ?", id)
	return err
}

// Between returns the entries whose IDs lie strictly between after and before, the oldest first. If there are more
// than limit, it returns the latest.
func (s *Store) Between(ctx context.Context, after, before int64, limit int) (entries []Entry, err error) {
	rows, err := s.db.QueryContext(ctx, `SELECT id, line, dir, started_ms, ifnull(status, 0) FROM history
		WHERE id > ? AND id < ? ORDER BY id DESC LIMIT ?`, after, before, limit)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	for rows.Next() {
		var e Entry
		if err := rows.Scan(&e.ID, &e.Line, &e.Dir, &e.StartedMs, &e.Status); err != nil {
			return nil, err
		}
		entries = append(entries, e)
	}
	slices.Reverse(entries)
	return entries, rows.Err()
}

// Has reports whether the history still has an entry.
func (s *Store) Has(id int64) (bool, error) {
	var has bool
	err := s.db.QueryRow("SELECT EXISTS (SELECT 1 FROM history WHERE id = ?)", id).Scan(&has)
	return has, err
}

// ForgetLine removes every copy of a line, and leaves no trace of it in the store's files.
func (s *Store) ForgetLine(line string) error {
	_, err := s.db.Exec("DELETE FROM history WHERE line = ?; PRAGMA wal_checkpoint(TRUNCATE)", line)
	return err
}
