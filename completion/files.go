package completion

import (
	"io/fs"
	"path"
	"slices"
	"strings"

	"copsh/interp"
	"copsh/interp/compspec"
	"copsh/interp/text"
)

// fileKind says which files fit a place. Directories always do, since they lead to others.
type fileKind int

const (
	anyFile fileKind = iota
	onlyDirectories
	onlyPrograms
)

// maxDirectories bounds how many directories a shortened path such as s/w/ may stand for. One that could be more than
// that is not completed.
const maxDirectories = 256

// file is a file that has been found.
type file struct {
	path          string // its root is spelt as it was typed, as in ~/notes
	isDir, isLink bool   // both are set for a link to a directory
}

func newFile(sh *interp.Shell, path string, mode fs.FileMode) file {
	f := file{path: path, isDir: mode.IsDir(), isLink: mode&fs.ModeSymlink != 0}
	if f.isLink {
		f.isDir = sh.IsDir(expandRoot(sh, path))
	}
	return f
}

func (f file) isOfKind(sh *interp.Shell, kind fileKind) bool {
	return f.isDir || kind == anyFile || kind == onlyPrograms && sh.UnaryTest('x', expandRoot(sh, f.path))
}

// fileMatches is the files that could replace the text from start to the cursor.
type fileMatches struct {
	start     int
	files     []file
	closeness closeness
}

// Files completes the word at the cursor as a path, whatever the command. It runs nothing.
func Files(sh *interp.Shell, line string, cursor int) Result {
	return completeFile(sh, locate(line, cursor), anyFile)
}

func completeFile(sh *interp.Shell, p place, kind fileKind) Result {
	found := findFiles(sh, p, kind)
	if found.closeness != byPrefix && isPattern(sh, p.typed()) {
		found = expandPattern(sh, p, kind, "")
	}
	return fileCandidates(sh, p, found, kind == onlyDirectories)
}

// pathStarts returns where a path may start in the word: at its own start, and after each = or : in it, as in
// --output=file and PATH=a:b. After a quote or a backslash, such a character may be part of a file's name.
func (p place) pathStarts() []int {
	starts := []int{p.wordStart}
	for i := p.wordStart; i < p.cursor && !isQuote(p.line[i]) && p.line[i] != '\\'; i++ {
		if p.line[i] == '=' || p.line[i] == ':' {
			starts = append(starts, i+1)
		}
	}
	return starts
}

// findFiles returns the files that match the word, or the end of it, best.
func findFiles(sh *interp.Shell, p place, kind fileKind) fileMatches {
	best := fileMatches{start: p.wordStart, closeness: noMatch}
	for _, start := range p.pathStarts() {
		files, found := matchPath(sh, compspec.Unquote(p.line[start:p.cursor]), kind)
		// What follows a colon is too often on another machine, as in host:file and in a URL, to be guessed at.
		followsColon := start > p.wordStart && p.line[start-1] == ':'
		if found == byPrefix || found < best.closeness && !followsColon {
			best = fileMatches{start: start, files: files, closeness: found}
		}
		if found == byPrefix {
			break
		}
	}
	return best
}

// matchPath returns the files that match a path best. Its directory may be shortened or misspelt.
func matchPath(sh *interp.Shell, word string, kind fileKind) ([]file, closeness) {
	dir, name := path.Split(word)
	if directoryExists(sh, dir) {
		return matchName(sh, []string{dir}, name, kind)
	}
	files, found := matchName(sh, guessDirectories(sh, dir), name, kind)
	return files, max(found, byAnyCase) // what was typed is no prefix of these
}

func directoryExists(sh *interp.Shell, dir string) bool { return sh.IsDir(expandRoot(sh, dir) + ".") }

// guessDirectories returns what a directory that does not exist may stand for: its correction under dirspell, or else
// those that match it part by part, as ~/src/work/ does ~/s/w/. Each ends in a slash, as dir does.
func guessDirectories(sh *interp.Shell, dir string) []string {
	if corrected, ok := correctSpelling(sh, dir); ok {
		return []string{corrected}
	}
	parent, name := path.Split(strings.TrimSuffix(dir, "/"))
	parents := []string{parent}
	if !directoryExists(sh, parent) {
		parents = guessDirectories(sh, parent)
	}
	if name == "" || name == "." {
		return parents
	}
	matches, _ := matchName(sh, parents, name, onlyDirectories)
	isExact := func(f file) bool { return path.Base(f.path) == name }
	hasExact := slices.ContainsFunc(matches, isExact)
	var dirs []string
	for _, match := range matches {
		if !hasExact || isExact(match) {
			dirs = append(dirs, match.path+"/")
		}
	}
	if len(dirs) > maxDirectories {
		return nil
	}
	return dirs
}

// correctSpelling mends the slips in a directory if dirspell is on. With direxpand, bash also makes it absolute.
func correctSpelling(sh *interp.Shell, dir string) (string, bool) {
	if !sh.Option("dirspell") {
		return "", false
	}
	root := rootPattern().FindString(dir)
	rest, ok := text.CorrectPath(sh.Path(expandRoot(sh, root)+"."), dir[len(root):])
	corrected := root + rest
	if sh.Option("direxpand") {
		corrected = absoluteDirectory(sh, corrected)
	}
	return corrected, ok && directoryExists(sh, corrected)
}

// matchName returns the files in some directories whose names match best, sorted within each.
func matchName(sh *interp.Shell, dirs []string, name string, kind fileKind) (files []file, best closeness) {
	m := newMatcher(sh, name)
	hiddenSetting := setting(sh, "match-hidden-files")
	skipsHidden := hiddenSetting == "off" && !isHiddenName(name)
	best = noMatch
	for _, dir := range dirs {
		if name == ".." {
			files = append(files, file{path: dir + name, isDir: true})
			best = byPrefix
		}
		entries := readDirectory(sh, dir)
		files = slices.Grow(files, len(entries))
		for _, entry := range entries {
			found := m.compareUpTo(entry.name, best)
			if found == noMatch || found > best || skipsHidden && isHiddenName(entry.name) {
				continue
			}
			f := newFile(sh, dir+entry.name, entry.kind)
			if !f.isOfKind(sh, kind) {
				continue
			}
			if found < best {
				best = found
				files = files[:0]
			}
			files = append(files, f)
		}
	}
	if name == "" && hiddenSetting == "" {
		files = withoutHidden(files)
	}
	return files, best
}

func isHiddenName(name string) bool { return strings.HasPrefix(name, ".") }

// withoutHidden leaves out the names that start with a dot, unless there are no others.
func withoutHidden(files []file) []file {
	isHidden := func(f file) bool { return isHiddenName(f.path[strings.LastIndexByte(f.path, '/')+1:]) }
	isVisible := func(f file) bool { return !isHidden(f) }
	if !slices.ContainsFunc(files, isVisible) {
		return files
	}
	return slices.DeleteFunc(files, isHidden)
}
