package term

import (
	"strings"
	"unicode/utf8"
)

// The keys that copsh knows by name. A key is the bytes that a terminal sends for it.
const (
	KeyEnter     = "\r"
	KeyNewline   = "\n" // Ctrl-J, and also Enter if it was typed before the terminal was made raw
	KeyTab       = "\t"
	KeyShiftTab  = "\x1b[Z"
	KeyEscape    = "\x1b"
	KeyBackspace = "\x7f"

	KeyUp    = "\x1b[A"
	KeyDown  = "\x1b[B"
	KeyRight = "\x1b[C"
	KeyLeft  = "\x1b[D"

	KeyPageUp   = "\x1b[5~"
	KeyPageDown = "\x1b[6~"

	KeyCtrlC = "\x03"
	KeyCtrlD = "\x04"
	KeyCtrlG = "\x07"
	KeyCtrlH = "\x08" // what some terminals send for Backspace
	KeyCtrlN = "\x0e"
	KeyCtrlP = "\x10"
	KeyCtrlR = "\x12"
	KeyCtrlS = "\x13"
	KeyCtrlT = "\x14"
	KeyCtrlU = "\x15"
	KeyCtrlX = "\x18"

	// A terminal puts these two around pasted text, once it has been sent [EnableBracketedPaste].
	KeyPasteStart = "\x1b[200~"
	KeyPasteEnd   = "\x1b[201~"
)

// An escape sequence starts with one of these. Arrows start with ss3 while a terminal is in application mode,
// which a full-screen program may have left on.
const (
	csi = "\x1b["
	ss3 = "\x1bO"
)

// IsBackspace reports whether key is either of the two that terminals send for Backspace.
func IsBackspace(key string) bool { return key == KeyBackspace || key == KeyCtrlH }

// normalizeArrow turns an arrow in application mode into the form that [KeyUp] and the others have.
func normalizeArrow(key string) string { return strings.Replace(key, ss3, csi, 1) }

// isWholeKey reports whether the bytes read so far are a complete character or escape sequence.
func isWholeKey(key string) bool {
	const maxSequenceLength = 32
	switch {
	case !strings.HasPrefix(key, KeyEscape):
		return utf8.FullRuneInString(key)
	case key == KeyEscape || key == csi || key == ss3:
		return false
	case strings.HasPrefix(key, csi) || strings.HasPrefix(key, ss3):
		// Digits and semicolons, which sort before @, are parameters. A letter or ~ ends the sequence.
		return key[len(key)-1] >= '@' || len(key) == maxSequenceLength
	}
	return true // Alt with a key
}

// isCursorReport reports whether key is the terminal's answer to a query of the cursor's position, as "\x1b[12;1R".
func isCursorReport(key string) bool {
	return strings.HasPrefix(key, csi) && strings.Contains(key, ";") && strings.HasSuffix(key, "R")
}
