package term

import (
	"strconv"
	"strings"

	"github.com/muesli/termenv"
	"github.com/rivo/uniseg"

	"copsh/internal/plaintext"
)

// Escape sequences that are written to a terminal.
const (
	EnableBracketedPaste  = "\x1b[?2004h"
	DisableBracketedPaste = "\x1b[?2004l"
	EraseToEndOfRow       = "\x1b[K"
	EraseToEndOfScreen    = "\x1b[J"

	reverseVideoOn  = "\x1b[7m"
	reverseVideoOff = "\x1b[27m"
	eraseLastColumn = "\b \b"
)

// CursorUp returns the escape sequence that moves the cursor up by some rows.
func CursorUp(rows int) string { return csi + strconv.Itoa(rows) + "A" }

func cursorRight(columns int) string { return csi + strconv.Itoa(columns) + "C" }

// palette styles text, or leaves it plain if colours are not wanted. Either way it first removes control characters,
// since the text may come from a file or a model.
type palette struct{ profile termenv.Profile }

func (p palette) paint(colour termenv.ANSIColor, text string) string {
	return p.profile.String(plaintext.Safe(text)).Foreground(p.profile.Convert(colour)).String()
}

func (p palette) red(text string) string    { return p.paint(termenv.ANSIRed, text) }
func (p palette) green(text string) string  { return p.paint(termenv.ANSIGreen, text) }
func (p palette) yellow(text string) string { return p.paint(termenv.ANSIYellow, text) }
func (p palette) cyan(text string) string   { return p.paint(termenv.ANSICyan, text) }

func (p palette) faint(text string) string {
	return p.profile.String(plaintext.Safe(text)).Faint().String()
}

func (p palette) bold(text string) string {
	return p.profile.String(plaintext.Safe(text)).Bold().String()
}

// TextWidth returns the number of columns that a text takes on the screen. Escape sequences take none.
func TextWidth(text string) int { return uniseg.StringWidth(plaintext.Safe(text)) }

// fold breaks a line into rows of at most the given width, and expands its tabs. It always returns at least one row.
// If the width is too small to be useful, the line is returned whole.
func fold(line string, width int) []string {
	const (
		minWidth = 8
		tabWidth = 8
	)
	if width < minWidth {
		return []string{line}
	}
	var rows []string
	var row strings.Builder
	used := 0
	state := -1 // what uniseg wants at the start of a text
	for line != "" {
		var cluster string
		var columns int
		cluster, line, columns, state = uniseg.FirstGraphemeClusterInString(line, state)
		if cluster == "\t" {
			columns = tabWidth - used%tabWidth
			cluster = strings.Repeat(" ", columns)
		}
		if used+columns > width {
			rows = append(rows, row.String())
			row.Reset()
			used = 0
		}
		used += columns
		row.WriteString(cluster)
	}
	return append(rows, row.String())
}

// clip returns as much of a text as fits in one row of the given width.
func clip(text string, width int) string {
	oneLine := strings.ReplaceAll(plaintext.Safe(text), "\n", " ")
	return fold(oneLine, width)[0]
}

// fit pads a text with spaces to the given width, or cuts it to that width and ends it with "…".
func fit(text string, width int) string {
	text = strings.NewReplacer("\n", " ", "\t", " ").Replace(plaintext.Safe(text))
	if width > 0 && uniseg.StringWidth(text) > width {
		kept := ""
		graphemes := uniseg.NewGraphemes(text)
		for graphemes.Next() {
			if uniseg.StringWidth(kept)+graphemes.Width() >= width {
				break
			}
			kept += graphemes.Str()
		}
		text = kept + "…"
	}
	padding := max(width-uniseg.StringWidth(text), 0)
	return text + strings.Repeat(" ", padding)
}
