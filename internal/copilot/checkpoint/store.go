package checkpoint

import (
	"bytes"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"time"

	"golang.org/x/sys/unix"
)

// formatVersion names the directory of the store. A later format gets another, so the two never meet.
const formatVersion = "v1"

// The parts of the store. See the package's comment.
const (
	openDir     = "open"
	recordsDir  = "records"
	contentsDir = "contents"
	lockFile    = "lock"
)

// lockTimeout is how long another shell is waited for, where no command is being held up.
const lockTimeout = 10 * time.Second

var errBusy = errors.New("another copsh is using the checkpoints")

// Store is where a user's checkpoints are kept. Nothing is created until something is saved.
type Store struct {
	// StateDir is copsh's own directory, which is never saved.
	StateDir string
	// Environ returns the variables that say where git's settings are.
	Environ func() []string
}

// Dir returns the directory that has all checkpoints.
func (s Store) Dir() string { return s.StateDir + "/undo" }

func (s Store) path(parts ...string) string {
	return filepath.Join(s.Dir(), formatVersion, filepath.Join(parts...))
}

// prepare makes the store's directories.
func (s Store) prepare() error {
	if err := s.checkOwner(); err != nil {
		return err
	}
	for _, part := range []string{openDir, recordsDir, contentsDir} {
		if err := makePrivateDir(s.path(part)); err != nil {
			return err
		}
	}
	return nil
}

// checkOwner refuses another user's store, as root has under sudo -E. It could name any file to be overwritten.
func (s Store) checkOwner() error {
	for _, path := range []string{s.StateDir + "/", s.path()} {
		if dir, _ := look(path); dir.exists() && dir.user != int64(os.Geteuid()) {
			return fmt.Errorf("%s belongs to another user", path)
		}
	}
	return nil
}

// makePrivateDir makes a directory, and any above it, with mode 700 whatever the umask.
func makePrivateDir(dir string) error {
	err := os.Mkdir(dir, 0o700)
	if errors.Is(err, fs.ErrNotExist) && dir != filepath.Dir(dir) {
		if err := makePrivateDir(filepath.Dir(dir)); err != nil {
			return err
		}
		err = os.Mkdir(dir, 0o700)
	}
	if errors.Is(err, fs.ErrExist) {
		return nil
	}
	if err != nil {
		return err
	}
	return os.Chmod(dir, 0o700)
}

// openPrivate opens a file of the store for reading and writing. It gets mode 600 whatever the umask.
func openPrivate(path string, flags int) (*os.File, error) {
	opened, err := os.OpenFile(path, os.O_RDWR|unix.O_NOFOLLOW|flags, 0o600)
	if err == nil && flags&os.O_CREATE != 0 {
		// A file system that has no modes is no reason to save nothing.
		_ = opened.Chmod(0o600)
	}
	return opened, err
}

// maxFileLength returns what ulimit -f allows.
func maxFileLength() int64 {
	limit := unix.Rlimit{Cur: math.MaxInt64}
	_ = unix.Getrlimit(unix.RLIMIT_FSIZE, &limit)
	return int64(min(limit.Cur, math.MaxInt64))
}

// writeAt writes unless that would pass ulimit -f, for which the kernel would kill the shell.
func writeAt(f *os.File, content []byte, offset int64) error {
	if len(content) > 0 && offset+int64(len(content)) > maxFileLength() {
		return &fs.PathError{Op: "write", Path: f.Name(), Err: unix.EFBIG}
	}
	_, err := f.WriteAt(content, offset)
	return err
}

// writeNew makes a private file, which must not exist yet. If it cannot be written whole, it is removed.
func writeNew(path string, content []byte) error {
	created, err := openPrivate(path, os.O_CREATE|os.O_EXCL)
	if err != nil {
		return err
	}
	err = errors.Join(writeAt(created, content, 0), created.Close())
	if err != nil {
		_ = os.Remove(path)
	}
	return err
}

// replace writes a file of the store in one step. A draft that a kill leaves behind is swept up with unused contents.
func (s Store) replace(path string, content []byte) error {
	draft := s.path(contentsDir, "draft-"+rand.Text())
	if err := writeNew(draft, content); err != nil {
		return err
	}
	return os.Rename(draft, path)
}

// flock takes a lock. It never waits for longer than a timeout, since the holder may be a job that has been stopped.
func flock(f *os.File, how int, timeout time.Duration) error {
	deadline := time.Now().Add(timeout)
	for {
		err := unix.Flock(int(f.Fd()), how|unix.LOCK_NB)
		if !errors.Is(err, unix.EWOULDBLOCK) && !errors.Is(err, unix.EINTR) {
			// Any other error is from a file system that has no locks.
			return nil
		}
		if time.Now().After(deadline) {
			return errBusy
		}
		time.Sleep(time.Millisecond)
	}
}

// closeLocked releases a lock and closes its file. Closing alone would leave the lock with any child that is between
// fork and exec.
func closeLocked(f *os.File) {
	_ = unix.Flock(int(f.Fd()), unix.LOCK_UN)
	f.Close()
}

// lock takes the lock of the whole store.
func (s Store) lock(how int, timeout time.Duration) (unlock func(), err error) {
	f, err := openPrivate(s.path(lockFile), os.O_CREATE)
	if err != nil {
		return nil, err
	}
	if err := flock(f, how, timeout); err != nil {
		f.Close()
		return nil, err
	}
	return func() { closeLocked(f) }, nil
}

// putContent stores some content unless it is there already, and returns its hash. The caller holds the lock.
func (s Store) putContent(content []byte) (hash string, err error) {
	hash = hashOf(content)
	path := s.path(contentsDir, hash)
	err = writeNew(path, content)
	if !errors.Is(err, fs.ErrExist) {
		return hash, err
	}
	// What is there may have been cut off by a kill, or edited by a user who was given its path.
	stored, err := appendContent(nil, path, int64(len(content)))
	if err == nil && bytes.Equal(stored, content) {
		return hash, nil
	}
	return hash, s.replace(path, content)
}

// content returns the content that a file had.
func (s Store) content(f file) ([]byte, error) {
	content, err := appendContent(nil, s.path(contentsDir, f.hash), f.Size)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, errors.New("its saved copy is missing")
	}
	if err == nil && hashOf(content) != f.hash {
		return nil, errors.New("its saved copy is damaged")
	}
	return content, err
}

// freeBytes returns how much room there is on the store's disk. It reports false if that is not known.
func (s Store) freeBytes() (free int64, isKnown bool) {
	var disk unix.Statfs_t
	if unix.Statfs(s.path(), &disk) != nil || disk.Blocks == 0 {
		return 0, false
	}
	return int64(disk.Bavail) * int64(disk.Bsize), true //nolint:unconvert // the types differ between systems
}
