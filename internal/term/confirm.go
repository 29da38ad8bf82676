package term

import (
	"strings"

	"github.com/muesli/termenv"
)

// Cancelled is the answer that Ctrl-C gives.
const Cancelled = 0

// Ask asks a question that one of some letters answers, and returns that letter in lower case.
// Enter gives the one in upper case, if there is one. Esc, or a missing terminal, gives 'n'.
func (u *UI) Ask(question, letters string) byte { return u.AskOr(question, letters, "") }

// AskOr is Ask with one more answer, which is rarely wanted and so stands apart: a sign, and then what it means.
func (u *UI) AskOr(question, letters, rare string) byte {
	restore, err := u.listen()
	if err != nil {
		return 'n'
	}
	defer restore()
	u.print(strings.ReplaceAll(u.bold(question), "\n", "\r\n"), " [", strings.Join(strings.Split(letters, ""), "/"), "] ")
	if rare != "" {
		u.print(u.Faint("("+rare+")"), " ")
		letters += rare[:1]
	}
	for {
		key := strings.ToLower(u.Keys.answer())
		if i := strings.IndexFunc(letters, func(r rune) bool { return 'A' <= r && r <= 'Z' }); key == "\r" && i >= 0 {
			key = strings.ToLower(letters[i : i+1])
		}
		switch {
		case key == keyInterrupt:
			u.print("^C")
			return Cancelled
		case len(key) == 1 && strings.Contains(strings.ToLower(letters), key):
			u.print(key, "\r\n")
			return key[0]
		case key == keyEscape || key == keyEnd || key == pasteStart:
			u.print("n\r\n")
			return 'n'
		}
	}
}

// ConfirmRisks shows the risks of a line, and reports whether the user typed yes. With no risks there is nothing to ask.
func (u *UI) ConfirmRisks(risks []string) bool {
	if len(risks) == 0 {
		return true
	}
	restore, err := u.listen()
	if err != nil {
		return false
	}
	defer restore()
	defer u.print("\r\n")
	u.print(u.paint(termenv.ANSIRed, "This "+strings.Join(risks, ", and ")+"."), " Type yes to run it: ")
	for typed := ""; ; {
		switch key := u.Keys.answer(); {
		case key == "\r":
			return strings.EqualFold(strings.TrimSpace(typed), "yes")
		case key == "\x7f" || key == "\b":
			if typed != "" {
				typed = typed[:len(typed)-1]
				u.print("\b \b")
			}
		case len(key) == 1 && key[0] >= ' ':
			typed += key
			u.print(key)
		default:
			return false
		}
	}
}
