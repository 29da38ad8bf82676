package gitdir

import (
	"encoding/binary"
	"slices"
	"strings"

	"copsh/internal/sys/workdir"
)

// Conflicts returns the paths, from the top of the tree, that git holds as unmerged. The open ones still have conflict
// markers or cannot be read. The edited ones have no markers, and only wait for git add.
func (r Repository) Conflicts() (open, edited []string) {
	// A "git stash pop" that has met conflicts leaves only AUTO_MERGE.
	if r.Operation() == "" && !r.Has("AUTO_MERGE") {
		return nil, nil
	}
	hashSize := sha1Size
	if strings.Contains(strings.ToLower(r.config()), "objectformat = sha256") {
		hashSize = sha256Size
	}
	for _, path := range unmergedPaths(r.gitDir.Read("index"), hashSize) {
		text, err := workdir.Dir(r.Top).Load(path)
		if err != nil || strings.Contains("\n"+text, "\n<<<<<<< ") {
			open = append(open, path)
		} else {
			edited = append(edited, path)
		}
	}
	return open, edited
}

// The layout of the index, from gitformat-index(5). The header is "DIRC", the version and the number of entries, in
// four bytes each. An entry is the file's stat data, its hash, its flags, perhaps extended flags, and its name.
const (
	headerSize = 12
	statSize   = 40
	sha1Size   = 20
	sha256Size = 32
	flagsSize  = 2

	stageMask    = 0x3000 // the stage is 0 unless the path is unmerged
	extendedFlag = 0x4000 // extended flags follow

	entryAlignment    = 8 // before version 4, an entry is padded to a multiple of this
	compressedVersion = 4 // in this version, a name leaves out the start that it shares with the one before
)

// unmergedPaths returns the unmerged paths of an index of version 2, 3 or 4.
func unmergedPaths(index string, hashSize int) []string {
	if len(index) < headerSize || !strings.HasPrefix(index, "DIRC") {
		return nil
	}
	compressed := index[7] == compressedVersion // the low byte of the version
	count := binary.BigEndian.Uint32([]byte(index[8:headerSize]))
	flagsOffset := statSize + hashSize

	var paths []string
	name := ""
	rest := index[headerSize:]
	for ; count > 0 && len(rest) > flagsOffset+2*flagsSize; count-- {
		flags := binary.BigEndian.Uint16([]byte(rest[flagsOffset : flagsOffset+flagsSize]))
		size := flagsOffset + flagsSize
		if flags&extendedFlag != 0 {
			size += flagsSize
		}
		prefix := ""
		if compressed {
			var numberSize int
			prefix, numberSize = sharedPrefix(name, rest[size:])
			size += numberSize
		}
		suffix, _, _ := strings.Cut(rest[size:], "\x00")
		name = prefix + suffix
		size += len(suffix) + 1
		if !compressed {
			size = (size + entryAlignment - 1) / entryAlignment * entryAlignment
		}
		if flags&stageMask != 0 {
			paths = append(paths, name)
		}
		if size > len(rest) {
			break
		}
		rest = rest[size:]
	}
	// An unmerged path has an entry for each of its stages.
	return slices.Compact(paths)
}

// sharedPrefix reads the number at the start of data, which says how many bytes to drop from the end of the previous
// name. It returns what is left of that name, and the size of the number.
func sharedPrefix(previous, data string) (prefix string, size int) {
	// Each byte holds seven bits of the number, and all but the last have the high bit set.
	const valueBits, moreBit = 0x7f, 0x80
	drop := int(data[0] & valueBits)
	size = 1
	for data[size-1]&moreBit != 0 && size < len(data) && drop < len(previous) {
		drop = (drop+1)<<7 | int(data[size]&valueBits)
		size++
	}
	if drop > len(previous) {
		return "", size
	}
	return previous[:len(previous)-drop], size
}
