package editor

import "slices"

// undoCommands returns the commands that go back to earlier states of the line. The library keeps those, and gets one
// after each command. As in readline, they belong to one line of the history, and the cursor ends after the change.
func (e *editor) undoCommands() commandTable {
	return commandTable{
		"undo":        e.undo,
		"vi-undo":     e.undo,
		"revert-line": e.revertLine,
		"redo": func() {
			e.rl.History.Redo()
			e.current = undid
		},
	}
}

// endsUndoStep reports whether the line has to be saved for undo before a command runs. It has not been after typing.
// After undo, saving is what makes the library drop the states that were undone.
func (e *editor) endsUndoStep(command string) bool {
	switch e.current {
	case typed:
		return !slices.Contains([]string{"self-insert", "accept-line", "insert-newline"}, command)
	case undid:
		return !slices.Contains([]string{"undo", "vi-undo", "redo"}, command)
	}
	return false
}

// typeInSteps types a text. As in readline, each 20 characters that are typed in emacs mode are a step of undo.
func (e *editor) typeInSteps(text string) {
	const stepLength = 20
	if e.previous != typed {
		e.typedInStep = 0
	}
	rest := runesOf(text)
	hasSteps := e.inEmacsMode() && e.length()+len(rest) <= longText
	for hasSteps && e.typedInStep+len(rest) > stepLength {
		room := max(stepLength-e.typedInStep, 0)
		e.typeText(textOf(rest[:room]))
		rest = rest[room:]
		e.rl.History.Reset() // which takes back SkipSave
		e.saveUndoPoint()
		e.rl.History.SkipSave()
		e.typedInStep = 0
	}
	e.typeText(textOf(rest))
	e.typedInStep += len(rest)
}

// startUndoFrom forgets all changes, so that undo goes back to a text and no further.
func (e *editor) startUndoFrom(text string) {
	e.rl.History.Revert()
	e.rl.History.Reset()
	e.setText(text)
	e.saveUndoPoint()
	e.undoBase = text
}

// forgetFirstInsertion is called when vi's command mode begins. As POSIX asks, what was typed before the first time
// cannot be undone.
func (e *editor) forgetFirstInsertion() {
	if e.hasLeftInsertMode {
		return
	}
	e.hasLeftInsertMode = true
	cursor := e.cursor()
	e.startUndoFrom(e.text())
	e.moveTo(cursor)
}

func (e *editor) undo() {
	const maxUndoSteps = 1000 // bounds the work of an argument such as 999999
	before := slices.Clone(e.runes())
	for range min(e.takeCount(), maxUndoSteps) {
		e.rl.History.Undo()
	}
	e.current = undid
	after := e.runes()
	if slices.Equal(before, after) {
		e.bell()
		return
	}
	e.moveTo(endOfChange(before, after))
}

// endOfChange returns where the part of a line ends that differs from an earlier line.
func endOfChange(before, after []rune) int {
	shorter := min(len(before), len(after))
	start := 0
	for start < shorter && before[start] == after[start] {
		start++
	}
	kept := 0
	for start+kept < shorter && before[len(before)-1-kept] == after[len(after)-1-kept] {
		kept++
	}
	return len(after) - kept
}

// revertLine is Alt-R, which undoes all changes to the line.
func (e *editor) revertLine() {
	before := slices.Clone(e.runes())
	if e.text() == e.undoBase {
		e.bell()
		return
	}
	e.startUndoFrom(e.undoBase)
	e.moveTo(endOfChange(before, e.runes()))
	if e.Shell.Option("vi") {
		e.moveTo(0)
	}
}
