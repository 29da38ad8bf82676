package editor

import (
	"strings"
	"unicode"
)

// viOperatorCommands returns the vi commands that act on a part of the line: the selection, or what a motion passes.
func (e *editor) viOperatorCommands() commandTable {
	return commandTable{
		"vi-delete-to":     e.operator(e.deleteRange),
		"vi-change-to":     e.operator(e.changeRange),
		"vi-yank-to":       e.operator(e.yankRange),
		"vi-down-case":     e.operator(func(r textRange) { e.convertRange(r, unicode.ToLower) }),
		"vi-up-case":       e.operator(func(r textRange) { e.convertRange(r, unicode.ToUpper) }),
		"vi-change-eol":    func() { e.changeRange(textRange{from: e.cursor(), to: e.rowEnd()}) },
		"vi-subst":         e.substitute,
		"vi-select-inside": func() { e.selectObject(e.pressedKeys() == "i") },
		"vi-add-surround":  e.surroundSelection,
	}
}

// textRange is a part of the line.
type textRange struct {
	from, to int
	isRows   bool // it is a whole row, without its newline
}

// operator returns the command for a key such as d. Its capital reaches to the end of the row, and needs no motion.
func (e *editor) operator(apply func(textRange)) func() {
	return func() {
		var target textRange
		ok := true
		switch key := e.pressedKeys(); {
		case e.inVisualMode():
			target = e.takeSelection()
		case key == "C" || key == "D" || key == "Y":
			target = textRange{from: e.cursor(), to: e.rowEnd()}
		default:
			target, ok = e.readMotion()
		}
		if ok {
			apply(target)
		}
	}
}

// takeSelection returns what is selected, and ends the selection.
func (e *editor) takeSelection() textRange {
	from, to := e.rl.Selection().Pos()
	e.rl.Selection().Reset()
	if from < 0 || to < 0 {
		return textRange{from: e.cursor(), to: e.cursor()}
	}
	return textRange{from: from, to: to}
}

func (e *editor) wholeRow() textRange {
	return textRange{from: e.rowStart(), to: e.rowEnd(), isRows: true}
}

// copyToRegister saves a part of the line for p. A row of a command that has several will be put as a row of its own.
func (e *editor) copyToRegister(r textRange) {
	text := textOf(e.runes()[r.from:r.to])
	if r.isRows && r.to-r.from < e.length() {
		text += "\n"
	}
	e.saveKill(text, false)
}

func (e *editor) yankRange(r textRange) {
	e.copyToRegister(r)
	// As in bash, the cursor stays after a motion that went backward.
	if !r.isRows && e.cursor() != r.to {
		e.moveTo(r.from)
	}
}

func (e *editor) deleteRange(r textRange) {
	e.saveUndoPoint()
	e.copyToRegister(r)
	switch {
	case r.isRows && r.to < e.length():
		e.replace(r.from, r.to+1, "")
	case r.isRows && r.from > 0:
		e.replace(r.from-1, r.to, "")
		e.moveTo(e.rowStart())
	default:
		e.replace(r.from, r.to, "")
	}
}

func (e *editor) changeRange(r textRange) {
	if r.to > r.from && e.runes()[r.to-1] == '\n' {
		r.to-- // the new text gets the row of the old
	}
	r.isRows = false
	e.deleteRange(r)
	e.startInserting()
}

func (e *editor) convertRange(r textRange, convert func(rune) rune) {
	e.saveUndoPoint()
	converted := strings.Map(convert, string(e.runes()[r.from:r.to]))
	e.replace(r.from, r.to, textOf([]rune(converted)))
	e.moveTo(r.from)
}

// substitute is vi's s and S.
func (e *editor) substitute() {
	switch {
	case e.inVisualMode():
		e.changeRange(e.takeSelection())
	case e.pressedKeys() == "S":
		e.changeRange(e.wholeRow())
	default:
		e.changeRange(textRange{from: e.cursor(), to: min(e.cursor()+max(e.takeCount(), 0), e.rowEnd())})
	}
}

// pairOf returns the brackets that a character is one of, or that character twice.
func (e *editor) pairOf(character rune) (opening, closing rune) {
	_, _, opening, closing = e.rl.Line().FindSurround(character, e.cursor())
	return opening, closing
}

// surroundSelection is S in visual mode, which puts quotes or brackets around the selection.
func (e *editor) surroundSelection() {
	if character, ok := e.nextCharacter(); ok {
		e.saveUndoPoint()
		e.rl.Selection().Surround(e.pairOf(character))
	}
}

// editSurrounding is ds" and cs"', which delete or change the quotes or brackets around the cursor.
func (e *editor) editSurrounding(change bool) {
	around, ok := e.readPair()
	if !ok {
		return
	}
	text := textOf(e.runes()[around.from+1 : around.to-1])
	if change {
		character, ok := e.nextCharacter()
		if !ok {
			return
		}
		opening, closing := e.pairOf(character)
		text = string(opening) + text + string(closing)
	}
	e.saveUndoPoint()
	e.replace(around.from, around.to, text)
	e.moveTo(around.from)
}

// readPair reads a quote or a bracket, and returns the nearest pair of those around the cursor, with what is between.
func (e *editor) readPair() (textRange, bool) {
	character, ok := e.nextCharacter()
	if !ok {
		return textRange{}, false
	}
	opening, closing, _, _ := e.rl.Line().FindSurround(character, e.cursor())
	if opening >= 0 && opening == closing {
		closing = e.rl.Line().Find(character, opening, true) // the cursor is on the first quote
	}
	return textRange{from: opening, to: closing + 1}, opening >= 0 && closing > opening
}
