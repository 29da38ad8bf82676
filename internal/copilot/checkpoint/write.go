package checkpoint

import (
	"errors"
	"io/fs"
	"os"

	"golang.org/x/sys/unix"
)

// This file has all that changes the user's files. Each function looks again just before it acts, since the user may
// have taken long to say yes. None follows a link.

// draftPrefix starts the name of a file that is being restored, until it is whole.
const draftPrefix = ".copsh-undo-"

// current returns what is at a path, which is nothing if a link has taken the place of a folder above it.
func current(path string) (file, error) { return realDirs{}.look(path) }

// checkUnchanged returns what is at the path of a step, if that is what the plan saw, or nothing at all.
func checkUnchanged(st *step) (file, error) {
	now, err := current(st.path)
	if err != nil || !now.exists() || now.isUntouched(st.now) {
		return now, err
	}
	// A write through another hard link may have restored it already.
	if now := withHash(st.path, now); !now.isLike(st.now) && !now.isLike(st.before) {
		return now, errChanged
	}
	return now, nil
}

// makeParents makes the folders above a path that are missing, and checks that the others are no links.
func makeParents(path string) error {
	dir := parentOf(path)
	found, err := current(dir)
	switch {
	case err != nil || found.isDir():
		return err
	case found.exists():
		return errChanged
	}
	if err := makeParents(dir); err != nil {
		return err
	}
	return os.Mkdir(dir, 0o777)
}

// openUp lets the owner write in a folder whose own step is going to remove it or set its mode.
func openUp(st *step) error {
	const all = 0o700
	now, err := current(st.path)
	if err != nil || !now.isDir() || now.permissions()&all == all {
		return err
	}
	return unix.Chmod(st.path, now.permissions()|all)
}

func removeFile(st *step) error {
	now, err := checkUnchanged(st)
	if err != nil || !now.exists() {
		return err
	}
	return unix.Unlink(st.path)
}

func removeFolder(st *step) error {
	now, err := current(st.path)
	if err != nil || !now.exists() {
		return err
	}
	err = unix.Rmdir(st.path)
	if errors.Is(err, unix.ENOTEMPTY) || errors.Is(err, unix.EEXIST) {
		return errNotEmpty
	}
	return err
}

// makeFolder makes a folder that only its owner can enter, until it has its files and its own mode.
func makeFolder(st *step) error {
	if err := makeParents(st.path); err != nil {
		return err
	}
	now, err := look(st.path)
	if err != nil || now.isDir() {
		return err
	}
	if err := unix.Mkdir(st.path, 0o700); err != nil {
		return err
	}
	return unix.Chmod(st.path, 0o700)
}

func setFolderMode(st *step) error {
	now, err := current(st.path)
	if err != nil || !now.isDir() {
		return errChanged
	}
	return setOwnerAndMode(st.path, st.before)
}

// setOwnerAndMode gives a path those of a file. Only root may give a file away, so the owner may stay another. The
// file then does not run as its new owner.
func setOwnerAndMode(path string, f file) error {
	mode := f.permissions()
	if os.Lchown(path, int(f.user), int(f.group)) != nil {
		mode &^= unix.S_ISUID | unix.S_ISGID
	}
	if f.isLink() {
		return nil
	}
	return unix.Chmod(path, mode)
}

// renameBack takes the file of a step from where it is, and reports whether that could be done yet.
func renameBack(st, at *step) bool {
	source, err := current(at.path)
	if err != nil || !source.isSameInode(at.now) || makeParents(st.path) != nil {
		return false
	}
	inTheWay, err := look(st.path)
	return err == nil && !inTheWay.exists() && unix.Rename(at.path, st.path) == nil
}

// writeContent gives a step's path its earlier content.
func writeContent(st *step, content []byte) error {
	now, err := checkUnchanged(st)
	if err != nil {
		return err
	}
	// A new file in its place would leave its other names with the later content.
	isSameFile := now.isRegular() && now.isSameInode(st.before)
	if isSameFile && hasOtherNames(st.path) && overwrite(st, content) == nil {
		return nil
	}
	err = writeFile(st, func(draft string) error { return writeNew(draft, content) })
	if isSameFile && errors.Is(err, fs.ErrPermission) {
		return overwrite(st, content)
	}
	return err
}

func hasOtherNames(path string) bool {
	var stat unix.Stat_t
	return unix.Lstat(path, &stat) == nil && stat.Nlink > 1
}

// writeFile has a function make a draft, and puts that in place in one step. The draft's name is the same each time, so
// that one which a kill has left behind goes with the next attempt.
func writeFile(st *step, makeDraft func(path string) error) error {
	if err := makeParents(st.path); err != nil {
		return err
	}
	const nameLength = 12
	draft := childOf(parentOf(st.path), draftPrefix+hashOf([]byte(st.path))[:nameLength])
	_ = unix.Unlink(draft)
	defer func() { _ = unix.Unlink(draft) }()
	if err := makeDraft(draft); err != nil {
		return err
	}
	if err := setOwnerAndMode(draft, st.before); err != nil {
		return err
	}
	if _, err := checkUnchanged(st); err != nil {
		return err
	}
	return unix.Rename(draft, st.path)
}

// overwrite writes into a file where it is. A kill may leave it half written, but both of its contents are stored.
func overwrite(st *step, content []byte) error {
	opened, err := os.OpenFile(st.path, os.O_WRONLY|unix.O_NOFOLLOW|unix.O_NONBLOCK, 0)
	if err != nil {
		return err
	}
	err = writeAt(opened, content, 0)
	if err == nil {
		err = opened.Truncate(int64(len(content)))
	}
	err = errors.Join(err, opened.Close())
	if err == nil && st.now.mode != st.before.mode {
		err = setOwnerAndMode(st.path, st.before)
	}
	return err
}
