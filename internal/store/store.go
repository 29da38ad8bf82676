// Package store keeps the history and the memory of failures in one SQLite file, which several shells may have open
// at once.
//
// Start with [Open] and the tables in migrations. history.go has the queries for typed lines, and memory.go those for
// failures and their fixes. [Examine] checks a store for `copsh doctor`.
package store

import (
	"context"
	"database/sql"
	"fmt"
	"path/filepath"
	"time"
)

// migrations take a store from one version to the next. PRAGMA user_version counts those that it has had, so a
// change to the tables is a new entry at the end.
var migrations = []string{
	`CREATE TABLE history (
		id          INTEGER PRIMARY KEY AUTOINCREMENT,
		line        TEXT NOT NULL,
		dir         TEXT NOT NULL,
		started_ms  INTEGER NOT NULL,
		duration_ms INTEGER,
		status      INTEGER
	);
	CREATE TABLE imports (name TEXT PRIMARY KEY)`,
	`CREATE TABLE failures (
		id          INTEGER PRIMARY KEY AUTOINCREMENT,
		signature   TEXT NOT NULL UNIQUE,
		line        TEXT NOT NULL,
		dir         TEXT NOT NULL,
		status      INTEGER NOT NULL,
		output      TEXT NOT NULL,
		cause       TEXT NOT NULL,
		times       INTEGER NOT NULL,
		last_ms     INTEGER NOT NULL,
		remedy      TEXT NOT NULL
	);
	CREATE TABLE passes (
		dir         TEXT,
		command     TEXT,
		facts       TEXT NOT NULL,
		last_ms     INTEGER NOT NULL,
		PRIMARY KEY (dir, command)
	);
	CREATE TABLE uncorrected (word TEXT PRIMARY KEY)`,
}

// Store is an open store.
type Store struct {
	db          *sql.DB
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

// Close closes the store.
func (s *Store) Close() error { return s.db.Close() }
