package editor

import (
	"strings"
	"time"

	"copsh/internal/term"
	"copsh/interp/parse"
)

// A paste without brackets looks like very fast typing. What is here keeps its cost in proportion to its length.
const (
	// pasteLength is how many keys have to come without a pause to be taken for a paste.
	pasteLength = 256
	// pastePause is how long the next piece of a paste is waited for, before the text so far is drawn.
	pastePause = 20 * time.Millisecond
)

// keysAreWaiting reports whether a key can be read at once, or comes soon as a part of a paste.
func (e *editor) keysAreWaiting() bool {
	if e.undrawnKeys >= pasteLength {
		return e.UI.Keys.WaitForKey(pastePause)
	}
	return e.UI.Keys.Pending()
}

// readTypedAhead reads the plain text that is waiting.
func (e *editor) readTypedAhead() string {
	var text strings.Builder
	for e.keysAreWaiting() {
		key := e.nextKey()
		insertsItself := isCharacterKey(key) && e.actionOf(key) == "self-insert"
		if !insertsItself || e.startsLongerBinding(key) {
			e.unread(key)
			break
		}
		text.WriteString(key)
	}
	return text.String()
}

// readRestOfCommand is Enter at the end of an unfinished command, when more keys are waiting. The parser takes the rows
// that follow as it needs them, so it does not read the whole command again for each one. It stops at the row that ends
// the command, and that row's Enter is left to run it.
func (e *editor) readRestOfCommand() {
	enter := e.pressedKeys()
	hasAddedRow := false
	nextRow := func() string {
		e.addRow()
		hasAddedRow = true
		row := e.readIndentation()
		row += e.readTypedAhead()
		e.insert(row)
		enter = e.readWaitingEnter()
		if enter == "" {
			return ""
		}
		return row + "\n"
	}
	parse.ReadRest(e.text(), nextRow, e.Shell.ParseOptions())
	if hasAddedRow {
		e.unread(enter)
	} else {
		e.addRow()
	}
}

// readIndentation reads the blanks that are waiting at the start of a row. A tab among them asks for no completion.
func (e *editor) readIndentation() string {
	var blanks strings.Builder
	for e.keysAreWaiting() {
		key := e.nextKey()
		if key != term.KeyTab && key != " " {
			e.unread(key)
			break
		}
		blanks.WriteString(key)
	}
	return blanks.String()
}

// readWaitingEnter reads the next key if it is waiting and accepts the line. Otherwise it returns "".
func (e *editor) readWaitingEnter() string {
	if !e.keysAreWaiting() {
		return ""
	}
	key := e.nextKey()
	if e.actionOf(key) != "accept-line" || e.startsLongerBinding(key) {
		e.unread(key)
		return ""
	}
	return key
}
