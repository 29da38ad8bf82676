package history

import (
	"context"
	"iter"
	"slices"
	"strings"
	"sync/atomic"

	"copsh/internal/store"
)

// searched is how many of the latest stored lines suggestions and searches reach, whatever $HISTSIZE is.
const searched = 100_000

// notFound is the status of a line whose command does not exist, which is never worth suggesting.
const notFound = 127

// archive holds the stored lines in memory, since a query for each key would be too slow.
type archive struct {
	recent    []store.Entry
	older     atomic.Pointer[[]store.Entry] // read while the first prompt is already up
	forgotten map[int64]bool
	cancel    context.CancelFunc
}

func (a *archive) start(s *store.Store, recent []store.Entry) {
	var ctx context.Context
	ctx, a.cancel = context.WithCancel(context.Background())
	a.recent = recent
	before, limit := recent[0].ID, searched-len(recent)
	go func() {
		// Without them a search only reaches less far.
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

// add keeps memory bounded in a shell that runs for months.
func (a *archive) add(entries ...store.Entry) {
	if a.recent = append(a.recent, entries...); len(a.recent) > searched+searched/10 {
		a.recent = slices.Clone(a.recent[len(a.recent)-searched:])
		a.older.Store(nil)
	}
}

func (a *archive) finish(id int64, status int) {
	for i, e := range slices.Backward(a.recent) {
		if e.ID == id {
			a.recent[i].Status = status
			return
		}
	}
}

func (a *archive) forget(id int64) {
	if a.forgotten == nil {
		a.forgotten = map[int64]bool{}
	}
	a.forgotten[id] = true
}

// matching yields the entries whose lines pass a test, the latest first. The lines that only the list has,
// such as those of the user's own history file, come after the latest stored ones.
func (j *Journal) matching(test func(line string) bool) iter.Seq[store.Entry] {
	return func(yield func(store.Entry) bool) {
		each := func(entries []store.Entry) bool {
			for i := len(entries) - 1; i >= 0; i-- {
				if e := &entries[i]; test(e.Line) && !j.archive.forgotten[e.ID] && !yield(*e) {
					return false
				}
			}
			return true
		}
		if !each(j.archive.recent) {
			return
		}
		for _, e := range slices.Backward(j.sh.History.Entries) {
			if e.ID <= 0 && test(e.Line) && !yield(store.Entry{Line: e.Line}) {
				return
			}
		}
		if older := j.archive.older.Load(); older != nil {
			each(*older)
		}
	}
}

// Suggest returns the latest line that goes on from a prefix, one that was run in this directory if there is any.
func (j *Journal) Suggest(prefix string) (line string) {
	dir := j.sh.Dir(false)
	for e := range j.matching(func(line string) bool { return len(line) > len(prefix) && strings.HasPrefix(line, prefix) }) {
		switch {
		case line != "" && e.Dir != dir || e.Status == notFound || strings.Contains(e.Line, "\n"):
		case e.Dir == dir:
			return e.Line
		default:
			line = e.Line
		}
	}
	return line
}

// Search returns the nth latest of the different lines that hold a text, counting from 0.
func (j *Journal) Search(text string, n int) (line string, found bool) {
	seen := map[string]bool{}
	for e := range j.matching(func(line string) bool { return strings.Contains(line, text) }) {
		if seen[e.Line] = true; len(seen) > n {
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
		switch {
		case e.Foreign:
			foreign = append(foreign, e.Line)
		case len(typed)+len(foreign) > 0 || e.ID > j.first || e.ID < 0:
			typed = append(typed, e.Line)
		default:
			earlier = append(earlier, e.Line)
		}
	}
	return slices.Concat(earlier, foreign, typed)
}
