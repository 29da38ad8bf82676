package gitdir

import (
	"slices"
	"sort"
	"strings"
)

// The layout of the index, from gitformat-index(5). The header is "DIRC", the version and the number of entries, in
// four bytes each. An entry is the file's stat data, its hash, its flags, perhaps extended flags, and its name.
const (
	statSize   = 40
	sha1Size   = 20
	sha256Size = 32

	// These are places in the stat data. A time is its seconds and its nanoseconds.
	ctimeField = 0
	mtimeField = 8
	modeField  = 24
	sizeField  = 36

	stageMask       = 0x3000 // the stage is 0 unless the path is unmerged
	extendedFlag    = 0x4000 // extended flags follow, which indexEntry keeps above the others
	assumeValidFlag = 0x8000
	intentToAddFlag = 0x2000 << 16
	skipFlag        = 0x4000 << 16 // the file is outside a sparse checkout

	entryAlignment    = 8 // before version 4, an entry is padded to a multiple of this
	compressedVersion = 4 // in this version, a name leaves out the start that it shares with the one before

	maxIndexBytes = 32 << 20
	maxPathBytes  = 4096
)

// The modes of entries, in an index and in a tree.
const (
	typeMask      = 0o170000
	treeMode      = 0o040000
	fileMode      = 0o100000
	linkMode      = 0o120000
	submoduleMode = 0o160000
)

type indexEntry struct {
	path  string
	data  string // the stat data and the hash
	flags int
}

func (e indexEntry) field(at int) uint32 { return uint32(bigEndian(e.data[at : at+4])) }
func (e indexEntry) mode() int           { return int(e.field(modeField)) }
func (e indexEntry) hash() string        { return e.data[statSize:] }

// entries are sorted by their paths.
type entries []indexEntry

// below returns the entries in a directory, whose path is "" or ends with a slash.
func (list entries) below(dir string) entries {
	list = list[sort.Search(len(list), func(i int) bool { return list[i].path >= dir }):]
	return list[:sort.Search(len(list), func(i int) bool { return !strings.HasPrefix(list[i].path, dir) })]
}

// find returns the first entry of a path, or the zero value.
func (list entries) find(path string) indexEntry {
	if list := list.below(path); len(list) > 0 && list[0].path == path {
		return list[0]
	}
	return indexEntry{}
}

// cutChild takes the first file or directory from the entries below a directory. A directory's name has a slash.
func (list entries) cutChild(dir string) (name string, own, rest entries) {
	name = list[0].path[len(dir):]
	if slash := strings.IndexByte(name, '/'); slash >= 0 {
		name = name[:slash+1]
		count := max(len(list.below(dir+name)), 1)
		return name, list[:count], list[count:]
	}
	// An unmerged path has an entry for each of its stages.
	count := 1
	for count < len(list) && list[count].path == list[0].path {
		count++
	}
	return name, list[:count], list[count:]
}

type index struct {
	entries    entries
	extensions map[string]string // by their names of four letters
}

func (x index) unmerged() (paths []string) {
	for _, entry := range x.entries {
		if entry.flags&stageMask != 0 {
			paths = append(paths, entry.path)
		}
	}
	return slices.Compact(paths)
}

// readIndex reports false if the index is damaged or too large. A new repository has none, which counts as empty.
func (r Repository) readIndex(hashSize int) (index, bool) {
	if !r.Has("index") {
		return index{}, true
	}
	data, _ := readUpTo(r.gitDir.Path("index"), maxIndexBytes)
	own, ok := parseIndex(data, hashSize)
	link := cursor{rest: own.extensions["link"]}
	sharedHash := link.take(hashSize)
	if strings.Trim(sharedHash, "\x00") == "" {
		return own, ok
	}
	data, _ = readUpTo(r.gitDir.Path("sharedindex."+toHex(sharedHash)), maxIndexBytes)
	shared, ok := parseIndex(data, hashSize)
	if !ok {
		return index{}, false
	}
	own.entries = joinSplitIndex(shared.entries, own.entries, &link)
	return own, true
}

// parseIndex reads an index of version 2, 3 or 4.
func parseIndex(data string, hashSize int) (index, bool) {
	c := cursor{rest: data}
	signature := c.take(4)
	version := c.number(4)
	count := c.number(4)
	if signature != "DIRC" || version > compressedVersion || count < 0 || count > len(data)/(statSize+hashSize) {
		return index{}, false
	}
	x := index{entries: make(entries, count), extensions: map[string]string{}}
	previous := ""
	pathBytes := 0
	for i := range x.entries {
		before := len(c.rest)
		entry := indexEntry{data: c.take(statSize + hashSize), flags: c.number(2)}
		if entry.flags&extendedFlag != 0 {
			entry.flags |= c.number(2) << 16
		}
		if version == compressedVersion {
			kept := max(len(previous)-c.varint(), 0)
			entry.path = previous[:kept] + c.until(0)
		} else {
			entry.path = c.until(0)
			c.take((len(c.rest) - before) & (entryAlignment - 1))
		}
		pathBytes += len(entry.path)
		isInOrder := previous <= entry.path
		if c.failed || !isInOrder || len(entry.path) > maxPathBytes || pathBytes > maxIndexBytes {
			return index{}, false
		}
		x.entries[i] = entry
		previous = entry.path
	}
	for len(c.rest) > hashSize {
		name := c.take(4)
		x.extensions[name] = c.take(c.number(4))
	}
	if c.failed {
		return index{}, false
	}
	return x, true
}
