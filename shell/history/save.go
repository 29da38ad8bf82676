package history

import (
	"errors"
	"slices"
	"time"

	"copsh/internal/store"
)

// errLocked is shown in place of SQLite's words for a busy store.
var errLocked = errors.New("the store is locked")

// record is a line on its way to the store. Until it gets there its ID is negative, here and in the shell's list,
// so that it can be deleted or given its status meanwhile.
type record struct {
	store.Entry
	ended    bool
	duration time.Duration
}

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
	return func(status int) {
		j.sh.History.Running = false
		for _, r := range fresh {
			j.finish(r, status, time.Since(started))
		}
		j.save()
	}
}

func (j *Journal) finish(r *record, status int, duration time.Duration) {
	r.Status = status
	r.duration = duration
	r.ended = true
	// A record with a negative ID is still in the queue, or has been deleted, so it needs no second write.
	if r.ID > 0 && !j.givenUp {
		j.archive.finish(r.ID, status)
		j.waiting = append(j.waiting, r)
	}
}

// save brings the store up to date with the list, as far as the store allows.
func (j *Journal) save() {
	j.enqueueFresh()
	j.enqueueDeleted()
	if len(j.waiting)+len(j.deleted) == 0 || !j.isUsable() {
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
		if j.givenUp || !j.sh.SavesHistory() {
			continue
		}
		j.provisionalID--
		e.ID = j.provisionalID
		entry := store.Entry{ID: e.ID, Line: e.Line, Dir: j.sh.Dir(false), StartedMs: time.Now().UnixMilli()}
		fresh = append(fresh, &record{Entry: entry})
	}
	j.waiting = append(j.waiting, fresh...)
	return fresh
}

// enqueueDeleted takes over the deletions that the history builtin has made in the list.
func (j *Journal) enqueueDeleted() {
	for _, id := range j.sh.History.Deleted {
		j.archive.forget(id)
		j.waiting = slices.DeleteFunc(j.waiting, func(r *record) bool { return r.ID == id })
		if id > 0 && !j.givenUp {
			j.deleted = append(j.deleted, id)
		}
	}
	j.sh.History.Deleted = nil
}

// flush writes what is waiting, in order. It stops at the first failure, and leaves the rest in the queue.
func (j *Journal) flush() error {
	for len(j.deleted) > 0 {
		err := j.store.Delete(j.deleted[0])
		if err != nil {
			return err
		}
		j.deleted = j.deleted[1:]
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

// write stores a record's line if that is new, and its status if the command has ended.
func (j *Journal) write(r *record) error {
	if r.ID < 0 {
		id, err := j.store.Add(r.Entry)
		if err != nil {
			return err
		}
		j.renumber(r.ID, id)
		r.ID = id
		j.ownIDs[id] = true
		j.archive.add(r.Entry)
	}
	if !r.ended {
		return nil
	}
	return j.store.Finish(r.ID, r.Status, r.duration)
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
