package history

import (
	"context"
	"maps"
	"slices"
	"time"

	"copsh/internal/store"
	"copsh/internal/sys/workdir"
)

// enqueueDeleted takes over the deletions that the history builtin has made in the list.
func (j *Journal) enqueueDeleted() {
	h := &j.sh.History
	for _, id := range h.Deleted {
		j.dropRecords(func(r *record) bool { return r.ID == id })
		if !isProvisional(id) && !j.givenUp {
			j.deleted = append(j.deleted, id)
			j.isUsersDeletion = j.isUsersDeletion || len(h.Forgotten) > 0
		}
	}
	h.Deleted = nil
}

func (j *Journal) dropRecords(drop func(*record) bool) {
	j.waiting = slices.DeleteFunc(j.waiting, drop)
	maps.DeleteFunc(j.unstored, func(_ int64, r *record) bool { return drop(r) })
}

// Forget removes every copy of a line from the store and from this shell's list. If the store is out of order for now,
// it says why, and the line is removed from there later. keptIn is a history file of bash's that has the line too, and
// is left as it is, or "".
func (j *Journal) Forget(line string) (keptIn string, err error) {
	err = j.forget(line)
	return j.fileWith(line), err
}

// fileWith returns the user's own $HISTFILE or else bash's file, if that has a line, and otherwise "".
func (j *Journal) fileWith(line string) string {
	// Millions of lines are read in this time.
	ctx, cancel := context.WithTimeout(context.Background(), 2*time.Second)
	defer cancel()
	usual, stamped := j.bashHistory()
	paths := []string{usual}
	if custom := j.sh.CustomHistoryFile(); custom != "" {
		paths = []string{j.sh.Path(custom), usual}
	}
	for _, path := range paths {
		for e := range untilFailure(store.SearchBashFile(ctx, store.Query{Exact: line}, path, stamped)) {
			if e.Line == line {
				return path
			}
		}
	}
	return ""
}

func (j *Journal) forget(line string) error {
	j.sh.History.ForgetLine(line)
	j.dropRecords(func(r *record) bool { return r.Line == line })
	for _, r := range j.unstored {
		if r.fix == line {
			r.fix = ""
		}
	}
	j.listOnly = nil
	if j.givenUp {
		return nil
	}
	j.forgotten = append(j.forgotten, line)
	j.isUsersDeletion = true
	if !j.isUsable() {
		return j.lastError
	}
	defer j.upkeep.request()
	return j.flushDeletions()
}

func (j *Journal) flushDeletions() error {
	remove := j.store.Delete
	if j.isUsersDeletion {
		remove = j.store.ForgetEntry
	}
	for len(j.deleted) > 0 {
		if err := remove(j.deleted[0]); err != nil {
			return err
		}
		j.deleted = j.deleted[1:]
	}
	for len(j.forgotten) > 0 {
		if err := j.store.ForgetLine(j.forgotten[0]); err != nil {
			return err
		}
		j.forgotten = j.forgotten[1:]
	}
	if !j.isUsersDeletion {
		return nil
	}
	j.isUsersDeletion = false
	return j.store.EmptyLog()
}

// explainClearing follows a typed `history -c`, which may be meant to get rid of a secret. Emptying the store would be
// wrong, since many set-ups clear the list at each prompt only to read it again.
func (j *Journal) explainClearing() {
	files := workdir.AbbreviateHome(store.Path(j.dir), j.sh.Get("HOME")) + "*"
	j.user.Warn("copsh: history -c has emptied only this shell's list, and the lines are still stored",
		"to remove one, find it with Ctrl-R and press Shift-Del or F8; to remove all, exit and delete "+files)
}
