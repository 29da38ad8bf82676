package gitdir

import (
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"copsh/internal/sys/workdir"
)

// The limits on comparing the working tree with the index. The costs are in names, each of which takes one lstat.
const (
	maxNames        = 5000
	maxBytesHashed  = 4 << 20
	maxFileHashed   = 8 << 20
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
	attributes         *attributeFiles
	modules            *config // what .gitmodules says, once that is needed
	visited            map[string]bool
	hasUnlisted        bool // whether a directory was unreadable or too large

	unstaged, untracked Changes
	// lastUntracked is the file that was last found to be untracked. The list may have only a directory above it.
	lastUntracked string
}

func (in *inspection) newWalk(x index) *treeWalk {
	w := &treeWalk{
		inspection: in,
		entries:    x.entries,
		indexTime:  in.indexTime(),
		hasModes:   in.settings.isOn("core.filemode", true),
		hasLinks:   in.settings.isOn("core.symlinks", true),
		ignores:    in.ignores(in.command, in.settings),
		attributes: newAttributeFiles(in.Repository, in.command, in.settings),
		visited:    map[string]bool{},
	}
	// This is how a repository of dot-files keeps the rest of a home to itself.
	w.untracked.Partial = !in.settings.isOn("status.showuntrackedfiles", true)
	return w
}

// run goes breadth first from the command's directory, and then from the top, so that in a tree which is too large
// it has looked at what is nearest.
func (w *treeWalk) run() {
	here, isBelow := strings.CutPrefix(string(w.command.Dir)+"/", w.Top+"/")
	if isBelow && w.isCheckedOut(here) {
		w.walkFrom(here)
	}
	w.walkFrom("")
	w.untracked.Partial = w.untracked.Partial || w.hasUnlisted
	w.unstaged.sort()
	w.untracked.sort()
}

// isCheckedOut reports whether the index lists files in a directory. A sparse one may list only the directory.
func (w *treeWalk) isCheckedOut(dir string) bool {
	list := w.entries.below(dir)
	return len(list) > 0 && list[0].path != dir
}

func (w *treeWalk) wantsUnstaged() bool { return !w.isAnswered(w.unstaged) }

func (w *treeWalk) wantsUntracked() bool { return !w.untracked.Partial && !w.isAnswered(w.untracked) }

// spend reports whether there is budget left for some work. If not, the results are partial.
func (w *treeWalk) spend(cost int) bool {
	w.budget.names -= cost
	// On a single core, a key would otherwise wait until the runtime preempts the walk.
	const namesInTurn = 128
	if w.budget.names%namesInTurn < cost {
		runtime.Gosched()
	}
	if w.budget.names > 0 && !w.objects.isTimeUp() {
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
		isWanted := w.wantsUnstaged() || w.wantsUntracked()
		if !isWanted || !w.spend(costOfDirectory) {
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
		switch {
		case name == "../" || name == "./" || name == "/":
			// Git never writes such a path, which could lead out of the tree.
		case own[0].mode() == treeMode && own[0].path == dir+name:
			// A sparse index does not say which files of this directory are tracked.
		case strings.HasSuffix(name, "/"):
			if info, err := os.Lstat(filepath.Join(w.Top, dir+name)); err == nil && info.IsDir() {
				below = append(below, dir+name)
			} else {
				w.noteMissing(own)
			}
		case w.wantsUnstaged():
			w.compare(own[0])
		}
	}
	if !w.wantsUntracked() || w.isInIgnoredDir(dir) {
		return below
	}
	for _, name := range w.list(dir) {
		// Git also leaves out a directory that has the name of a tracked file, as a submodule has.
		folded := w.ignores.fold(name)
		isKnown := isTracked[folded] || isTracked[strings.TrimSuffix(folded, "/")]
		if !isKnown && w.wantsUntracked() && w.isUntracked(dir+name) {
			w.untracked.add(dir+name, Added)
		}
	}
	return below
}

// compare notes how a file differs from its entry, unless git would not look at the file.
func (w *treeWalk) compare(entry indexEntry) {
	if entry.flags&(stageMask|skipFlag|assumeValidFlag) != 0 {
		return
	}
	kind := w.compareFile(entry)
	if kind.isCertain() || !w.effort.firstOnly {
		w.unstaged.add(entry.path, kind)
	}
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
	found, err := readDirUntil(w.Top+"/"+dir, w.effort.maxDirEntries, w.objects.isTimeUp)
	if err != nil || len(found) == w.effort.maxDirEntries || w.objects.isTimeUp() {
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
		w.lastUntracked = path
		return true
	}
	hasUntracked := func(name string) bool { return w.isUntracked(path + name) }
	return w.spend(costOfDirectory) && slices.ContainsFunc(w.list(path), hasUntracked)
}
