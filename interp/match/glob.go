package match

import (
	"cmp"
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
	parts := splitPath(pattern, g.Flags)
	// paths holds what the parts so far have matched. Until the last part, each is "" or ends in a slash.
	paths := []string{""}
	afterWildcard := false
	for i, part := range parts {
		last := i == len(parts)-1
		switch {
		case part == "" && afterWildcard && !last:
			// Bash only keeps a doubled slash before the first wildcard.
		case !HasMeta(part, g.Flags):
			paths = g.expandLiteral(paths, unquote(part), last)
		case part == "**" && g.Globstar:
			paths = g.expandGlobstar(paths, parts[i+1:], afterWildcard)
			afterWildcard = true
		default:
			paths = g.expandPattern(paths, Compile(part, g.Flags), last)
			afterWildcard = true
		}
	}
	return slices.DeleteFunc(paths, func(path string) bool { return path == "" })
}

// expandPattern returns the entries of some directories that match. Unless the part is the last, they have to be
// directories too.
func (g *Globber) expandPattern(dirs []string, p *Pattern, last bool) (paths []string) {
	for _, dir := range dirs {
		paths = g.appendMatches(paths, dir, p, last)
	}
	return paths
}

// expandGlobstar returns what ** matches in some directories, given the parts of the pattern that come after it.
func (g *Globber) expandGlobstar(dirs, laterParts []string, afterWildcard bool) (paths []string) {
	last := len(laterParts) == 0
	if !last && laterParts[0] == "**" {
		return dirs
	}
	// As in bash, ** also matches links to directories, except at the start of a pattern such as **/name.
	startsPattern := len(dirs) == 1 && dirs[0] == ""
	beforeSlash := !last && laterParts[0] == ""
	withLinks := !startsPattern || beforeSlash
	for _, dir := range dirs {
		switch {
		case !g.exists(dir):
		case last && afterWildcard && dir != "/":
			// Bash drops the slash of the directory itself if a wildcard has found that.
			paths = append(paths, strings.TrimSuffix(dir, "/"))
		default:
			paths = append(paths, dir)
		}
		paths = g.appendTree(paths, dir, last, withLinks)
	}
	return paths
}

// splitPath cuts a pattern at its slashes, except for those in an extended group.
func splitPath(pattern string, flags Flags) (parts []string) {
	p := parser{Pattern: &Pattern{flags: flags}}
	start := 0
	for i := 0; i < len(pattern); i++ {
		switch {
		case strings.HasPrefix(pattern[i:], `\/`):
			parts = append(parts, pattern[start:i])
			i++
			start = i + 1
		case pattern[i] == '\\':
			i++
		case pattern[i] == '/':
			parts = append(parts, pattern[start:i])
			start = i + 1
		case p.startsGroup(pattern[i:]):
			_, size := p.alternatives(pattern[i:])
			if size == 0 {
				// A group that is not closed makes all the rest plain text.
				p.flags &^= Extended
			}
			i += max(size-1, 0)
		}
	}
	return append(parts, pattern[start:])
}

// exists reports whether there is such a directory. "" is the current one.
func (g *Globber) exists(dir string) bool {
	if dir == "" {
		return true
	}
	info, err := os.Stat(g.Resolve(dir))
	return err == nil && info.IsDir()
}

// unquote removes the backslashes that quote a character.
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

// expandLiteral joins a name to each directory. Only the last part of a pattern has to be looked up, since a
// missing directory leaves the later parts with nothing to match.
func (g *Globber) expandLiteral(dirs []string, name string, last bool) (paths []string) {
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
	entries, _ := os.ReadDir(g.Resolve(cmp.Or(dir, ".")))
	return entries
}

// isDir reports whether an entry is a directory or a link to one.
func (g *Globber) isDir(dir string, entry fs.DirEntry) bool {
	if entry.Type()&fs.ModeSymlink == 0 {
		return entry.IsDir()
	}
	info, err := os.Stat(g.Resolve(dir + entry.Name()))
	return err == nil && info.IsDir()
}

// appendMatches is expandPattern for one directory.
func (g *Globber) appendMatches(paths []string, dir string, p *Pattern, last bool) []string {
	suffix := "/"
	if last {
		suffix = ""
	}
	for _, name := range []string{".", ".."} {
		if g.DotDirs && p.matchesHidden(name) && g.exists(dir) {
			paths = append(paths, dir+name+suffix)
		}
	}
	for _, entry := range g.entries(dir) {
		name := entry.Name()
		matches := p.Match
		if name[0] == '.' && !g.Dots {
			matches = p.matchesHidden
		}
		if matches(name) && (last || g.isDir(dir, entry)) {
			paths = append(paths, dir+name+suffix)
		}
	}
	return paths
}

// matchesHidden is Match for a name whose leading dot only a dot in the pattern can match.
func (p *Pattern) matchesHidden(name string) bool {
	if !startsWithDot(p.items) {
		return false
	}
	matcher := search{Pattern: p, hidden: true}
	ends := matcher.ends(p.items, name, []int{0})
	return slices.Contains(ends, len(name))
}

// startsWithDot reports whether a pattern spells out a dot that can match at its start, as .* and @(a|.b) do.
func startsWithDot(items []item) bool {
	if len(items) == 0 {
		return false
	}
	first := items[0]
	if first.kind != extGroup || first.op == '!' {
		return first.kind == literalChar && first.char == '.'
	}
	if slices.ContainsFunc(first.alts, startsWithDot) {
		return true
	}
	isOptional := first.op == '?' || first.op == '*'
	return isOptional && startsWithDot(items[1:])
}

// appendTree appends everything below dir when withFiles is set, and otherwise its directories.
// It never follows a symbolic link, but given withLinks it lists those that lead to a directory.
func (g *Globber) appendTree(paths []string, dir string, withFiles, withLinks bool) []string {
	for _, entry := range g.entries(dir) {
		path := dir + entry.Name()
		switch {
		case entry.Name()[0] == '.' && !g.Dots:
			continue
		case withFiles:
			paths = append(paths, path)
		case entry.IsDir() || withLinks && g.isDir(dir, entry):
			paths = append(paths, path+"/")
		}
		if entry.IsDir() {
			paths = g.appendTree(paths, path+"/", withFiles, withLinks)
		}
	}
	return paths
}
