package history

import (
	"context"
	"iter"
	"slices"

	"copsh/internal/store"
)

// Find yields the latest run of each line that a query is for, the latest first. That includes the lines that only
// this shell's list has. It ends early if ctx does, or if the store fails.
func (j *Journal) Find(ctx context.Context, q store.Query) iter.Seq[store.Entry] {
	return func(yield func(store.Entry) bool) {
		seen := map[string]bool{}
		yieldNew := func(e store.Entry) bool {
			isRepeat := seen[e.Line]
			seen[e.Line] = true
			return isRepeat || yield(e)
		}
		matches := q.Matcher()
		for _, listed := range slices.Backward(j.sh.History.Entries) {
			e := store.Entry{Line: listed.Line, StartedMs: listed.Time * 1000}
			if listed.ID <= 0 && matches(e) && !yieldNew(e) {
				return
			}
		}
		if j.store == nil {
			return
		}
		for e, err := range j.store.Search(ctx, q) {
			if err != nil || !yieldNew(e) {
				return
			}
		}
	}
}

// Forget removes every copy of a line from the store and from this shell's list.
func (j *Journal) Forget(line string) error {
	h := &j.sh.History
	for i, e := range slices.Backward(h.Entries) {
		if e.Line == line {
			h.Forget(i, i+1)
		}
	}
	j.save()
	if j.store == nil {
		return j.lastError
	}
	return j.store.ForgetLine(line)
}
