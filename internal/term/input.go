package term

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"copsh/internal/plaintext"

	"github.com/rivo/uniseg"
)

// edit applies a key to a short text that is being typed or pasted.
func edit(text, key string) string {
	switch r, _ := utf8.DecodeRuneInString(key); {
	case key == "\x7f" || key == "\b":
		_, size := utf8.DecodeLastRuneInString(text)
		return text[:len(text)-size]
	case key == "\x15":
		return ""
	case !unicode.IsControl(r):
		return text + key
	}
	return text
}

// Hidden reads a line that is not shown. It reports false if the user gives up, or there is no terminal.
func (u *UI) Hidden(prompt string) (string, bool) { return u.readLine(prompt, false) }

// Line is Hidden for a line that is shown.
func (u *UI) Line(prompt string) (string, bool) { return u.readLine(prompt, true) }

func (u *UI) readLine(prompt string, shown bool) (text string, ok bool) {
	restore, err := u.listen()
	if err != nil {
		return "", false
	}
	defer restore()
	defer u.print("\r\n")
	u.print(u.bold(prompt), " ")
	for pasting := false; ; {
		switch key, err := u.Keys.key(false); {
		case err != nil || key == keyInterrupt || key == keyEscape || (key == keyEnd || key == keyTurn) && text == "":
			return "", false
		case key == pasteStart || key == pasteEnd:
			pasting = key == pasteStart
		case (key == "\r" || key == "\n") && !pasting:
			return text, true
		default:
			before := text
			if text = edit(text, key); shown && len(text) > len(before) {
				u.print(plaintext.Safe(key))
			} else if shown {
				u.print(strings.Repeat("\b \b", uniseg.StringWidth(before[len(text):])))
			}
		}
	}
}
