package term

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/rivo/uniseg"

	"copsh/internal/plaintext"
)

// editText applies a key to a short text: a character is added, Backspace removes one, Ctrl-W a word, and Ctrl-U all.
// Any other key changes nothing.
func editText(text, key string) string {
	first, _ := utf8.DecodeRuneInString(key)
	switch {
	case IsBackspace(key):
		_, size := utf8.DecodeLastRuneInString(text)
		return text[:len(text)-size]
	case key == KeyCtrlU:
		return ""
	case key == keyEraseWord:
		text = strings.TrimRight(text, " ")
		return text[:strings.LastIndex(text, " ")+1]
	case !unicode.IsControl(first):
		return text + key
	}
	return text
}

// keyEraseWord is Ctrl-W.
const keyEraseWord = "\x17"

// isTextKey reports whether a key is one that editText has a use for.
func isTextKey(key string) bool {
	first, _ := utf8.DecodeRuneInString(key)
	return !unicode.IsControl(first) || IsBackspace(key) || key == KeyCtrlU || key == keyEraseWord
}

// ReadLine reads a line of text. It reports false if the user gives up, or there is no terminal.
func (u *UI) ReadLine(prompt string) (string, bool) { return u.readLine(prompt, true) }

// ReadPassword is like ReadLine, but does not show what is typed. It is for passwords and API keys.
func (u *UI) ReadPassword(prompt string) (string, bool) { return u.readLine(prompt, false) }

func (u *UI) readLine(prompt string, echo bool) (string, bool) {
	restore, err := u.beginQuestion()
	if err != nil {
		return "", false
	}
	defer restore()
	if u.sendsLines() {
		return u.readSentAnswer(prompt+" ", echo)
	}
	defer u.print("\r\n")

	u.print(u.style.bold(prompt), " ")
	text := ""
	pasting := false
	for {
		key, err := u.Keys.readKey(false)
		switch {
		case err != nil || givesUp(key, text):
			return "", false
		case key == KeyPasteStart || key == KeyPasteEnd:
			pasting = key == KeyPasteStart
		case (key == KeyEnter || key == KeyNewline) && !pasting:
			return text, true
		default:
			before := text
			text = editText(text, key)
			if echo {
				u.echoEdit(before, text)
			}
		}
	}
}

func (u *UI) readSentAnswer(prompt string, echo bool) (string, bool) {
	var text, end string
	if echo {
		u.print(prompt)
		text, end = u.readSentLine()
	} else {
		text, end = u.readSentPassword(prompt)
	}
	if end != KeyEnter {
		return "", false
	}
	return text, true
}

// givesUp reports whether a key abandons a line that holds text so far. Ctrl-T counts because it is the key that
// hands the keyboard back to the agent.
func givesUp(key, text string) bool {
	if key == KeyCtrlD || key == KeyCtrlT {
		return text == ""
	}
	return key == KeyCtrlC || key == KeyEscape
}

// echoEdit shows a change at the end of a text: it prints what was added, or erases what was removed.
func (u *UI) echoEdit(before, after string) {
	if len(after) > len(before) {
		u.print(plaintext.Safe(after[len(before):]))
		return
	}
	u.print(strings.Repeat(eraseLastColumn, uniseg.StringWidth(before[len(after):])))
}
