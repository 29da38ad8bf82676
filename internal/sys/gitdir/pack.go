package gitdir

import (
	"io"
	"os"
	"sort"
	"strings"
)

// The layout of a pack and of version 2 of its index, from gitformat-pack(5). After its header, the index says for
// each first byte how many hashes start with at most that. Then come the hashes, their checksums, and their offsets.
const (
	packIndexHeader = "\xfftOc\x00\x00\x00\x02"
	hashesStart     = len(packIndexHeader) + 256*4
	largeOffsetFlag = 1 << 31 // the rest is a place in a further table, of offsets of 8 bytes

	offsetDelta = 6 // a delta whose base is some bytes earlier in the pack
	hashDelta   = 7 // a delta whose base is named by its hash

	maxDeltaDepth = 300
)

// pack is a file of objects, with its index. They are opened when they are first needed.
type pack struct {
	path        string // without .idx or .pack
	index, data *os.File
	counts      string
	objects     map[int64]object // those read so far, by offset, since many deltas share a base
}

func (p *pack) open() {
	p.objects = map[int64]object{}
	p.index, _ = openRegular(p.path + ".idx")
	p.data, _ = openRegular(p.path + ".pack")
	if p.index == nil || p.data == nil {
		return
	}
	start := readAt(p.index, 0, int64(hashesStart))
	if len(start) == hashesStart && strings.HasPrefix(start, packIndexHeader) {
		p.counts = start[len(packIndexHeader):]
	}
}

func (p *pack) close() {
	// Close does nothing to a nil file.
	p.index.Close()
	p.data.Close()
}

// find returns the offset of the object that has a hash, in raw bytes, or 0.
func (p *pack) find(hash string) int64 {
	if p.objects == nil {
		p.open()
	}
	if p.counts == "" || hash == "" {
		return 0
	}
	countUpTo := func(firstByte int) int {
		if firstByte < 0 {
			return 0
		}
		return bigEndian(p.counts[4*firstByte:][:4])
	}
	var buffer [sha256Size]byte
	field := func(offset, size int) string {
		n, _ := p.index.ReadAt(buffer[:size], int64(offset))
		return string(buffer[:n])
	}
	from, to := countUpTo(int(hash[0])-1), countUpTo(int(hash[0]))
	i, found := sort.Find(to-from, func(i int) int {
		return strings.Compare(hash, field(hashesStart+(from+i)*len(hash), len(hash)))
	})
	if !found {
		return 0
	}
	total := countUpTo(255)
	offsetsStart := hashesStart + total*(len(hash)+4)
	offset := int64(bigEndian(field(offsetsStart+4*(from+i), 4)))
	if offset&largeOffsetFlag != 0 {
		return int64(bigEndian(field(offsetsStart+4*total+8*int(offset-largeOffsetFlag), 8)))
	}
	return offset
}

// readPacked returns the object at an offset, going through at most depth deltas.
func (s *objectStore) readPacked(p *pack, offset int64, hashSize, depth int) object {
	if found, ok := p.objects[offset]; ok || offset <= 0 || depth == 0 {
		return found
	}
	var start [2*maxNumberBytes + sha256Size]byte
	n, _ := p.data.ReadAt(start[:], offset)
	header := cursor{rest: string(start[:n])}
	kind := int(start[0] >> 4 & 7)
	header.size() // This has the kind and the size, which the stream itself gives too.

	var found object
	switch kind {
	case offsetDelta:
		found = s.readPacked(p, offset-int64(header.varint()), hashSize, depth-1)
	case hashDelta:
		found = s.readPacked(p, p.find(header.take(hashSize)), hashSize, depth-1)
	default:
		found.kind = [...]string{"", "commit", "tree", "blob", "tag", ""}[kind]
	}
	if found.kind == "" {
		return object{}
	}
	data := s.inflate(io.NewSectionReader(p.data, offset+int64(n-len(header.rest)), 2*int64(s.maxObject)))
	if kind >= offsetDelta {
		data = applyDelta(found.data, data, min(s.maxObject, s.bytesLeft))
		s.bytesLeft -= len(data)
	}
	if data == "" {
		return object{}
	}
	found.data = data
	p.objects[offset] = found
	return found
}

// applyDelta returns what a delta makes of its base, or "" if it is damaged or the result is longer than a limit.
func applyDelta(base, delta string, limit int) string {
	steps := cursor{rest: delta}
	baseSize := steps.size()
	size := steps.size()
	if baseSize != len(base) || size > limit {
		return ""
	}
	var result strings.Builder
	result.Grow(size)
	for steps.rest != "" && result.Len() <= size {
		step := steps.number(1)
		if step&moreBit == 0 {
			result.WriteString(steps.take(step))
			continue
		}
		// This step copies from the base. Its bits say which bytes of the offset and of the length follow.
		from := sparseNumber(&steps, step&0xf)
		length := sparseNumber(&steps, step>>4&7)
		if length == 0 {
			length = 1 << 16
		}
		if from < 0 || from+length > len(base) {
			return ""
		}
		result.WriteString(base[from : from+length])
	}
	if result.Len() != size {
		return ""
	}
	return result.String()
}

// sparseNumber reads a little-endian number of which only the bytes that have their bit in present are stored.
func sparseNumber(c *cursor, present int) (n int) {
	for i := range 4 {
		if present&(1<<i) != 0 {
			n |= c.number(1) << (8 * i)
		}
	}
	return n
}
