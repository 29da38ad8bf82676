package editor

import (
	"strings"
	"unicode"

	"copsh/internal/term"
)

// changingCommands are the first keys of the vi commands that change the line, which are those that . repeats.
const changingCommands = "aAiIcCdDsSxXpPrR~"

// viCommands replaces the commands in which the library differs from vi.
func (e *editor) viCommands() commandTable {
	libraryChangeTo := e.rl.Keymap.Commands()["vi-change-to"]
	return commandTable{
		"vi-redo":          func() { e.typeMacro(e.lastChange) },
		"vi-backward-char": func() { e.moveTo(max(e.cursor()-e.takeCount(), e.rowStart())) },
		"vi-forward-char":  func() { e.moveTo(min(e.cursor()+e.takeCount(), e.rowEnd())) },
		"vi-change-to":     func() { e.viChangeTo(libraryChangeTo) },
	}
}

// viChangeTo is vi's c. It handles cw and cW, and leaves every other motion to the library's command.
func (e *editor) viChangeTo(libraryCommand func()) {
	if e.pressedKeys() != "c" || e.inLocalKeymap() {
		libraryCommand()
		return
	}
	motion := e.nextKey()
	switch motion {
	case "w":
		e.changeWords(viWordClass)
	case "W":
		e.changeWords(viBigWordClass)
	default:
		e.unread(motion)
		libraryCommand()
	}
}

// viWordClass returns the class that a character is in for vi's w: blanks, the characters of names, or punctuation.
func viWordClass(r rune) charClass {
	inName := func(r rune) bool { return inWord(r) || r == '_' }
	switch {
	case unicode.IsSpace(r):
		return unicode.IsSpace
	case inName(r):
		return inName
	}
	return func(r rune) bool { return !unicode.IsSpace(r) && !inName(r) }
}

// viBigWordClass returns the class that a character is in for vi's W: blanks, or everything else.
func viBigWordClass(r rune) charClass {
	if unicode.IsSpace(r) {
		return unicode.IsSpace
	}
	return not(unicode.IsSpace)
}

// changeWords is cw, which unlike dw leaves the blanks after the last word.
func (e *editor) changeWords(classOf func(rune) charClass) {
	line := e.runes()
	end := e.cursor()
	count := e.takeCount()
	for ; count > 0 && end < len(line); count-- {
		end = e.skipForward(end, classOf(line[end]))
		if count > 1 {
			end = e.skipForward(end, unicode.IsSpace)
		}
	}
	e.call("vi-insertion-mode")
	e.rl.Buffers.Write(line[e.cursor():end]...)
	e.replace(e.cursor(), end, "")
}

// recordChange is told of every key that is read, and collects those of one vi command for . to type again.
// A command lasts until the editor is back in command mode, so "cwnew" and the Esc after it are one.
func (e *editor) recordChange(keys string) {
	midCommand := e.commandDepth != 0 || e.inLocalKeymap() || e.rl.Iterations.IsSet()
	if midCommand || !e.inViCommandMode() {
		if e.change != "" {
			e.change += keys
		}
		return
	}
	if isRepeatable(e.change) {
		e.lastChange = e.change
	}
	e.change = keys
}

// isRepeatable reports whether keys are a change that is safe to type again. One with an Enter might run the line.
func isRepeatable(keys string) bool {
	command := strings.TrimLeft(keys, "0123456789")
	changesLine := strings.IndexAny(command, changingCommands) == 0
	return changesLine && !strings.ContainsAny(command, term.KeyEnter+term.KeyNewline+term.KeyCtrlC)
}
