package checkpoint

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"
)

// record is a finished checkpoint.
type record struct {
	id    string
	label string
	time  int64 // in nanoseconds
	// isCutShort says that nobody saw the line end, so the changes may include later ones.
	isCutShort bool
	// isUndo is set if copsh undo made the changes, and isUnfinished until it has made them all.
	isUndo, isUnfinished bool

	changes      []change // sorted by path
	unsaved      []Unsaved
	irreversible []string
}

// change is a path in two states.
type change struct {
	path          string
	before, after file
	// The earlier content is in the store under before.hash, unless one of these says otherwise.
	blob    blobRef
	movedTo string // where the file itself is now, which was renamed and not copied
}

// blobRef is a content that git has.
type blobRef struct{ top, hash string }

func (r *record) code(c *coder) {
	codeText(c, &r.id)
	codeText(c, &r.label)
	codeNumber(c, &r.time)
	codeFlags(c, &r.isCutShort, &r.isUndo, &r.isUnfinished)
	codeList(c, &r.changes, codeChange)
	codeList(c, &r.unsaved, codeUnsaved)
	codeList(c, &r.irreversible, codeText)
}

func codeChange(c *coder, ch *change) {
	codeText(c, &ch.path)
	codeFile(c, &ch.before)
	codeFile(c, &ch.after)
	codeText(c, &ch.blob.top)
	codeText(c, &ch.blob.hash)
	codeText(c, &ch.movedTo)
	c.failed = c.failed || !filepath.IsAbs(ch.path)
}

func (ch change) summary() Change {
	switch {
	case !ch.before.exists():
		return Change{Path: ch.path, Kind: Created, IsDir: ch.after.isDir()}
	case !ch.after.exists():
		return Change{Path: ch.path, Kind: Deleted, IsDir: ch.before.isDir()}
	}
	return Change{Path: ch.path, Kind: Modified, IsDir: ch.before.isDir()}
}

func (r *record) result() Result {
	result := Result{Unsaved: r.unsaved, Irreversible: r.irreversible}
	for _, ch := range r.changes {
		result.Changed = append(result.Changed, ch.summary())
	}
	return result
}

// contents returns the sizes of the contents that a record needs in the store, by their hashes.
func (r *record) contents() map[string]int64 {
	sizes := map[string]int64{}
	for _, ch := range r.changes {
		if ch.before.hash != "" {
			sizes[ch.before.hash] = ch.before.Size
		}
		// An undo that was cut short is carried on, and so needs what it was about to write.
		if r.isUnfinished && ch.after.hash != "" {
			sizes[ch.after.hash] = ch.after.Size
		}
	}
	return sizes
}

// recordName is the name of a record's file. It has all that pruning needs to know, and sorts by time.
type recordName string

// putRecord writes a record under a new name.
func (s Store) putRecord(r *record) (recordName, error) {
	frame := encodeFrame(r.code)
	bytes := int64(len(frame))
	for _, size := range r.contents() {
		bytes += size
	}
	name := recordName(fmt.Sprintf("%020d-%s-%d", r.time, r.id, bytes))
	return name, s.replace(s.recordPath(name), frame)
}

// rewriteRecord writes a record that has changed.
func (s Store) rewriteRecord(name recordName, r *record) error {
	return s.replace(s.recordPath(name), encodeFrame(r.code))
}

func (s Store) recordPath(name recordName) string { return s.path(recordsDir, string(name)) }

func (n recordName) time() time.Time {
	digits, _, _ := strings.Cut(string(n), "-")
	nanoseconds, _ := strconv.ParseInt(digits, 10, 64)
	return time.Unix(0, nanoseconds)
}

// bytes returns how much the record would take up if it shared no content with another.
func (n recordName) bytes() int64 {
	bytes, _ := strconv.ParseInt(string(n[strings.LastIndexByte(string(n), '-')+1:]), 10, 64)
	return bytes
}

// recordNames returns the names of all records, the latest first.
func (s Store) recordNames() ([]recordName, error) {
	found, err := namesIn(s.path(recordsDir))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	var names []recordName
	for _, name := range found {
		names = append(names, recordName(name))
	}
	slices.Sort(names)
	slices.Reverse(names)
	return names, nil
}

func (s Store) readRecord(name recordName) (*record, error) {
	path := s.recordPath(name)
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	r := &record{}
	if decodeFrame(data, r.code) == 0 {
		return nil, fmt.Errorf("%s is damaged", path)
	}
	return r, nil
}
