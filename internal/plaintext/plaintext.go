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
	return strings.Map(dropControl, withoutEscapes(text))
}

func withoutEscapes(text string) string {
	var kept strings.Builder
	for {
		before, escape, after := CutEscape(text)
		if escape == "" && kept.Len() == 0 {
			return text
		}
		kept.WriteString(before)
		if escape == "" {
			return kept.String()
		}
		text = after
	}
}

// CutEscape cuts a text around the first match of [Escapes]. If there is none, all of the text is before.
func CutEscape(text string) (before, escape, after string) {
	start := strings.IndexByte(text, '\x1b')
	if start < 0 {
		return text, "", ""
	}
	// Nearly all sequences are colours, for which the regular expression would be several times slower.
	if length := ColourLength(text[start:]); length > 0 {
		return text[:start], text[start : start+length], text[start+length:]
	}
	span := Escapes().FindStringIndex(text)
	if span == nil {
		return text, "", ""
	}
	return text[:span[0]], text[span[0]:span[1]], text[span[1]:]
}

// ColourLength returns the length of the sequence that starts a text if that sets a colour, and otherwise 0.
func ColourLength(text string) int {
	if !strings.HasPrefix(text, "\x1b[") {
		return 0
	}
	end := len("\x1b[")
	for end < len(text) && '0' <= text[end] && text[end] <= ';' {
		end++
	}
	if end == len(text) || text[end] != 'm' {
		return 0
	}
	return end + 1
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
	lines := strings.Split(withoutEscapes(string(output)), "\n")
	for i, line := range lines {
		line = strings.TrimRight(line, "\r")
		lines[i] = line[strings.LastIndexByte(line, '\r')+1:]
	}
	return Safe(strings.Join(lines, "\n"))
}
