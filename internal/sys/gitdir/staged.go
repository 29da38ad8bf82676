package gitdir

import (
	"maps"
	"slices"
	"strconv"
	"strings"
)

// maxTreesRead limits the comparison of the index with the current commit. Only the directories in which something
// is staged have to be read, since the index remembers the hashes of the others.
const maxTreesRead = 300

// stagedSearch compares the index with the tree of a commit.
type stagedSearch struct {
	*inspection
	found     Changes
	hashes    map[string]string // of the files that are added or deleted, by path
	treesLeft int
}

func (in *inspection) staged(x index) Changes {
	s := stagedSearch{inspection: in, hashes: map[string]string{}, treesLeft: in.effort.maxTrees}
	tree := ""
	if in.head != "" {
		tree = in.commit(in.head).tree
		if tree == "" {
			return Changes{Partial: true}
		}
	}
	_, cached := readCachedTree(&cursor{rest: x.extensions["TREE"]}, in.hashSize, 0)
	s.compare("", tree, x.entries, cached)
	s.pairRenames()
	s.found.sort()
	return s.found
}

// isAnswered reports whether the search for one kind of change has found all that it has to.
func (in *inspection) isAnswered(found Changes) bool {
	return in.effort.firstOnly && len(found.List) > 0
}

type treeEntry struct {
	mode int
	hash string // in raw bytes
}

// readTree returns the entries of a tree by their names, with a slash after that of a directory.
func (s *stagedSearch) readTree(hash string) (children map[string]treeEntry, ok bool) {
	if hash == "" || hash == toHex(s.hashOf("tree", "")) {
		return map[string]treeEntry{}, true
	}
	if s.treesLeft == 0 {
		return nil, false
	}
	s.treesLeft--
	return parseTree(s.objects.read(hash), s.hashSize)
}

func parseTree(tree object, hashSize int) (children map[string]treeEntry, ok bool) {
	children = map[string]treeEntry{}
	c := cursor{rest: tree.data}
	for c.rest != "" {
		mode, _ := strconv.ParseInt(c.until(' '), 8, 32)
		name := c.until(0)
		if mode == treeMode {
			name += "/"
		}
		children[name] = treeEntry{mode: int(mode), hash: c.take(hashSize)}
	}
	return children, tree.kind == "tree" && !c.failed
}

// compare notes how the index's entries below a directory differ from a tree, whose hash is "" if there is none.
func (s *stagedSearch) compare(dir, tree string, list entries, cached cachedTree) {
	if tree != "" && tree == toHex(cached.hash) || s.isAnswered(s.found) {
		return
	}
	committed, ok := s.readTree(tree)
	if !ok || s.found.isFull() {
		s.found.Partial = true
		return
	}
	for len(list) > 0 {
		name, own, rest := list.cutChild(dir)
		list = rest
		old, existed := committed[name]
		entry := own[0]
		isDir := strings.HasSuffix(name, "/")
		if !isDir && entry.flags&intentToAddFlag != 0 {
			continue
		}
		delete(committed, name)
		// A sparse index has one entry for a whole directory that is not checked out.
		isSparse := entry.path == dir+name
		switch {
		case isDir && !isSparse:
			s.compare(dir+name, toHex(old.hash), own, cached.subtrees[name])
		case entry.flags&stageMask != 0:
		case !existed:
			s.note(entry.path, Added, entry.hash())
		case old.hash != entry.hash() || !isSameMode(old.mode, entry.mode()):
			s.found.add(entry.path, Modified)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(committed)) {
		if strings.HasSuffix(name, "/") {
			s.compare(dir+name, toHex(committed[name].hash), nil, cachedTree{})
		} else {
			s.note(dir+name, Deleted, committed[name].hash)
		}
	}
}

// isSameMode compares the type and whether a file may be run. Old trees have other permissions too.
func isSameMode(a, b int) bool { return (a^b)&(typeMask|0o100) == 0 }

func (s *stagedSearch) note(path string, kind ChangeKind, hash string) {
	if !s.found.isFull() {
		s.hashes[path] = hash
	}
	s.found.add(path, kind)
}

// pairRenames makes one change of a deleted file and an added one that have the same content.
func (s *stagedSearch) pairRenames() {
	deleted := map[string]string{}
	for _, change := range s.found.List {
		if change.Kind == Deleted {
			deleted[s.hashes[change.Path]] = change.Path
		}
	}
	delete(deleted, s.hashOf("blob", ""))
	isRenamed := map[string]bool{}
	for i, change := range s.found.List {
		if from, ok := deleted[s.hashes[change.Path]]; ok && change.Kind == Added && !isRenamed[from] {
			s.found.List[i] = Change{Path: change.Path, Kind: Renamed, From: from}
			isRenamed[from] = true
		}
	}
	s.found.List = slices.DeleteFunc(s.found.List, func(change Change) bool { return isRenamed[change.Path] })
}

// cachedTree is what the index remembers of a directory: the hash of its tree, unless something in it has changed.
type cachedTree struct {
	hash     string
	subtrees map[string]cachedTree
}

// readCachedTree reads a node of the TREE extension: a name, the numbers of its entries and subtrees, and a hash.
func readCachedTree(c *cursor, hashSize, depth int) (name string, tree cachedTree) {
	name = c.until(0)
	isValid := !strings.HasPrefix(c.until(' '), "-")
	count, _ := strconv.Atoi(c.until('\n'))
	if isValid {
		tree.hash = c.take(hashSize)
	}
	if count > 0 {
		tree.subtrees = map[string]cachedTree{}
	}
	if depth > maxPathBytes/2 {
		c.fail()
	}
	for ; count > 0 && !c.failed; count-- {
		name, subtree := readCachedTree(c, hashSize, depth+1)
		tree.subtrees[name+"/"] = subtree
	}
	return name, tree
}
