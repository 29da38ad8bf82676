package editor

import "unicode"

// killRingSize is how many kills readline keeps.
const killRingSize = 10

// killCommands returns the commands that cut ("kill") and paste ("yank"). They act exactly as readline's do,
// since macros such as fzf's count on that.
func (e *editor) killCommands() commandTable {
	killBy := func(find wordFinder) func(count int) {
		return func(count int) { e.killTo(find(e.cursor(), count)) }
	}
	return commandTable{
		"kill-line":                e.counted(forward, e.killRestOfRow),
		"backward-kill-line":       e.counted(backward, e.killRestOfRow),
		"unix-line-discard":        func() { e.killOrRing(e.rowStart()) },
		"kill-whole-line":          e.killWholeLine,
		"kill-word":                e.counted(forward, killBy(e.findWord)),
		"backward-kill-word":       e.counted(backward, killBy(e.findWord)),
		"shell-kill-word":          e.counted(forward, killBy(e.findShellWord)),
		"shell-backward-kill-word": e.counted(backward, killBy(e.findShellWord)),
		"unix-word-rubout":         func() { e.rubOut(not(unicode.IsSpace)) },
		"unix-filename-rubout":     func() { e.rubOut(inFileName) },
		"vi-unix-word-rubout":      e.viRubOutWord,
		"kill-region":              func() { e.killTo(e.markPosition()) },
		"copy-region-as-kill":      func() { e.copyTo(e.markPosition()) },
		"copy-forward-word":        e.counted(forward, e.copyWords),
		"copy-backward-word":       e.counted(backward, e.copyWords),
		"set-mark":                 e.setMark,
		"exchange-point-and-mark":  e.exchangeCursorAndMark,
		"yank":                     e.yank,
		"yank-pop":                 e.yankPop,
	}
}

// markPosition returns the mark, or the end of the line if that has become shorter since the mark was set.
func (e *editor) markPosition() int { return min(e.mark, e.length()) }

// setMark puts the mark at the cursor, or at the position that the argument names.
func (e *editor) setMark() {
	position := e.cursor()
	if e.hasCount() {
		position = e.takeCount()
	}
	if 0 <= position && position <= e.length() {
		e.mark = position
	}
}

func (e *editor) exchangeCursorAndMark() {
	mark := e.markPosition()
	e.mark = e.cursor()
	e.moveTo(mark)
	e.activateRegion()
}

// activateRegion has the text between the mark and the cursor highlighted, if the user has asked for that.
func (e *editor) activateRegion() {
	if e.keys.On("enable-active-region") {
		from, to := e.regionTo(e.markPosition())
		e.activeRegion = textRange{from: from, to: to}
	}
}

// regionTo returns the cursor and a position, the earlier first.
func (e *editor) regionTo(position int) (from, to int) {
	return min(position, e.cursor()), max(position, e.cursor())
}

// copyTo saves the text between the cursor and a position in the kill ring.
func (e *editor) copyTo(position int) {
	from, to := e.regionTo(position)
	e.saveKill(textOf(e.runes()[from:to]), position < e.cursor())
}

// saveKill adds a text to the kill ring. Outside vi mode, kills in a row make one entry, and one that went backward
// is put in front.
func (e *editor) saveKill(text string, wentBackward bool) {
	if text == "" {
		return
	}
	last := len(e.killRing) - 1
	switch {
	case e.previous != killed || e.Shell.Option("vi"):
		e.killRing = append(e.killRing, text)
		if len(e.killRing) > killRingSize {
			e.killRing = e.killRing[1:]
		}
	case wentBackward:
		e.killRing[last] = text + e.killRing[last]
	default:
		e.killRing[last] += text
	}
	e.rl.Buffers.Write(runesOf(text)...) // for vi's p
	e.current = killed
}

// killTo moves the text between the cursor and a position to the kill ring.
func (e *editor) killTo(position int) {
	e.copyTo(position)
	from, to := e.regionTo(position)
	e.replace(from, to, "")
	e.mark = from
}

// killOrRing is killTo for the commands that ring the bell if there is nothing to kill.
func (e *editor) killOrRing(position int) {
	if position == e.cursor() {
		e.bell()
		return
	}
	e.killTo(position)
}

// killRestOfRow kills to the end of the row, or for a negative count to its start.
func (e *editor) killRestOfRow(count int) {
	if count < 0 {
		e.killOrRing(e.rowStart())
	} else {
		e.killTo(e.rowEnd())
	}
}

func (e *editor) killWholeLine() {
	e.moveTo(0)
	e.killTo(e.length())
}

// rubOut kills the words before the cursor, whatever the sign of the argument.
func (e *editor) rubOut(class charClass) {
	e.killOrRing(passWords(e.runes(), class, e.cursor(), -max(e.takeCount(), 1)))
}

// viRubOutWord is Ctrl-W in vi mode, where a run of punctuation is a word too.
func (e *editor) viRubOutWord() {
	position := e.cursor()
	for range max(e.takeCount(), 1) {
		position = e.startOfViRubout(position)
	}
	e.killOrRing(position)
}

// startOfViRubout returns how far back one Ctrl-W reaches from a position. As in bash, blanks at the end of the line go
// with the word before them, and if that is a single letter so does what separates it from the last.
func (e *editor) startOfViRubout(position int) int {
	if position == e.length() {
		end := e.skipBackward(position, isBlank)
		if end < position && end-e.skipBackward(end, inWord) == 1 {
			return e.skipBackward(end-1, not(inWord))
		}
		position = end
	}
	if position > 0 && inWord(e.runes()[position-1]) {
		return e.skipBackward(position, inWord)
	}
	return e.skipBackward(position, not(inWord))
}

// copyWords saves whole words in the kill ring, starting with the one at the cursor.
func (e *editor) copyWords(count int) {
	far := e.findWord(e.cursor(), count)
	near := e.findWord(far, -count)
	e.saveKill(textOf(e.runes()[min(near, far):max(near, far)]), count < 0)
}

// lastKill returns the latest entry of the kill ring, or "".
func (e *editor) lastKill() string {
	if len(e.killRing) == 0 {
		return ""
	}
	return e.killRing[len(e.killRing)-1]
}

// yank is Ctrl-Y, which inserts the latest kill.
func (e *editor) yank() {
	if len(e.killRing) == 0 {
		e.bell()
		return
	}
	e.previous = noEffect // a second yank adds a copy, and does not replace the first
	e.mark = e.cursor()
	e.replaceInsertion(yanked, e.lastKill())
}

// yankPop is Alt-Y. Just after a yank, it rotates the ring and replaces the yanked text by the kill before it.
func (e *editor) yankPop() {
	if e.previous != yanked || len(e.killRing) == 0 {
		e.bell()
		return
	}
	last := len(e.killRing) - 1
	e.killRing = append(e.killRing[last:], e.killRing[:last]...)
	e.replaceInsertion(yanked, e.killRing[last])
}

// replaceInsertion inserts a text. If the last command had the same effect, the text replaces what that one inserted.
func (e *editor) replaceInsertion(kind effect, text string) {
	if e.previous != kind {
		e.inserted.length = 0
	}
	from := max(e.cursor()-e.inserted.length, 0)
	e.replace(from, e.cursor(), text)
	e.current = kind
	e.inserted.length = e.cursor() - from
}
