package proc

import (
	"path/filepath"
	"syscall"

	"golang.org/x/sys/unix"
)

// directory is the working directory of a subshell, which may differ from that of the real process. It is held open,
// so that the subshell stays in it even if it is renamed or removed, or a parent directory loses its permissions.
type directory struct {
	file *File  // nil if the system has no path that leads through a descriptor, as without /proc
	name string // the physical path, which is only used if file is nil
}

// openDirectory opens a directory. A relative path starts from the directory of the real process.
func openDirectory(path string) (*directory, error) {
	if err := unix.Access(path+"/.", unix.X_OK); err != nil {
		return nil, err
	}
	fd, err := unix.Open(path, directoryOpenFlags|unix.O_DIRECTORY|unix.O_CLOEXEC, 0)
	if err == nil {
		f := NewFile(fd)
		if pathInto(f.fd) != "" && unix.Access(pathInto(f.fd), unix.F_OK) == nil {
			return &directory{file: f}, nil
		}
		f.Release()
	}
	if !filepath.IsAbs(path) {
		here, err := syscall.Getwd()
		if err != nil {
			return nil, err
		}
		path = here + "/" + path
	}
	name, err := filepath.EvalSymlinks(path)
	if err != nil {
		return nil, err
	}
	return &directory{name: name}, nil
}

// realDirectory returns the directory of the real process, or nil if that cannot be held.
func (h *host) realDirectory() *directory {
	if h.realDir == nil {
		h.realDir, _ = openDirectory(".")
	}
	return h.realDir
}

func (d *directory) retain() *directory {
	if d != nil {
		d.file.Retain()
	}
	return d
}

func (d *directory) release() {
	if d != nil {
		d.file.Release()
	}
}

// path returns a path that leads the real process, or a child before its exec, into the directory. For nil it is "".
func (d *directory) path() string {
	switch {
	case d == nil:
		return ""
	case d.file == nil:
		return d.name
	}
	return pathInto(d.file.fd)
}

// Chdir changes p's directory.
func (p *Process) Chdir(path string) error {
	if p.parent == nil {
		if err := syscall.Chdir(p.Path(path)); err != nil {
			return err
		}
		p.host.realDir.release()
		p.host.realDir = nil
		return nil
	}
	dir, err := openDirectory(p.Path(path))
	if err != nil {
		return err
	}
	p.dir.release()
	p.dir = dir
	return nil
}

// Dir returns the physical path of p's directory, or "" if it has none any more.
func (p *Process) Dir() string {
	switch {
	case p.dir == nil:
		name, _ := syscall.Getwd()
		return name
	case p.dir.file == nil:
		return p.dir.name
	}
	var st unix.Stat_t
	if unix.Fstat(p.dir.file.fd, &st) == nil && st.Nlink == 0 {
		return ""
	}
	return nameOf(p.dir.file.fd)
}
