package editor

import "copsh/internal/term"

// cycle is the state of menu-complete, which puts the next candidate into the line each time it is repeated.
type cycle struct {
	completions
	// turn is the index of the candidate in the line. One more than the last stands for rest.
	turn int
	rest string // what the line has between two rounds
}

// cycleStyle is what sets menu-complete apart from the other commands that cycle.
type cycleStyle struct {
	restsOnTyped bool // the typed word comes back between two rounds, and not the start that the candidates share
	addsNoEnding bool
}

// cycleCompletions moves by the numeric argument in a direction, and puts that candidate into the line.
func (e *editor) cycleCompletions(source completer, direction int, style cycleStyle) {
	steps := direction * e.takeCount()
	c := &e.cycling
	if e.previous != cycledCompletion {
		found := e.findCompletions(source)
		if len(found.Candidates) == 0 {
			e.bell()
			return
		}
		e.saveUndoPoint()
		*c = cycle{completions: found, turn: len(found.Candidates), rest: e.typedFrom(found.from)}
		if !style.restsOnTyped {
			c.rest = found.Extend(e.Shell, c.rest)
		}
		if !style.restsOnTyped && e.keys.On("menu-complete-display-prefix") {
			steps = 0
		}
	}
	if len(c.Candidates) == 1 && !style.addsNoEnding {
		// There is nothing to cycle through, so the next press completes afresh, perhaps inside this directory.
		e.insertCandidate(c.from, c.Candidates[0])
		return
	}

	turns := len(c.Candidates) + 1
	c.turn = ((c.turn+steps)%turns + turns) % turns // the sum may be negative
	switch {
	case c.turn == len(c.Candidates):
		e.replace(c.from, e.cursor(), c.rest)
		e.bell()
	case style.addsNoEnding:
		e.replace(c.from, e.cursor(), c.Candidates[c.turn].Text)
	default:
		e.insertCandidate(c.from, c.Candidates[c.turn])
	}
	if len(c.Candidates) > 1 {
		e.current = cycledCompletion
	}
	if !style.restsOnTyped && e.keys.On("show-all-if-ambiguous") {
		e.showCycle()
	}
}

// showCycle shows the candidates that menu-complete is going through, until the next key.
func (e *editor) showCycle() {
	cells := e.newMenuCells(e.cycling.Result)
	list := e.UI.NewGrid(term.ListKeys{}, cells.grid(cells.all()))
	list.Select(e.cycling.turn)
	e.runWidget(cycleView{editor: e, list: list})
}

// cycleView is a widget that only shows a list, and leaves every key to the editor.
type cycleView struct {
	editor *editor
	list   *term.List
}

func (v cycleView) rows(width, height int) []string { return v.list.Render(width, height) }

func (v cycleView) press(key string) bool {
	v.editor.unread(key)
	return false
}
