package editor

import (
	"strconv"
	"strings"
	"unicode"
)

// viEditCommands returns vi's commands that change the line, where the library's differ from bash's.
func (e *editor) viEditCommands() commandTable {
	libraryChangeCase := e.rl.Keymap.Commands()["vi-change-case"]
	return commandTable{
		"vi-delete":    e.counted(forward, e.viKillChars),
		"vi-rubout":    e.counted(backward, e.viKillChars),
		"vi-put":       e.viPut,
		"vi-yank-pop":  e.viYankPop,
		"vi-eof-maybe": e.viEndOfFile,
		"vi-redo":      e.viRepeatChange,
		"vi-change-case": func() {
			if e.inVisualMode() {
				libraryChangeCase()
			} else {
				e.viChangeCase()
			}
		},
	}
}

// viEndOfFile is Ctrl-D, which in bash's vi mode runs a line that is not empty.
func (e *editor) viEndOfFile() {
	if e.rowStart() == e.length() {
		e.endOfFile()
	} else {
		e.acceptLine()
	}
}

// viRepeatChange is the dot. Its argument replaces that of the change.
func (e *editor) viRepeatChange() {
	keys := e.lastChange
	if e.hasCount() && keys != "" {
		keys = strconv.Itoa(e.takeCount()) + strings.TrimLeft(keys, "0123456789")
	}
	e.typeMacro(keys)
}

// viYankPop replaces what p has just put by the kill before it.
func (e *editor) viYankPop() {
	if e.previous == yanked && e.inViCommandMode() {
		e.moveTo(e.viSpan(forward))
		defer func() { e.moveTo(e.viSpan(backward)) }()
	}
	e.yankPop()
}

// viSpan returns the position that is some characters from the cursor, within its row.
func (e *editor) viSpan(count int) int {
	position, _ := e.stepChars(e.cursor(), count)
	return min(max(position, e.rowStart()), e.rowEnd())
}

// viKillChars is x and X.
func (e *editor) viKillChars(count int) { e.killOrRing(e.viSpan(count)) }

// viChangeCase is ~.
func (e *editor) viChangeCase() {
	from, to := e.regionTo(e.viSpan(e.takeCount()))
	swapCase := func(r rune) rune {
		if unicode.IsUpper(r) {
			return unicode.ToLower(r)
		}
		return unicode.ToUpper(r)
	}
	e.replace(from, to, textOf([]rune(strings.Map(swapCase, string(e.runes()[from:to])))))
}

// viPut is p and P, which leave the cursor on the last character that they have put.
func (e *editor) viPut() {
	putsBefore := unicode.IsUpper(e.commandKey())
	_, isNamed := e.rl.Buffers.IsSelected()
	text := e.lastKill()
	// The library has what bash lacks: registers, and whole rows.
	if isNamed || strings.HasSuffix(text, "\n") {
		command := "vi-put-after"
		if putsBefore {
			command = "vi-put-before"
		}
		e.call(command)
		return
	}
	if text == "" {
		e.bell()
		return
	}
	if !putsBefore {
		e.moveTo(e.viSpan(forward))
	}
	e.previous = noEffect
	e.replaceInsertion(yanked, e.repeated(text))
	e.moveTo(e.viSpan(backward))
}
