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

// The limits on what is looked at.
const (
	maxFileBytes = 32 << 20
	headBytes    = 512
	maxEntries   = 5000 // of one directory, and roughly of one search
	maxDepth     = 4    // of a search, in parts of a path
)

// Dir is the absolute path of a directory. Its methods take relative paths from there.
type Dir string

// In returns another directory, whose path is taken from this one.
func (d Dir) In(path string) Dir { return Dir(d.Path(path)) }

// Path joins the parts of a path, and makes it absolute if it is not.
func (d Dir) Path(path ...string) string {
	if len(path) > 0 && filepath.IsAbs(path[0]) {
		return filepath.Join(path...)
	}
	return filepath.Join(string(d), filepath.Join(path...))
}

// Relative returns a path as it would be typed in this directory.
func (d Dir) Relative(path string) string {
	if relative, err := filepath.Rel(string(d), d.Path(path)); err == nil {
		return Operand(relative)
	}
	return path
}

// Operand returns a path in a form that no program takes for an option: ./-x for -x.
func Operand(path string) string {
	if strings.HasPrefix(path, "-") {
		return "./" + path
	}
	return path
}

// stat is os.Stat from this directory. It does not clean a path such as x/../y, which only exists if x does.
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
	for _, path := range paths {
		if d.Exists(path) {
			return path
		}
	}
	return ""
}

// Load returns the text of a file, without a byte order mark. It refuses a FIFO, which would hang the prompt.
func (d Dir) Load(path ...string) (string, error) {
	info, err := d.stat(path...)
	switch {
	case err != nil:
		return "", err
	case !info.Mode().IsRegular():
		return "", errors.New("it is not a regular file")
	case info.Size() > maxFileBytes:
		return "", errors.New("it is larger than 32 MiB")
	}
	content, err := os.ReadFile(d.Path(path...))
	return strings.TrimPrefix(string(content), "\ufeff"), err
}

// Read is like [Dir.Load], but a file that cannot be read counts as empty.
func (d Dir) Read(path ...string) string {
	text, _ := d.Load(path...)
	return text
}

// Head returns the first bytes of a regular file, which are enough to tell its type, or "".
func (d Dir) Head(path string) string {
	if !d.IsFile(path) {
		return ""
	}
	file, err := os.Open(d.Path(path))
	if err != nil {
		return ""
	}
	defer file.Close()
	var head [headBytes]byte
	n, _ := file.Read(head[:])
	return string(head[:n])
}

// Entries returns the sorted entries of a directory. Of a very large one it returns only some.
func (d Dir) Entries(dir string) []os.DirEntry {
	// Without O_DIRECTORY, opening a FIFO would wait for a writer.
	file, err := os.OpenFile(d.Path(dir), os.O_RDONLY|unix.O_DIRECTORY, 0)
	if err != nil {
		return nil
	}
	defer file.Close()
	entries, _ := file.ReadDir(maxEntries)
	slices.SortFunc(entries, func(a, b os.DirEntry) int { return strings.Compare(a.Name(), b.Name()) })
	return entries
}

// List returns the sorted names in a directory.
func (d Dir) List(dir string) (names []string) {
	for _, entry := range d.Entries(dir) {
		names = append(names, entry.Name())
	}
	return names
}

// NamesStarting returns the sorted names in a directory that have a prefix. It is quicker than [Dir.List] for one as
// large as /usr/bin.
func (d Dir) NamesStarting(dir, prefix string) []string {
	file, err := os.OpenFile(d.Path(dir), os.O_RDONLY|unix.O_DIRECTORY, 0)
	if err != nil {
		return nil
	}
	defer file.Close()
	names, _ := file.Readdirnames(maxEntries)
	names = slices.DeleteFunc(names, func(name string) bool { return !strings.HasPrefix(name, prefix) })
	slices.Sort(names)
	return names
}

// Above returns the nearest directory, from this one upwards, that holds one of some names, or "".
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

// dependencyDirs hold what a project has installed or built, and not its own files.
var dependencyDirs = []string{"node_modules", "vendor", "target", "venv", "__pycache__", "site-packages", "Library"}

// Below returns the relative paths under this directory that keep accepts, the shallowest first.
// It stays out of hidden directories and those of dependencies.
func (d Dir) Below(keep func(path string) bool) []string {
	var found []string
	queue := []string{"."}
	seen := 0
	for len(queue) > 0 && seen < maxEntries {
		dir := queue[0]
		queue = queue[1:]
		for _, entry := range d.Entries(dir) {
			seen++
			path := filepath.Join(dir, entry.Name())
			if keep(path) {
				found = append(found, Operand(path))
			}
			depth := strings.Count(path, "/") + 1
			if depth < maxDepth && isWorthSearching(entry) {
				queue = append(queue, path)
			}
		}
	}
	return found
}

func isWorthSearching(entry os.DirEntry) bool {
	name := entry.Name()
	return entry.IsDir() && !strings.HasPrefix(name, ".") && !slices.Contains(dependencyDirs, name)
}

// Nearby returns the relative paths of other directories that hold one of some names: those below this one, or else
// the nearest above it, or else those anywhere in its git repository.
func (d Dir) Nearby(names ...string) []string {
	if dirs := d.dirsHolding(string(d), names); dirs != nil {
		return dirs
	}
	above := d.In("..").Above(names...)
	if above != "" && above != string(d) {
		return []string{d.Relative(above)}
	}
	top := d.Above(".git")
	if top != "" && top != string(d) {
		return d.dirsHolding(top, names)
	}
	return nil
}

// dirsHolding returns the directories from top downwards that hold one of some names. They are relative to d, and
// d itself is left out.
func (d Dir) dirsHolding(top string, names []string) []string {
	hasName := func(path string) bool { return slices.Contains(names, filepath.Base(path)) }
	var dirs []string
	for _, path := range d.In(top).Below(hasName) {
		dir := d.Relative(filepath.Join(top, filepath.Dir(path)))
		if dir != "." && !slices.Contains(dirs, dir) {
			dirs = append(dirs, dir)
		}
	}
	return dirs
}
