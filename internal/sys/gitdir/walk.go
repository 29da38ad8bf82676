package gitdir

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"copsh/internal/sys/workdir"
)

// The limits on comparing the working tree with the index. The costs are in names, each of which takes one lstat.
const (
	maxNames        = 5000
	maxBytesHashed  = 4 << 20
	costOfDirectory = 4
	costOfReading   = 3
	costOfSubmodule = 100
)

// walkBudget is what may still be spent on a working tree and its submodules.
type walkBudget struct {
	names int
	bytes int64
}

// treeWalk finds the files that are changed but not staged, and those that are untracked.
type treeWalk struct {
	*inspection
	entries            entries
	indexTime          int64 // in nanoseconds
	hasModes, hasLinks bool  // whether git trusts the file system with these
	ignores            *Ignores
	visited            map[string]bool
	hasUnlisted        bool // whether a directory was unreadable or too large

	unstaged, untracked Changes
}

// walk goes breadth first from the command's directory, and then from the top, so that in a tree which is too large
// it has looked at what is nearest.
func (in *inspection) walk(x index) (unstaged, untracked Changes) {
	w := treeWalk{
		inspection: in,
		entries:    x.entries,
		indexTime:  in.indexTime(),
		hasModes:   in.settings.isOn("core.filemode", true),
		hasLinks:   in.settings.isOn("core.symlinks", true),
		ignores:    in.ignores(in.command, in.settings),
		visited:    map[string]bool{},
	}
	// This is how a repository of dot-files keeps the rest of a home to itself.
	w.untracked.Partial = !in.settings.isOn("status.showuntrackedfiles", true)
	here, isBelow := strings.CutPrefix(string(in.command.Dir)+"/", in.Top+"/")
	if isBelow && len(x.entries.below(here)) > 0 {
		w.walkFrom(here)
	}
	w.walkFrom("")
	w.untracked.Partial = w.untracked.Partial || w.hasUnlisted
	w.unstaged.sort()
	w.untracked.sort()
	return w.unstaged, w.untracked
}

// spend reports whether there is budget left for some work. If not, the results are partial.
func (w *treeWalk) spend(cost int) bool {
	w.budget.names -= cost
	if w.budget.names > 0 && time.Now().Before(w.deadline) {
		return true
	}
	w.unstaged.Partial = true
	w.untracked.Partial = true
	return false
}

func (w *treeWalk) walkFrom(start string) {
	for queue := []string{start}; len(queue) > 0; queue = queue[1:] {
		if w.visited[queue[0]] {
			continue
		}
		if !w.spend(costOfDirectory) {
			return
		}
		w.visited[queue[0]] = true
		queue = append(queue, w.visit(queue[0])...)
	}
}

// visit compares a directory that has tracked files, and returns those below it that have some too.
func (w *treeWalk) visit(dir string) (below []string) {
	isTracked := map[string]bool{".git": true}
	for list := w.entries.below(dir); len(list) > 0; {
		if !w.spend(1) {
			return nil
		}
		name, own, rest := list.cutChild(dir)
		list = rest
		isTracked[w.ignores.fold(name)] = true
		if own[0].mode() == submoduleMode {
			isTracked[w.ignores.fold(name)+"/"] = true
		}
		switch {
		case name == "../" || name == "./" || name == "/":
			// Git never writes such a path, which could lead out of the tree.
		case strings.HasSuffix(name, "/"):
			if info, err := os.Lstat(filepath.Join(w.Top, dir+name)); err == nil && info.IsDir() {
				below = append(below, dir+name)
			} else {
				w.noteMissing(own)
			}
		case own[0].flags&(stageMask|skipFlag|assumeValidFlag) == 0:
			w.unstaged.add(dir+name, w.compareFile(own[0]))
		}
	}
	if !w.untracked.Partial && !w.isInIgnoredDir(dir) {
		for _, name := range w.list(dir) {
			if !isTracked[w.ignores.fold(name)] && !w.untracked.Partial && w.isUntracked(dir+name) {
				w.untracked.add(dir+name, Added)
			}
		}
	}
	return below
}

// noteMissing notes the entries of a directory that is gone, unless a sparse checkout has left them out.
func (w *treeWalk) noteMissing(list entries) {
	for _, entry := range list {
		if entry.flags&(stageMask|skipFlag|assumeValidFlag) == 0 {
			w.unstaged.add(entry.path, Deleted)
		}
	}
}

func (w *treeWalk) isInIgnoredDir(dir string) bool {
	for i := range len(dir) {
		if dir[i] == '/' && w.ignores.Has(w.Top+"/"+dir[:i], true) {
			return true
		}
	}
	return false
}

// list returns the names in a directory that git could track, with a slash after that of a directory.
func (w *treeWalk) list(dir string) (names []string) {
	found, err := readDir(w.Top+"/"+dir, maxNames)
	if err != nil || len(found) == maxNames {
		w.hasUnlisted = true
	}
	for _, entry := range found {
		switch {
		case entry.Name() == ".git":
		case entry.IsDir():
			names = append(names, entry.Name()+"/")
		case entry.Type().IsRegular() || entry.Type() == os.ModeSymlink:
			names = append(names, entry.Name())
		}
	}
	slices.Sort(names)
	return names
}

// isUntracked reports whether git status would list a path that is not in the index. It lists a directory only if that
// is a repository, or has a file that is not ignored.
func (w *treeWalk) isUntracked(path string) bool {
	isDir := strings.HasSuffix(path, "/")
	if !w.spend(1) || w.ignores.Has(w.Top+"/"+path, isDir) {
		return false
	}
	if !isDir || workdir.Dir(w.Top).Exists(path, ".git") {
		return true
	}
	hasUntracked := func(name string) bool { return w.isUntracked(path + name) }
	return w.spend(costOfDirectory) && slices.ContainsFunc(w.list(path), hasUntracked)
}

func (w *treeWalk) compareSubmodule(entry indexEntry) ChangeKind {
	command := w.command.In(filepath.Join(w.Top, entry.path))
	submodule := Find(command.Dir)
	isCheckedOut := submodule.Top == string(command.Dir) && submodule.Top != w.Top
	if !isCheckedOut || !w.spend(costOfSubmodule) {
		return unchanged
	}
	inner := submodule.inspect(command, w.deadline, w.budget)
	defer inner.objects.close()
	if inner.head != toHex(entry.hash()) {
		return NewCommits
	}
	files := inner.files()
	for _, changes := range []Changes{files.Conflicts, files.Staged, files.Unstaged, files.Untracked} {
		if len(changes.List) > 0 {
			return ChangedInside
		}
		w.unstaged.Partial = w.unstaged.Partial || changes.Partial
	}
	return unchanged
}
