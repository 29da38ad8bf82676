package editor

import "slices"

// The directions in which a command can go through the line, the history or the completions.
const (
	backward = -1
	forward  = 1
)

// historyWalk is a copy of the history that Up and Down move through, with the user's edits.
type historyWalk struct {
	lines []string // the last is the line that was being typed
	index int      // of the line in the editor
	// originals holds the edited lines as they were run, by their distance from the end, since lines may grow in front.
	originals map[int]string
	wanted    string // what a run of history-search commands looks for
}

func (e *editor) historyCommands() commandTable {
	return commandTable{
		"previous-history":     e.counted(backward, e.stepHistory),
		"next-history":         e.counted(forward, e.stepHistory),
		"beginning-of-history": e.recallOldest,
		"end-of-history":       func() { e.recall(len(e.historyLines()) - 1) },
		"fetch-history":        e.fetchHistory,
		"vi-fetch-history":     e.fetchHistory,
		"operate-and-get-next": e.operateAndGetNext,

		"reverse-search-history": func() { e.searchHistory(backward) },
		"forward-search-history": func() { e.searchHistory(forward) },
	}
}

// historyLines returns the lines of the walk, and starts it if need be. The history is fetched only when it is first
// wanted, so that it has what other shells ran while the prompt was up.
func (e *editor) historyLines() []string {
	if e.walk.lines != nil {
		return e.walk.lines
	}
	lines := slices.Clone(e.Earlier)
	if e.History != nil {
		lines = e.History.Lines()
	}
	e.walk.index = len(lines)
	lines = append(lines, "")
	e.walk.lines = lines
	e.walk.originals = map[int]string{}
	e.loadEdits()
	return e.walk.lines
}

// recall puts a line of the walk into the editor, and keeps the edits to the one that was there.
func (e *editor) recall(index int) {
	lines := e.historyLines()
	if index < 0 || index >= len(lines) || index == e.walk.index {
		return
	}
	e.editWalk(e.walk.index, e.text())
	e.walk.index = index
	e.startUndoFrom(e.originalLine(index))
	e.setText(lines[index])
	e.mark = 0
	if e.inViCommandMode() && index < len(lines)-1 {
		e.moveTo(0)
	}
}

// stepHistory is Up and Down. In a command of several rows it moves by a row, and from the first or last row to
// another command. Repeated, it goes from command to command without passing through their rows.
func (e *editor) stepHistory(count int) {
	e.historyLines()
	atEdge := e.rowStart() == 0
	if count > 0 {
		atEdge = e.rowEnd() == e.length()
	}
	if !atEdge && e.previous != steppedInHistory {
		e.moveByRows(count)
		return
	}
	if !e.preserved.isSet {
		e.preserveCursor()
	}
	index := e.walk.index + count
	if index < 0 {
		index += e.extendWalk()
	}
	last := len(e.walk.lines) - 1
	index = min(max(index, 0), last)
	e.current = steppedInHistory
	if index == e.walk.index {
		if count != 0 {
			e.bell()
		}
		return
	}
	e.recall(index)
	if e.keys.On("history-preserve-point") && e.preserved.isSet && index < last && !e.inViCommandMode() {
		e.moveTo(e.preserved.position)
	}
}

// preservedCursor is where history-preserve-point puts the cursor in a recalled line. As in bash, that is where it was
// when the last line was entered, or else when Up was first pressed, unless it was at the end.
type preservedCursor struct {
	position int
	isSet    bool
}

func (e *editor) preserveCursor() {
	e.preserved = preservedCursor{position: e.cursor(), isSet: e.cursor() < e.length()}
}

// numberedLine returns the index in the walk of the line that the argument names, or -1. That is its number in the
// history, or if it is negative how far back it is.
func (e *editor) numberedLine() int {
	e.extendWalk()
	if e.takeCount() < 0 {
		return max(len(e.walk.lines)-1+e.takeCount(), -1)
	}
	return e.walkIndexOf(e.Shell.History.Index(e.takeCount()))
}

// fetchHistory recalls the line that the argument names, or else the first.
func (e *editor) fetchHistory() {
	if !e.hasCount() {
		e.recallOldest()
		return
	}
	index := e.numberedLine()
	switch {
	case index >= 0:
		e.recall(index)
	case e.inEmacsMode():
		e.recallOldest()
	default:
		e.bell()
	}
}

// operateAndGetNext is Ctrl-O. It runs a recalled line, and starts the next prompt with the line that came after it,
// or with the one that the argument names.
func (e *editor) operateAndGetNext() {
	e.historyLines()
	next := e.walk.index + 1
	if e.hasCount() {
		next = e.numberedLine()
	}
	if 0 <= next && next < len(e.walk.lines)-1 {
		e.UI.Prefill = e.walk.lines[next]
		e.prefillDistance = len(e.walk.lines) - 1 - next
	}
	e.finish(nil)
}

// resumeWalk is called at the start of a line. If Ctrl-O has filled that in, Up, Down and Ctrl-O go on from there.
func (e *editor) resumeWalk() {
	distance := e.prefillDistance
	e.prefillDistance = 0
	if distance == 0 {
		return
	}
	lines := e.historyLines()
	// The line that has run is in the history by now, unless $HISTCONTROL or $HISTIGNORE left it out.
	for _, index := range []int{e.walk.index - distance - 1, e.walk.index - distance} {
		if index >= 0 && lines[index] == e.text() {
			e.setText("")
			e.recall(index)
			return
		}
	}
}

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
