package editor

import (
	"strings"

	"copsh/internal/term"
)

// characterCommands returns the commands that read a character, to look for it or to put it over the text.
func (e *editor) characterCommands() commandTable {
	find := func(direction int, stopsShort bool) func() {
		return func() { e.findCharacter(direction, stopsShort) }
	}
	return commandTable{
		"character-search":          find(forward, false),
		"character-search-backward": find(backward, false),
		"vi-find-next-char":         find(forward, false),
		"vi-find-next-char-skip":    find(forward, true),
		"vi-find-prev-char":         find(backward, false),
		"vi-find-prev-char-skip":    find(backward, true),
		"vi-char-search":            e.viCharSearch,
		"vi-change-char":            e.replaceCharacters,
		"vi-replace":                e.viReplace,
	}
}

// characterSearch is a search for a character in the line.
type characterSearch struct {
	character  rune
	direction  int
	stopsShort bool // the cursor goes next to the character, and not onto it
}

// viCharSearch is readline's one command for f, F, t and T, and for ; and , which repeat the last of those.
func (e *editor) viCharSearch() {
	switch key := e.pressedKeys(); key {
	case ";":
		e.moveToCharacter(e.lastFind)
	case ",":
		reversed := e.lastFind
		reversed.direction = -reversed.direction
		e.moveToCharacter(reversed)
	case "F", "T":
		e.findCharacter(backward, key == "T")
	default:
		e.findCharacter(forward, key == "t")
	}
}

func (e *editor) findCharacter(direction int, stopsShort bool) {
	character, ok := e.nextCharacter()
	if !ok {
		e.motionFailed = true
		return
	}
	e.lastFind = characterSearch{character: character, direction: direction, stopsShort: stopsShort}
	e.moveToCharacter(e.lastFind)
}

// moveToCharacter moves to the occurrence of a character that the numeric argument names, if the line has so many.
func (e *editor) moveToCharacter(s characterSearch) {
	count := e.takeCount()
	if count < 0 {
		count = -count
		s.direction = -s.direction
	}
	position := e.cursor()
	for ; count > 0 && position >= 0; count-- {
		position = e.rl.Line().Find(s.character, position, s.direction == forward)
	}
	e.motionFailed = position < 0
	if e.motionFailed {
		e.bell()
		return
	}
	if s.stopsShort {
		position -= s.direction
	}
	e.moveTo(position)
}

// replaceCharacters is vi's r.
func (e *editor) replaceCharacters() {
	count := max(e.takeCount(), 0)
	character, ok := e.nextCharacter()
	if !ok {
		return
	}
	e.saveUndoPoint()
	if e.inVisualMode() {
		e.rl.Selection().ReplaceWith(func(rune) rune { return character })
		return
	}
	count = min(count, e.rowEnd()-e.cursor())
	if count > 0 {
		e.replace(e.cursor(), e.cursor()+count, strings.Repeat(textOf([]rune{character}), count))
		e.moveTo(e.cursor() - 1)
	}
}

// viReplace is vi's R.
func (e *editor) viReplace() {
	e.enterInsertMode(e.cursor())
	e.typeOver()
}

// typeOver puts each character that is typed in place of the next one, until another kind of key is pressed.
// Backspace brings back what was there.
func (e *editor) typeOver() {
	e.overstruck = nil
	for {
		e.redraw()
		key := e.nextKey()
		switch {
		case isCharacterKey(key):
			e.overstrike(key)
		case term.IsBackspace(key) && len(e.overstruck) > 0:
			e.undoOverstrike()
		case term.IsBackspace(key):
			e.moveTo(max(e.cursor()-1, e.rowStart()))
		default:
			e.unread(key)
			return
		}
	}
}
