// Package workdir looks at files from a directory, as a command that runs there would see them. It only reads, and
// within limits, since a prompt is waiting. Start at [Dir].
package workdir

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/sys/unix"
)

// The limits on what is looked at around a command.
const (
	largestFile = 32 << 20
	mostEntries = 5000
	deepest     = 4
)

// Dir is the absolute path of a directory. Its methods take relative paths from there.
type Dir string

// In returns another directory, whose path is taken from this one.
func (d Dir) In(path string) Dir { return Dir(d.Path(path)) }

// Path returns where a path that the command was given leads.
func (d Dir) Path(path ...string) string {
	if len(path) > 0 && filepath.IsAbs(path[0]) {
		return filepath.Join(path...)
	}
	return filepath.Join(string(d), filepath.Join(path...))
}

// Relative returns a path as it would be typed in the command's directory.
func (d Dir) Relative(path string) string {
	if relative, err := filepath.Rel(string(d), d.Path(path)); err == nil {
		return Operand(relative)
	}
	return path
}

// Operand keeps a path from being taken for an option.
func Operand(path string) string {
	if strings.HasPrefix(path, "-") {
		return "./" + path
	}
	return path
}

// stat does not clean a path first, since x/.. is only there if x is.
func (d Dir) stat(path ...string) (os.FileInfo, error) {
	if len(path) == 1 && strings.Contains(path[0], "/..") && !filepath.IsAbs(path[0]) {
		return os.Stat(string(d) + "/" + path[0])
	}
	return os.Stat(d.Path(path...))
}

// Exists reports whether there is a file at a path, whose parts may be given apart.
func (d Dir) Exists(path ...string) bool {
	_, err := d.stat(path...)
	return err == nil
}

// IsDir reports whether a path is a directory.
func (d Dir) IsDir(path ...string) bool {
	info, err := d.stat(path...)
	return err == nil && info.IsDir()
}

// IsFile reports whether a path is a regular file.
func (d Dir) IsFile(path ...string) bool {
	info, err := d.stat(path...)
	return err == nil && info.Mode().IsRegular()
}

// IsProgram reports whether a path is a file that may be run.
func (d Dir) IsProgram(path ...string) bool {
	return d.IsFile(path...) && unix.Access(d.Path(path...), unix.X_OK) == nil
}

// FirstOf returns the first of some paths that exists, or "".
func (d Dir) FirstOf(paths ...string) string {
	if i := slices.IndexFunc(paths, func(path string) bool { return d.Exists(path) }); i >= 0 {
		return paths[i]
	}
	return ""
}

// Load returns the text of a file, without a byte order mark. It refuses a FIFO, which would hang the prompt.
func (d Dir) Load(path ...string) (string, error) {
	switch info, err := d.stat(path...); {
	case err != nil:
		return "", err
	case !info.Mode().IsRegular():
		return "", errors.New("it is not a regular file")
	case info.Size() > largestFile:
		return "", errors.New("it is larger than 32 MiB")
	}
	content, err := os.ReadFile(d.Path(path...))
	return strings.TrimPrefix(string(content), "\ufeff"), err
}

// Read is Load for a file that counts as empty if it cannot be read.
func (d Dir) Read(path ...string) string {
	text, _ := d.Load(path...)
	return text
}

// Head returns the start of a regular file.
func (d Dir) Head(path string) string {
	if !d.IsFile(path) {
		return ""
	}
	file, err := os.Open(d.Path(path))
	if err != nil {
		return ""
	}
	defer file.Close()
	var head [512]byte
	n, _ := file.Read(head[:])
	return string(head[:n])
}

func (d Dir) entries(dir string) []os.DirEntry {
	file, err := os.OpenFile(d.Path(dir), os.O_RDONLY|unix.O_DIRECTORY, 0)
	if err != nil {
		return nil
	}
	defer file.Close()
	entries, _ := file.ReadDir(mostEntries)
	slices.SortFunc(entries, func(a, b os.DirEntry) int { return strings.Compare(a.Name(), b.Name()) })
	return entries
}

// List returns the sorted names in a directory.
func (d Dir) List(dir string) (names []string) {
	for _, entry := range d.entries(dir) {
		names = append(names, entry.Name())
	}
	return names
}

// Above returns the nearest directory, from the command's upwards, that holds one of some names, or "".
func (d Dir) Above(names ...string) string {
	for dir := string(d); ; dir = filepath.Dir(dir) {
		if d.In(dir).FirstOf(names...) != "" {
			return dir
		}
		if dir == filepath.Dir(dir) {
			return ""
		}
	}
}

// Below returns the paths under the command's directory that keep accepts, the shallowest first.
// It stays out of hidden directories and those of dependencies.
func (d Dir) Below(keep func(path string) bool) (found []string) {
	for queue, seen := []string{"."}, 0; len(queue) > 0 && seen < mostEntries; queue = queue[1:] {
		for _, entry := range d.entries(queue[0]) {
			path := filepath.Join(queue[0], entry.Name())
			if seen++; keep(path) {
				found = append(found, Operand(path))
			}
			foreign := entry.Name()[0] == '.' || slices.Contains([]string{"node_modules", "vendor", "target", "venv", "__pycache__", "site-packages", "Library"}, entry.Name())
			if entry.IsDir() && !foreign && strings.Count(path, "/") < deepest-1 {
				queue = append(queue, path)
			}
		}
	}
	return found
}

// Nearby returns the other directories that hold one of some names: those below, or else the nearest one above,
// or else those beside this one in its repository.
func (d Dir) Nearby(names ...string) (dirs []string) {
	search := func(top string) {
		for _, path := range d.In(top).Below(func(path string) bool { return slices.Contains(names, filepath.Base(path)) }) {
			if dir := d.Relative(filepath.Join(top, filepath.Dir(path))); dir != "." && !slices.Contains(dirs, dir) {
				dirs = append(dirs, dir)
			}
		}
	}
	if search(string(d)); dirs != nil {
		return dirs
	}
	if above := d.In("..").Above(names...); above != "" && above != string(d) {
		return []string{d.Relative(above)}
	}
	if top := d.Above(".git"); top != "" && top != string(d) {
		search(top)
	}
	return dirs
}
