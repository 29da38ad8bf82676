package history

import (
	"errors"
	"math"
	"time"

	"copsh/internal/store"
)

// errLocked is shown in place of SQLite's words for a busy store.
var errLocked = errors.New("the store is locked")

// record is a typed line on its way to the store. Until it gets there it has a provisional ID, here and in the shell's
// list, so that it can be deleted or given its status meanwhile.
type record struct {
	store.Entry
	isSlip bool
	fix    string // the line that the slip was meant to be, or ""
}

func (r record) entry() store.Entry { return r.Entry }

// Provisional IDs count up from far below those of the store.
const firstProvisionalID = math.MinInt64

func isProvisional(id int64) bool { return id < firstProvisionalID/2 }

// Start records a line that is about to run, and returns the function that records how it ended.
func (j *Journal) Start(line string) (finished func(status int)) {
	j.Sync()
	// A private question keeps the command that is chosen from its answer out of the history too.
	isPrivateByOrigin := j.sh.InPrivateLine() && !j.sh.IsPrivate(line)
	if !isPrivateByOrigin {
		j.sh.RecordHistoryLine(line)
	}
	// Sync has stored all other new lines, so this is the line's own record, or nothing if $HISTIGNORE or the like
	// has kept it out.
	fresh := j.enqueueFresh()
	j.save()
	started := time.Now()
	hadEntries := len(j.sh.History.Entries) > 0
	return func(status int) {
		h := &j.sh.History
		h.Running = false
		for _, r := range fresh {
			j.finish(r, status, time.Since(started))
		}
		wasCleared := hadEntries && len(h.Entries) == 0 && len(h.Deleted) == 0 && j.listSize() > 1
		if wasCleared && j.store != nil {
			j.explainClearing()
		}
		j.save()
	}
}

func (j *Journal) finish(r *record, status int, duration time.Duration) {
	r.Status = status
	r.HasStatus = true
	r.DurationMs = duration.Milliseconds()
	r.HasDuration = true
	j.enqueueAgain(r)
}

// enqueueAgain has a change to a record stored. One with a provisional ID is still in the queue, or is not to be
// stored, so it needs no second write.
func (j *Journal) enqueueAgain(r *record) {
	if !isProvisional(r.ID) && !j.givenUp {
		j.waiting = append(j.waiting, r)
	}
}

// save brings the store up to date with the list, as far as the store allows.
func (j *Journal) save() {
	j.listOnly = nil
	j.markSlips()
	j.enqueueFresh()
	j.enqueueDeleted()
	if len(j.waiting)+len(j.deleted)+len(j.forgotten) == 0 || !j.isUsable() {
		return
	}
	err := j.flush()
	if err != nil {
		j.handleError(err)
		return
	}
	j.lastError = nil
}

// enqueueFresh makes a record of each line that is new in the list, and returns those.
func (j *Journal) enqueueFresh() (fresh []*record) {
	entries := j.sh.History.Entries
	for i := range entries {
		e := &entries[i]
		if !e.Fresh {
			continue
		}
		e.Fresh = false
		j.provisionalID++
		e.ID = j.provisionalID
		entry := store.Entry{ID: e.ID, Line: e.Line, Dir: j.sh.Dir(false), StartedMs: time.Now().UnixMilli()}
		r := &record{Entry: entry}
		fresh = append(fresh, r)
		j.latest = r
		j.unstored[r.ID] = r
		if !j.givenUp && j.sh.SavesHistory() {
			j.waiting = append(j.waiting, r)
		}
	}
	return fresh
}

// flush writes what is waiting, in order. It stops at the first failure, and leaves the rest in the queue.
func (j *Journal) flush() error {
	// The log is overwritten in time anyway.
	if err := j.flushDeletions(); err != nil && !errors.Is(err, store.ErrLogInUse) {
		return err
	}
	for len(j.waiting) > 0 {
		err := j.write(j.waiting[0])
		if err != nil {
			return err
		}
		j.waiting = j.waiting[1:]
	}
	return nil
}

// write stores a record's line if that is new, and then what is known of how it went.
func (j *Journal) write(r *record) error {
	if isProvisional(r.ID) {
		id, err := j.store.Add(r.Entry)
		if err != nil {
			return err
		}
		j.renumber(r.ID, id)
		delete(j.unstored, r.ID)
		r.ID = id
		j.ownIDs[id] = true
	}
	if r.isSlip {
		if err := j.store.MarkSlip(r.ID, r.fix); err != nil {
			return err
		}
	}
	if !r.HasStatus {
		return nil
	}
	return j.store.Finish(r.ID, r.Status, time.Duration(r.DurationMs)*time.Millisecond)
}

// renumber gives an entry of the shell's list, if it is still there, the ID under which it has been stored.
func (j *Journal) renumber(provisional, stored int64) {
	entries := j.sh.History.Entries
	for i := len(entries) - 1; i >= 0; i-- {
		if entries[i].ID == provisional {
			entries[i].ID = stored
			return
		}
	}
}

// isUsable reports whether the store is open and worth a try. One that was busy is not waited for again
// until it is free.
func (j *Journal) isUsable() bool {
	if j.store == nil {
		return false
	}
	return !errors.Is(j.lastError, errLocked) || !j.store.IsLocked()
}

// handleError gives up on a store that cannot recover by itself. It warns of a temporary failure only once,
// until a write has succeeded again.
func (j *Journal) handleError(err error) {
	if !store.IsTemporary(err) {
		j.warn(err, "history is not being saved")
		j.givenUp = true
		j.waiting = nil
		j.deleted = nil
		j.forgotten = nil
		j.closeStore()
		return
	}
	consequence := "history is not being saved for now"
	if store.IsBusy(err) {
		err = errLocked
		consequence = "the history is saved once it is free"
	}
	if j.lastError == nil {
		j.warn(err, consequence)
	}
	j.lastError = err
}
