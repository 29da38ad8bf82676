package term

import "strings"

// Cancelled is what [UI.Ask] returns for Ctrl-C.
const Cancelled = 0

// Ask asks a question that one key answers, and returns that letter in lower case. With the letters "Yn" it shows
// [Y/n], and Enter gives the one in upper case. Esc, Ctrl-D, a paste or a missing terminal gives 'n'.
func (u *UI) Ask(question, letters string) byte { return u.AskOr(question, letters, "") }

// AskOr is Ask with one more answer, which is rarely wanted and so is shown apart from the others.
// The first byte of rare is its key, and the rest says what it does.
func (u *UI) AskOr(question, letters, rare string) byte {
	restore, err := u.beginQuestion()
	if err != nil {
		return 'n'
	}
	defer restore()

	choices := strings.Join(strings.Split(letters, ""), "/")
	u.print(strings.ReplaceAll(u.style.bold(question), "\n", "\r\n"), " [", choices, "] ")
	if rare != "" {
		u.print(u.style.faint("("+rare+")"), " ")
		letters += rare[:1]
	}
	defaultAt := strings.IndexFunc(letters, func(r rune) bool { return 'A' <= r && r <= 'Z' })
	for {
		key := u.Keys.readAnswer()
		if key == KeyEnter && defaultAt >= 0 {
			key = letters[defaultAt : defaultAt+1]
		}
		key = strings.ToLower(key)
		switch {
		case key == KeyCtrlC:
			u.print("^C")
			return Cancelled
		case len(key) == 1 && strings.Contains(strings.ToLower(letters), key):
			u.print(key, "\r\n")
			return key[0]
		case key == KeyEscape || key == KeyCtrlD || key == KeyPasteStart:
			u.print("n\r\n")
			return 'n'
		}
	}
}

// ConfirmRisks shows the risks of a line, and reports whether the user typed yes and Enter.
// With no risks it asks nothing and reports true.
func (u *UI) ConfirmRisks(risks []string) bool {
	if len(risks) == 0 {
		return true
	}
	restore, err := u.beginQuestion()
	if err != nil {
		return false
	}
	defer restore()
	defer u.print("\r\n")

	u.print(u.style.red("This "+strings.Join(risks, ", and ")+"."), " Type yes to run it: ")
	typed := ""
	for {
		key := u.Keys.readAnswer()
		switch {
		case key == KeyEnter:
			return strings.EqualFold(strings.TrimSpace(typed), "yes")
		case IsBackspace(key):
			if typed != "" {
				typed = typed[:len(typed)-1]
				u.print(eraseLastColumn)
			}
		case len(key) == 1 && key[0] >= ' ':
			typed += key
			u.print(key)
		default:
			return false
		}
	}
}
