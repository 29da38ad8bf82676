package editor

import (
	"bytes"
	"strings"

	"copsh/internal/term"
	"copsh/shell/editor/keymap"
)

// changingCommands are the first keys of the vi commands that change the line, which are those that . repeats.
const changingCommands = "aAiIcCdDsSxXpPrR~"

// viCommands returns vi's commands that change the mode or read a key, and those in which the library differs from vi.
func (e *editor) viCommands() commandTable {
	return commandTable{
		"vi-movement-mode":    e.enterCommandMode,
		"vi-insertion-mode":   func() { e.enterInsertMode(e.cursor()) },
		"vi-insert-beg":       func() { e.enterInsertMode(e.rowStart()) },
		"vi-append-mode":      func() { e.enterInsertMode(min(e.cursor()+1, e.rowEnd())) },
		"vi-append-eol":       func() { e.enterInsertMode(e.rowEnd()) },
		"vi-open-line-above":  e.openRowAbove,
		"vi-open-line-below":  e.openRowBelow,
		"vi-visual-mode":      func() { e.enterVisualMode(false) },
		"vi-visual-line-mode": func() { e.enterVisualMode(true) },

		"vi-backward-char": func() { e.moveTo(max(e.cursor()-e.takeCount(), e.rowStart())) },
		"vi-forward-char":  func() { e.moveTo(min(e.cursor()+e.takeCount(), e.rowEnd())) },
		"vi-set-buffer":    e.chooseRegister,

		"macro-toggle-record": e.toggleViRecording,
		"macro-run":           e.runViMacro,
	}
}

func (e *editor) enterCommandMode() {
	e.rl.Selection().Reset()
	e.rl.Buffers.Reset()
	if e.inViInsertMode() {
		e.moveTo(max(e.cursor()-1, e.rowStart()))
	}
	e.forgetFirstInsertion()
	e.mode = keymap.ViCommand
}

func (e *editor) enterInsertMode(position int) {
	e.saveUndoPoint()
	e.moveTo(position)
	e.startInserting()
}

// startInserting changes to insert mode. What the running command has changed is undone together with what is typed.
func (e *editor) startInserting() {
	e.rl.History.SkipSave()
	e.rl.Selection().Reset()
	e.rl.Buffers.Reset()
	e.rl.Cursor().SetMark() // vi-kill-line deletes back to here
	e.mode = keymap.ViInsert
}

func (e *editor) openRowAbove() {
	e.enterInsertMode(e.rowStart())
	e.insert("\n")
	e.moveTo(e.cursor() - 1)
}

func (e *editor) openRowBelow() {
	e.enterInsertMode(e.rowEnd())
	e.insert("\n")
}

func (e *editor) enterVisualMode(wholeRows bool) {
	e.mode = keymap.ViCommand
	e.rl.Selection().Mark(e.cursor())
	e.rl.Selection().Visual(wholeRows)
}

// chooseRegister is vi's ", which names the register that the next command is to use.
func (e *editor) chooseRegister() {
	e.rl.Buffers.Reset()
	if name, ok := e.nextCharacter(); ok {
		e.rl.Buffers.SetActive(name)
	}
}

// toggleViRecording is vi's q, which records keys under a letter until it is pressed again.
func (e *editor) toggleViRecording() {
	keyboard := e.UI.Keys
	if keyboard.IsRecording() {
		if e.viMacros == nil {
			e.viMacros = map[rune]string{}
		}
		e.viMacros[e.viMacroName] = strings.TrimSuffix(keyboard.StopRecording(), e.pressedKeys())
		return
	}
	if name, ok := e.nextCharacter(); ok {
		e.viMacroName = name
		keyboard.StartRecording()
	}
}

// runViMacro is vi's @, which types the keys that were recorded under a letter.
func (e *editor) runViMacro() {
	if name, ok := e.nextCharacter(); ok {
		e.typeMacro(e.viMacros[name])
	}
}

// recordChange is told of every key that is read, and collects those of one vi command for . to type again.
// A command lasts until the editor is back in command mode, so "cwnew" and the Esc after it are one.
func (e *editor) recordChange(keys string) {
	midCommand := e.commandDepth != 0 || e.inVisualMode() || e.nextArgument.begun
	if midCommand || !e.inViCommandMode() {
		if len(e.change) > 0 {
			e.change = append(e.change, keys...)
		}
		return
	}
	if isRepeatable(e.change) {
		e.lastChange = string(e.change)
	}
	e.change = []byte(keys)
}

// isRepeatable reports whether keys are a change that is safe to type again. One with an Enter might run the line.
func isRepeatable(keys []byte) bool {
	command := bytes.TrimLeft(keys, "0123456789")
	changesLine := bytes.IndexAny(command, changingCommands) == 0
	return changesLine && !bytes.ContainsAny(command, term.KeyEnter+term.KeyNewline+term.KeyCtrlC)
}
