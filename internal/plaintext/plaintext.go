// Package plaintext handles text that comes from outside, such as a program's output or a model's answer: it removes
// what would control a terminal, and searches the rest. Start at [Safe].
package plaintext

import (
	"regexp"
	"strings"
	"sync"
	"unicode"
)

// The forms of a terminal's escape sequences, after their ESC.
const (
	controlSequence = `\[[0-?]*[ -/]*[@-~]`                // ESC [1;31m sets a colour
	controlString   = `[\]P^_X][^\x07\x1b]*(\x07|\x1b\\)?` // ESC ]0;title BEL names the window; the end may be missing
	shortEscape     = `[ -/]*[0-~]`                        // ESC 7 saves the cursor, and ESC (B chooses a character set
)

// Escapes returns a regular expression that matches one escape sequence of a terminal.
var Escapes = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\x1b(` + controlSequence + `|` + controlString + `|` + shortEscape + `)`)
})

// Safe makes text from outside fit to print, so that it can neither move the cursor nor reorder what is shown.
// It removes escape sequences, marks of writing direction, and control characters other than newline and tab.
func Safe(text string) string {
	return strings.Map(dropControl, Escapes().ReplaceAllString(text, ""))
}

func dropControl(r rune) rune {
	if ' ' <= r && r <= '~' || r == '\n' || r == '\t' {
		return r
	}
	if unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r) {
		return -1
	}
	return r
}

// FromOutput turns what a program wrote to a terminal into the text that stayed on it. A line that was
// written again after a carriage return, as a progress bar is, keeps its last state.
func FromOutput(output []byte) string {
	lines := strings.Split(Escapes().ReplaceAllString(string(output), ""), "\n")
	for i, line := range lines {
		line = strings.TrimRight(line, "\r")
		lines[i] = line[strings.LastIndexByte(line, '\r')+1:]
	}
	return Safe(strings.Join(lines, "\n"))
}

// KeepColours is like [Safe], but keeps the sequences that set a colour or a style. Without withText it returns only
// those, which is how text that is not shown still colours what follows it.
func KeepColours(s string, withText bool) string {
	var kept strings.Builder
	textStart := 0
	for _, span := range Escapes().FindAllStringIndex(s, -1) {
		if withText {
			kept.WriteString(Safe(s[textStart:span[0]]))
		}
		escape := s[span[0]:span[1]]
		if strings.HasPrefix(escape, "\x1b[") && strings.HasSuffix(escape, "m") {
			kept.WriteString(escape)
		}
		textStart = span[1]
	}
	if withText {
		kept.WriteString(Safe(s[textStart:]))
	}
	return kept.String()
}
