package store

import (
	"database/sql"
	"errors"
	"fmt"
	"math/rand/v2"
	"net/url"
	"os"
	"path/filepath"
	"time"

	"golang.org/x/sys/unix"
)

// A store on a local disk starts with SQLite's write-ahead log, so that saving a line does not wait for the disk.
// That log's index is memory shared between processes, so two hosts that used it would corrupt the file. On any other
// file system the store has a rollback journal instead, which needs only file locks. The mode is kept in the file,
// and never goes back to the log: the host that serves the home sees a local disk too.

// exclusive is the pragma that makes a connection keep the log's index in its own memory, and not in shared memory.
// It has that effect only if it comes before the connection's first access to the file.
const exclusive = "locking_mode(exclusive)"

// Open opens the store in a directory, making both if need be. A file that it cannot use is left as it is.
// A call waits for another process's write for as long as busyTimeout.
func Open(dir string, busyTimeout time.Duration) (*Store, error) {
	err := create(dir)
	if err != nil {
		return nil, err
	}
	return open(Path(dir), isLocal(Path(dir)), busyTimeout)
}

// create makes an empty file for the store if there is none. SQLite would make it readable by all, and gives
// its journal the same mode.
func create(dir string) error {
	err := os.MkdirAll(dir, 0o700)
	if err != nil {
		return err
	}
	// One that exists is not opened here: closing it would drop the locks of this process's other connections.
	path := Path(dir)
	file, err := os.OpenFile(path, os.O_CREATE|os.O_EXCL|os.O_RDWR, 0o600)
	if err == nil {
		return file.Close()
	}
	if !errors.Is(err, os.ErrExist) {
		return err
	}
	err = unix.Access(path, unix.R_OK|unix.W_OK)
	if err != nil {
		return &os.PathError{Op: "open", Path: path, Err: err}
	}
	return nil
}

func open(path string, local bool, busyTimeout time.Duration) (*Store, error) {
	synchronous := "synchronous(normal)"
	if !local {
		// With a weaker setting, a loss of power can corrupt a file that has a rollback journal.
		synchronous = "synchronous(full)"
		err := retryWhileBusy(busyTimeout, func() error { return switchToRollbackJournal(path) })
		if err != nil {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
	}
	// With secure_delete, a line that the user deletes does not stay in a free page.
	db, err := connect(path, busyTimeout, synchronous, "secure_delete(on)")
	if err != nil {
		return nil, err
	}
	err = retryWhileBusy(busyTimeout, func() error { return migrate(db, local) })
	if err != nil {
		return nil, errors.Join(fmt.Errorf("%s: %w", path, err), db.Close())
	}
	// A shell may write, suggest and build the index at once.
	db.SetMaxIdleConns(3)
	return &Store{db: db, dir: filepath.Dir(path), busyTimeout: busyTimeout}, nil
}

// connect returns a handle on a file that exists. Each of its connections starts with some pragmas.
func connect(path string, busyTimeout time.Duration, pragmas ...string) (*sql.DB, error) {
	timeout := fmt.Sprintf("busy_timeout(%d)", busyTimeout.Milliseconds())
	query := url.Values{"mode": {"rw"}, "_txlock": {"immediate"}, "_pragma": append(pragmas, timeout)}
	address := url.URL{Scheme: "file", Path: path, RawQuery: query.Encode()}
	return sql.Open("sqlite", address.String())
}

// switchToRollbackJournal takes a store out of write-ahead mode, and keeps all that its log holds. It fails as busy
// while another process has the log open.
func switchToRollbackJournal(path string) error {
	// An exclusive connection keeps its locks while it waits, so two that waited would block each other.
	db, err := connect(path, 0, exclusive)
	if err != nil {
		return err
	}
	defer db.Close()
	db.SetMaxOpenConns(1)
	_, err = version(db)
	if err != nil {
		return err
	}
	_, err = db.Exec("PRAGMA journal_mode = delete")
	return err
}

// retryWhileBusy is for a change of the journal's mode, which SQLite refuses without waiting if that could deadlock.
func retryWhileBusy(timeout time.Duration, try func() error) error {
	// The pause is random, since processes that paused for the same time would collide again.
	const maxPause = 10 * time.Millisecond
	deadline := time.Now().Add(timeout)
	for {
		err := try()
		if !IsBusy(err) || time.Now().After(deadline) {
			return err
		}
		time.Sleep(rand.N(maxPause))
	}
}

// version returns how many migrations a store has had. The error is [ErrNewer] if that is more than there are.
func version(db querier) (int, error) {
	var n int
	err := db.QueryRow("PRAGMA user_version").Scan(&n)
	if n > len(migrations) {
		const format = "%w: its format is version %d, and this one knows only up to %d"
		err = fmt.Errorf(format, ErrNewer, n, len(migrations))
	}
	return n, err
}

// migrate brings a store up to date. A new one on a local disk gets the write-ahead log.
func migrate(db *sql.DB, local bool) error {
	n, err := version(db)
	if err != nil || n == len(migrations) {
		return err
	}
	if n == 0 && local {
		_, err = db.Exec("PRAGMA journal_mode = wal")
		if err != nil {
			return err
		}
	}
	return inTransaction(db, func(tx *sql.Tx) error {
		// Another shell may have got there first.
		n, err := version(tx)
		if err != nil {
			return err
		}
		// A store whose history cannot be read is corrupt, and has to be left as it is.
		if n > 0 {
			if _, err := tx.Exec("SELECT max(id) FROM history"); err != nil {
				return err
			}
		}
		for ; n < len(migrations); n++ {
			if _, err := tx.Exec(fmt.Sprintf("%s; PRAGMA user_version = %d", migrations[n], n+1)); err != nil {
				return err
			}
		}
		return nil
	})
}
