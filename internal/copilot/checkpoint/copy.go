package checkpoint

import (
	"bytes"
	"cmp"
	"errors"
	"slices"
	"time"

	"copsh/internal/sys/gitdir"
	"copsh/internal/sys/workdir"
)

const (
	// Up to this much is copied even though git has it, or the command should not touch it. So in a small project
	// nothing depends on git.
	maxOptionalFiles = 300
	maxOptionalBytes = 4 << 20
	// maxSpareTime limits the work that is only a precaution.
	maxSpareTime = 150 * time.Millisecond
	// copyBufferBytes is how much content is gathered for one write.
	copyBufferBytes = 256 << 10
)

// saveContent copies a regular file, or finds that there is no need to yet.
func (s *scan) saveContent(index int, in place, r *root, mayBeTracked bool) {
	e := s.batch.entries[index]
	if e.was.Size > maxFileBytes {
		e.reason = TooLarge
		return
	}
	likeness := gitdir.Differs
	// A few named files are copied sooner than the index is read.
	isFew := e.isNamed && index < freeFiles
	if in.tree != nil && mayBeTracked && !isFew && e.was.Size > 0 {
		likeness, e.blob = in.tree.Compare(e.path, e.was.Stamp)
	}
	// Git's copy is no use if it is removed too.
	if r.Removes && workdir.IsInside(e.top, r.Path) {
		e.blob = ""
	}
	if e.blob == "" {
		e.reason = TooSlow
	}
	switch {
	case likeness == gitdir.Same && e.blob != "", r.Files == TrackedFiles && !mayBeTracked:
		s.optional = append(s.optional, index)
	case likeness != gitdir.Differs:
		s.doubtful = append(s.doubtful, doubtfulFile{index: index, likeness: likeness})
	default:
		s.copier.copy(s.batch.entries, index, nil)
	}
}

// doubtfulFile is an entry of the batch whose content git probably has.
type doubtfulFile struct {
	index    int
	likeness gitdir.Likeness
}

// copyDoubtful copies the files that are the most likely to have changed first. After a chown or a cp -r of a whole
// project, the index vouches for none of its files, and there may not be time for them all.
func (s *scan) copyDoubtful() {
	entries := s.batch.entries
	slices.SortFunc(s.doubtful, func(a, b doubtfulFile) int {
		latestFirst := cmp.Compare(entries[b.index].was.Changed, entries[a.index].was.Changed)
		return cmp.Or(int(a.likeness-b.likeness), latestFirst)
	})
	for i, doubtful := range s.doubtful {
		if (i >= freeFiles || s.copier.copied >= freeBytes) && s.isLate() {
			return
		}
		s.copier.copy(entries, doubtful.index, nil)
	}
}

func (s *scan) hasNoTimeToSpare() bool { return s.hasUsed(min(s.limit/2, maxSpareTime)) }

// copyOptional copies some of the files that could do without. The untracked ones go first.
func (s *scan) copyOptional() {
	files := 0
	bytesBefore := s.copier.copied
	for _, wantsUntracked := range []bool{true, false} {
		for _, index := range s.optional {
			e := s.batch.entries[index]
			if (e.blob == "") != wantsUntracked {
				continue
			}
			hasRoom := files < maxOptionalFiles && s.copier.copied-bytesBefore < maxOptionalBytes
			// Git's copy does not tell which lines had a CR, if only some had.
			mayBeMixed := !hasRoom && e.blob != "" && s.places.workTree(e.top).MayConvertLineEnds(e.path)
			if !hasRoom && !mayBeMixed {
				continue
			}
			if s.hasNoTimeToSpare() {
				return
			}
			files++
			if hasRoom {
				s.copier.copy(s.batch.entries, index, nil)
			} else {
				s.copier.copy(s.batch.entries, index, hasMixedLineEnds)
			}
		}
	}
}

func hasMixedLineEnds(content []byte) bool {
	withCR := bytes.Count(content, []byte("\r\n"))
	return withCR > 0 && withCR != bytes.Count(content, []byte("\n"))
}

// copier appends the contents of files to a journal's data.
type copier struct {
	journal *journal
	written int64 // the length of the data
	buffer  []byte
	copied  int64 // how much has been copied for this command
	// room is how much may be copied, and lack the reason why no more.
	room int64
	lack Reason
}

func (c *copier) start(j *journal, store Store) (err error) {
	c.journal = j
	c.written, err = j.dataBytes()
	c.room = maxStoreBytes - c.written
	c.lack = StoreFull
	// Each copy is needed twice while the checkpoint is being finished, and the command needs room too.
	if free, isKnown := store.freeBytes(); isKnown && free/3 < c.room {
		c.room = free / 3
		c.lack = DiskFull
	}
	return err
}

// copy copies the file of an entry, or gives that a reason. If there is a test, content that fails it is not kept.
func (c *copier) copy(entries []*entry, index int, isNeeded func(content []byte) bool) {
	e := entries[index]
	e.reason = isSaved
	if isNeeded == nil && holdsSecrets(e.path, e.top) {
		e.reason = Secret
		return
	}
	if c.copied+e.was.Size > c.room {
		e.lacksCopy(c.lack)
		return
	}
	start := len(c.buffer)
	var err error
	c.buffer, err = appendContent(c.buffer, e.path, e.was.Size)
	content := c.buffer[start:]
	switch {
	case errors.Is(err, errTooLarge):
		e.lacksCopy(TooLarge)
	case err != nil:
		e.lacksCopy(Unreadable)
	case isNeeded != nil && (!isNeeded(content) || holdsSecrets(e.path, e.top)):
		c.buffer = c.buffer[:start]
	default:
		e.isCopied = true
		e.offset = c.written + int64(start)
		e.was.Size = int64(len(content))
		c.copied += e.was.Size
	}
	if len(c.buffer) >= copyBufferBytes {
		c.flush(entries)
	}
}

// lacksCopy gives an entry a reason, unless git has its content.
func (e *entry) lacksCopy(reason Reason) {
	e.isCopied = false
	if e.blob == "" {
		e.reason = reason
	}
}

// flush writes what has been gathered. If that fails, the entries that it was for lose their copies.
func (c *copier) flush(entries []*entry) {
	buffer := c.buffer
	c.buffer = c.buffer[:0]
	if err := writeAt(c.journal.data, buffer, c.written); err == nil {
		c.written += int64(len(buffer))
		return
	}
	_ = c.journal.data.Truncate(c.written) // this only gives the room back
	c.room = 0
	c.lack = DiskFull
	for _, e := range entries {
		if e.isCopied && e.offset+e.was.Size > c.written {
			e.lacksCopy(DiskFull)
		}
	}
}
