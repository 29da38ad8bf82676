package editor

import "slices"

// extendWalk puts before the lines of the walk those of a large $HISTSIZE that had not been loaded, and returns how
// many there were.
func (e *editor) extendWalk() (added int) {
	lines := e.historyLines()
	list := &e.Shell.History
	loaded := len(list.Entries)
	if e.History == nil || !list.LoadAll() {
		return 0
	}
	var older []string
	for _, entry := range list.Entries[:len(list.Entries)-loaded] {
		older = append(older, entry.Line)
	}
	e.walk.lines = slices.Concat(older, lines)
	e.walk.index += len(older)
	return len(older)
}

// recallOldest is Alt-<.
func (e *editor) recallOldest() {
	e.extendWalk()
	e.recall(0)
}
