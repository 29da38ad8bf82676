package checkpoint

import (
	"errors"
	"io"
	"maps"
	"os"
	"slices"
	"time"

	"golang.org/x/sys/unix"
)

const dataSuffix = ".data"

// entry is a path as it was before a command.
type entry struct {
	path string
	was  file
	top  string // of the work tree that it is in, or ""

	// The content of a regular file is in the journal's data if isCopied is set, and in git if it has a blob.
	isCopied bool
	offset   int64
	blob     string
	// reason is set if the path cannot be restored, unless it has only been renamed.
	reason Reason

	isListed     bool // it is a folder, and each name in it has an entry
	isRecent     bool // see [file.isRecent]
	isNamed      bool // the command names it, and not just a folder above it
	isRemoved    bool // see [Target.Removes]
	inBackground bool // it was saved for a job that the line does not wait for
}

// batch is what is appended to a journal in one step. An entry replaces any earlier one for its path.
type batch struct {
	time  int64
	label string
	// isTask is set for a fix, an edit or an agent's task, and not for a typed line.
	isTask bool
	// endsForeground says that all entries so far are in a record, other than those of background jobs.
	endsForeground bool
	// shredsUnseen says that shred runs on files that are not known, as under xargs.
	shredsUnseen bool

	entries      []*entry
	gaps         []Unsaved // folders of which only a part has entries
	irreversible []string
	heads        []head
}

// head is the commit that a work tree was at.
type head struct{ top, commit string }

func (b *batch) code(c *coder) {
	codeNumber(c, &b.time)
	codeText(c, &b.label)
	codeFlags(c, &b.isTask, &b.endsForeground, &b.shredsUnseen)
	codeList(c, &b.entries, codeEntry)
	codeList(c, &b.gaps, codeUnsaved)
	codeList(c, &b.irreversible, codeText)
	codeList(c, &b.heads, func(c *coder, h *head) {
		codeText(c, &h.top)
		codeText(c, &h.commit)
	})
}

func codeEntry(c *coder, slot **entry) {
	if c.reading {
		*slot = &entry{}
	}
	e := *slot
	codeText(c, &e.path)
	codeFile(c, &e.was)
	codeText(c, &e.top)
	codeNumber(c, &e.offset)
	codeText(c, &e.blob)
	codeNumber(c, &e.reason)
	codeFlags(c, &e.isCopied, &e.isListed, &e.isRecent, &e.isNamed, &e.isRemoved, &e.inBackground)
}

// journal is a checkpoint that has not been finished. Whoever reads or appends holds an exclusive lock on its data.
// A process whose line is still running also holds a shared lock on its log.
type journal struct {
	id        string
	log, data *os.File // nil for a journal that is only in memory
	logRead   int64    // how much of the log has been taken in

	// These sum up the batches so far.
	label                string
	isTask, shredsUnseen bool
	started, latest      int64
	entries              map[string]*entry
	copies               []*entry // all that have content in the data, even if they have been replaced
	gaps                 []Unsaved
	irreversible         []string
	heads                map[string]string
}

func newJournal(id string) *journal {
	return &journal{id: id, entries: map[string]*entry{}, heads: map[string]string{}}
}

// openJournal opens a journal's files. flags is os.O_CREATE or 0.
func (s Store) openJournal(id string, flags int) (*journal, error) {
	j := newJournal(id)
	var err error
	j.log, err = openPrivate(s.path(openDir, id), flags)
	if err != nil {
		return nil, err
	}
	j.data, err = openPrivate(s.path(openDir, id+dataSuffix), os.O_CREATE)
	if err != nil {
		j.log.Close()
		return nil, err
	}
	return j, nil
}

var errFinished = errors.New("the checkpoint has been finished or cleared meanwhile")

// lock waits for the other processes of the line, and takes in what they have appended.
func (j *journal) lock(timeout time.Duration) error {
	if err := flock(j.data, unix.LOCK_EX, timeout); err != nil {
		return err
	}
	err := j.readOn()
	if err != nil {
		j.unlock()
	}
	return err
}

func (j *journal) unlock() { _ = unix.Flock(int(j.data.Fd()), unix.LOCK_UN) }

func (j *journal) readOn() error {
	var stat unix.Stat_t
	if err := unix.Fstat(int(j.log.Fd()), &stat); err != nil {
		return err
	}
	if stat.Nlink == 0 {
		return errFinished
	}
	unread := make([]byte, max(stat.Size-j.logRead, 0))
	if _, err := j.log.ReadAt(unread, j.logRead); err != nil {
		return err
	}
	for {
		var b batch
		length := decodeFrame(unread, b.code)
		if length == 0 {
			// Anything left is from a writer that was killed before its command ran. The next batch overwrites it.
			return nil
		}
		j.takeIn(&b)
		unread = unread[length:]
		j.logRead += int64(length)
	}
}

// append writes a batch. The journal is locked.
func (j *journal) append(b *batch) error {
	if b.time == 0 {
		b.time = time.Now().UnixNano()
	}
	if j.log != nil {
		frame := encodeFrame(b.code)
		if err := writeAt(j.log, frame, j.logRead); err != nil {
			return errors.Join(err, j.log.Truncate(j.logRead))
		}
		j.logRead += int64(len(frame))
	}
	j.takeIn(b)
	return nil
}

func (j *journal) takeIn(b *batch) {
	if j.started == 0 {
		j.started = b.time
	}
	j.latest = max(j.latest, b.time)
	if b.label != "" {
		j.label = b.label
	}
	j.isTask = j.isTask || b.isTask
	j.shredsUnseen = j.shredsUnseen || b.shredsUnseen
	if b.endsForeground {
		maps.DeleteFunc(j.entries, func(_ string, e *entry) bool { return !e.inBackground })
		j.gaps = nil
	}
	if len(j.entries) == 0 {
		j.entries = make(map[string]*entry, len(b.entries))
	}
	for _, e := range b.entries {
		j.entries[e.path] = e
		if e.isCopied {
			j.copies = append(j.copies, e)
		}
	}
	j.gaps = append(j.gaps, b.gaps...)
	for _, effect := range b.irreversible {
		if !slices.Contains(j.irreversible, effect) {
			j.irreversible = append(j.irreversible, effect)
		}
	}
	for _, h := range b.heads {
		j.heads[h.top] = h.commit
	}
}

// wasAbsent reports whether the entries of the folders above a path show that it was not there at the start.
func (j *journal) wasAbsent(path string) bool {
	for ; path != "/"; path = parentOf(path) {
		if above := j.entries[parentOf(path)]; above != nil {
			if !above.was.isDir() || above.isListed && j.entries[path] == nil {
				return true
			}
		}
	}
	return false
}

// copyOf returns the content that was copied for an entry.
func (j *journal) copyOf(e *entry) ([]byte, error) {
	if e.was.Size < 0 || e.was.Size > maxFileBytes {
		return nil, errTooLarge
	}
	content := make([]byte, e.was.Size)
	_, err := j.data.ReadAt(content, e.offset)
	return content, err
}

func (j *journal) dataBytes() (int64, error) { return j.data.Seek(0, io.SeekEnd) }

// remove deletes the journal. The log goes first, since its entries are wrong without the data.
func (j *journal) remove() error {
	return errors.Join(os.Remove(j.log.Name()), os.Remove(j.data.Name()))
}

func (j *journal) close() {
	closeLocked(j.data)
	closeLocked(j.log)
}
