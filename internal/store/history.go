package store

import (
	"context"
	"database/sql"
	"slices"
	"time"
)

// Entry is a line of the history.
type Entry struct {
	ID        int64 // never used twice, and larger for each new entry
	Line, Dir string
	StartedMs int64 // 0 if it is not known
	Status    int   // 0 until the line has ended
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

// ImportOnce adds the entries of a source such as bash's history file, unless a source of that name has been imported
// before. In that case it does not call read.
func (s *Store) ImportOnce(name string, read func() []Entry) error {
	imported, err := isImported(s.db, name)
	if imported || err != nil {
		return err
	}
	entries := read()
	return inTransaction(s.db, func(tx *sql.Tx) error {
		// Another shell may have imported it meanwhile.
		imported, err := isImported(tx, name)
		if imported || err != nil {
			return err
		}
		insert, err := tx.Prepare(insertEntry)
		if err != nil {
			return err
		}
		for _, e := range entries {
			if _, err := insert.Exec(e.Line, e.Dir, e.StartedMs); err != nil {
				return err
			}
		}
		_, err = tx.Exec("INSERT INTO imports (name) VALUES (?)", name)
		return err
	})
}

func isImported(db rowQuerier, name string) (bool, error) {
	var imported bool
	err := db.QueryRow("SELECT EXISTS (SELECT 1 FROM imports WHERE name = ?)", name).Scan(&imported)
	return imported, err
}
