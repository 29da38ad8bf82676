package editor

import "cmp"

// longText is the length, in runes, from which a text is spared work that takes time for all of it at each key.
const longText = 8 << 10

// runCommands reads keys and runs their commands until one of those ends the line, or the input ends.
func (e *editor) runCommands() error {
	for !e.ending {
		sequence, err := e.nextCommandKeys()
		if err != nil {
			return err
		}
		e.runKeys(sequence)
		e.shownSuggestion = nil
		e.finishIfFull()
		e.redraw()
	}
	return nil
}

// runKeys runs the command that some keys are bound to, with the numeric argument that was typed for it.
func (e *editor) runKeys(sequence string) {
	action := e.actionOf(sequence)
	// Deleting what has just been typed is no step of undo in vi. In a long text, each such step would keep a copy.
	isMinor := action == "backward-delete-char" && (e.inViInsertMode() || e.length() > longText)
	if isMinor {
		e.rl.History.SkipSave()
	} else if e.endsUndoStep(action) {
		e.saveUndoPoint()
	}
	e.sequence = sequence
	e.activeRegion = textRange{}
	length := e.length()
	e.setArgument(e.nextArgument)
	e.nextArgument = argument{}
	e.call(action)
	// The library would compare all of a long text with the last step, even after a motion.
	if isMinor || length > longText && length == e.length() {
		e.rl.History.SkipSave()
	}
	if e.inViCommandMode() {
		e.rl.Cursor().CheckCommand() // it has to be on a character
	}
	e.saveUndoPoint()
}

// actionOf returns the name of the command for some keys. A character that is not bound inserts itself.
func (e *editor) actionOf(sequence string) string {
	action := cmp.Or(e.delimiterAction(sequence), e.activeKeys()[sequence])
	switch {
	case e.nextArgument.takes(sequence):
		return "digit-argument"
	case e.endsInput(sequence):
		return "end-of-file"
	case action == "":
		return "self-insert"
	}
	return action
}

func isDigitKey(key string) bool { return len(key) == 1 && '0' <= key[0] && key[0] <= '9' }
