package term

import (
	"regexp"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"copsh/internal/plaintext"
)

// Mirror shows on this terminal what a program writes to another. It lets through the escape sequences that draw. It
// drops all others, which could set the title or the clipboard, or make this terminal send a reply as if it were typed.
type Mirror struct {
	UI      *UI
	pending string // the start of an escape sequence or a character, whose end has not yet been written
}

// drawing matches one whole escape sequence that only changes what is on the screen.
var drawing = sync.OnceValue(func() *regexp.Regexp {
	const (
		// Colours, moving the cursor, erasing and scrolling, such as ESC [1;31m and ESC [2J.
		controls = `\[[0-9;:]*[@A-HJ-MPSTXZ` + "`" + `bdfmrsu]`
		// Turning line wrapping, the cursor or the alternate screen on or off, such as ESC [?25l.
		modes = `\[\?(7|25|47|1047|1049)[hl]`
		// Saving and restoring the cursor, and moving it by a line, such as ESC 7.
		cursor = `[78DEM]`
		// Switching to the characters that draw lines, and back: ESC (0 and ESC (B.
		charsets = `\([0B]`
	)
	return regexp.MustCompile(`^\x1b(` + controls + `|` + modes + `|` + cursor + `|` + charsets + `)$`)
})

// Write shows a chunk of the output, which may end anywhere. A terminal that cannot redraw gets only the text.
func (m *Mirror) Write(chunk []byte) {
	text := m.pending + string(chunk)
	end := completeLength(text)
	m.pending = text[end:]
	text = text[:end]

	switch {
	case m.UI.Keys == nil:
		m.UI.print(plaintext.Safe(text))
	case !m.UI.Keys.Redraws:
		// The terminal is raw, so a newline alone would not return to the margin.
		m.UI.print(strings.ReplaceAll(plaintext.Safe(text), "\n", "\r\n"))
	default:
		m.UI.print(keepDrawing(text))
	}
}

// keepDrawing removes the escape sequences and the control characters that do anything but draw.
func keepDrawing(text string) string {
	var out strings.Builder
	for text != "" {
		before, escape, after := plaintext.CutEscape(text)
		out.WriteString(strings.Map(keepDrawingRune, before))
		if plaintext.ColourLength(escape) > 0 || drawing().MatchString(escape) {
			out.WriteString(escape)
		}
		text = after
	}
	return out.String()
}

// keepDrawingRune is for [strings.Map]. It also drops the characters that reverse the direction of text.
func keepDrawingRune(r rune) rune {
	if ' ' <= r && r <= '~' {
		return r
	}
	movesCursor := strings.ContainsRune("\r\n\t\b", r)
	if !movesCursor && (unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r)) {
		return -1
	}
	return r
}

// completeLength returns the length of a text without an unfinished escape sequence or character at its end.
func completeLength(text string) int {
	// A sequence that goes on for longer than this is not waited for, or it could hold back all later output.
	const maxEscapeBytes = 4096
	escape := strings.LastIndex(text, KeyEscape)
	if escape >= 0 && len(text)-escape < maxEscapeBytes && isUnfinishedEscape(text[escape+1:]) {
		return escape
	}
	for i := max(len(text)-utf8.UTFMax, 0); i < len(text); i++ {
		if utf8.RuneStart(text[i]) && !utf8.FullRuneInString(text[i:]) {
			return i
		}
	}
	return len(text)
}

// isUnfinishedEscape reports whether the text after an ESC needs more bytes to make a whole sequence.
func isUnfinishedEscape(rest string) bool {
	switch {
	case rest == "":
		return true
	case rest[0] == '[':
		// A control sequence has parameters, such as "1;31", up to its final letter.
		return consistsOfRange(rest[1:], ' ', '?')
	case strings.IndexByte("]P^_X", rest[0]) >= 0:
		// A string, such as a window's title, ends with BEL, or with "ESC \", which would be the last ESC instead.
		return !strings.Contains(rest, "\a")
	default:
		// Any other sequence may have punctuation before its final character, as "ESC ( B" does.
		return consistsOfRange(rest, ' ', '/')
	}
}

func consistsOfRange(text string, low, high rune) bool {
	return !strings.ContainsFunc(text, func(r rune) bool { return r < low || r > high })
}
