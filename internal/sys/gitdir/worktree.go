package gitdir

import (
	"encoding/hex"
	"path/filepath"
	"sort"
	"strings"
	"time"

	"copsh/internal/sys/cmdline"
)

// maxBlobBytes limits a blob that a [WorkTree] reads, and each of the blobs that its delta is built on.
const maxBlobBytes = 64 << 20

// WorkTree tells of single files whether git tracks or ignores them, and whether it has their content. It reads each of
// git's files when that is first needed, and only once. Its paths are absolute, with links resolved.
type WorkTree struct {
	Repository
	// Ignores are the tree's rules, which do not apply to a file that is tracked.
	Ignores *Ignores

	command    cmdline.Command
	settings   *config
	index      *index
	indexTime  int64
	lastFound  int             // a place in the index
	hashes     map[string]bool // those in the index, in raw bytes
	attributes *attributeFiles
	trees      map[string]map[string]treeEntry // by hash
	inspection *inspection
}

// OpenWorkTree returns the work tree of a repository, as a command in it would see it. For the zero Repository, that
// is the command's directory, in which nothing is tracked. The caller has to close it.
func OpenWorkTree(r Repository, c cmdline.Command) *WorkTree {
	settings := r.settings(c)
	return &WorkTree{
		Repository: r,
		Ignores:    r.ignores(c, settings),
		command:    c,
		settings:   settings,
		attributes: newAttributeFiles(r, c, settings),
		trees:      map[string]map[string]treeEntry{},
	}
}

// Close closes the packs that have been read.
func (w *WorkTree) Close() {
	if w.inspection != nil {
		w.inspection.objects.close()
	}
}

// HidesUntracked reports whether git status is set to leave out untracked files, as in a home directory under git.
func (w *WorkTree) HidesUntracked() bool { return !w.settings.isOn("status.showuntrackedfiles", true) }

// Head returns the hash of the current commit, or "".
func (w *WorkTree) Head() string {
	if w.Top == "" {
		return ""
	}
	return resolve(w.refStore(), "HEAD")
}

func (w *WorkTree) relative(path string) string {
	return strings.TrimPrefix(strings.TrimPrefix(path, w.Top), "/")
}

// entries returns those of the index. One that cannot be read has none.
func (w *WorkTree) entries() entries {
	if w.index == nil {
		// The time is taken first. If git writes another index meanwhile, that only makes more entries doubtful.
		w.indexTime = w.Repository.indexTime()
		x, _ := w.readIndex(w.settings.hashSize())
		w.index = &x
	}
	return w.index.entries
}

func (w *WorkTree) entry(path string) (entry indexEntry, found bool) {
	list := w.entries()
	path = w.relative(path)
	// One path is often asked about twice in a row.
	i := w.lastFound
	if i >= len(list) || list[i].path != path {
		i = sort.Search(len(list), func(i int) bool { return list[i].path >= path })
	}
	if i == len(list) || list[i].path != path {
		return indexEntry{}, false
	}
	w.lastFound = i
	return list[i], true
}

// Tracks reports whether the index has a file, a submodule, or anything in a directory.
func (w *WorkTree) Tracks(path string, isDir bool) bool {
	_, found := w.entry(path)
	return found || isDir && len(w.entries().below(w.relative(path)+"/")) > 0
}

// Likeness is how far the index shows that a file is unchanged, without the file being read.
type Likeness int

// The degrees of likeness.
const (
	// Differs is for a file that is untracked, or has another size.
	Differs Likeness = iota
	// SameSize is for one that has been written to, perhaps with the same content.
	SameSize
	// SameButCtime is most likely for one that has only got another owner or mode.
	SameButCtime
	Same
)

// Compare tells how like its entry in the index a file is, and returns the hash of that entry's blob. The blob may lack
// the CRs of the file's line ends. The hash is "" if a filter may stand between the two.
func (w *WorkTree) Compare(path string, stamp Stamp) (likeness Likeness, blob string) {
	entry, found := w.entry(path)
	if !found || entry.mode()&typeMask != fileMode || entry.flags&(stageMask|intentToAddFlag) != 0 {
		return Differs, ""
	}
	withOldCtime := stamp
	withOldCtime.Changed = int64(entry.field(ctimeField))*1e9 + int64(entry.field(ctimeField+4))
	switch size := entry.field(sizeField); {
	case entry.isCurrent(stamp, w.indexTime):
		likeness = Same
	case entry.isCurrent(withOldCtime, w.indexTime):
		likeness = SameButCtime
	case size == uint32(stamp.Size) || size == 0:
		return SameSize, ""
	default:
		return Differs, ""
	}
	if w.attributes.isFiltered(path) {
		return likeness, ""
	}
	return likeness, toHex(entry.hash())
}

// read returns an object of any size up to maxBlobBytes, however much has been read before.
func (w *WorkTree) read(hash string) object {
	if w.inspection == nil {
		const noDeadline = 365 * 24 * time.Hour
		w.inspection = w.inspect(w.command, time.Now().Add(noDeadline), &walkBudget{})
		w.inspection.objects.maxObject = maxBlobBytes
	}
	objects := w.inspection.objects
	if objects.bytesLeft < 3*maxBlobBytes {
		// The packs remember what they have read, which is to be limited.
		for _, p := range objects.packs {
			clear(p.objects)
		}
		objects.bytesLeft = 4 * maxBlobBytes
	}
	return objects.read(hash)
}

// ReadBlob returns the bytes of the file for which [WorkTree.Compare] gave a hash. Its size tells whether git had
// taken the CRs from its line ends. It reports false if the blob is gone, or if only some lines had a CR.
func (w *WorkTree) ReadBlob(hash string, size int64) (content string, ok bool) {
	if w.Top == "" {
		return "", false
	}
	blob := w.read(hash)
	content = blob.data
	if int64(len(content)) != size {
		content = strings.ReplaceAll(content, "\n", "\r\n")
	}
	return content, blob.kind == "blob" && int64(len(content)) == size
}

// Holds reports whether a commit has some content at a path, or the index has it anywhere. CRs at line ends may differ.
func (w *WorkTree) Holds(commit, path, content string) bool {
	if w.Top == "" {
		return false
	}
	committed := w.committedHash(commit, path)
	isHeld := func(content string) bool {
		hash := w.inspection.hashOf("blob", content)
		return hash == committed || w.isInIndex(hash)
	}
	return isHeld(content) || w.MayConvertLineEnds(path) && isHeld(strings.ReplaceAll(content, "\r\n", "\n"))
}

func (w *WorkTree) isInIndex(hash string) bool {
	if w.hashes == nil {
		w.hashes = make(map[string]bool, len(w.entries()))
		for _, entry := range w.entries() {
			w.hashes[entry.hash()] = true
		}
	}
	return w.hashes[hash]
}

// CommitHas reports whether a commit has a blob at a path.
func (w *WorkTree) CommitHas(commit, path, blob string) bool {
	raw, _ := hex.DecodeString(blob)
	return w.Top != "" && w.committedHash(commit, path) == string(raw)
}

// committedHash returns the hash, in raw bytes, of the file that a commit has at a path, or "".
func (w *WorkTree) committedHash(commit, path string) string {
	if w.inspection == nil {
		w.read(commit)
	}
	dir, name := filepath.Split(w.relative(path))
	tree := w.inspection.commit(commit).tree
	for part := range strings.SplitAfterSeq(dir, "/") {
		if part != "" {
			tree = toHex(w.children(tree)[part].hash)
		}
	}
	return w.children(tree)[name].hash
}

func (w *WorkTree) children(tree string) map[string]treeEntry {
	children, known := w.trees[tree]
	if !known {
		children, _ = parseTree(w.read(tree), w.settings.hashSize())
		w.trees[tree] = children
	}
	return children
}

// Alias returns what git's settings make of a subcommand's name, such as "checkout" for co, or "".
func Alias(c cmdline.Command, name string) string {
	return Find(c.Dir).settings(c).values["alias."+strings.ToLower(name)]
}
