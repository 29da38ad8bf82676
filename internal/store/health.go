package store

import (
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"golang.org/x/sys/unix"
)

// ErrUnwritable means that the disk is full, or that the user may not write to the store.
var ErrUnwritable = errors.New("it cannot be written to")

// Health describes a store that is in good order.
type Health struct {
	Version int // of its format, or 0 if there is no store yet
	Lines   int // in the history
}

// Examine checks the store in a directory, and neither makes nor changes it.
func Examine(dir string) (h Health, err error) {
	if err := checkWritable(Path(dir)); err != nil {
		return h, fmt.Errorf("%w: %w", ErrUnwritable, err)
	}
	if _, err := os.Stat(Path(dir)); errors.Is(err, fs.ErrNotExist) {
		return h, nil
	}
	var pragmas []string
	if !isLocal(Path(dir)) {
		pragmas = []string{exclusive}
	}
	db, err := connect(Path(dir), time.Second, pragmas...)
	if err != nil {
		return h, err
	}
	defer db.Close()
	h.Version, err = version(db)
	if err != nil || h.Version == 0 {
		return h, err
	}
	var verdict string
	if err := db.QueryRow("PRAGMA quick_check(1)").Scan(&verdict); err != nil {
		return h, err
	}
	if verdict != "ok" {
		return h, errors.New("it is corrupt: " + verdict)
	}
	// A transaction takes the write lock, and so finds out whether another process is stuck holding it.
	err = inTransaction(db, func(tx *sql.Tx) error {
		return tx.QueryRow("SELECT count(*) FROM history").Scan(&h.Lines)
	})
	return h, err
}

// checkWritable returns why a path cannot be written to, or nil. If it does not exist, its nearest parent counts.
func checkWritable(path string) error {
	var disk unix.Statfs_t
	err := unix.Statfs(path, &disk)
	switch {
	case errors.Is(err, fs.ErrNotExist) && path != filepath.Dir(path):
		return checkWritable(filepath.Dir(path))
	case err != nil:
		return err
	case disk.Bavail == 0 && disk.Blocks > 0:
		return unix.ENOSPC
	}
	return unix.Access(path, unix.W_OK)
}
