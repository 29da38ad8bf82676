package editor

import "unicode"

// killRingSize is how many kills readline keeps.
const killRingSize = 10

// killCommands returns the commands that cut ("kill") and paste ("yank"). They act exactly as readline's do,
// since macros such as fzf's count on that.
func (e *editor) killCommands() commandTable {
	return commandTable{
		"kill-line":                func() { e.killTo(e.rowEnd()) },
		"backward-kill-line":       func() { e.killTo(e.rowStart()) },
		"unix-line-discard":        func() { e.killTo(e.rowStart()) },
		"kill-whole-line":          e.killWholeLine,
		"kill-word":                func() { e.killTo(e.wordEnd(inWord)) },
		"backward-kill-word":       func() { e.killTo(e.wordStart(inWord)) },
		"vi-unix-word-rubout":      func() { e.killTo(e.wordStart(inWord)) },
		"shell-kill-word":          func() { e.killTo(e.wordEnd(inShellWord)) },
		"shell-backward-kill-word": func() { e.killTo(e.wordStart(inShellWord)) },
		"unix-word-rubout":         func() { e.killTo(e.wordStart(not(unicode.IsSpace))) },
		"unix-filename-rubout":     func() { e.killTo(e.wordStart(inFileName)) },
		"kill-region":              func() { e.killTo(e.markPosition()) },
		"copy-region-as-kill":      func() { e.copyTo(e.markPosition()) },
		"set-mark":                 func() { e.mark = e.cursor() },
		"exchange-point-and-mark":  e.exchangeCursorAndMark,
		"yank":                     e.yank,
		"yank-pop":                 e.yankPop,
	}
}

// markPosition returns the mark, or the end of the line if that has become shorter since the mark was set.
func (e *editor) markPosition() int { return min(e.mark, e.length()) }

func (e *editor) exchangeCursorAndMark() {
	mark := e.markPosition()
	e.mark = e.cursor()
	e.moveTo(mark)
}

// regionTo returns the cursor and a position, the earlier first.
func (e *editor) regionTo(position int) (from, to int) {
	return min(position, e.cursor()), max(position, e.cursor())
}

// copyTo saves the text between the cursor and a position in the kill ring. Kills in a row make one entry.
func (e *editor) copyTo(position int) {
	from, to := e.regionTo(position)
	text := textOf(e.runes()[from:to])
	last := len(e.killRing) - 1
	switch {
	case e.previous != killed && text == "":
		return
	case e.previous != killed:
		e.killRing = append(e.killRing, text)
		if len(e.killRing) > killRingSize {
			e.killRing = e.killRing[1:]
		}
	case position < e.cursor():
		e.killRing[last] = text + e.killRing[last]
	default:
		e.killRing[last] += text
	}
	e.current = killed
}

// killTo moves the text between the cursor and a position to the kill ring.
func (e *editor) killTo(position int) {
	e.saveUndoPoint()
	e.copyTo(position)
	from, to := e.regionTo(position)
	e.replace(from, to, "")
}

func (e *editor) killWholeLine() {
	e.moveTo(0)
	e.killTo(e.length())
}

// yank is Ctrl-Y, which inserts the latest kill.
func (e *editor) yank() {
	e.previous = noEffect // a second yank adds a copy, and does not replace the first
	if len(e.killRing) > 0 {
		e.replaceInsertion(yanked, e.killRing[len(e.killRing)-1])
	}
}

// yankPop is Alt-Y. Just after a yank, it rotates the ring and replaces the yanked text by the kill before it.
func (e *editor) yankPop() {
	if e.previous != yanked {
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
