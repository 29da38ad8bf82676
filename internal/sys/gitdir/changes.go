package gitdir

import (
	"crypto/sha1"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"golang.org/x/sys/unix"
)

// maxChanges is how many changes of one kind are collected.
const maxChanges = 200

// ChangeKind says what has happened to a file.
type ChangeKind string

// The kinds of change.
const (
	Modified ChangeKind = "modified"
	Added    ChangeKind = "new"
	Deleted  ChangeKind = "deleted"
	Renamed  ChangeKind = "renamed"
	// Touched is a file that has been written to, and whose content could not be compared: it is large, or git passes
	// it through a filter.
	Touched ChangeKind = "perhaps unchanged"
	// NewCommits and ChangedInside are for a submodule.
	NewCommits    ChangeKind = "submodule at another commit"
	ChangedInside ChangeKind = "submodule with changes inside"
	// Conflicted is an unmerged file, and Resolved one that no longer has conflict markers and waits for git add.
	Conflicted ChangeKind = "conflicted"
	Resolved   ChangeKind = "no markers, not yet added"

	unchanged ChangeKind = ""
)

// Change is a file that differs. Its path is from the top of the tree, and ends with a slash for a whole directory.
type Change struct {
	Path string
	Kind ChangeKind
	From string // the earlier path of a file that is renamed
}

// Changes is a list of changes, sorted by path.
type Changes struct {
	List []Change
	// Partial says that not everything was looked at, so there may be more.
	Partial bool
}

func (c *Changes) isFull() bool { return len(c.List) >= maxChanges }

func (c *Changes) add(path string, kind ChangeKind) {
	switch {
	case kind == unchanged:
	case c.isFull():
		c.Partial = true
	default:
		c.List = append(c.List, Change{Path: path, Kind: kind})
	}
}

// isCertain reports whether git status would show a change of this kind.
func (k ChangeKind) isCertain() bool { return k != unchanged && k != Touched }

func (c *Changes) sort() {
	slices.SortFunc(c.List, func(a, b Change) int { return strings.Compare(a.Path, b.Path) })
}

// hashOf returns the hash that an object would have, in raw bytes.
func (in *inspection) hashOf(kind, data string) string {
	hash := sha1.New()
	if in.hashSize == sha256Size {
		hash = sha256.New()
	}
	fmt.Fprintf(hash, "%s %d\x00", kind, len(data))
	_, _ = io.WriteString(hash, data) // A hash takes all that it is given.
	return string(hash.Sum(nil))
}

// compareFile tells how a file differs from its entry in the index. Like git, it trusts times and sizes that agree.
func (w *treeWalk) compareFile(entry indexEntry) ChangeKind {
	stat, err := w.lstat(entry.path)
	mode := int(stat.Mode)
	wanted := entry.mode()
	switch {
	case errors.Is(err, unix.ENOENT) || errors.Is(err, unix.ENOTDIR):
		return Deleted
	case err != nil:
		return Touched
	case entry.flags&intentToAddFlag != 0:
		return Added
	case wanted == submoduleMode && mode&typeMask == treeMode:
		return w.compareSubmodule(entry)
	case mode&typeMask == treeMode:
		return Deleted
	case mode&typeMask != wanted&typeMask && (wanted != linkMode || w.hasLinks):
		return Modified
	case wanted&typeMask == fileMode && w.hasModes && !isSameMode(mode, wanted):
		return Modified
	}
	// Git records a size of 0 for a file that it has yet to compare.
	if size := entry.field(sizeField); size != 0 && size != uint32(stat.Size) {
		return Modified
	}
	if entry.isCurrent(Stamp{Size: stat.Size, Modified: stat.Mtim.Nano(), Changed: stat.Ctim.Nano()}, w.indexTime) {
		return unchanged
	}
	return w.compareContent(entry, w.Top+"/"+entry.path, mode&typeMask == linkMode)
}

// Stamp is what tells that a file has not been written to: its size, and its mtime and ctime in nanoseconds.
type Stamp struct{ Size, Modified, Changed int64 }

// isCurrent reports whether a file is as it was when its entry was made, in an index that was written at some time.
func (e indexEntry) isCurrent(stamp Stamp, indexTime int64) bool {
	isSameTime := func(field int, t int64) bool {
		nanoseconds := e.field(field + 4)
		return e.field(field) == uint32(t/1e9) && (nanoseconds == 0 || nanoseconds == uint32(t%1e9))
	}
	// A file could have changed again within the tick of the clock in which the index was written.
	isOlderThanIndex := stamp.Modified < indexTime
	isSameSize := e.field(sizeField) == uint32(stamp.Size)
	return isOlderThanIndex && isSameSize && isSameTime(mtimeField, stamp.Modified) &&
		isSameTime(ctimeField, stamp.Changed)
}

// indexTime returns when the index was written, in nanoseconds, or 0.
func (r Repository) indexTime() int64 {
	info, err := os.Stat(r.gitDir.Path("index"))
	if err != nil {
		return 0
	}
	return info.ModTime().UnixNano()
}

func (w *treeWalk) compareContent(entry indexEntry, path string, isLink bool) ChangeKind {
	var content string
	if isLink {
		content, _ = os.Readlink(path)
	} else {
		var ok bool
		content, ok = readUpTo(path, min(w.budget.bytes, maxFileHashed))
		if !ok {
			return Touched
		}
	}
	w.budget.bytes -= int64(len(content))
	w.budget.names -= costOfReading
	if w.hashOf("blob", content) == entry.hash() {
		return unchanged
	}
	mayLoseCRs := w.attributes.around(path).convertsLineEnds
	if mayLoseCRs && w.hashOf("blob", strings.ReplaceAll(content, "\r\n", "\n")) == entry.hash() {
		return unchanged
	}
	if w.attributes.isFiltered(path) {
		return Touched
	}
	// If what git stores has another size than the file had, a filter such as that of LFS stands between them.
	stored := w.objects.read(toHex(entry.hash()))
	if size := entry.field(sizeField); size != 0 && stored.kind == "blob" && uint32(len(stored.data)) != size {
		return Touched
	}
	return Modified
}
