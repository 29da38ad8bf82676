// Package history keeps an interactive shell's history in step with the store, and so with other shells.
// If the store fails, the history goes on in memory, and is stored when that is possible again.
package history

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
	historylist "copsh/interp/history"
)

// recalled is how many stored lines a new shell's list starts with, where $HISTSIZE does not say.
const recalled = 2000

// busyTimeout is how long a line waits for another shell's write.
const busyTimeout = 3 * time.Second

// Journal is the history of one shell.
type Journal struct {
	sh    *interp.Shell
	warn  func(err error, consequence string)
	dir   string
	store *store.Store // nil until it has been opened, and once it has been given up

	trouble error // what the user has been warned of, until a write succeeds
	givenUp bool

	first   int64          // the entries up to this ID were there at the start
	seen    int64          // the entries up to this ID have been fetched
	own     map[int64]bool // the later ones that this shell wrote
	archive archive

	waiting       []*record // lines, or ends of lines, that have yet to be stored
	deleted       []int64   // stored lines that have yet to be removed
	provisionalID int64     // the last that was given to a record
}

// Open fills a shell's history. It comes after the start-up files, which say where that is and how long.
func Open(sh *interp.Shell, warn func(err error, consequence string)) *Journal {
	j := &Journal{sh: sh, warn: warn, dir: config.StateDir(sh.Get), own: map[int64]bool{}}
	if path := sh.OwnHistoryFile(); path != "" {
		if err := sh.LoadHistory(path, false); err != nil && !errors.Is(err, fs.ErrNotExist) {
			warn(&fs.PathError{Op: "read", Path: path, Err: err}, "its lines are not in the history")
		}
	}
	stored := j.connect()
	if len(stored) > 0 && sh.OwnHistoryFile() == "" {
		// What the start-up files have read is bash's file again, and the store holds that.
		sh.History.Entries = slices.DeleteFunc(sh.History.Entries, func(e historylist.Entry) bool { return !e.Fresh })
		j.list(stored, false)
		sh.History.InFile = historylist.AllSeen
	}
	return j
}

// connect opens the store, and returns its latest lines. After a failure the store is still closed.
func (j *Journal) connect() []store.Entry {
	var stored []store.Entry
	var err error
	j.store, err = store.Open(j.dir, busyTimeout)
	if err == nil {
		err = j.store.ImportOnce("bash", j.readBashHistory)
	}
	if err == nil {
		stored, err = j.store.Between(context.Background(), 0, math.MaxInt64, j.listSize())
	}
	if err != nil {
		j.close()
		j.fail(err)
		return nil
	}
	if len(stored) > 0 {
		j.seen = stored[len(stored)-1].ID
		j.first = j.seen
		j.archive.start(j.store, stored)
	}
	return stored
}

// reconnect tries again a store that could not be opened. Its lines go before those that were typed meanwhile.
func (j *Journal) reconnect() {
	if j.store != nil || j.givenUp {
		return
	}
	if errors.Is(j.trouble, errLocked) && store.IsLockedIn(j.dir) {
		return
	}
	stored := j.connect()
	if len(stored) == 0 || j.sh.OwnHistoryFile() != "" {
		return
	}
	h := &j.sh.History
	typed := h.Entries
	h.Entries = nil
	j.list(stored, false)
	j.sh.AppendHistory(typed...)
	h.InFile = historylist.AllSeen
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

// listSize returns how many stored lines the shell's list starts with.
func (j *Journal) listSize() int {
	_, set := j.sh.Lookup("HISTSIZE")
	if !set {
		return recalled
	}
	size, limited := j.sh.LimitVariable("HISTSIZE")
	if !limited {
		return searched
	}
	return max(min(size, searched), 1)
}

func (j *Journal) list(stored []store.Entry, foreign bool) {
	entries := make([]historylist.Entry, len(stored))
	for i, e := range stored {
		entries[i] = historylist.Entry{Line: e.Line, Time: e.StartedMs / 1000, ID: e.ID, Foreign: foreign}
	}
	j.sh.AppendHistory(entries...)
}

func (j *Journal) close() {
	if j.store != nil {
		j.archive.stop()
		_ = j.store.Close() // each line has been committed
		j.store = nil
	}
}

// Close stores what is left to store.
func (j *Journal) Close() {
	j.reconnect()
	j.save()
	if len(j.waiting) > 0 {
		j.warn(j.trouble, "the last lines of the history were not saved")
	}
	j.close()
}

// Sync stores what the builtins have changed, and adds the lines of other shells.
func (j *Journal) Sync() {
	j.reconnect()
	j.save()
	if !j.isUsable() {
		return
	}
	fetched, err := j.store.Between(context.Background(), j.seen, math.MaxInt64, searched)
	if err != nil {
		j.fail(err)
		return
	}
	if len(fetched) == 0 {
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
