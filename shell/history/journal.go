// Package history keeps an interactive shell's history in step with the store, and so with other shells.
// If the store fails, the history goes on in memory, and is stored when that is possible again.
//
// Lines are kept in three places. The list is the shell's own, which the history builtin shows. The store is the
// database that all shells share. The archive is a copy of the store's latest lines in memory, for searching.
//
// Start with [Journal]. save.go writes the list to the store, and search.go answers the editor.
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

// defaultListSize is how many stored lines a new shell's list starts with, where $HISTSIZE does not say.
const defaultListSize = 2000

// busyTimeout is how long a line waits for another shell's write.
const busyTimeout = 3 * time.Second

// Journal is the history of one shell.
type Journal struct {
	sh    *interp.Shell
	user  Warner
	dir   string       // where the store is
	store *store.Store // nil until it has been opened, and once it has been given up

	lastError error // a temporary failure that the user has been warned of, until a write succeeds
	givenUp   bool  // the store has failed for good

	lastIDAtStart int64          // the entries up to this ID were there when the store was opened
	lastFetchedID int64          // the entries up to this ID have been fetched
	ownIDs        map[int64]bool // the later entries that this shell wrote
	archive       archive

	waiting       []*record // lines, or their exit statuses, that have yet to be stored
	deleted       []int64   // stored lines that have yet to be removed
	provisionalID int64     // the last negative ID that was given to a record
}

// Warner tells the user of a problem, and of what it means for them.
type Warner interface {
	Warn(message, consequence string)
}

func (j *Journal) warn(err error, consequence string) {
	j.user.Warn("copsh: "+err.Error(), consequence)
}

// Open fills a shell's history list. Call it after the start-up files, since they may set $HISTFILE and $HISTSIZE.
func Open(sh *interp.Shell, user Warner) *Journal {
	j := &Journal{sh: sh, user: user, dir: config.StateDir(sh.Get), ownIDs: map[int64]bool{}}
	if path := sh.CustomHistoryFile(); path != "" {
		if err := sh.LoadHistory(path, false); err != nil && !errors.Is(err, fs.ErrNotExist) {
			j.warn(&fs.PathError{Op: "read", Path: path, Err: err}, "its lines are not in the history")
		}
	}
	stored := j.connect()
	if len(stored) > 0 && sh.CustomHistoryFile() == "" {
		// Lines that a start-up file has read with history -r come from bash's file, which the store has imported.
		sh.History.Entries = slices.DeleteFunc(sh.History.Entries, func(e historylist.Entry) bool { return !e.Fresh })
		j.appendToList(stored, false)
		sh.History.InFile = historylist.AllSeen
	}
	return j
}

// connect opens the store, and returns its latest lines. After a failure the store is left closed.
func (j *Journal) connect() []store.Entry {
	stored, err := j.openAndRead()
	if err != nil {
		j.closeStore()
		j.handleError(err)
		return nil
	}
	if len(stored) > 0 {
		j.lastFetchedID = stored[len(stored)-1].ID
		j.lastIDAtStart = j.lastFetchedID
		j.archive.start(j.store, stored)
	}
	return stored
}

func (j *Journal) openAndRead() ([]store.Entry, error) {
	var err error
	j.store, err = store.Open(j.dir, busyTimeout)
	if err != nil {
		return nil, err
	}
	_, err = j.store.ImportOnce(context.Background(), "bash", j.readBashHistory)
	if err != nil && !errors.Is(err, store.ErrImported) {
		return nil, err
	}
	return j.store.Between(context.Background(), 0, math.MaxInt64, j.listSize())
}

// reconnect retries a store that could not be opened. Its lines go before those that were typed meanwhile.
func (j *Journal) reconnect() {
	if j.store != nil || j.givenUp {
		return
	}
	if errors.Is(j.lastError, errLocked) && store.IsLockedIn(j.dir) {
		return
	}
	stored := j.connect()
	if len(stored) == 0 || j.sh.CustomHistoryFile() != "" {
		return
	}
	h := &j.sh.History
	typed := h.Entries
	h.Entries = nil
	j.appendToList(stored, false)
	j.sh.AppendHistory(typed...)
	h.InFile = historylist.AllSeen
}

func (j *Journal) readBashHistory(yield func(store.Entry, error) bool) {
	path := j.sh.ExpandTilde(interp.DefaultHistoryFile)
	entries, err := j.sh.ReadHistoryFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		j.warn(&fs.PathError{Op: "read", Path: path, Err: err}, "bash's history was not imported")
	}
	for _, e := range entries {
		if !yield(store.Entry{Line: e.Line, StartedMs: e.Time * 1000}, nil) {
			return
		}
	}
}

// listSize returns how many stored lines the shell's list starts with.
func (j *Journal) listSize() int {
	_, set := j.sh.Lookup("HISTSIZE")
	if !set {
		return defaultListSize
	}
	size, limited := j.sh.LimitVariable("HISTSIZE")
	if !limited {
		return maxSearched
	}
	return max(min(size, maxSearched), 1)
}

// appendToList adds stored lines to the shell's list. foreign marks them as coming from another running shell.
func (j *Journal) appendToList(stored []store.Entry, foreign bool) {
	entries := make([]historylist.Entry, len(stored))
	for i, e := range stored {
		entries[i] = historylist.Entry{Line: e.Line, Time: e.StartedMs / 1000, ID: e.ID, Foreign: foreign}
	}
	j.sh.AppendHistory(entries...)
}

func (j *Journal) closeStore() {
	if j.store != nil {
		j.archive.stop()
		_ = j.store.Close() // each line has been committed
		j.store = nil
	}
}

// Close makes a last attempt to store what is waiting, and closes the store.
func (j *Journal) Close() {
	j.reconnect()
	j.save()
	if len(j.waiting) > 0 {
		j.warn(j.lastError, "the last lines of the history were not saved")
	}
	j.closeStore()
}

// Sync stores what the builtins have changed, and adds the lines of other shells.
func (j *Journal) Sync() {
	j.reconnect()
	j.save()
	if !j.isUsable() {
		return
	}
	fetched, err := j.store.Between(context.Background(), j.lastFetchedID, math.MaxInt64, maxSearched)
	if err != nil {
		j.handleError(err)
		return
	}
	if len(fetched) == 0 {
		return
	}
	j.lastFetchedID = fetched[len(fetched)-1].ID
	fetched = slices.DeleteFunc(fetched, func(e store.Entry) bool { return j.ownIDs[e.ID] })
	clear(j.ownIDs)
	j.archive.add(fetched...)
	j.appendToList(j.withoutListed(fetched), true)
}

// withoutListed drops the fetched lines that the end of the list already has from a file. A user who shares lines
// through `history -a; history -n` would otherwise get each of them twice.
func (j *Journal) withoutListed(fetched []store.Entry) []store.Entry {
	entries := j.sh.History.Entries
	start := max(len(entries)-len(fetched)-1, 0)
	listed := map[string]bool{}
	for _, e := range entries[start:] {
		if e.ID == 0 {
			listed[e.Line] = true
		}
	}
	return slices.DeleteFunc(fetched, func(e store.Entry) bool { return listed[e.Line] })
}
