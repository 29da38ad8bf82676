// Package journal keeps an interactive shell's history in step with the store, and so with other shells.
// If the store fails, the history goes on in memory.
package journal

import (
	"context"
	"errors"
	"io/fs"
	"math"
	"slices"
	"time"

	"copsh/internal/config"
	"copsh/internal/store"
	"copsh/interp"
	"copsh/interp/history"
)

// recalled is how many stored lines a new shell's list starts with, where $HISTSIZE does not say.
const recalled = 2000

// patience is how long a line waits for another shell's write.
const patience = 3 * time.Second

// Journal is the history of one shell.
type Journal struct {
	sh    *interp.Shell
	warn  func(err error, consequence string)
	store *store.Store // nil once it has failed

	first   int64          // the entries up to this ID were there at the start
	seen    int64          // the entries up to this ID have been fetched
	own     map[int64]bool // the later ones that this shell wrote
	waiting []store.Entry  // lines that found the store busy
	locked  bool           // the last write ran out of patience
	archive archive
}

// Open fills a shell's history. It comes after the start-up files, which say where that is and how long.
func Open(sh *interp.Shell, warn func(err error, consequence string)) *Journal {
	j := &Journal{sh: sh, warn: warn, own: map[int64]bool{}}
	if path := sh.OwnHistoryFile(); path != "" {
		if err := sh.LoadHistory(path, false); err != nil && !errors.Is(err, fs.ErrNotExist) {
			warn(&fs.PathError{Op: "read", Path: path, Err: err}, "its lines are not in the history")
		}
	}
	var err error
	if j.store, err = store.Open(config.StateDir(sh.Get), patience); err == nil {
		err = j.store.ImportOnce("bash", j.readBashHistory)
	}
	if err == nil {
		err = j.load()
	}
	if err != nil {
		j.fail(err)
	}
	return j
}

func (j *Journal) readBashHistory() (imported []store.Entry) {
	path := j.sh.ExpandTilde(interp.UsualHistoryFile)
	entries, err := j.sh.ReadHistoryFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		j.warn(&fs.PathError{Op: "read", Path: path, Err: err}, "bash's history was not imported")
	}
	for _, e := range entries {
		imported = append(imported, store.Entry{Line: e.Line, StartedMs: e.Time * 1000})
	}
	return imported
}

func (j *Journal) load() error {
	size, limited := j.sh.Limit("HISTSIZE")
	if _, set := j.sh.Lookup("HISTSIZE"); !set {
		size = recalled
	} else if !limited {
		size = searched
	}
	stored, err := j.store.Between(context.Background(), 0, math.MaxInt64, max(min(size, searched), 1))
	if err != nil || len(stored) == 0 {
		return err
	}
	j.seen = stored[len(stored)-1].ID
	j.first = j.seen
	j.archive.start(j.store, stored)
	if j.sh.OwnHistoryFile() == "" {
		// What the start-up files have read is bash's file again, and the store holds that.
		j.sh.History.Entries = slices.DeleteFunc(j.sh.History.Entries, func(e history.Entry) bool { return !e.Fresh })
		j.list(stored, false)
		j.sh.History.InFile = history.AllSeen
	}
	return nil
}

func (j *Journal) list(stored []store.Entry, foreign bool) {
	entries := make([]history.Entry, len(stored))
	for i, e := range stored {
		entries[i] = history.Entry{Line: e.Line, Time: e.StartedMs / 1000, ID: e.ID, Foreign: foreign}
	}
	j.sh.AppendHistory(entries...)
}

func (j *Journal) fail(err error) {
	j.warn(err, "history is not being saved")
	j.close()
}

func (j *Journal) close() {
	if j.store != nil {
		j.archive.stop()
		_ = j.store.Close() // each line has been committed
		j.store = nil
	}
}

// check gives up on a store that has failed. One that was only busy gets another try once it is free.
func (j *Journal) check(err error) {
	switch {
	case store.IsBusy(err) && !j.locked:
		j.locked = true
		j.warn(errors.New("the store is locked"), "the history is saved once it is free")
	case err != nil && !store.IsBusy(err):
		j.fail(err)
	}
}

// blocked reports whether a write would only have to wait again.
func (j *Journal) blocked() bool {
	j.locked = j.locked && j.store != nil && j.store.IsLocked()
	return j.locked
}

// Close stores what is left to store.
func (j *Journal) Close() {
	if j.save(); len(j.waiting) > 0 && j.store != nil {
		j.warn(errors.New("the store is locked"), "the last lines of the history were not saved")
	}
	j.close()
}

// Sync stores what the builtins have changed, and adds the lines of other shells.
func (j *Journal) Sync() {
	if j.save(); j.store == nil {
		return
	}
	fetched, err := j.store.Between(context.Background(), j.seen, math.MaxInt64, searched)
	if j.check(err); len(fetched) == 0 {
		return
	}
	j.seen = fetched[len(fetched)-1].ID
	fetched = slices.DeleteFunc(fetched, func(e store.Entry) bool { return j.own[e.ID] })
	clear(j.own)
	j.archive.add(fetched...)
	// A set-up that shares lines through history -n has brought the same ones already.
	entries, known := j.sh.History.Entries, map[string]bool{}
	for _, e := range entries[max(len(entries)-len(fetched)-1, 0):] {
		known[e.Line] = known[e.Line] || e.ID == 0
	}
	j.list(slices.DeleteFunc(fetched, func(e store.Entry) bool { return known[e.Line] }), true)
}

// Start records a line that is about to run, and returns the function that records how it ended.
func (j *Journal) Start(line string) (finished func(status int)) {
	h := &j.sh.History
	j.Sync()
	j.sh.Remember(line)
	j.save()
	started, id := time.Now(), int64(0)
	if h.Running {
		id = h.Entries[len(h.Entries)-1].ID
	}
	return func(status int) {
		if h.Running = false; id != 0 && j.store != nil && !j.blocked() {
			j.archive.finish(id, status)
			j.check(j.store.Finish(id, status, time.Since(started)))
		}
		j.save()
	}
}

// save brings the store up to date with the list.
func (j *Journal) save() {
	h := &j.sh.History
	for ; len(h.Deleted) > 0; h.Deleted = h.Deleted[1:] {
		if j.archive.forget(h.Deleted[0]); j.blocked() {
			break
		} else if j.store != nil {
			if err := j.store.Delete(h.Deleted[0]); err != nil {
				j.check(err)
				break
			}
		}
	}
	for len(j.waiting) > 0 && j.add(&j.waiting[0]) {
		j.waiting = j.waiting[1:]
	}
	for i := range h.Entries {
		if e := &h.Entries[i]; e.Fresh {
			stored := store.Entry{Line: e.Line, Dir: j.sh.Dir(false), StartedMs: time.Now().UnixMilli()}
			if e.Fresh = false; !j.sh.SavesHistory() {
				continue
			}
			if len(j.waiting) > 0 || !j.add(&stored) {
				j.waiting = append(j.waiting, stored)
			}
			e.ID = stored.ID
		}
	}
}

// add stores an entry, and reports false if that should be tried again.
func (j *Journal) add(e *store.Entry) bool {
	if j.store == nil || j.blocked() {
		return j.store == nil
	}
	var err error
	if e.ID, err = j.store.Add(*e); err == nil {
		j.own[e.ID] = true
		j.archive.add(*e)
	}
	j.check(err)
	return !store.IsBusy(err)
}
