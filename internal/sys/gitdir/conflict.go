package gitdir

import (
	"maps"
	"os"
	"slices"
	"strings"
	"time"

	"copsh/internal/sys/cmdline"
)

// maxMergedBytes is the size of the largest file that is searched for conflict markers.
const maxMergedBytes = 32 << 20

// The stages of an unmerged path.
const (
	baseStage = 1 + iota
	ourStage
	theirStage
)

// Stop is how a repository stands when a merge, a rebase or the like has stopped. Its paths are from the top of the
// tree, and each is in one list.
type Stop struct {
	// Operation is as [Repository.Operation] gives it. It is "" for the conflicts of git stash pop.
	Operation string
	// Marked are the files that have conflict markers, or may have.
	Marked []string
	// OneSided are the files that only one side has, and Unmarked the others that could not be given markers, such as
	// binary ones. Nothing in such a file tells whether the user has decided about it.
	OneSided, Unmarked []string
	// Edited are the files whose markers are gone, and that only wait for git add.
	Edited []string
	// IsUnmerged says that the index still has a conflict, so that git refuses to commit. It does not refuse markers
	// that have been added.
	IsUnmerged bool
	// HadConflicts says that some conflict has been resolved, with git add or git rm.
	HadConflicts bool
}

// Undecided returns the files that still need the user's attention.
func (s Stop) Undecided() []string { return slices.Concat(s.Marked, s.OneSided, s.Unmarked) }

// Paths returns all the files that have to be added before the operation can go on.
func (s Stop) Paths() []string { return append(s.Undecided(), s.Edited...) }

// Conflicts returns the files that still have conflict markers, and those that no longer have any but wait for git
// add. Unlike [Repository.Stop], it is quick if there is no sign of a conflict.
func (r Repository) Conflicts() (open, edited []string) {
	// A "git stash pop" that has met conflicts leaves only AUTO_MERGE.
	if r.Operation() == "" && !r.hasRef("AUTO_MERGE") {
		return nil, nil
	}
	stop := r.Stop(cmdline.Command{})
	return stop.Marked, stop.Edited
}

// Stop returns the conflicts, as a command would see them.
func (r Repository) Stop(c cmdline.Command) Stop {
	const timeout = 10 * time.Second
	if r.Top == "" {
		return Stop{}
	}
	in := r.inspect(c, time.Now().Add(timeout), &walkBudget{bytes: maxMergedBytes})
	defer in.objects.close()
	x, _ := in.readIndex(in.hashSize)
	w := in.newWalk(x)
	stop := Stop{Operation: in.operation().Name}
	for _, path := range x.unmerged() {
		stop.IsUnmerged = true
		w.classify(&stop, path, x.entries.sidesOf(path))
	}
	if stop.Operation == "" {
		return stop
	}
	resolved := x.resolved(in.hashSize)
	stop.HadConflicts = len(resolved) > 0
	for _, path := range slices.Sorted(maps.Keys(resolved)) {
		w.classifyResolved(&stop, x.entries.find(path), resolved[path])
	}
	return stop
}

// sides are the hashes, in raw bytes, of the two versions of a conflicted file. One that a side lacks is "".
type sides struct{ ours, theirs string }

func (s *sides) set(stage int, hash string) {
	switch stage {
	case ourStage:
		s.ours = hash
	case theirStage:
		s.theirs = hash
	}
}

func (s sides) areBoth() bool { return s.ours != "" && s.theirs != "" }

func (list entries) sidesOf(path string) (found sides) {
	for _, entry := range list.below(path) {
		if entry.path != path {
			break
		}
		found.set(entry.flags&stageMask>>12, entry.hash())
	}
	return found
}

// resolved returns the conflicts that have been resolved, by path. For each of them the extension REUC has the path,
// the modes of the three stages, and the hashes of those whose mode is not 0.
func (x index) resolved(hashSize int) map[string]sides {
	all := map[string]sides{}
	for c := (cursor{rest: x.extensions["REUC"]}); c.rest != ""; {
		path := c.until(0)
		modes := []string{c.until(0), c.until(0), c.until(0)}
		var found sides
		for i, mode := range modes {
			if mode != "0" {
				found.set(baseStage+i, c.take(hashSize))
			}
		}
		all[path] = found
	}
	return all
}

// classify adds an unmerged path to one of the lists.
func (w *treeWalk) classify(stop *Stop, path string, versions sides) {
	file := w.Top + "/" + path
	info, err := os.Lstat(file)
	text, isRead := readUpTo(file, maxMergedBytes)
	isBinary := strings.Contains(text, "\x00") || w.attributes.matches(w.attributes.around(file).unmarked, file)
	switch {
	case os.IsNotExist(err):
		stop.Edited = append(stop.Edited, path)
	case err == nil && !info.Mode().IsRegular():
		stop.Unmarked = append(stop.Unmarked, path)
	case !isRead || w.hasNewMarkers(text, versions):
		stop.Marked = append(stop.Marked, path)
	case !versions.areBoth():
		stop.OneSided = append(stop.OneSided, path)
	case isBinary:
		stop.Unmarked = append(stop.Unmarked, path)
	default:
		stop.Edited = append(stop.Edited, path)
	}
}

// classifyResolved adds a file to one of the lists if it was added with its markers, or has been changed since.
func (w *treeWalk) classifyResolved(stop *Stop, entry indexEntry, versions sides) {
	if entry.path == "" || entry.flags&(stageMask|skipFlag) != 0 || entry.mode()&typeMask != fileMode {
		return
	}
	text, _ := readUpTo(w.Top+"/"+entry.path, maxMergedBytes)
	switch {
	case w.hasNewMarkers(text, versions):
		stop.Marked = append(stop.Marked, entry.path)
	case w.compareFile(entry).isCertain() || w.hasNewMarkers(w.objects.read(toHex(entry.hash())).data, versions):
		stop.Edited = append(stop.Edited, entry.path)
	}
}

// hasNewMarkers reports whether a text has a marker that is not from one of the sides, as a heading's underline may be.
func (in *inspection) hasNewMarkers(text string, versions sides) bool {
	counts := countMarkers(text)
	if len(counts) == 0 {
		return false
	}
	ours := countMarkers(in.objects.read(toHex(versions.ours)).data)
	theirs := countMarkers(in.objects.read(toHex(versions.theirs)).data)
	for marker, count := range counts {
		if count > ours[marker]+theirs[marker] {
			return true
		}
	}
	return false
}

// countMarkers counts each line of a text that looks like a conflict marker.
func countMarkers(text string) map[string]int {
	const markerLength = 7 // an attribute can make them longer
	counts := map[string]int{}
	for line := range strings.Lines(strings.TrimPrefix(text, "\ufeff")) {
		if !strings.ContainsAny(line[:1], "<|=>") {
			continue
		}
		line = strings.TrimRight(line, "\r\n")
		run, _, _ := strings.Cut(line, " ")
		isRun := len(run) >= markerLength && strings.Trim(run, run[:1]) == ""
		if isRun && (run[0] != '=' || len(line) == markerLength) {
			counts[line]++
		}
	}
	return counts
}

// conflicts returns the unmerged paths. Only the first few are read, to see if they still have markers.
func (in *inspection) conflicts(x index) (found Changes) {
	const maxRead, maxBytes = 10, 256 << 10
	for i, path := range x.unmerged() {
		kind := Conflicted
		// A file that one side has deleted has no markers in the first place.
		if versions := x.entries.sidesOf(path); i < maxRead && versions.areBoth() {
			text, ok := readUpTo(in.Top+"/"+path, maxBytes)
			if ok && !in.hasNewMarkers(text, versions) && !strings.Contains(text, "\x00") {
				kind = Resolved
			}
		}
		found.add(path, kind)
		if found.Partial {
			break
		}
	}
	return found
}
