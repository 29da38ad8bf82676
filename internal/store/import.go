package store

import (
	"context"
	"database/sql"
	"errors"
	"iter"
)

// ErrImported means that a source has been imported before.
var ErrImported = errors.New("it has been imported before")

// ImportOnce adds the entries of a source such as zsh's history file, which come with the oldest first, and returns how
// many there were. If a source of that name has been imported before, it reads nothing and returns [ErrImported].
// After any other error, its own or that of entries, the source can be imported again.
func (s *Store) ImportOnce(ctx context.Context, name string, entries iter.Seq2[Entry, error]) (count int, err error) {
	imported, err := isImported(s.db, name)
	if err != nil {
		return 0, err
	}
	if imported {
		return 0, ErrImported
	}
	err = inTransaction(s.db, func(tx *sql.Tx) error {
		imported, err := isImported(tx, name)
		if imported || err != nil {
			return err
		}
		insert, err := tx.Prepare(
			"INSERT INTO history (line, dir, started_ms, status, duration_ms) VALUES (?, ?, ?, ?, ?)")
		if err != nil {
			return err
		}
		for e, err := range entries {
			if err != nil {
				return err
			}
			status := sql.Null[int64]{V: int64(e.Status), Valid: e.HasStatus}
			duration := sql.Null[int64]{V: e.DurationMs, Valid: e.HasDuration}
			if _, err := insert.ExecContext(ctx, e.Line, e.Dir, e.StartedMs, status, duration); err != nil {
				return err
			}
			count++
		}
		_, err = tx.Exec("INSERT INTO imports (name) VALUES (?)", name)
		return err
	})
	return count, err
}

func isImported(db rowQuerier, name string) (bool, error) {
	var imported bool
	err := db.QueryRow("SELECT EXISTS (SELECT 1 FROM imports WHERE name = ?)", name).Scan(&imported)
	return imported, err
}
