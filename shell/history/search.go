package history

import (
	"context"
	"iter"
	"slices"
	"strings"
	"sync/atomic"

	"copsh/internal/store"
)

// maxSearched is how many of the latest stored lines suggestions and searches reach, whatever $HISTSIZE is.
const maxSearched = 100_000

// statusNotFound is the status of a line whose command does not exist, which is never worth suggesting.
const statusNotFound = 127

// archive holds the stored lines in memory, since a query for each key would be too slow.
type archive struct {
	recent  []store.Entry
	older   atomic.Pointer[[]store.Entry] // read in the background, while the first prompt is already up
	deleted map[int64]bool                // the IDs that searches skip
	cancel  context.CancelFunc            // stops the reading of older
}

// start takes the latest entries, of which there must be at least one, and begins to read the older ones.
func (a *archive) start(s *store.Store, recent []store.Entry) {
	ctx, cancel := context.WithCancel(context.Background())
	a.cancel = cancel
	a.recent = recent
	before := recent[0].ID
	limit := maxSearched - len(recent)
	go func() {
		// A failure is not reported, since its only effect is that searches reach less far.
		older, err := readInBatches(ctx, s, before, limit)
		if err == nil {
			a.older.Store(&older)
		}
	}()
}

// readInBatches returns the latest entries before an ID, the oldest first. One long read would keep every shell
// from writing to a store that has a rollback journal.
func readInBatches(ctx context.Context, s *store.Store, before int64, limit int) ([]store.Entry, error) {
	const batchSize = 5000
	var batches [][]store.Entry
	for ; limit > 0; limit -= batchSize {
		batch, err := s.Between(ctx, 0, before, min(limit, batchSize))
		if err != nil {
			return nil, err
		}
		if len(batch) == 0 {
			break
		}
		batches = append(batches, batch)
		before = batch[0].ID
	}
	slices.Reverse(batches)
	return slices.Concat(batches...), nil
}

func (a *archive) stop() {
	if a.cancel != nil {
		a.cancel()
	}
}

// add appends entries. It drops the oldest now and then, so that memory is bounded in a shell that runs for months.
func (a *archive) add(entries ...store.Entry) {
	const slack = maxSearched / 10
	a.recent = append(a.recent, entries...)
	if len(a.recent) > maxSearched+slack {
		a.recent = slices.Clone(a.recent[len(a.recent)-maxSearched:])
		a.older.Store(nil)
	}
}

// finish records the exit status of an entry.
func (a *archive) finish(id int64, status int) {
	for i, e := range slices.Backward(a.recent) {
		if e.ID == id {
			a.recent[i].Status = status
			return
		}
	}
}

func (a *archive) forget(id int64) {
	if a.deleted == nil {
		a.deleted = map[int64]bool{}
	}
	a.deleted[id] = true
}

// matching yields the entries whose lines pass a test, the latest first. The lines that only the list has,
// such as those of the user's own history file, come after the latest stored ones.
func (j *Journal) matching(test func(line string) bool) iter.Seq[store.Entry] {
	return func(yield func(store.Entry) bool) {
		if !j.archive.yieldMatching(j.archive.recent, test, yield) {
			return
		}
		for _, e := range slices.Backward(j.sh.History.Entries) {
			isStored := e.ID > 0
			if isStored || !test(e.Line) {
				continue
			}
			if !yield(store.Entry{Line: e.Line}) {
				return
			}
		}
		if older := j.archive.older.Load(); older != nil {
			j.archive.yieldMatching(*older, test, yield)
		}
	}
}

// yieldMatching yields those of some entries that pass a test, the last first. It reports false once yield has.
func (a *archive) yieldMatching(entries []store.Entry, test func(string) bool, yield func(store.Entry) bool) bool {
	for i := len(entries) - 1; i >= 0; i-- {
		e := &entries[i]
		if !test(e.Line) || a.deleted[e.ID] {
			continue
		}
		if !yield(*e) {
			return false
		}
	}
	return true
}

// Suggest returns the latest longer line that starts with prefix, or "". One that was run in the current directory
// is preferred to any other.
func (j *Journal) Suggest(prefix string) string {
	extendsPrefix := func(line string) bool { return len(line) > len(prefix) && strings.HasPrefix(line, prefix) }
	dir := j.sh.Dir(false)
	elsewhere := ""
	for e := range j.matching(extendsPrefix) {
		if e.Dir != dir && elsewhere != "" {
			continue
		}
		if e.Status == statusNotFound || strings.Contains(e.Line, "\n") {
			continue
		}
		if e.Dir == dir {
			return e.Line
		}
		elsewhere = e.Line
	}
	return elsewhere
}

// Search returns the nth latest of the different lines that contain a text, counting from 0.
func (j *Journal) Search(text string, n int) (line string, found bool) {
	seen := map[string]bool{}
	for e := range j.matching(func(line string) bool { return strings.Contains(line, text) }) {
		seen[e.Line] = true
		if len(seen) > n {
			return e.Line, true
		}
	}
	return "", false
}

// Lines returns the history for walking through, up to date. Other shells' lines come before all that was typed here,
// so that Up gives the last command of this one.
func (j *Journal) Lines() []string {
	j.Sync()
	var earlier, foreign, typed []string
	for _, e := range j.sh.History.Entries {
		afterStart := len(typed)+len(foreign) > 0 || e.ID > j.lastIDAtStart || e.ID < 0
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
