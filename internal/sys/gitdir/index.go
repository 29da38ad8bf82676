package gitdir

import (
	"encoding/binary"
	"slices"
	"strings"

	"copsh/internal/sys/cmdline"
	"copsh/internal/sys/workdir"
)

// Conflicts returns the paths, from the top, that git holds as unmerged: those that still have conflict markers
// or are gone, and those that have been edited and only wait for git add.
func (r Repository) Conflicts() (open, edited []string) {
	// AUTO_MERGE is all that a stash that did not apply leaves.
	if r.Operation() == "" && !r.Has("AUTO_MERGE") {
		return nil, nil
	}
	hashSize := 20
	if strings.Contains(strings.ToLower(r.config()), "objectformat = sha256") {
		hashSize = 32
	}
	for _, path := range unmerged(r.own.Dir.Read("index"), hashSize) {
		if text, err := (cmdline.Command{Dir: workdir.Dir(r.Top)}).Dir.Load(path); err != nil || strings.Contains("\n"+text, "\n<<<<<<< ") {
			open = append(open, path)
		} else {
			edited = append(edited, path)
		}
	}
	return open, edited
}

// unmerged returns the paths of an index that have a stage. The layout is that of gitformat-index(5), versions 2 to 4.
func unmerged(index string, hashSize int) (paths []string) {
	const headerSize, statSize, stageBits, extendedBit = 12, 40, 0x3000, 0x4000
	if len(index) < headerSize || index[:4] != "DIRC" {
		return nil
	}
	compressed, count := index[7] == 4, binary.BigEndian.Uint32([]byte(index[8:headerSize]))
	name := ""
	for rest := index[headerSize:]; count > 0 && len(rest) > statSize+hashSize+4; count-- {
		at := statSize + hashSize + 2
		flags := int(rest[at-2]) << 8
		if flags&extendedBit != 0 {
			at += 2
		}
		shared := ""
		if compressed {
			// A number says how much of the last name to drop. Each byte but its last has the high bit set.
			drop := int(rest[at] & 0x7f)
			for at++; rest[at-1]&0x80 != 0 && at < len(rest) && drop < len(name); at++ {
				drop = (drop+1)<<7 | int(rest[at]&0x7f)
			}
			shared = name[:max(len(name)-drop, 0)]
		}
		own, _, _ := strings.Cut(rest[at:], "\x00")
		if name, at = shared+own, at+len(own)+1; !compressed {
			at = (at + 7) &^ 7
		}
		if rest = rest[min(at, len(rest)):]; flags&stageBits != 0 {
			paths = append(paths, name)
		}
	}
	return slices.Compact(paths)
}
