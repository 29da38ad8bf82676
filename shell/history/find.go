package history

import (
	"context"
	"hash/maphash"
	"iter"
	"slices"

	"copsh/internal/store"
)

// Find yields the latest run of each line that a query is for, the latest first. That includes the lines that only
// this shell's list has. It ends early if ctx does. Any goroutine may range over the result.
func (j *Journal) Find(ctx context.Context, q store.Query) iter.Seq[store.Entry] {
	all := slices.Values([]store.Entry{})
	if j.store != nil {
		all = untilFailure(j.store.SearchLines(ctx, q))
	}
	all = j.onlyInList().mergedInto(all, q, "")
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
