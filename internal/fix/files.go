package fix

import (
	"cmp"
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

// Path returns where a path that the command was given leads.
func (c Command) Path(path ...string) string {
	if len(path) > 0 && filepath.IsAbs(path[0]) {
		return filepath.Join(path...)
	}
	return filepath.Join(c.Dir, filepath.Join(path...))
}

// Relative returns a path as it would be typed in the command's directory.
func (c Command) Relative(path string) string {
	if relative, err := filepath.Rel(c.Dir, c.Path(path)); err == nil {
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

// In returns the command as if it ran in another directory.
func (c Command) In(dir string) Command {
	c.Dir = c.Path(dir)
	return c
}

// stat does not clean a path first, since x/.. is only there if x is.
func (c Command) stat(path ...string) (os.FileInfo, error) {
	if len(path) == 1 && strings.Contains(path[0], "/..") && !filepath.IsAbs(path[0]) {
		return os.Stat(c.Dir + "/" + path[0])
	}
	return os.Stat(c.Path(path...))
}

// Exists reports whether there is a file at a path, whose parts may be given apart.
func (c Command) Exists(path ...string) bool {
	_, err := c.stat(path...)
	return err == nil
}

// IsDir reports whether a path is a directory.
func (c Command) IsDir(path ...string) bool {
	info, err := c.stat(path...)
	return err == nil && info.IsDir()
}

// IsFile reports whether a path is a regular file.
func (c Command) IsFile(path ...string) bool {
	info, err := c.stat(path...)
	return err == nil && info.Mode().IsRegular()
}

// IsProgram reports whether a path is a file that may be run.
func (c Command) IsProgram(path ...string) bool {
	return c.IsFile(path...) && unix.Access(c.Path(path...), unix.X_OK) == nil
}

// Which returns the path of a program, or "".
func (c Command) Which(name string) string {
	if strings.Contains(name, "/") {
		return c.FirstOf(name)
	}
	for dir := range strings.SplitSeq(c.Getenv("PATH"), ":") {
		if path := cmp.Or(dir, ".") + "/" + name; c.IsProgram(path) {
			return path
		}
	}
	return ""
}

// FirstOf returns the first of some paths that exists, or "".
func (c Command) FirstOf(paths ...string) string {
	if i := slices.IndexFunc(paths, func(path string) bool { return c.Exists(path) }); i >= 0 {
		return paths[i]
	}
	return ""
}

// Load returns the text of a file, without a byte order mark. It refuses a FIFO, which would hang the prompt.
func (c Command) Load(path ...string) (string, error) {
	switch info, err := c.stat(path...); {
	case err != nil:
		return "", err
	case !info.Mode().IsRegular():
		return "", errors.New("it is not a regular file")
	case info.Size() > largestFile:
		return "", errors.New("it is larger than 32 MiB")
	}
	content, err := os.ReadFile(c.Path(path...))
	return strings.TrimPrefix(string(content), "\ufeff"), err
}

// Read is Load for a file that counts as empty if it cannot be read.
func (c Command) Read(path ...string) string {
	text, _ := c.Load(path...)
	return text
}

// Head returns the start of a regular file.
func (c Command) Head(path string) string {
	if !c.IsFile(path) {
		return ""
	}
	file, err := os.Open(c.Path(path))
	if err != nil {
		return ""
	}
	defer file.Close()
	var head [512]byte
	n, _ := file.Read(head[:])
	return string(head[:n])
}

func (c Command) entries(dir string) []os.DirEntry {
	file, err := os.OpenFile(c.Path(dir), os.O_RDONLY|unix.O_DIRECTORY, 0)
	if err != nil {
		return nil
	}
	defer file.Close()
	entries, _ := file.ReadDir(mostEntries)
	slices.SortFunc(entries, func(a, b os.DirEntry) int { return strings.Compare(a.Name(), b.Name()) })
	return entries
}

// List returns the sorted names in a directory.
func (c Command) List(dir string) (names []string) {
	for _, entry := range c.entries(dir) {
		names = append(names, entry.Name())
	}
	return names
}

// Above returns the nearest directory, from the command's upwards, that holds one of some names, or "".
func (c Command) Above(names ...string) string {
	for dir := c.Dir; ; dir = filepath.Dir(dir) {
		if c.In(dir).FirstOf(names...) != "" {
			return dir
		}
		if dir == filepath.Dir(dir) {
			return ""
		}
	}
}

// Below returns the paths under the command's directory that keep accepts, the shallowest first.
// It stays out of hidden directories and those of dependencies.
func (c Command) Below(keep func(path string) bool) (found []string) {
	for queue, seen := []string{"."}, 0; len(queue) > 0 && seen < mostEntries; queue = queue[1:] {
		for _, entry := range c.entries(queue[0]) {
			path := filepath.Join(queue[0], entry.Name())
			if seen++; keep(path) {
				found = append(found, Operand(path))
			}
			foreign := entry.Name()[0] == '.' || Among(entry.Name(), "node_modules vendor target venv __pycache__ site-packages Library")
			if entry.IsDir() && !foreign && strings.Count(path, "/") < deepest-1 {
				queue = append(queue, path)
			}
		}
	}
	return found
}

// Nearby returns the other directories that hold one of some names: those below, or else the nearest one above,
// or else those beside this one in its repository.
func (c Command) Nearby(names ...string) (dirs []string) {
	search := func(top string) {
		for _, path := range c.In(top).Below(func(path string) bool { return slices.Contains(names, filepath.Base(path)) }) {
			if dir := c.Relative(filepath.Join(top, filepath.Dir(path))); dir != "." && !slices.Contains(dirs, dir) {
				dirs = append(dirs, dir)
			}
		}
	}
	if search(c.Dir); dirs != nil {
		return dirs
	}
	if above := c.In("..").Above(names...); above != "" && above != c.Dir {
		return []string{c.Relative(above)}
	}
	if top := c.Above(".git"); top != "" && top != c.Dir {
		search(top)
	}
	return dirs
}
