// Package store keeps the history and the memory of failures in one SQLite file, which several shells may have open
// at once.
//
// Start with [Open] and the tables in schema.go. history.go has the queries for typed lines, and memory.go those for
// failures and their fixes. [Store.Search] finds lines with the index that index.go describes, and source.go says how
// imported lines are kept apart from typed ones. [Examine] checks a store for `copsh doctor`.
package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"path/filepath"
	"time"
)

// Store is an open store.
type Store struct {
	db          *sql.DB
	dir         string
	busyTimeout time.Duration
}

// Path returns the store's file in a directory.
func Path(dir string) string { return filepath.Join(dir, "copsh.db") }

// IsLocked reports whether a write would have to wait for another process, and does not wait itself.
func (s *Store) IsLocked() bool {
	ctx := context.Background()
	conn, err := s.db.Conn(ctx)
	if err != nil {
		return false
	}
	defer conn.Close()
	// With a rollback journal a reader keeps a writer waiting too, which only an exclusive lock finds out.
	_, err = conn.ExecContext(ctx, "PRAGMA busy_timeout = 0; BEGIN EXCLUSIVE; ROLLBACK")
	// Restoring the timeout touches no file, so it cannot be busy.
	_, _ = conn.ExecContext(ctx, fmt.Sprint("PRAGMA busy_timeout = ", s.busyTimeout.Milliseconds()))
	return IsBusy(err)
}

// IsLockedIn is IsLocked for the store in a directory, which need not be open.
func IsLockedIn(dir string) bool {
	s, err := Open(dir, 0)
	if err != nil {
		return IsBusy(err)
	}
	defer s.Close()
	return s.IsLocked()
}

// inTransaction commits what f does, or rolls it back if f returns an error.
func inTransaction(db *sql.DB, f func(*sql.Tx) error) error {
	tx, err := db.Begin()
	if err != nil {
		return err
	}
	if err := f(tx); err != nil {
		_ = tx.Rollback() // SQLite may have done so already
		return err
	}
	return tx.Commit()
}

// inSnapshot lets f read the store as it is at one moment. It must be brief, since under a rollback journal it keeps
// every shell from writing.
func (s *Store) inSnapshot(f func(*sql.Tx) error) error {
	tx, err := s.db.BeginTx(context.Background(), &sql.TxOptions{ReadOnly: true})
	if err != nil {
		return err
	}
	return errors.Join(f(tx), tx.Rollback())
}

// inTurn is inTransaction for one of a long series. SQLite has no queue for its lock, so this then pauses, to let
// the shells that are waiting take it.
func (s *Store) inTurn(f func(*sql.Tx) error) error {
	var locked time.Time
	err := inTransaction(s.db, func(tx *sql.Tx) error {
		locked = time.Now()
		return f(tx)
	})
	if err == nil {
		time.Sleep(time.Since(locked) / 2)
	}
	return err
}

// querier is a database or a transaction.
type querier interface {
	Query(query string, args ...any) (*sql.Rows, error)
	QueryRow(query string, args ...any) *sql.Row
}

// collect runs a query, and returns what scan makes of each row.
func collect[T any](db querier, scan func(*sql.Rows, *T) error, query string, args ...any) (all []T, err error) {
	rows, err := db.Query(query, args...)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	for rows.Next() {
		all = append(all, *new(T))
		if err := scan(rows, &all[len(all)-1]); err != nil {
			return nil, err
		}
	}
	return all, rows.Err()
}

// Close closes the store.
func (s *Store) Close() error { return s.db.Close() }
