package gitdir

import (
	"runtime"
	"strings"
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
	entered            *openDir
	// wasTidy has the directories that an earlier walk found to have only tracked names, and isTidy those of this one.
	wasTidy, isTidy map[dirVersion]bool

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
		isTidy:     map[dirVersion]bool{},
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
	w.enter(dir)
	defer w.leave()
	var tracked []string
	for list := w.entries.below(dir); len(list) > 0; {
		if !w.spend(1) {
			return nil
		}
		name, own, rest := list.cutChild(dir)
		list = rest
		tracked = append(tracked, name)
		switch {
		case name == "../" || name == "./" || name == "/":
			// Git never writes such a path, which could lead out of the tree.
		case own[0].mode() == treeMode && own[0].path == dir+name:
			// A sparse index does not say which files of this directory are tracked.
		case strings.HasSuffix(name, "/"):
			if stat, err := w.lstat(dir + strings.TrimSuffix(name, "/")); err == nil && stat.Mode&typeMask == treeMode {
				below = append(below, dir+name)
			} else {
				w.noteMissing(own)
			}
		case w.wantsUnstaged():
			w.compare(own[0])
		}
	}
	if w.wantsUntracked() {
		w.findUntracked(dir, tracked)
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
