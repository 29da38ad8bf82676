package editor

import (
	"cmp"
	"strings"
	"time"

	"copsh/internal/term"
)

// typingCommands returns the commands that put typed text into the line, other than self-insert.
func (e *editor) typingCommands() commandTable {
	return commandTable{
		"quoted-insert":  e.quotedInsert,
		"tab-insert":     func() { e.typeText(e.repeated("\t")) },
		"overwrite-mode": e.overwriteMode,
		"insert-comment": e.insertComment,

		"vi-overstrike":        func() { e.overstrike(string(e.commandKey())) },
		"vi-overstrike-delete": e.undoOverstrike,
	}
}

// repeated returns a text as many times as the numeric argument says, but no more than a line can sensibly hold.
func (e *editor) repeated(text string) string {
	const maxBytes = 1 << 20
	most := max(maxBytes/max(len(text), 1), 1)
	return strings.Repeat(text, min(max(e.takeCount(), 0), most))
}

// typeText puts typed characters at the cursor.
func (e *editor) typeText(text string) {
	if e.overwriting {
		e.overwrite(text)
	} else {
		e.insert(text)
	}
	e.current = typed
	if len(text) == 1 && strings.Contains(closingBrackets, text) && e.keys.On("blink-matching-paren") {
		e.blinkMatchingBracket()
	}
}

// blinkMatchingBracket shows the cursor on the partner of the bracket before it, for a moment or until the next key.
func (e *editor) blinkMatchingBracket() {
	const blinkTime = 500 * time.Millisecond
	cursor := e.cursor()
	partner := e.matchingBracket(max(cursor-1, 0))
	if partner < 0 || e.UI.Keys.Pending() {
		return
	}
	e.moveTo(partner)
	e.redraw()
	e.UI.Keys.WaitForKey(blinkTime)
	e.moveTo(cursor)
}

// quotedInsert is Ctrl-V, which inserts the next key whatever it is bound to. With a negative argument it takes that
// many keys. A paste is still pasted.
func (e *editor) quotedInsert() {
	count := e.takeCount()
	for range max(-count, 1) {
		key := e.nextKey()
		if key == term.KeyPasteStart {
			e.unread(key)
			return
		}
		if count >= 0 {
			key = e.repeated(key)
		}
		e.insert(key)
	}
}

// overwriteMode toggles. With an argument it overwrites if that is positive, and otherwise inserts.
func (e *editor) overwriteMode() {
	if e.hasCount() {
		e.overwriting = e.takeCount() > 0
	} else {
		e.overwriting = !e.overwriting
	}
}

// overwrite puts a text in place of as many characters of the row.
func (e *editor) overwrite(text string) {
	end, _ := e.stepChars(e.cursor(), len(runesOf(text)))
	e.replace(e.cursor(), min(end, e.rowEnd()), text)
}

// blankOut is Backspace in overwrite mode. It leaves the text after the cursor in its columns.
func (e *editor) blankOut(from, to int) {
	blanks := strings.Repeat(" ", to-from)
	if to == e.rowEnd() {
		blanks = ""
	}
	e.replace(from, to, blanks)
	e.moveTo(from)
}

// overstrike types a character over the next one.
func (e *editor) overstrike(character string) {
	e.overstruck = append(e.overstruck, textOf(e.runes()[e.cursor():min(e.cursor()+1, e.rowEnd())]))
	e.overwrite(character)
}

// undoOverstrike brings back the character that overstrike has replaced last.
func (e *editor) undoOverstrike() {
	last := len(e.overstruck) - 1
	position := e.cursor() - 1
	if last < 0 || position < 0 {
		e.bell()
		return
	}
	e.replace(position, position+1, e.overstruck[last])
	e.moveTo(position)
	e.overstruck = e.overstruck[:last]
}

// insertComment is Alt-#, which enters the command as a comment, so that it is kept in the history without running.
// With an argument, a command that is a comment already is uncommented, and so runs.
func (e *editor) insertComment() {
	mark := cmp.Or(e.keys.Setting("comment-begin"), "#")
	text, isComment := strings.CutPrefix(e.text(), mark)
	if isComment && e.hasCount() {
		e.setText(strings.ReplaceAll(text, "\n"+mark, "\n"))
		e.moveTo(0)
	} else {
		e.setText(mark + strings.ReplaceAll(e.text(), "\n", "\n"+mark))
		e.moveTo(len(runesOf(mark)))
	}
	e.finish(nil)
}
