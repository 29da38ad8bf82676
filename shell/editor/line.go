package editor

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// rawBytes is where, in a private area of Unicode, the line holds control characters and bytes that are not UTF-8.
// There the library gives each a column, and they come back unchanged.
const rawBytes = 0x10fe00

func isRaw(r rune) bool { return rawBytes <= r && r <= rawBytes+0xff }

func runesOf(text string) (runes []rune) {
	for text != "" {
		r, size := utf8.DecodeRuneInString(text)
		if r == utf8.RuneError && size == 1 || isRaw(r) || r != '\n' && r != '\t' && (unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r)) {
			r, size = rawBytes+rune(text[0]), 1
		}
		runes, text = append(runes, r), text[size:]
	}
	return runes
}

func textOf(runes []rune) string {
	var text strings.Builder
	for _, r := range runes {
		if isRaw(r) {
			text.WriteByte(byte(r - rawBytes))
		} else {
			text.WriteRune(r)
		}
	}
	return text.String()
}

// picture is what is drawn for a character of the line.
func picture(r rune) rune {
	switch {
	case !isRaw(r):
		return r
	case r-rawBytes < ' ':
		return '␀' + r - rawBytes
	}
	return utf8.RuneError
}

func (e *editor) text() string   { return textOf(*e.rl.Line()) }
func (e *editor) before() string { return textOf((*e.rl.Line())[:e.cursor()]) }
func (e *editor) cursor() int    { return e.rl.Cursor().Pos() }
func (e *editor) moveTo(at int)  { e.rl.Cursor().Set(at) }

// replace replaces a part of the line, and puts the cursor after the new text.
func (e *editor) replace(from, to int, text string) {
	line, runes := *e.rl.Line(), runesOf(text)
	e.rl.Line().Set(slices.Concat(line[:from], runes, line[to:])...)
	e.moveTo(from + len(runes))
}

func (e *editor) insert(text string)  { e.replace(e.cursor(), e.cursor(), text) }
func (e *editor) setText(text string) { e.replace(0, e.rl.Line().Len(), text) }

// backOver and onOver return the place beyond the run of characters that pass a test, from some place.
func (e *editor) backOver(at int, test func(rune) bool) int {
	for line := *e.rl.Line(); at > 0 && test(line[at-1]); {
		at--
	}
	return at
}

func (e *editor) onOver(at int, test func(rune) bool) int {
	for line := *e.rl.Line(); at < len(line) && test(line[at]); {
		at++
	}
	return at
}

func not(test func(rune) bool) func(rune) bool { return func(r rune) bool { return !test(r) } }

func inRow(r rune) bool  { return r != '\n' }
func inWord(r rune) bool { return unicode.In(r, unicode.Letter, unicode.Digit, unicode.Mark) }

func inShellWord(r rune) bool { return !strings.ContainsRune(" \t\n;&|<>()", r) }

func (e *editor) rowStart() int { return e.backOver(e.cursor(), inRow) }
func (e *editor) rowEnd() int   { return e.onOver(e.cursor(), inRow) }

// wordStart and wordEnd go over as many words as the numeric argument says.
func (e *editor) wordStart(in func(rune) bool) int {
	at := e.cursor()
	for n := e.rl.Iterations.Get(); n > 0 && at > 0; n-- {
		at = e.backOver(e.backOver(at, not(in)), in)
	}
	return at
}

func (e *editor) wordEnd(in func(rune) bool) int {
	at := e.cursor()
	for n := e.rl.Iterations.Get(); n > 0 && at < e.rl.Line().Len(); n-- {
		at = e.onOver(e.onOver(at, not(in)), in)
	}
	return at
}
