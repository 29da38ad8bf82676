// Package store keeps the history and the memory of failures in one SQLite file, which several shells may have open at once.
package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strconv"
	"time"

	"golang.org/x/sys/unix"
	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"
)

// migrations take a store from one version to the next. PRAGMA user_version counts those that it has had.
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
	CREATE TABLE passes (dir TEXT, command TEXT, facts TEXT NOT NULL, last_ms INTEGER NOT NULL, PRIMARY KEY (dir, command));
	CREATE TABLE uncorrected (word TEXT PRIMARY KEY)`,
}

// ErrNewer is a store that this build must not touch.
var ErrNewer = errors.New("a newer copsh wrote it")

// Store is an open store.
type Store struct {
	db       *sql.DB
	patience time.Duration
}

// Path returns the store's file in a directory.
func Path(dir string) string { return filepath.Join(dir, "copsh.db") }

// Open opens the store in a directory, making both if need be. A file that it cannot use is left as it is.
// A call waits for another process's write for as long as patience.
func Open(dir string, patience time.Duration) (*Store, error) {
	path := Path(dir)
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, err
	}
	// SQLite would make the file readable by all. It gives its journal the mode of the file.
	// One that exists is not opened here: closing it would drop the locks of this process's other connections.
	file, err := os.OpenFile(path, os.O_CREATE|os.O_EXCL|os.O_RDWR, 0o600)
	if err == nil {
		err = file.Close()
	} else if errors.Is(err, os.ErrExist) {
		err = unix.Access(path, unix.R_OK|unix.W_OK)
		if err != nil {
			err = &os.PathError{Op: "open", Path: path, Err: err}
		}
	}
	if err != nil {
		return nil, err
	}
	// With secure_delete, a line that the user deletes does not stay in a free page.
	address := url.URL{Scheme: "file", Path: path, RawQuery: "_txlock=immediate&_pragma=busy_timeout(" +
		strconv.FormatInt(patience.Milliseconds(), 10) + ")&_pragma=synchronous(normal)&_pragma=secure_delete(on)"}
	db, err := sql.Open("sqlite", address.String())
	if err != nil {
		return nil, err
	}
	// Two shells that both turn the write-ahead log on would deadlock, so SQLite refuses one without waiting.
	err = migrate(db)
	for start := time.Now(); IsBusy(err) && time.Since(start) < patience; err = migrate(db) {
		time.Sleep(5 * time.Millisecond)
	}
	if err != nil {
		return nil, errors.Join(fmt.Errorf("%s: %w", path, err), db.Close())
	}
	return &Store{db, patience}, nil
}

// IsBusy reports whether an error only means that another process held the store for too long.
func IsBusy(err error) bool {
	var failure *sqlite.Error
	return errors.As(err, &failure) && failure.Code()&0xff == sqlite3.SQLITE_BUSY
}

// IsLocked reports whether another process is writing, and does not wait for it.
func (s *Store) IsLocked() bool {
	ctx := context.Background()
	conn, err := s.db.Conn(ctx)
	if err != nil {
		return false
	}
	defer conn.Close()
	_, err = conn.ExecContext(ctx, "PRAGMA busy_timeout = 0; BEGIN IMMEDIATE; ROLLBACK")
	_, _ = conn.ExecContext(ctx, fmt.Sprint("PRAGMA busy_timeout = ", s.patience.Milliseconds())) // it touches no file
	return IsBusy(err)
}

func version(db interface{ QueryRow(string, ...any) *sql.Row }) (n int, err error) {
	if err = db.QueryRow("PRAGMA user_version").Scan(&n); n > len(migrations) {
		err = fmt.Errorf("%w: its format is version %d, and this one knows only up to %d", ErrNewer, n, len(migrations))
	}
	return n, err
}

func migrate(db *sql.DB) error {
	if n, err := version(db); err != nil || n == len(migrations) {
		return err
	}
	if _, err := db.Exec("PRAGMA journal_mode = wal"); err != nil {
		return err
	}
	return inTransaction(db, func(tx *sql.Tx) error {
		n, err := version(tx)
		for ; err == nil && n < len(migrations); n++ {
			_, err = tx.Exec(fmt.Sprintf("%s; PRAGMA user_version = %d", migrations[n], n+1))
		}
		return err
	})
}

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
