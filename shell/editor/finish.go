package editor

import (
	"errors"
	"io"

	"copsh/internal/term"
)

// acceptLine is Enter. It ends the editing, unless the command is unfinished, as "if true; then" is.
func (e *editor) acceptLine() {
	if !e.Language.IsUnfinished(e.text()) {
		e.finish(nil)
		return
	}
	// On the last row, Enter continues from the end wherever the cursor is, as in bash. It splits an earlier row.
	if e.rowEnd() == e.length() {
		e.moveTo(e.length())
	}
	if e.cursor() < e.length() || !e.keysAreWaiting() {
		e.addRow()
		return
	}
	e.readRestOfCommand()
}

// addRow is Alt-Enter, which starts another row even if the command could run.
func (e *editor) addRow() {
	e.rl.History.SkipSave() // as for any other character that is typed
	e.insert("\n")
	e.mode = e.keys.Main()
}

// finish leaves the line on the screen without any suggestion or menu, and makes Read return with err.
func (e *editor) finish(err error) {
	if e.ending {
		return
	}
	e.ending = true
	e.endError = err
	e.updateSize()
	e.rl.Selection().Reset()
	if errors.Is(err, ErrInterrupted) {
		// Of a tall text that was given up, what is in the window is enough.
		e.screen.Draw(e.lineView())
		e.screen.Leave()
		return
	}
	e.screen.Finish(e.lineView())
}

// abort cancels a numeric argument or a selection. For Ctrl-C it also gives the line up.
func (e *editor) abort() {
	e.rl.Selection().Reset()
	if e.pressedKeys() != term.KeyCtrlC {
		e.UI.Keys.StopRecording()
		e.bell()
		return
	}
	if e.keys.On("echo-control-characters") {
		e.setText(e.text() + "^C")
	}
	e.finish(ErrInterrupted)
}

// endOfFile is Ctrl-D. On the empty last row of an unfinished command it ends that, as it does a here-document.
func (e *editor) endOfFile() {
	switch {
	case e.length() == 0:
		e.finish(io.EOF)
	case e.rowStart() == e.length():
		e.finish(nil)
	default:
		e.call("delete-char")
	}
}
