package history

import (
	"context"
	"slices"

	"copsh/internal/store"
	historylist "copsh/interp/history"
)

const (
	// defaultListSize is how many stored lines a new shell's list starts with, where $HISTSIZE does not say. If that
	// asks for more, the others are loaded only when they are needed.
	defaultListSize = 2000
	// maxListSize bounds the memory of a list whose $HISTSIZE has no limit. Searches reach further.
	maxListSize = 100_000
)

// listSize returns how many stored lines the shell's list starts with.
func (j *Journal) listSize() int {
	_, set := j.sh.Lookup("HISTSIZE")
	if !set {
		return defaultListSize
	}
	size, limited := j.sh.LimitVariable("HISTSIZE")
	if !limited {
		return maxListSize
	}
	return max(min(size, maxListSize), 1)
}

// fillList puts the latest stored lines before those that the list has.
func (j *Journal) fillList(atStart bool) error {
	s := j.store
	lastID := j.lastIDAtStart
	size := j.listSize()
	loaded, err := readLatest(s, min(size, defaultListSize), func(id int64) bool { return id <= lastID })
	if err != nil || len(loaded) == 0 {
		return err
	}
	total := len(loaded)
	if total == defaultListSize && size > total {
		total, err = s.CountUpTo(size)
		if err != nil {
			return err
		}
	}

	h := &j.sh.History
	own := h.Entries
	if atStart {
		// Lines that a start-up file has read with history -r come from bash's file, which the store has imported.
		own = slices.DeleteFunc(own, func(e historylist.Entry) bool { return !e.Fresh })
	}
	h.Entries = nil
	h.Defer(max(total-len(loaded), 0), olderLoader(s, lastID, loaded))
	j.sh.AppendHistory(slices.Concat(loaded, own)...)
	h.InFile = historylist.AllSeen
	return nil
}

// olderLoader returns the function that reads the entries up to an ID, other than those that are loaded.
func olderLoader(s *store.Store, lastID int64, loaded []historylist.Entry) func(count int) []historylist.Entry {
	return func(count int) []historylist.Entry {
		isLoaded := map[int64]bool{}
		for _, e := range loaded {
			isLoaded[e.ID] = true
		}
		// A failure only makes the list shorter. The next write will meet it too, and report it.
		older, _ := readLatest(s, count, func(id int64) bool { return id <= lastID && !isLoaded[id] })
		return older
	}
}

// readLatest returns the latest stored entries whose IDs pass a test, the oldest first.
func readLatest(s *store.Store, count int, keep func(id int64) bool) (entries []historylist.Entry, err error) {
	for e, searchErr := range s.Search(context.Background(), store.Query{}) {
		err = searchErr
		if err == nil && keep(e.ID) {
			entries = append(entries, listEntry(e))
		}
		if len(entries) == count {
			break
		}
	}
	slices.Reverse(entries)
	return entries, err
}

func listEntry(e store.Entry) historylist.Entry {
	return historylist.Entry{Line: e.Line, Time: e.StartedMs / 1000, ID: e.ID}
}

// fetchForeign adds to the list the lines that other shells have stored since the last call.
func (j *Journal) fetchForeign() error {
	fetched, err := j.store.TypedAfter(j.lastFetchedID, maxListSize)
	if err != nil || len(fetched) == 0 {
		return err
	}
	j.lastFetchedID = fetched[len(fetched)-1].ID
	fetched = slices.DeleteFunc(fetched, func(e store.Entry) bool { return j.ownIDs[e.ID] })
	clear(j.ownIDs)
	for _, e := range j.withoutListed(fetched) {
		entry := listEntry(e)
		entry.Foreign = true
		j.sh.AppendHistory(entry)
	}
	return nil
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

// Lines returns the history for walking through, up to date. Other shells' lines come before all that was typed here,
// so that Up gives the last command of this one.
func (j *Journal) Lines() []string {
	j.Sync()
	var earlier, foreign, typed []string
	for _, e := range j.sh.History.Entries {
		afterStart := len(typed)+len(foreign) > 0 || e.ID > j.lastIDAtStart || isProvisional(e.ID)
		switch {
		case e.Foreign:
			foreign = append(foreign, e.Line)
		case afterStart:
			typed = append(typed, e.Line)
		default:
			earlier = append(earlier, e.Line)
		}
	}
	return slices.Concat(earlier, foreign, typed)
}
