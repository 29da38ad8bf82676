// Package plaintext handles text that comes from outside, such as a program's output or a model's answer: it removes
// what would control a terminal, and searches the rest. Start at [Safe].
package plaintext

import (
	"regexp"
	"strings"
	"sync"
	"unicode"
)

// Escapes matches control sequences, strings such as a window's title, and two-byte escapes.
var Escapes = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\x1b(\[[0-?]*[ -/]*[@-~]|[\]P^_X][^\x07\x1b]*(\x07|\x1b\\)?|[ -/]*[0-~])`)
})

// Safe makes text from outside fit to print: it can neither move the cursor nor reorder what is shown.
func Safe(text string) string {
	return strings.Map(func(r rune) rune {
		if r != '\n' && r != '\t' && (unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r)) {
			return -1
		}
		return r
	}, Escapes().ReplaceAllString(text, ""))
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

// KeepColours removes every escape and control character but those that set a colour, and with them the text
// unless that is asked for.
func KeepColours(s string, andText bool) (kept string) {
	at := 0
	for _, span := range append(Escapes().FindAllStringIndex(s, -1), []int{len(s), len(s)}) {
		if andText {
			kept += Safe(s[at:span[0]])
		}
		if escape := s[span[0]:span[1]]; strings.HasPrefix(escape, "\x1b[") && strings.HasSuffix(escape, "m") {
			kept += escape
		}
		at = span[1]
	}
	return kept
}
