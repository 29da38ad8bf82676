package history

import (
	"cmp"
	"slices"
	"sync"

	"copsh/internal/store"
)

// slipQueue holds the slips that have been noted, until the shell's own goroutine takes them.
type slipQueue struct {
	mu    sync.Mutex
	fixes map[string]string // by line
}

// NoteSlip records that the last typed line was a slip of the fingers, so that it is not suggested. fix is the line
// that was meant, or "". Any goroutine may call it, and it ignores any other line.
func (j *Journal) NoteSlip(line, fix string) {
	j.slips.mu.Lock()
	defer j.slips.mu.Unlock()
	if j.slips.fixes == nil {
		j.slips.fixes = map[string]string{}
	}
	// Each fix of a line with two slips still has the other one.
	if earlier, isNoted := j.slips.fixes[line]; isNoted && earlier != fix {
		fix = ""
	}
	j.slips.fixes[line] = fix
}

// markSlips moves what NoteSlip has noted to the record of the last line.
func (j *Journal) markSlips() {
	j.slips.mu.Lock()
	fixes := j.slips.fixes
	j.slips.fixes = nil
	j.slips.mu.Unlock()
	if j.latest == nil {
		return
	}
	if fix, isNoted := fixes[j.latest.Line]; isNoted {
		j.latest.isSlip = true
		j.latest.fix = fix
		j.enqueueAgain(j.latest)
	}
}

// isSlip reports whether an entry's line has been diagnosed as a slip, and has not been cleared. A line is cleared by a
// run that has really worked: after the last slip, or here while the slips were all elsewhere.
func (s *suggester) isSlip(e store.Entry) bool {
	slips := s.slipsOf(e.Line)
	if len(slips) == 0 {
		return false
	}
	// A typo that was corrected on the fly has the status 0 too.
	wasCorrected := slices.ContainsFunc(slips, func(slip store.Entry) bool { return slip.ID == e.ID })
	if !e.HasStatus || e.Status != 0 || wasCorrected {
		return true
	}
	slippedHere := slices.ContainsFunc(slips, func(slip store.Entry) bool { return slip.Dir == s.dir })
	return e.StartedMs <= slips[0].StartedMs && (e.Dir != s.dir || slippedHere)
}

// slipsOf returns the runs of a line that were slips, the latest first.
func (s *suggester) slipsOf(line string) []store.Entry {
	slips, isKnown := s.slips[line]
	if isKnown {
		return slips
	}
	for _, r := range s.listed.typed {
		if r.isSlip && r.Line == line {
			slips = append(slips, r.Entry)
		}
	}
	if s.store != nil {
		stored, _ := s.store.SlipsOf(line) // a store that fails has no lines to suggest either
		slips = append(slips, stored...)
	}
	s.slips[line] = slips
	return slips
}

// fixes returns the lines that slips were meant to be and that continue the prefix, as if they had been typed in their
// place. The latest comes first.
func (s *suggester) fixes() (fixes []record) {
	if s.store != nil {
		stored, _ := s.store.FixesContinuing(s.prefix) // as in slipsOf
		for _, e := range stored {
			fixes = append(fixes, record{Entry: e})
		}
	}
	for _, r := range s.listed.typed {
		if continues(r.fix, s.prefix) {
			fixes = append(fixes, record{Entry: store.Entry{Line: r.fix, Dir: r.Dir, StartedMs: r.StartedMs}})
		}
	}
	slices.SortStableFunc(fixes, func(a, b record) int { return cmp.Compare(b.StartedMs, a.StartedMs) })
	return fixes
}
