package source

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"copsh/internal/sys/workdir"
)

// list returns the sorted entries of one of the project's directories, or some of them.
func (p *project) list(dir string) []os.DirEntry {
	entries, isKnown := p.listings[dir]
	if isKnown || p.listed >= maxListed || !workdir.IsInside(dir, p.root) || p.isLate() {
		return entries
	}
	p.listed += costOfDir
	// Without O_DIRECTORY, opening a FIFO would wait for a writer.
	if opened, err := os.OpenFile(dir, os.O_RDONLY|syscall.O_DIRECTORY, 0); err == nil {
		entries, _ = opened.ReadDir(maxPerDir)
		opened.Close()
	}
	slices.SortFunc(entries, func(a, b os.DirEntry) int { return strings.Compare(a.Name(), b.Name()) })
	p.listed += len(entries)
	p.listings[dir] = entries
	return entries
}

// lists reports whether a directory may have a name. It takes no look-up once the directory is listed.
func (p *project) lists(dir, name string) bool {
	entries := p.list(dir)
	_, found := slices.BinarySearchFunc(entries, name, func(entry os.DirEntry, name string) int {
		return strings.Compare(entry.Name(), name)
	})
	return found || len(entries) == maxPerDir
}

// explore is [project.list] for a search, which must not use up what is needed to follow imports.
func (p *project) explore(dir string) []os.DirEntry {
	if p.listed >= maxSearched {
		return p.listings[dir]
	}
	return p.list(dir)
}

// isWorthSearching leaves out links, hidden directories, dependencies, and what a build has made.
func isWorthSearching(entry os.DirEntry) bool {
	name := entry.Name()
	isBuilt := slices.Contains([]string{"target", "build", "dist", "out", "coverage", "venv", "__pycache__"}, name)
	return entry.IsDir() && name[0] != '.' && !workdir.IsDependencyDir(name) && !isBuilt
}

// search returns the files below a directory that keep accepts, the shallowest first. In a large tree it sees
// only some.
func (p *project) search(start string, keep func(path string) bool) (paths []string) {
	if !p.canSearch {
		return nil
	}
	for queue := []string{start}; len(queue) > 0; queue = queue[1:] {
		for _, entry := range p.explore(queue[0]) {
			path := queue[0] + "/" + entry.Name()
			if isWorthSearching(entry) {
				queue = append(queue, path)
			} else if !entry.IsDir() && keep(path) {
				paths = append(paths, path)
			}
		}
	}
	return paths
}

// searchEnding returns the file whose path ends in one of some ways, or nil if there is none or there are several.
// It looks in each of some directories in turn.
func (p *project) searchEnding(starts []string, endings ...string) *file {
	// A search that only goes over what is listed already still takes time.
	const costOfSearch = 100
	p.lookups += costOfSearch
	if p.lookups > maxLookups/2 {
		p.lookups -= costOfSearch
		return nil
	}
	hasEnding := func(path string) bool {
		return slices.ContainsFunc(endings, func(ending string) bool {
			before, ok := strings.CutSuffix(path, ending)
			return ok && strings.HasSuffix(before, "/")
		})
	}
	for _, start := range starts {
		if paths := p.search(start, hasEnding); len(paths) == 1 {
			return p.open(paths[0])
		} else if len(paths) > 1 {
			break
		}
	}
	return nil
}

// upFrom returns a directory and those above it, as far as the project's root.
func (p *project) upFrom(dir string) (dirs []string) {
	for ; workdir.IsInside(dir, p.root); dir = filepath.Dir(dir) {
		dirs = append(dirs, dir)
	}
	return dirs
}

// maxSearchedFiles is how many files are read for a definition that no import leads to.
const maxSearchedFiles = 50

// searchedFrom returns further files in which to look for what a file uses.
func (p *project) searchedFrom(f *file) []*file {
	if f.searched != nil {
		return f.searched
	}
	f.searched = []*file{}
	switch {
	case f.language.name == "go":
		// A method may be of a type from any package that is imported.
		for _, i := range p.importsOf(f) {
			if i.goPackage != "" && len(f.searched) < maxSearchedFiles {
				f.searched = append(f.searched, p.goPackage(i.goPackage, f)...)
			}
		}
	case !f.language.hasModules && f.language.name != "jvm":
		for _, path := range first(p.likelySources(f), 4*maxSearchedFiles) {
			if len(f.searched) < maxSearchedFiles && !testPath().MatchString(path[len(p.root):]) {
				f.searched = appendNew(f.searched, p.open(path))
			}
		}
	}
	return f.searched
}

// likelySources returns the paths of files in a file's language. Those whose names it mentions come first.
func (p *project) likelySources(f *file) (paths []string) {
	isSource := func(path string) bool { return languageOf(path) == f.language }
	// The nearest src has what a crate or a library is made of, and must be seen even if the project is large.
	for _, dir := range p.upFrom(f.dir()) {
		paths = append(paths, p.search(dir+"/src", isSource)...)
	}
	paths = append(paths, p.search(p.root, isSource)...)

	isMentioned := map[string]bool{}
	mentions := map[string]int{}
	for _, path := range paths {
		mentions[path] = 0
		for part := range strings.SplitSeq(path[len(p.root):], "/") {
			if _, isKnown := isMentioned[part]; !isKnown {
				isMentioned[part] = f.mentions(stemOf(part))
			}
			if isMentioned[part] {
				mentions[path]++
			}
		}
	}
	slices.SortStableFunc(paths, func(a, b string) int { return cmp.Compare(mentions[b], mentions[a]) })
	return paths
}
