package gitdir

import (
	"bufio"
	"compress/zlib"
	"encoding/hex"
	"io"
	"strings"
	"time"

	"copsh/internal/sys/workdir"
)

// The limits on reading objects.
const (
	maxObjectBytes   = 4 << 20
	maxInflatedBytes = 16 << 20 // of all objects, and of all that deltas are made into
	maxObjectDirs    = 5
	maxPacks         = 100
)

// An object is a commit, a tree, a blob or a tag. The zero value stands for one that could not be read.
type object struct {
	kind, data string
}

// objectStore reads the objects that are on the disk. One that a partial clone has left out is simply missing.
type objectStore struct {
	dirs      []workdir.Dir // the repository's own, and its alternates
	packs     []*pack
	maxObject int // the size from which an object is not read
	bytesLeft int
	deadline  time.Time
	cancelled <-chan struct{} // may be nil

	// These are used again for each object, since they are costly to make.
	buffer   *bufio.Reader
	inflater io.ReadCloser
}

func openObjects(dir workdir.Dir, deadline time.Time) *objectStore {
	s := &objectStore{
		dirs:      []workdir.Dir{dir},
		maxObject: maxObjectBytes,
		bytesLeft: maxInflatedBytes,
		deadline:  deadline,
		buffer:    bufio.NewReaderSize(nil, 1024),
	}
	for i := 0; i < len(s.dirs); i++ {
		alternates, _ := readUpTo(s.dirs[i].Path("info/alternates"), maxLogBytes)
		for line := range strings.Lines(alternates) {
			if line := strings.TrimSpace(line); line != "" && line[0] != '#' && len(s.dirs) < maxObjectDirs {
				s.dirs = append(s.dirs, s.dirs[i].In(line))
			}
		}
		for _, name := range s.dirs[i].List("pack") {
			if base, ok := strings.CutSuffix(name, ".idx"); ok && len(s.packs) < maxPacks {
				s.packs = append(s.packs, &pack{path: s.dirs[i].Path("pack", base)})
			}
		}
	}
	return s
}

func (s *objectStore) close() {
	for _, p := range s.packs {
		p.close()
	}
}

// isTimeUp reports whether the deadline has passed, or the work has been cancelled.
func (s *objectStore) isTimeUp() bool {
	select {
	case <-s.cancelled:
		return true
	default:
		return time.Now().After(s.deadline)
	}
}

// read returns the object that has a hash.
func (s *objectStore) read(hash string) object {
	if !isHash(hash) || s.isTimeUp() {
		return object{}
	}
	for _, dir := range s.dirs {
		if file, _ := openRegular(dir.Path(hash[:2], hash[2:])); file != nil {
			// A loose object starts with its kind, a space, its size and a NUL.
			header, data, _ := strings.Cut(s.inflate(file), "\x00")
			kind, _, _ := strings.Cut(header, " ")
			file.Close()
			return object{kind: kind, data: data}
		}
	}
	raw, _ := hex.DecodeString(hash)
	for i, p := range s.packs {
		if offset := p.find(string(raw)); offset > 0 {
			// The next object is likely to be in the same pack.
			s.packs[0], s.packs[i] = p, s.packs[0]
			return s.readPacked(p, offset, len(raw), maxDeltaDepth)
		}
	}
	return object{}
}

// inflate returns what a zlib stream holds, or "" if it is damaged or too long.
func (s *objectStore) inflate(stream io.Reader) string {
	s.buffer.Reset(stream)
	var err error
	if s.inflater == nil {
		s.inflater, err = zlib.NewReader(s.buffer)
	} else {
		err = s.inflater.(zlib.Resetter).Reset(s.buffer, nil)
	}
	if err != nil {
		return ""
	}
	limit := min(s.maxObject, s.bytesLeft)
	data, err := io.ReadAll(io.LimitReader(s.inflater, int64(limit)))
	s.bytesLeft -= len(data)
	if err != nil || len(data) >= limit {
		return ""
	}
	return string(data)
}
