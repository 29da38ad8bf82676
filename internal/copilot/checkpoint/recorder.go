package checkpoint

import (
	"errors"
	"io/fs"
	"math/rand/v2"
	"os"
	"slices"
	"strconv"
	"time"

	"golang.org/x/sys/unix"
)

// maxWaiting limits the entries that a recorder keeps in memory, in a loop that writes many files outside a work tree.
const maxWaiting = 1000

// NewID returns the name of a new checkpoint. It starts with the id of the process that is going to finish it.
func NewID() string { return strconv.Itoa(os.Getpid()) + "_" + strconv.FormatUint(rand.Uint64(), 36) }

// Recorder saves files in one checkpoint. Each subshell of a line has a recorder of its own, with the same ID.
type Recorder struct {
	Store Store
	ID    string
	// Label returns the checkpoint's name for the user. It is only called once there is something to save.
	Label func() string
	// IsTask is set for a fix, an edit or an agent's task. That has more time than a typed command, and makes a
	// checkpoint even if it only creates files.
	IsTask bool
	// IsSubshell is set if another recorder is going to finish the checkpoint.
	IsSubshell bool

	journal *journal // nil until there is something to save
	// waiting is what is only worth writing down if there is going to be a journal, such as a push or a new folder.
	waiting batch
	places  *places
}

// Command is what one command may do.
type Command struct {
	Targets []Target
	// Irreversible describes its effects that are not in files.
	Irreversible []string
	// Shreds are the files that it gives to shred, and ShredsUnseen says that there may be others.
	Shreds       []string
	ShredsUnseen bool
	// InBackground is set if the line does not wait for it.
	InBackground bool
	// IsTyped holds it to the short time limit.
	IsTyped bool
}

// IsEmpty reports whether a command is of no concern to a checkpoint.
func (c Command) IsEmpty() bool {
	return len(c.Targets)+len(c.Irreversible)+len(c.Shreds) == 0 && !c.ShredsUnseen
}

// Save is called just before a command runs. An error means that nothing has been saved for it.
func (r *Recorder) Save(command Command) error {
	started := startClock()
	if r.places == nil {
		r.places = newPlaces(r.Store)
	}
	limit := taskLimit
	if command.IsTyped {
		limit = typedLimit
	}

	minor := batch{irreversible: command.Irreversible, shredsUnseen: command.ShredsUnseen}
	// Half of the time is left for saving the targets that have been looked at.
	roots := r.sortTargets(command, &minor, func() bool { return started.hasPassed(limit / 2) })
	// A subshell may be gone by the time that the line has a journal, so it cannot keep a new folder in memory.
	cannotWait := r.IsSubshell && slices.ContainsFunc(minor.entries, func(e *entry) bool { return e.reason == isSaved })
	if len(roots) == 0 && !cannotWait && r.journal == nil && !r.hasJournal() {
		r.wait(minor)
		return nil
	}
	err := r.scan(newScan(r.places, command, started, limit), roots, minor)
	if r.IsTask || slices.ContainsFunc(roots, func(each root) bool { return each.was.exists() }) {
		return err
	}
	// A command that only creates files has nothing to lose.
	return nil
}

func (r *Recorder) scan(s *scan, roots []root, minor batch) error {
	if err := r.lock(waitFactor * s.limit); err != nil {
		return err
	}
	defer r.journal.unlock()
	s.journal = r.journal
	s.batch = minor
	s.batch.entries = slices.DeleteFunc(minor.entries, func(e *entry) bool {
		return e.reason != Shredded && (r.journal.entries[e.path] != nil || r.journal.wasAbsent(e.path))
	})
	return s.run(roots)
}

// Refresh forgets what is known of links and of git's files, which any program may change.
func (r *Recorder) Refresh() {
	if r.places != nil {
		r.places.close()
		r.places = nil
	}
}

// wait keeps a batch in memory.
func (r *Recorder) wait(b batch) {
	if len(r.waiting.entries) < maxWaiting {
		r.waiting.entries = append(r.waiting.entries, b.entries...)
	}
	for _, effect := range b.irreversible {
		if !slices.Contains(r.waiting.irreversible, effect) {
			r.waiting.irreversible = append(r.waiting.irreversible, effect)
		}
	}
	r.waiting.shredsUnseen = r.waiting.shredsUnseen || b.shredsUnseen
}

// hasJournal reports whether any process of the line has saved something.
func (r *Recorder) hasJournal() bool {
	return unix.Access(r.Store.path(openDir, r.ID), unix.F_OK) == nil
}

// lock opens the journal if need be, locks it, and writes down what has been waiting.
func (r *Recorder) lock(timeout time.Duration) error {
	err := r.openAndLock(timeout)
	if errors.Is(err, errFinished) {
		// The line has run copsh undo, and what it does after that is another checkpoint.
		r.journal.close()
		r.journal = nil
		err = r.openAndLock(timeout)
	}
	if err != nil {
		return err
	}
	if err := r.writeWaiting(r.journal); err != nil {
		r.journal.unlock()
		return err
	}
	return nil
}

func (r *Recorder) openAndLock(timeout time.Duration) error {
	if r.journal == nil {
		if err := r.Store.prepare(); err != nil {
			return err
		}
		// Those have to be finished before this line changes anything, or its changes would count as theirs.
		r.Store.finishAbandoned()
		opened, err := r.Store.openJournal(r.ID, os.O_CREATE)
		if err != nil {
			return err
		}
		r.journal = opened
		// Without this lock the checkpoint would only be listed too early.
		_ = flock(opened.log, unix.LOCK_SH, timeout)
	}
	return r.journal.lock(timeout)
}

// writeWaiting writes the label and what has been waiting. That is older than all that the journal has.
func (r *Recorder) writeWaiting(j *journal) error {
	b := r.waiting
	if j.label != "" && len(b.entries)+len(b.irreversible) == 0 && !b.shredsUnseen {
		return nil
	}
	if j.label == "" && j.log != nil {
		b.label = r.Label()
	}
	b.isTask = r.IsTask
	b.time = j.latest
	b.entries = nil
	isSeen := map[string]bool{}
	for _, e := range r.waiting.entries {
		if e.reason == Shredded || !isSeen[e.path] && (!e.was.exists() || j.entries[e.path] == nil) {
			b.entries = append(b.entries, e)
		}
		isSeen[e.path] = true
	}
	r.waiting = batch{}
	return j.append(&b)
}

// Close lets go of the journal, and leaves it to be finished by another recorder, or later.
func (r *Recorder) Close() {
	r.Refresh()
	if r.journal != nil {
		r.journal.close()
		r.journal = nil
	}
}

func isMissing(err error) bool { return errors.Is(err, fs.ErrNotExist) || errors.Is(err, unix.ENOTDIR) }
