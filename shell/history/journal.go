// Package history keeps an interactive shell's history in step with the store, and so with other shells.
// If the store fails, the history goes on in memory, and is stored when that is possible again.
//
// Lines are kept in two places. The list is the shell's own, which the history builtin shows. The store is the
// database that all shells share.
//
// Start with [Journal]. save.go writes the list to the store, list.go fills the list from it, and find.go and
// suggest.go answer the editor, also with the lines that only the list has (listonly.go).
package history

import (
	"errors"
	"io/fs"
	"sync/atomic"
	"time"

	"copsh/internal/config"
	"copsh/internal/store"
	"copsh/interp"
)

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
	upkeep        *upkeep        // nil while the store is not open

	unstored      map[int64]*record // the typed lines that the store does not have, by their provisional IDs
	provisionalID int64             // the last one that was given to a record
	latest        *record           // the last typed line
	slips         slipQueue

	listOnly  *listOnly // the result of onlyInList, or nil if that may have changed
	fileLines fileLines
	// missed holds a prefix for which there is nothing to suggest. It is replaced whenever listOnly is made.
	missed *atomic.Pointer[string]

	waiting   []*record // lines, or how they ended, that have yet to be stored
	deleted   []int64   // stored entries that have yet to be removed
	forgotten []string  // lines of which every copy has yet to be removed
	// isUsersDeletion says that the user has asked for those to go, so that no trace may stay. fc deletes entries too.
	isUsersDeletion bool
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
	j := &Journal{
		sh: sh, user: user, dir: config.StateDir(sh.Get),
		ownIDs: map[int64]bool{}, unstored: map[int64]*record{}, provisionalID: firstProvisionalID,
	}
	if path := sh.CustomHistoryFile(); path != "" {
		if err := sh.LoadHistory(path, false); err != nil && !errors.Is(err, fs.ErrNotExist) {
			j.warn(&fs.PathError{Op: "read", Path: path, Err: err}, "its lines are not in the history")
		}
	}
	j.connect(true)
	return j
}

// connect opens the store, and puts its latest lines into the list. After a failure the store is left closed.
func (j *Journal) connect(atStart bool) {
	err := j.openStore()
	if err == nil && j.sh.CustomHistoryFile() == "" {
		err = j.fillList(atStart)
	}
	if err != nil {
		j.closeStore()
		j.handleError(err)
		return
	}
	j.upkeep = startUpkeep(j.store)
}

func (j *Journal) openStore() (err error) {
	j.store, err = store.Open(j.dir, busyTimeout)
	if err != nil {
		return err
	}
	unreadable, err := j.store.ImportBash(j.bashHistory())
	if err != nil {
		return err
	}
	if unreadable != nil {
		j.warn(unreadable, "bash's history was not imported")
	}
	j.lastIDAtStart, err = j.store.LastID()
	j.lastFetchedID = j.lastIDAtStart
	return err
}

// bashHistory returns the path of bash's history file, and whether $HISTTIMEFORMAT is set.
func (j *Journal) bashHistory() (path string, stamped bool) {
	_, stamped = j.sh.Lookup("HISTTIMEFORMAT")
	return j.sh.Path(j.sh.ExpandTilde(interp.DefaultHistoryFile)), stamped
}

// reconnect retries a store that could not be opened.
func (j *Journal) reconnect() {
	if j.store != nil || j.givenUp {
		return
	}
	if errors.Is(j.lastError, errLocked) && store.IsLockedIn(j.dir) {
		return
	}
	j.connect(false)
}

func (j *Journal) closeStore() {
	if j.upkeep != nil {
		j.upkeep.stop()
		j.upkeep = nil
	}
	if j.store != nil {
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
	if j.store != nil && j.lastError == nil {
		hurryImport(j.store)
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
	j.upkeep.request()
	if err := j.fetchForeign(); err != nil {
		j.handleError(err)
	}
}
