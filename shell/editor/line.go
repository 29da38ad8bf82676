package editor

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// The library holds the line as runes, so it would lose bytes that are not UTF-8, and control characters must not reach
// the terminal. Each such byte is therefore stored as the rune rawByteBase plus its value, which is in a private
// use area of Unicode. It is drawn as a symbol, and textOf turns it back into the byte.
const rawByteBase = 0x10fe00

func isRawByte(r rune) bool { return rawByteBase <= r && r <= rawByteBase+0xff }

// isUnprintable reports whether a character would move the cursor or reorder the text in a way that is not tracked.
func isUnprintable(r rune) bool {
	if r == '\n' || r == '\t' {
		return false
	}
	return unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r)
}

// runesOf converts text to the form in which the line holds it. Every position in the line counts these runes.
func runesOf(text string) []rune {
	var runes []rune
	for text != "" {
		r, size := utf8.DecodeRuneInString(text)
		invalid := r == utf8.RuneError && size == 1
		if invalid || isRawByte(r) || isUnprintable(r) {
			r = rawByteBase + rune(text[0])
			size = 1
		}
		runes = append(runes, r)
		text = text[size:]
	}
	return runes
}

// textOf is the reverse of runesOf.
func textOf(runes []rune) string {
	var text strings.Builder
	for _, r := range runes {
		if isRawByte(r) {
			text.WriteByte(byte(r - rawByteBase))
		} else {
			text.WriteRune(r)
		}
	}
	return text.String()
}

// displayRune returns what is drawn for a rune of the line: a symbol such as ␛ for a control character,
// and the replacement character for any other raw byte.
func displayRune(r rune) rune {
	if !isRawByte(r) {
		return r
	}
	value := r - rawByteBase
	if value < ' ' {
		return '␀' + value
	}
	return utf8.RuneError
}

func (e *editor) runes() []rune            { return *e.rl.Line() }
func (e *editor) length() int              { return e.rl.Line().Len() }
func (e *editor) text() string             { return textOf(e.runes()) }
func (e *editor) textBeforeCursor() string { return textOf(e.runes()[:e.cursor()]) }
func (e *editor) cursor() int              { return e.rl.Cursor().Pos() }
func (e *editor) moveTo(position int)      { e.rl.Cursor().Set(position) }

// replace replaces a part of the line, and puts the cursor after the new text.
func (e *editor) replace(from, to int, text string) {
	line := e.runes()
	inserted := runesOf(text)
	if from == len(line) {
		line = append(line, inserted...) // so a paste does not copy the whole line for each row
	} else {
		line = slices.Concat(line[:from], inserted, line[to:])
	}
	e.rl.Line().Set(line...)
	e.moveTo(from + len(inserted))
}

func (e *editor) insert(text string)  { e.replace(e.cursor(), e.cursor(), text) }
func (e *editor) setText(text string) { e.replace(0, e.length(), text) }

// charClass reports whether a character is of some kind, such as those that make up a word.
type charClass func(rune) bool

func not(class charClass) charClass { return func(r rune) bool { return !class(r) } }

func inRow(r rune) bool       { return r != '\n' }
func inWord(r rune) bool      { return unicode.In(r, unicode.Letter, unicode.Digit, unicode.Mark) }
func inShellWord(r rune) bool { return !strings.ContainsRune(" \t\n;&|<>()", r) }
func inFileName(r rune) bool  { return r != '/' && !unicode.IsSpace(r) }

// skipBackward returns the start of the run of characters of a class that ends at a position.
func (e *editor) skipBackward(position int, class charClass) int {
	line := e.runes()
	for position > 0 && class(line[position-1]) {
		position--
	}
	return position
}

// skipForward returns the end of the run of characters of a class that starts at a position.
func (e *editor) skipForward(position int, class charClass) int {
	line := e.runes()
	for position < len(line) && class(line[position]) {
		position++
	}
	return position
}

// A command of several lines is edited as one text. A row is the part of it between two newlines.
func (e *editor) rowStart() int { return e.skipBackward(e.cursor(), inRow) }
func (e *editor) rowEnd() int   { return e.skipForward(e.cursor(), inRow) }

// moveByRows moves the cursor down by some rows, or up if they are negative, and keeps its column as far as it can.
func (e *editor) moveByRows(rows int) {
	start := e.rowStart()
	column := e.cursor() - start
	for ; rows < 0 && start > 0; rows++ {
		start = e.skipBackward(start-1, inRow)
	}
	for ; rows > 0 && e.skipForward(start, inRow) < e.length(); rows-- {
		start = e.skipForward(start, inRow) + 1
	}
	e.moveTo(min(start+column, e.skipForward(start, inRow)))
}
