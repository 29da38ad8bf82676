package editor

import (
	"slices"
	"strings"
	"unicode"

	"copsh/internal/term"
)

// charCommands returns the commands that move by characters, or delete or swap them.
func (e *editor) charCommands() commandTable {
	forwardChar := e.moveOrAcceptSuggestion(e.counted(forward, e.moveByChars), "inline-suggest-accept")
	return commandTable{
		"forward-char":  forwardChar,
		"backward-char": e.counted(backward, e.moveByChars),
		// The cursor cannot be inside a character.
		"forward-byte":         forwardChar,
		"backward-byte":        e.counted(backward, e.moveByChars),
		"next-screen-line":     e.counted(forward, e.moveByScreenRows),
		"previous-screen-line": e.counted(backward, e.moveByScreenRows),

		"delete-char":                  e.counted(forward, e.deleteChars),
		"backward-delete-char":         e.counted(backward, e.deleteChars),
		"forward-backward-delete-char": e.deleteForwardOrBackward,
		"transpose-chars":              e.transposeChars,

		"arrow-key-prefix":  e.arrowKeyPrefix,
		"skip-csi-sequence": e.skipControlSequence,
	}
}

// signAndSize splits a count into a direction and a number of steps.
func signAndSize(count int) (direction, steps int) {
	if count < 0 {
		return backward, -count
	}
	return forward, count
}

func isAccent(r rune) bool { return unicode.In(r, unicode.Mn, unicode.Me) }

// stepChars returns the position that is some characters after another, or before it for a negative count, and
// whether the line has that many. A letter and its combining accents are one character.
func (e *editor) stepChars(position, count int) (reached int, ok bool) {
	for ; count > 0 && position < e.length(); count-- {
		position = e.skipForward(position+1, isAccent)
	}
	for ; count < 0 && position > 0; count++ {
		position = max(e.skipBackward(position, isAccent)-1, 0)
	}
	return position, count == 0
}

func (e *editor) moveByChars(count int) {
	position, ok := e.stepChars(e.cursor(), count)
	if e.inViCommandMode() {
		position = min(max(position, e.rowStart()), e.rowEnd())
	}
	isStuck := count != 0 && position == e.cursor()
	if isStuck || count < 0 && !ok {
		e.bell()
	}
	e.moveTo(position)
}

// moveByScreenRows moves down or up in a line that is wider than the window, or in a command of several rows.
func (e *editor) moveByScreenRows(count int) {
	if slices.Contains(e.runes(), '\n') {
		e.moveByRows(count)
	} else {
		e.moveByChars(count * e.UI.Keys.Width())
	}
}

// deleteChars deletes after the cursor, or before it for a negative count. With an argument it kills the text.
func (e *editor) deleteChars(count int) {
	position, _ := e.stepChars(e.cursor(), count)
	from, to := e.regionTo(position)
	switch {
	case from == to && count != 0:
		e.bell()
	case e.overwriting && count < 0:
		e.blankOut(from, to)
	case e.argument.begun:
		e.killTo(position)
	default:
		e.replace(from, to, "")
	}
}

func (e *editor) deleteForwardOrBackward() {
	if e.cursor() == e.length() {
		e.deleteChars(-e.takeCount())
	} else {
		e.deleteChars(e.takeCount())
	}
}

// transposeChars is Ctrl-T. It drags the character before the cursor forward, or at the end swaps the last two.
func (e *editor) transposeChars() {
	count := e.takeCount()
	middle := e.cursor()
	if count == 0 {
		return
	}
	if middle == e.rowEnd() {
		middle, _ = e.stepChars(middle, backward)
		count = 1
	}
	start, ok := e.stepChars(middle, backward)
	if !ok {
		e.bell()
		return
	}
	end, _ := e.stepChars(middle, max(count, 0))
	line := e.runes()
	e.replace(start, end, textOf(slices.Concat(line[middle:end], line[start:middle])))
}

// arrowKeyPrefix takes the next key for the last byte of an arrow's escape sequence.
func (e *editor) arrowKeyPrefix() {
	arrows := map[rune]string{'A': "previous-history", 'B': "next-history", 'C': "forward-char", 'D': "backward-char"}
	character, _ := e.nextCharacter()
	if command, ok := arrows[unicode.ToUpper(character)]; ok {
		e.call(command)
	} else {
		e.bell()
	}
}

// skipControlSequence drops the parameters and the last byte of an escape sequence. The keyboard reads a real one as
// a single key, and then nothing of it is left.
func (e *editor) skipControlSequence() {
	keys := e.pressedKeys()
	if len(keys) > 2 && strings.HasPrefix(keys, term.KeyEscape+"[") {
		return
	}
	for {
		character, _ := e.nextCharacter()
		isParameter := ' ' <= character && character < '@'
		if !isParameter {
			return
		}
	}
}
