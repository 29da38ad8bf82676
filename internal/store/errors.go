package store

import (
	"errors"
	"syscall"

	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"
)

// ErrNewer means that the store has a later format than this build knows, so it must be left alone.
var ErrNewer = errors.New("a newer copsh wrote it")

// IsBusy reports whether an error only means that another process held the store for too long.
func IsBusy(err error) bool {
	return primaryCode(err) == sqlite3.SQLITE_BUSY
}

// IsTemporary reports whether the same call may work later with nothing done to the store: it was busy, the disk or
// the user's quota was full, or a file server did not answer.
func IsTemporary(err error) bool {
	switch primaryCode(err) {
	// SQLite says FULL only for a write that meets ENOSPC. With a quota, or no room for the log's index, it says IOERR,
	// and with no room for a journal's file, CANTOPEN.
	case sqlite3.SQLITE_BUSY, sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR, sqlite3.SQLITE_CANTOPEN:
		return true
	}
	var errno syscall.Errno
	errors.As(err, &errno)
	switch errno {
	case syscall.ENOSPC, syscall.EDQUOT, syscall.EIO, syscall.ESTALE, syscall.ETIMEDOUT:
		return true
	}
	return false
}

// primaryCode returns SQLite's code for an error without its detail, or 0 if it is not one of SQLite's.
func primaryCode(err error) int {
	var failure *sqlite.Error
	if !errors.As(err, &failure) {
		return 0
	}
	const primaryBits = 0xff
	return failure.Code() & primaryBits
}
