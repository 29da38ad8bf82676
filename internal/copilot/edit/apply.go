package edit

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// The permissions of a new file and a new folder, before the umask.
const (
	newFileMode = 0o666
	newDirMode  = 0o777
)

// Apply writes the edit. With an error no file has changed. Each file is written under another name and then renamed,
// so none is ever half written. The umask is the shell's, and is for the files and folders that are new.
func (e *Edit) Apply(umask fs.FileMode) error {
	w := &writer{project: e.project, umask: umask}
	defer w.cleanUp()
	for _, c := range e.changes {
		c.awaitNewSecond()
	}
	for _, c := range e.changes {
		if err := w.stage(c); err != nil {
			return err
		}
	}
	for i, s := range w.staged {
		if err := s.commit(); err != nil {
			return errors.Join(cannotWrite(s.file, err), w.rollBack(w.staged[:i]))
		}
	}
	w.madeDirs = nil
	return nil
}

// awaitNewSecond waits if a change would leave a file with the same size and the same time in whole seconds. Python
// goes by those two, and would run the bytecode that it has kept of the old text.
func (c *change) awaitNewSecond() {
	// The clock that stamps files may be a tick behind.
	const tick = 20 * time.Millisecond
	info, err := os.Stat(c.file.Path)
	if err != nil || len(c.after) != len(c.file.raw) || filepath.Ext(c.file.Path) != ".py" {
		return
	}
	nextSecond := info.ModTime().Truncate(time.Second).Add(time.Second + tick)
	if wait := time.Until(nextSecond); wait <= time.Second+tick {
		time.Sleep(wait)
	}
}

// writer is one attempt to apply an edit.
type writer struct {
	project  Project
	umask    fs.FileMode
	staged   []*stagedFile
	madeDirs []string
}

// stagedFile is a new text that waits beside the file that it will replace.
type stagedFile struct {
	file      *File
	dir       *os.File
	old       fs.FileInfo // nil for a new file
	temporary string      // "" once it has been renamed
}

func cannotWrite(file *File, err error) error {
	return fmt.Errorf("%s cannot be written: %w", file.Name, withoutPath(err))
}

func changedSince(file *File) error {
	return refuse("%s has changed since the edit was shown", file.Name)
}

// stage checks that a file is as it was, and writes its new text beside it.
func (w *writer) stage(c *change) error {
	if !c.file.exists {
		if err := w.makeDir(filepath.Dir(c.file.Path)); err != nil {
			return cannotWrite(c.file, err)
		}
	}
	dir, err := w.project.openDir(filepath.Dir(c.file.Path))
	if err != nil {
		return changedSince(c.file)
	}
	s := &stagedFile{file: c.file, dir: dir}
	w.staged = append(w.staged, s)

	text, info, err := readTextIn(dir, s.name())
	isStillMissing := !c.file.exists && errors.Is(err, fs.ErrNotExist)
	isStillSame := c.file.exists && err == nil && text == c.file.raw
	if !isStillMissing && !isStillSame {
		return changedSince(c.file)
	}
	s.old = info
	if err := s.write(c.after, w.umask); err != nil {
		return cannotWrite(c.file, err)
	}
	return nil
}

// makeDir makes a folder of the project, and those above it that are missing.
func (w *writer) makeDir(path string) error {
	if _, err := os.Lstat(path); err == nil {
		return nil
	}
	if err := w.makeDir(filepath.Dir(path)); err != nil {
		return err
	}
	parent, err := w.project.openDir(filepath.Dir(path))
	if err != nil {
		return err
	}
	defer parent.Close()
	if err := unix.Mkdirat(int(parent.Fd()), filepath.Base(path), uint32(newDirMode&^w.umask)); err != nil {
		return err
	}
	w.madeDirs = append(w.madeDirs, path)
	return nil
}

func (s *stagedFile) name() string { return filepath.Base(s.file.Path) }

// write puts a text in a temporary file, with the owner and the mode of the file that it will replace.
func (s *stagedFile) write(text string, umask fs.FileMode) error {
	const privateMode = 0o600
	name := ".copsh-" + rand.Text()
	file, err := openIn(s.dir, name, unix.O_WRONLY|unix.O_CREAT|unix.O_EXCL, privateMode)
	if err != nil {
		return err
	}
	s.temporary = name
	_, writeErr := file.WriteString(text)
	mode := newFileMode &^ umask
	if s.old != nil {
		mode = s.old.Mode()
		owner := s.old.Sys().(*syscall.Stat_t)
		// Only root can give a file away. Anybody else keeps the group at most, as with sed -i.
		_ = file.Chown(-1, int(owner.Gid))
		_ = file.Chown(int(owner.Uid), -1)
	}
	return errors.Join(writeErr, file.Chmod(mode), file.Sync(), file.Close())
}

func (s *stagedFile) commit() error {
	fd := int(s.dir.Fd())
	if err := unix.Renameat(fd, s.temporary, fd, s.name()); err != nil {
		return err
	}
	s.temporary = ""
	return nil
}

// rollBack gives some files that have been replaced their old text again.
func (w *writer) rollBack(done []*stagedFile) error {
	var problems []error
	for _, s := range done {
		if err := s.restore(w.umask); err != nil {
			problems = append(problems, fmt.Errorf("%s keeps its new text: %w", s.file.Name, err))
		}
	}
	return errors.Join(problems...)
}

func (s *stagedFile) restore(umask fs.FileMode) error {
	if s.old == nil {
		return unix.Unlinkat(int(s.dir.Fd()), s.name(), 0)
	}
	if err := s.write(s.file.raw, umask); err != nil {
		return err
	}
	return s.commit()
}

// cleanUp removes the temporary files and the empty folders that a failed attempt has left.
func (w *writer) cleanUp() {
	for _, s := range w.staged {
		if s.temporary != "" {
			_ = unix.Unlinkat(int(s.dir.Fd()), s.temporary, 0)
		}
		s.dir.Close()
	}
	for _, path := range slices.Backward(w.madeDirs) {
		_ = unix.Rmdir(path)
	}
}
