package editor

import (
	"slices"
	"strings"

	"copsh/interp/history"
)

// The directions in which a command can go through the history or the completions.
const (
	backward = -1
	forward  = 1
)

// historyWalk is a copy of the history that Up and Down move through. Edits to its lines last until Read returns.
type historyWalk struct {
	lines  []string // the last is the line that was being typed
	index  int      // of the line in the editor
	wanted string   // what a run of history-search commands looks for
}

func (e *editor) historyCommands() commandTable {
	previous := func() { e.stepHistory(backward) }
	next := func() { e.stepHistory(forward) }
	return commandTable{
		"previous-history":     previous,
		"up-line-or-history":   previous,
		"next-history":         next,
		"down-line-or-history": next,
		"beginning-of-history": e.recallOldest,
		"end-of-history":       func() { e.recall(len(e.historyLines()) - 1) },
		"operate-and-get-next": e.operateAndGetNext,

		"history-search-backward":           func() { e.searchTyped(backward, strings.HasPrefix) },
		"history-search-forward":            func() { e.searchTyped(forward, strings.HasPrefix) },
		"history-substring-search-backward": func() { e.searchTyped(backward, strings.Contains) },
		"history-substring-search-forward":  func() { e.searchTyped(forward, strings.Contains) },

		"reverse-search-history":   func() { e.searchHistory(backward) },
		"vi-search":                func() { e.searchHistory(backward) },
		"forward-search-history":   func() { e.searchHistory(forward) },
		"vi-search-again-forward":  func() { e.searchAgain(forward) },
		"vi-search-again-backward": func() { e.searchAgain(backward) },

		"yank-last-arg":        e.insertLastArgument,
		"insert-last-argument": e.insertLastArgument,
		"vi-yank-arg":          e.insertLastArgument,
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
	return e.walk.lines
}

// recall puts a line of the walk into the editor, and keeps the edits to the one that was there.
func (e *editor) recall(index int) {
	lines := e.historyLines()
	if index < 0 || index >= len(lines) {
		return
	}
	lines[e.walk.index] = e.text()
	e.walk.index = index
	e.setText(lines[index])
}

// stepHistory is Up and Down. In a command of several rows it moves by a row, and from the first or last row to
// another command. Repeated, it goes from command to command without passing through their rows.
func (e *editor) stepHistory(direction int) {
	e.historyLines()
	atEdge := e.rowStart() == 0
	if direction == forward {
		atEdge = e.rowEnd() == e.length()
	}
	if !atEdge && e.previous != steppedInHistory {
		e.moveByRows(direction)
		return
	}
	index := e.walk.index + direction*e.takeCount()
	if index < 0 {
		index += e.extendWalk()
	}
	e.recall(min(max(index, 0), len(e.walk.lines)-1))
	e.current = steppedInHistory
}

// operateAndGetNext is Ctrl-O. It runs a recalled line, and starts the next prompt with the line that came after it.
func (e *editor) operateAndGetNext() {
	lines := e.historyLines()
	next := e.walk.index + 1
	if next < len(lines)-1 {
		e.UI.Prefill = lines[next]
	}
	e.finish(nil)
}

// recallMatching recalls the nearest line in a direction that matches and differs from the present one.
// Going forward, it stops in any case at the line that was being typed.
func (e *editor) recallMatching(direction int, matches func(line string) bool) {
	lines := e.historyLines()
	present := e.text()
	for i := e.walk.index + direction; 0 <= i && i < len(lines); i += direction {
		isMatch := lines[i] != present && matches(lines[i])
		if isMatch || i == len(lines)-1 {
			e.recall(i)
			return
		}
	}
	if direction == backward && e.extendWalk() > 0 {
		e.recallMatching(direction, matches)
	}
}

// searchAgain looks for the text of the last incremental search.
func (e *editor) searchAgain(direction int) {
	e.recallMatching(direction, func(line string) bool { return strings.Contains(line, e.lastSearch) })
}

// searchTyped looks for the text that stood before the cursor when this run of searches began.
func (e *editor) searchTyped(direction int, matches func(line, text string) bool) {
	if e.previous != searchedHistory {
		e.walk.wanted = e.textBeforeCursor()
	}
	wanted := e.walk.wanted
	e.recallMatching(direction, func(line string) bool { return matches(line, wanted) })
	e.current = searchedHistory
	if wanted != "" && strings.HasPrefix(e.text(), wanted) {
		e.moveTo(len(runesOf(wanted)))
	}
}

// insertLastArgument is Alt-., which inserts the last word of the previous command. Each repeat replaces that by the
// last word of the command before.
func (e *editor) insertLastArgument() {
	if e.previous == insertedLastArgument {
		e.inserted.turn++
	} else {
		e.inserted.turn = 1
	}
	lines := e.historyLines()
	index := e.walk.index - e.inserted.turn
	word := ""
	if index >= 0 {
		words := history.Words(lines[index])
		if len(words) > 0 {
			word = words[len(words)-1]
		}
	}
	e.replaceInsertion(insertedLastArgument, word)
}
