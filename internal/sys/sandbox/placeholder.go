package sandbox

import (
	"errors"
	"io/fs"
	"os"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// A mount needs a file to be on. So to keep a file from being made, the sandbox makes a harmless one in its place, and
// removes that at the end.

// placeholder is a file that means the same to git as none.
type placeholder struct {
	isDir   bool
	content string
}

var (
	emptyDir  = placeholder{isDir: true}
	emptyFile = placeholder{}
	thisDir   = placeholder{content: ".\n"}
)

// placeholderTime is the time of last change that marks a placeholder, in seconds. By it a sandbox knows those that
// another has made, and one that the user has written to is a placeholder no longer.
const placeholderTime = 1_000_000_007

// holdPlace makes a placeholder, unless there is a file already.
func (p *Plan) holdPlace(path string, missing placeholder) error {
	if !exists(path) {
		err := missing.make(path)
		if err != nil && !errors.Is(err, fs.ErrExist) {
			return err
		}
	}
	if isPlaceholder(path) {
		p.Placeholders = append(p.Placeholders, path)
	}
	return nil
}

func (p placeholder) make(path string) error {
	var err error
	if p.isDir {
		err = os.Mkdir(path, 0o777)
	} else {
		err = writeNewFile(path, p.content)
	}
	if err != nil {
		return err
	}
	return os.Chtimes(path, time.Time{}, time.Unix(placeholderTime, 0))
}

// writeNewFile leaves no file if it fails, as it may on a full disk: git cannot work with an empty commondir.
func writeNewFile(path, content string) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	_, err = file.WriteString(content)
	err = errors.Join(err, file.Close())
	if err != nil {
		_ = os.Remove(path)
	}
	return err
}

func isPlaceholder(path string) bool {
	info, err := os.Lstat(path)
	return err == nil && info.ModTime().Unix() == placeholderTime
}

// lockShared marks a project as having a sandbox, until the file is closed. Where a directory cannot be locked, as on
// some network file systems, [Plan.IsStale] notices that another sandbox has removed the placeholders.
func lockShared(project string) *os.File {
	dir, err := os.Open(project)
	if err != nil {
		return nil
	}
	_ = unix.Flock(int(dir.Fd()), unix.LOCK_SH|unix.LOCK_NB)
	return dir
}

// removePlaceholders leaves them if another sandbox of the project needs them. That one then removes them.
func (p *Plan) removePlaceholders() {
	p.lock.Close()
	dir, err := os.Open(p.Project)
	if err != nil {
		return
	}
	defer dir.Close()
	if err := unix.Flock(int(dir.Fd()), unix.LOCK_EX|unix.LOCK_NB); errors.Is(err, syscall.EWOULDBLOCK) {
		return
	}
	for _, path := range p.Placeholders {
		if isPlaceholder(path) {
			_ = os.Remove(path)
		}
	}
}
