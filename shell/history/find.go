package history

import (
	"cmp"
	"context"
	"hash/maphash"
	"iter"
	"slices"

	"copsh/internal/store"
)

// listedLine is an entry that only the shell's list has. It comes from a file, or was typed and not stored.
type listedLine struct {
	line      string
	startedMs int64
	typed     *record // a copy, or nil for a line from a file
}

func (l listedLine) entry() store.Entry {
	if l.typed != nil {
		return l.typed.Entry
	}
	return store.Entry{Line: l.line, StartedMs: l.startedMs}
}

// onlyInList returns the entries that the store does not have, the latest first. Any goroutine may read the result.
func (j *Journal) onlyInList() []listedLine {
	if j.listOnly != nil {
		return j.listOnly
	}
	j.listOnly = []listedLine{}
	for _, e := range slices.Backward(j.sh.History.Entries) {
		if r := j.unstored[e.ID]; r != nil {
			j.listOnly = append(j.listOnly, listedLine{line: r.Line, startedMs: r.StartedMs, typed: new(*r)})
		} else if e.ID == 0 {
			j.listOnly = append(j.listOnly, listedLine{line: e.Line, startedMs: e.Time * 1000})
		}
	}
	slices.SortStableFunc(j.listOnly, latestFirst)
	return j.listOnly
}

func latestFirst(a, b listedLine) int { return cmp.Compare(b.startedMs, a.startedMs) }

// merged yields the stored entries, and among them those listed ones that pass a test, the latest first. Once the store
// fails it goes on with the listed ones alone. stored may be nil.
func merged(listed []listedLine, test func(store.Entry) bool, stored storedEntries) iter.Seq[store.Entry] {
	return func(yield func(store.Entry) bool) {
		left := listed
		yieldListedSince := func(startedMs int64) bool {
			for ; len(left) > 0 && left[0].startedMs >= startedMs; left = left[1:] {
				if e := left[0].entry(); test(e) && !yield(e) {
					return false
				}
			}
			return true
		}
		if stored != nil {
			for e, err := range stored {
				if err == nil && (!yieldListedSince(e.StartedMs) || !yield(e)) {
					return
				}
			}
		}
		yieldListedSince(0)
	}
}

type storedEntries = iter.Seq2[store.Entry, error]

// Find yields the latest run of each line that a query is for, the latest first. That includes the lines that only
// this shell's list has. It ends early if ctx does. Any goroutine may range over the result.
func (j *Journal) Find(ctx context.Context, q store.Query) iter.Seq[store.Entry] {
	var stored storedEntries
	if j.store != nil {
		stored = j.store.SearchLines(ctx, q)
	}
	all := merged(j.onlyInList(), q.Matcher(), stored)
	toBeRemoved := slices.Clone(j.forgotten)
	return func(yield func(store.Entry) bool) {
		seed := maphash.MakeSeed()
		seen := map[uint64]bool{}
		for _, line := range toBeRemoved {
			seen[maphash.String(seed, line)] = true
		}
		for e := range all {
			hash := maphash.String(seed, e.Line)
			if ctx.Err() != nil || !seen[hash] && !yield(e) {
				return
			}
			seen[hash] = true
		}
	}
}
