package match

import (
	"io/fs"
	"os"
	"slices"
	"strings"
)

// Globber expands patterns into file names.
type Globber struct {
	Flags    Flags
	Dots     bool // wildcards match a leading dot
	DotDirs  bool // a pattern that starts with a dot may match . and ..
	Globstar bool // ** matches any depth of directories
	// Resolve turns a path as the script sees it into one that the process can open.
	Resolve func(string) string
	// Poll is called for each directory, so that a long walk can be interrupted.
	Poll func()
}

// Glob returns the paths that a pattern matches, in no order.
func (g *Globber) Glob(pattern string) []string {
	parts := strings.Split(strings.ReplaceAll(pattern, `\/`, "/"), "/")
	if g.Globstar {
		parts = slices.CompactFunc(parts, func(a, b string) bool { return a == "**" && b == "**" })
	}
	paths := []string{""}
	for i, part := range parts {
		last := i == len(parts)-1
		var next []string
		switch {
		case part == "**" && g.Globstar:
			for _, dir := range paths {
				next = g.descend(append(next, dir), dir, last, i == len(parts)-2 && parts[i+1] == "")
			}
		case HasMeta(part, g.Flags):
			p := Compile(part, g.Flags)
			for _, dir := range paths {
				next = g.matching(next, dir, p, last)
			}
		default:
			next = g.literal(paths, unquote(part), last)
		}
		paths = next
	}
	return slices.DeleteFunc(paths, func(path string) bool { return path == "" })
}

func unquote(pattern string) string {
	var b strings.Builder
	for i := 0; i < len(pattern); i++ {
		if pattern[i] == '\\' && i+1 < len(pattern) {
			i++
		}
		b.WriteByte(pattern[i])
	}
	return b.String()
}

func (g *Globber) literal(dirs []string, name string, last bool) (paths []string) {
	for _, dir := range dirs {
		if !last {
			paths = append(paths, dir+name+"/")
		} else if _, err := os.Lstat(g.Resolve(dir + name)); err == nil {
			paths = append(paths, dir+name)
		}
	}
	return paths
}

// entries lists a directory. One that cannot be read matches nothing, which is no error.
func (g *Globber) entries(dir string) []fs.DirEntry {
	g.Poll()
	entries, _ := os.ReadDir(g.Resolve(dir + "."))
	return entries
}

func (g *Globber) isDir(dir string, entry fs.DirEntry) bool {
	if entry.Type()&fs.ModeSymlink == 0 {
		return entry.IsDir()
	}
	info, err := os.Stat(g.Resolve(dir + entry.Name()))
	return err == nil && info.IsDir()
}

func (g *Globber) matching(paths []string, dir string, p *Pattern, last bool) []string {
	suffix := "/"
	if last {
		suffix = ""
	}
	dotted := startsWithDot(p.items)
	for _, name := range []string{".", ".."} {
		if g.DotDirs && dotted && p.Match(name) {
			paths = append(paths, dir+name+suffix)
		}
	}
	for _, entry := range g.entries(dir) {
		name := entry.Name()
		if (name[0] != '.' || g.Dots || dotted) && p.Match(name) && (last || g.isDir(dir, entry)) {
			paths = append(paths, dir+name+suffix)
		}
	}
	return paths
}

func startsWithDot(items []item) bool {
	if len(items) == 0 {
		return false
	}
	if it := items[0]; it.kind == '(' && it.op != '!' {
		return slices.ContainsFunc(it.alts, startsWithDot) || (it.op == '?' || it.op == '*') && startsWithDot(items[1:])
	}
	return items[0].kind == 0 && items[0].char == '.'
}

// descend appends everything below dir when files is set, and otherwise its directories.
// It never follows a symbolic link, but with links it lists those that lead to a directory.
func (g *Globber) descend(paths []string, dir string, files, links bool) []string {
	for _, entry := range g.entries(dir) {
		path := dir + entry.Name()
		switch {
		case entry.Name()[0] == '.' && !g.Dots:
			continue
		case files:
			paths = append(paths, path)
		case entry.IsDir() || links && g.isDir(dir, entry):
			paths = append(paths, path+"/")
		}
		if entry.IsDir() {
			paths = g.descend(paths, path+"/", files, links)
		}
	}
	return paths
}
