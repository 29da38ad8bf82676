package live

import "copsh/internal/copilot/transcript"

// SharedEntries returns the entries of the transcript as anyone but the user may see them, which is how a model is
// briefed. The caller still has to mask them. lastIsLeftOut reports that the last line to end is not among them.
func (b *Board) SharedEntries() (entries []transcript.Entry, lastIsLeftOut bool) {
	lines := map[int]line{}
	b.mu.Lock()
	for _, l := range b.lines {
		lines[l.number] = *l
		if l.ended {
			lastIsLeftOut = !l.isServed()
		}
	}
	b.mu.Unlock()

	for _, entry := range b.transcript.Entries() {
		// A line that did not run on the terminal, such as one of the agent's, has no place on the board.
		l, isOnBoard := lines[entry.Label()]
		if entry.Label() != 0 && (!isOnBoard || !l.isServed() || l.reprints) {
			continue
		}
		entries = append(entries, entry.WithSharedOutput(func(output string) string { return b.shown(l, output) }))
	}
	return entries, lastIsLeftOut
}
