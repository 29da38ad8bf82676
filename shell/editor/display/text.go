package display

import (
	"iter"
	"strings"
	"unicode/utf8"

	"github.com/rivo/uniseg"

	"copsh/internal/plaintext"
)

// The \[ and \] of $PS1 expand to these. What is between them, such as a colour, takes no room on the screen.
const (
	HiddenStart = "\x01"
	HiddenEnd   = "\x02"
)

// A style is the escapes that give text its colours and attributes, when it has none before them.
const (
	plain = ""
	faint = "\x1b[2m"
)

// applyEscape returns what a style becomes after a text, which changes it only if it is an escape for colours.
func applyEscape(style, text string) string {
	if plaintext.ColourLength(text) == 0 {
		return style
	}
	parameters := text[len("\x1b[") : len(text)-len("m")]
	if strings.Trim(parameters, "0") == "" {
		return plain
	}
	return style + text
}

// characters yields each character of a text together with the marks that combine with it, and its width.
func characters(text string) iter.Seq2[string, int] {
	return func(yield func(string, int) bool) {
		for rest := text; rest != ""; {
			character, width := firstCharacter(rest)
			if !yield(character, width) {
				return
			}
			rest = rest[len(character):]
		}
	}
}

func firstCharacter(text string) (character string, width int) {
	const newState = -1
	isPrintableASCII := ' ' <= text[0] && text[0] <= '~'
	switch {
	case text[0] < ' ':
		return text[:1], 0
	case isPrintableASCII && (len(text) == 1 || text[1] < utf8.RuneSelf):
		return text[:1], 1
	}
	character, _, width, _ = uniseg.FirstGraphemeClusterInString(text, newState)
	return character, min(width, 2)
}

// piece is a character or an escape sequence of a prompt.
type piece struct {
	text     string
	width    int
	isHidden bool // it takes no room, whatever it is
}

// pieces yields the pieces of a prompt, without HiddenStart and HiddenEnd.
func pieces(prompt string) iter.Seq[piece] {
	return func(yield func(piece) bool) {
		hidden := false
		for rest := prompt; rest != ""; {
			p := firstPiece(rest)
			rest = rest[len(p.text):]
			if p.text == HiddenStart || p.text == HiddenEnd {
				hidden = p.text == HiddenStart
				continue
			}
			if hidden {
				p = piece{text: p.text, isHidden: true}
			}
			p.text = Printable(p.text) // the marks may stand inside an escape sequence
			if !yield(p) {
				return
			}
		}
	}
}

func firstPiece(text string) piece {
	if text[0] == '\x1b' {
		before, escape, _ := plaintext.CutEscape(text)
		if before == "" {
			return piece{text: escape, isHidden: true}
		}
	}
	character, width := firstCharacter(text)
	return piece{text: character, width: width}
}

// SplitPrompt returns the upper rows of a prompt, each with its newline, and its last row. A hidden part that spans
// both is ended in the one and begun again in the other.
func SplitPrompt(prompt string) (upper, last string) {
	start := strings.LastIndexByte(prompt, '\n') + 1
	upper, last = prompt[:start], prompt[start:]
	if strings.LastIndex(upper, HiddenStart) > strings.LastIndex(upper, HiddenEnd) {
		return upper + HiddenEnd, HiddenStart + last
	}
	return upper, last
}

// Printable returns a prompt without the marks around its hidden parts.
func Printable(prompt string) string {
	return strings.ReplaceAll(strings.ReplaceAll(prompt, HiddenStart, ""), HiddenEnd, "")
}
