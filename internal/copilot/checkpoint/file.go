package checkpoint

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"golang.org/x/sys/unix"

	"copsh/internal/secret"
	"copsh/internal/sys/gitdir"
)

// file is the state of a path at one moment. The zero value means that nothing is there.
type file struct {
	gitdir.Stamp
	mode          int64 // as in stat(2), with the type
	user, group   int64
	device, inode int64
	link          string // what a symbolic link points to
	hash          string // of the content of a regular file, if that has been read
}

func (f file) exists() bool        { return f.mode != 0 }
func (f file) isDir() bool         { return f.mode&unix.S_IFMT == unix.S_IFDIR }
func (f file) isRegular() bool     { return f.mode&unix.S_IFMT == unix.S_IFREG }
func (f file) isLink() bool        { return f.mode&unix.S_IFMT == unix.S_IFLNK }
func (f file) permissions() uint32 { return uint32(f.mode &^ unix.S_IFMT) }

// identity is what stays the same when a file is renamed. A number alone would not do, since a new file often gets the
// inode of one that has just been removed.
type identity struct{ device, inode, mode, size, modified int64 }

func (f file) identity() identity {
	return identity{device: f.device, inode: f.inode, mode: f.mode, size: f.Size, modified: f.Modified}
}

// isUntouched reports whether nothing has been done to a file between two looks at it, as far as its times can tell.
func (f file) isUntouched(later file) bool {
	return f.identity() == later.identity() && f.Changed == later.Changed
}

// isRecent reports whether a file could change again without its times showing it, since they only move in ticks.
func (f file) isRecent(now time.Time) bool {
	tick := 20 * time.Millisecond
	if f.Changed%1e9 == 0 {
		tick = 2 * time.Second
	}
	return f.Changed > now.Add(-tick).UnixNano()
}

// look returns the state of a path, without the hash. If the path cannot be reached, the error says so.
func look(path string) (file, error) { return lookIn(unix.AT_FDCWD, path, path) }

// lookIn is look for a path whose directory is open, which spares the kernel from going through all of it.
func lookIn(dir int, name, path string) (file, error) {
	var stat unix.Stat_t
	err := unix.Fstatat(dir, name, &stat, unix.AT_SYMLINK_NOFOLLOW)
	for errors.Is(err, unix.EINTR) {
		err = unix.Fstatat(dir, name, &stat, unix.AT_SYMLINK_NOFOLLOW)
	}
	if errors.Is(err, unix.ENOENT) || errors.Is(err, unix.ENOTDIR) {
		return file{}, nil
	}
	if err != nil {
		return file{}, err
	}
	f := file{
		Stamp: gitdir.Stamp{Size: stat.Size, Modified: stat.Mtim.Nano(), Changed: stat.Ctim.Nano()},
		mode:  int64(stat.Mode), user: int64(stat.Uid), group: int64(stat.Gid),
		device: int64(stat.Dev), inode: int64(stat.Ino),
	}
	if f.isLink() {
		f.link, err = os.Readlink(path)
	}
	return f, err
}

// realDirs remembers which paths are directories that no link leads to.
type realDirs map[string]bool

// look is like the function look, but finds nothing behind a link that has taken a directory's place.
func (known realDirs) look(path string) (file, error) {
	dir := parentOf(path)
	isReal, isKnown := known[dir]
	if !isKnown && dir != "/" {
		found, err := known.look(dir)
		if err != nil {
			return file{}, err
		}
		isReal = found.isDir()
		known[dir] = isReal
	}
	if !isReal && dir != "/" {
		return file{}, nil
	}
	return look(path)
}

// parentOf is [filepath.Dir] for a path that is absolute and clean already.
func parentOf(path string) string { return path[:max(strings.LastIndexByte(path, '/'), 1)] }

func childOf(dir, name string) string { return strings.TrimSuffix(dir, "/") + "/" + name }

// openToRead leaves the time of access alone where it can, since the command may be `find -atime +30 -delete`.
func openToRead(path string, flags int) (fd int, err error) {
	flags |= unix.O_RDONLY | unix.O_CLOEXEC
	fd, err = unix.Open(path, flags|keepAccessTime, 0)
	if errors.Is(err, unix.EPERM) || errors.Is(err, unix.EINTR) {
		fd, err = unix.Open(path, flags, 0)
	}
	if err != nil {
		return -1, &fs.PathError{Op: "open", Path: path, Err: err}
	}
	return fd, nil
}

func openDirectory(dir string) (*os.File, error) {
	fd, err := openToRead(dir, unix.O_DIRECTORY)
	if err != nil {
		return nil, err
	}
	return os.NewFile(uintptr(fd), dir), nil
}

// namesIn returns the names in a directory, in no order.
func namesIn(dir string) ([]string, error) {
	opened, err := openDirectory(dir)
	if err != nil {
		return nil, err
	}
	defer opened.Close()
	return opened.Readdirnames(-1)
}

var errTooLarge = errors.New(TooLarge.String())

// appendContent appends the content of a regular file of about some size to a buffer. Package os would need twice as
// many system calls for a small file.
func appendContent(buffer []byte, path string, size int64) ([]byte, error) {
	// A FIFO that has just taken the file's place must not hang the shell.
	fd, err := openToRead(path, unix.O_NOFOLLOW|unix.O_NONBLOCK)
	if err != nil {
		return buffer, err
	}
	defer unix.Close(fd)
	start := len(buffer)
	for len(buffer)-start <= maxFileBytes {
		// One byte more than is expected shows where the file ends.
		wanted := int(min(size, maxFileBytes)) + 1
		end := len(buffer)
		buffer = append(buffer, make([]byte, wanted)...)
		n, err := unix.Read(fd, buffer[end:])
		buffer = buffer[:end+max(n, 0)]
		switch {
		case errors.Is(err, unix.EINTR):
		case err != nil:
			return buffer[:start], &fs.PathError{Op: "read", Path: path, Err: err}
		case n == 0 || n < wanted && int64(len(buffer)-start) == size:
			return buffer, nil
		case n == wanted:
			size = max(2*size, 4096)
		}
	}
	return buffer[:start], errTooLarge
}

func hashOf(content []byte) string {
	sum := sha256.Sum256(content)
	return hex.EncodeToString(sum[:])
}

// withHash returns a file with the hash of its content, unless that is too large or cannot be read.
func withHash(path string, f file) file {
	if !f.isRegular() || f.Size > maxFileBytes {
		return f
	}
	if content, err := appendContent(nil, path, f.Size); err == nil {
		f.hash = hashOf(content)
	}
	return f
}

// holdsSecrets reports whether a file must not be copied. A project that itself lies in a directory of settings, as
// ~/.config/nvim does, is judged from its top.
func holdsSecrets(path, top string) bool {
	if !secret.IsSecretFile(path) {
		return false
	}
	relative, err := filepath.Rel(top, path)
	return err != nil || secret.IsCredentialsFile(path) || secret.IsSecretFile(relative)
}
