package edit

import (
	"os"
	"strings"

	"golang.org/x/sys/unix"
)

// A path is checked with its links resolved, and is then opened one part at a time with no link followed. So a link
// that appears after the check, perhaps made by a program in the agent's sandbox, cannot lead an edit elsewhere.

// openIn opens a name in a directory, unless it is a link.
func openIn(dir *os.File, name string, flags int, mode uint32) (*os.File, error) {
	fd, err := unix.Openat(int(dir.Fd()), name, flags|unix.O_NOFOLLOW|unix.O_CLOEXEC, mode)
	if err != nil {
		return nil, err
	}
	return os.NewFile(uintptr(fd), name), nil
}

// openDir opens a directory of the project by a path that has no links in it.
func (p Project) openDir(path string) (*os.File, error) {
	dir, err := os.Open(p.Root)
	if err != nil || path == p.Root {
		return dir, err
	}
	for name := range strings.SplitSeq(p.relative(path), "/") {
		next, err := openIn(dir, name, unix.O_RDONLY|unix.O_DIRECTORY, 0)
		dir.Close()
		if err != nil {
			return nil, err
		}
		dir = next
	}
	return dir, nil
}
