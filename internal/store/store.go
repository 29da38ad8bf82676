// Package store keeps the history in one SQLite file, which several shells may have open at once.
package store

import (
	"database/sql"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"time"

	_ "modernc.org/sqlite" // the driver
)

// migrations take a store from one version to the next. PRAGMA user_version counts those that it has had.
var migrations = []string{
	`CREATE TABLE history (
		id          INTEGER PRIMARY KEY,
		line        TEXT NOT NULL,
		dir         TEXT NOT NULL,
		started_ms  INTEGER NOT NULL,
		duration_ms INTEGER,
		status      INTEGER
	)`,
}

// Store is an open store.
type Store struct{ db *sql.DB }

// Open opens the store in a directory, making both if need be. A file that it cannot use is left as it is.
func Open(dir string) (*Store, error) {
	path := filepath.Join(dir, "copsh.db")
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, err
	}
	// SQLite would make the file readable by all. It gives its journal the mode of the file.
	file, err := os.OpenFile(path, os.O_CREATE|os.O_RDWR, 0o600)
	if err == nil {
		err = file.Close()
	}
	if err != nil {
		return nil, err
	}
	address := url.URL{Scheme: "file", Path: path, RawQuery: "_pragma=busy_timeout(1000)&_pragma=journal_mode(wal)&_pragma=synchronous(normal)&_txlock=immediate"}
	db, err := sql.Open("sqlite", address.String())
	if err != nil {
		return nil, err
	}
	db.SetMaxOpenConns(1)
	if err := migrate(db); err != nil {
		return nil, errors.Join(fmt.Errorf("%s: %w", path, err), db.Close())
	}
	return &Store{db}, nil
}

func migrate(db *sql.DB) error {
	tx, err := db.Begin()
	if err != nil {
		return err
	}
	defer func() { _ = tx.Rollback() }()
	var version int
	if err := tx.QueryRow("PRAGMA user_version").Scan(&version); err != nil {
		return err
	}
	if version > len(migrations) {
		return fmt.Errorf("its format is version %d, and this copsh knows only up to %d", version, len(migrations))
	}
	for ; version < len(migrations); version++ {
		if _, err := tx.Exec(fmt.Sprintf("%s; PRAGMA user_version = %d", migrations[version], version+1)); err != nil {
			return err
		}
	}
	return tx.Commit()
}

// Close closes the store.
func (s *Store) Close() error { return s.db.Close() }

// Add records a line as it starts, so that it is kept even if the shell never comes back from it.
func (s *Store) Add(line, dir string, started time.Time) (id int64, err error) {
	err = s.db.QueryRow("INSERT INTO history (line, dir, started_ms) VALUES (?, ?, ?) RETURNING id", line, dir, started.UnixMilli()).Scan(&id)
	return id, err
}

// Finish records how a line ended.
func (s *Store) Finish(id int64, status int, took time.Duration) error {
	_, err := s.db.Exec("UPDATE history SET status = ?, duration_ms = ? WHERE id = ?", status, took.Milliseconds(), id)
	return err
}

// Recent returns up to limit of the latest lines, the oldest first.
func (s *Store) Recent(limit int) (lines []string, err error) {
	rows, err := s.db.Query("SELECT line FROM (SELECT id, line FROM history ORDER BY id DESC LIMIT ?) ORDER BY id", limit)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	for rows.Next() {
		var line string
		if err := rows.Scan(&line); err != nil {
			return nil, err
		}
		lines = append(lines, line)
	}
	return lines, rows.Err()
}
