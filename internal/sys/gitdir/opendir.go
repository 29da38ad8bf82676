package gitdir

import (
	"strings"

	"golang.org/x/sys/unix"
)

// openDir is the directory that a walk is in. Looking its files up from there spares the kernel the rest of each path.
type openDir struct {
	path string // from the top of the tree: "", or with a slash at its end
	fd   int
}

// enter opens a directory until [treeWalk.leave]. If that fails, its files are looked up by their whole paths.
func (w *treeWalk) enter(dir string) {
	fd, err := unix.Open(w.Top+"/"+dir, unix.O_RDONLY|unix.O_DIRECTORY|unix.O_CLOEXEC, 0)
	if err == nil {
		w.entered = &openDir{path: dir, fd: fd}
	}
}

func (w *treeWalk) leave() {
	if w.entered != nil {
		_ = unix.Close(w.entered.fd) // it was only read
		w.entered = nil
	}
}

// lstat takes a path from the top of the tree.
func (w *treeWalk) lstat(path string) (stat unix.Stat_t, err error) {
	if w.entered != nil && strings.HasPrefix(path, w.entered.path) {
		err = unix.Fstatat(w.entered.fd, path[len(w.entered.path):], &stat, unix.AT_SYMLINK_NOFOLLOW)
	} else {
		err = unix.Lstat(w.Top+"/"+path, &stat)
	}
	return stat, err
}
