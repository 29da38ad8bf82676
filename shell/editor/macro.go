package editor

import (
	"strings"

	"copsh/shell/editor/keymap"
)

// macroCommands returns the commands that record keys and type them again. A recording may span several lines.
func (e *editor) macroCommands() commandTable {
	return commandTable{
		"start-kbd-macro":      e.startMacro,
		"end-kbd-macro":        e.endMacro,
		"call-last-kbd-macro":  e.callMacro,
		"print-last-kbd-macro": func() { e.printBelow(keymap.Encode(e.lastMacro) + "\n") },
	}
}

// startMacro is Ctrl-X (. With an argument it types the last macro, and adds to that.
func (e *editor) startMacro() {
	if e.UI.Keys.IsRecording() {
		e.UI.Keys.StopRecording()
		e.bell()
		return
	}
	if e.hasCount() {
		e.typeMacro(e.lastMacro)
	} else {
		e.lastMacro = ""
	}
	e.UI.Keys.StartRecording()
}

func (e *editor) endMacro() {
	if !e.UI.Keys.IsRecording() {
		e.bell()
		return
	}
	e.lastMacro += strings.TrimSuffix(e.UI.Keys.StopRecording(), e.pressedKeys())
}

// callMacro is Ctrl-X e. A macro cannot call itself, so during a recording the keys are dropped from that.
func (e *editor) callMacro() {
	if e.UI.Keys.IsRecording() {
		e.endMacro()
		e.UI.Keys.StartRecording()
		e.bell()
		return
	}
	e.typeMacro(e.repeated(e.lastMacro))
}
