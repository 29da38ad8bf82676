package history

import (
	"cmp"
	"iter"
	"slices"
	"strings"
	"sync/atomic"

	"copsh/internal/store"
)

// listOnly has the lines that the shell's list has and the store does not, each kind with the latest first. It is never
// changed, so any goroutine may read it.
type listOnly struct {
	typed     []record
	fromFiles []fileLine
}

// fileLine is a line of a history file. There may be hundreds of thousands.
type fileLine struct {
	line      string
	startedMs int64
}

func (l fileLine) entry() store.Entry { return store.Entry{Line: l.line, StartedMs: l.startedMs} }

// fileLines keeps the lines from files in order from one prompt to the next, since they seldom change.
type fileLines struct {
	asListed, latestFirst []fileLine
}

// update takes the lines of the list, from its end.
func (f *fileLines) update(lines iter.Seq[fileLine]) {
	count := 0
	isSame := true
	for line := range lines {
		isSame = isSame && count < len(f.asListed) && f.asListed[count] == line
		count++
	}
	if isSame && count == len(f.asListed) {
		return
	}
	f.asListed = slices.AppendSeq(make([]fileLine, 0, count), lines)
	f.latestFirst = f.asListed
	byTime := func(a, b fileLine) int { return cmp.Compare(b.startedMs, a.startedMs) }
	if !slices.IsSortedFunc(f.asListed, byTime) {
		f.latestFirst = slices.SortedStableFunc(lines, byTime)
	}
}

func (j *Journal) onlyInList() *listOnly {
	if j.listOnly != nil {
		return j.listOnly
	}
	entries := j.sh.History.Entries
	j.fileLines.update(func(yield func(fileLine) bool) {
		for _, e := range slices.Backward(entries) {
			if e.ID == 0 && !yield(fileLine{line: e.Line, startedMs: e.Time * 1000}) {
				return
			}
		}
	})
	j.missed = &atomic.Pointer[string]{}
	j.listOnly = &listOnly{fromFiles: j.fileLines.latestFirst}
	for i := len(entries) - 1; i >= 0 && len(j.listOnly.typed) < len(j.unstored); i-- {
		if id := entries[i].ID; isProvisional(id) && j.unstored[id] != nil {
			j.listOnly.typed = append(j.listOnly.typed, *j.unstored[id])
		}
	}
	return j.listOnly
}

// mergedInto yields some entries, and among them those of these lines that a query is for, the latest first. If prefix
// is not "", the lines also have to continue that.
func (l *listOnly) mergedInto(others iter.Seq[store.Entry], q store.Query, prefix string) iter.Seq[store.Entry] {
	matches := q.Matcher()
	// A file has no directories.
	if q.Dir == "" {
		isWanted := func(f fileLine) bool { return continues(f.line, prefix) && matches(f.entry()) }
		others = merged(l.fromFiles, isWanted, others)
	}
	return merged(l.typed, func(r record) bool { return continues(r.Line, prefix) && matches(r.Entry) }, others)
}

func continues(line, prefix string) bool {
	return len(line) > len(prefix) && strings.HasPrefix(line, prefix)
}

// merged yields some entries, and among them the wanted ones of some lines. Both have the latest first.
func merged[Line interface{ entry() store.Entry }](
	lines []Line, isWanted func(Line) bool, others iter.Seq[store.Entry],
) iter.Seq[store.Entry] {
	return func(yield func(store.Entry) bool) {
		left := lines
		yieldLinesSince := func(startedMs int64) bool {
			for ; len(left) > 0 && (startedMs == 0 || left[0].entry().StartedMs >= startedMs); left = left[1:] {
				if isWanted(left[0]) && !yield(left[0].entry()) {
					return false
				}
			}
			return true
		}
		for e := range others {
			if !yieldLinesSince(e.StartedMs) || !yield(e) {
				return
			}
		}
		yieldLinesSince(0)
	}
}

// untilFailure yields the entries of a search. A failure only ends them early: if it lasts, the next write to the
// store reports it.
func untilFailure(search iter.Seq2[store.Entry, error]) iter.Seq[store.Entry] {
	return func(yield func(store.Entry) bool) {
		for e, err := range search {
			if err != nil || !yield(e) {
				return
			}
		}
	}
}
