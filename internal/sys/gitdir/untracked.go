package gitdir

import (
	"hash/fnv"
	"os"
	"slices"
	"strings"
	"time"

	"golang.org/x/sys/unix"

	"copsh/internal/sys/workdir"
)

// This file has the part of a [treeWalk] that finds untracked files.

// dirVersion changes whenever a name comes or goes in a directory, on the disk or in the index.
type dirVersion struct {
	inode             uint64
	modified, changed int64 // in nanoseconds
	trackedHash       uint64
}

// versionOfEntered reports false if the directory is so fresh that it could change again and keep its times.
func (w *treeWalk) versionOfEntered(tracked []string) (version dirVersion, isSettled bool) {
	const coarsestTick = 2 * time.Second
	var stat unix.Stat_t
	if w.entered == nil || unix.Fstat(w.entered.fd, &stat) != nil {
		return dirVersion{}, false
	}
	hash := fnv.New64a()
	hash.Write([]byte(w.entered.path + strings.Join(tracked, "\x00")))
	version = dirVersion{
		inode: stat.Ino, modified: stat.Mtim.Nano(), changed: stat.Ctim.Nano(), trackedHash: hash.Sum64(),
	}
	return version, time.Since(time.Unix(0, max(version.modified, version.changed))) > coarsestTick
}

// findUntracked notes the untracked files of the directory that has been entered, given its tracked names. Like git's
// untracked cache, it does not list one again that is as it was.
func (w *treeWalk) findUntracked(dir string, tracked []string) {
	version, isSettled := w.versionOfEntered(tracked)
	if isSettled && w.wasTidy[version] {
		w.isTidy[version] = true
		return
	}
	if w.isInIgnoredDir(dir) {
		return
	}
	isTracked := map[string]bool{".git": true}
	for _, name := range tracked {
		isTracked[w.ignores.fold(name)] = true
	}
	isTidy := true
	for _, name := range w.list(dir) {
		// Git also leaves out a directory that has the name of a tracked file, as a submodule has.
		folded := w.ignores.fold(name)
		isKnown := isTracked[folded] || isTracked[strings.TrimSuffix(folded, "/")]
		isTidy = isTidy && isKnown
		if !isKnown && w.wantsUntracked() && w.isUntracked(dir+name) {
			w.untracked.add(dir+name, Added)
		}
	}
	if isTidy && isSettled && !w.hasUnlisted {
		w.isTidy[version] = true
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
