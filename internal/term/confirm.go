package term

import (
	"slices"
	"strings"
	"unicode"
)

// Cancelled is what a question returns for Ctrl-C.
const Cancelled = 0

// Ask asks a question that one key answers, and returns that letter in lower case. With the letters "Yn" it shows
// [Y/n], and Enter gives the one in upper case. Esc, Ctrl-D, a paste or a missing terminal gives 'n'.
// A terminal that sends lines is asked again until a line is an answer.
func (u *UI) Ask(question, letters string) byte {
	restore, err := u.beginQuestion()
	if err != nil {
		return 'n'
	}
	defer restore()

	u.printQuestion(question, letters)
	if u.sendsLines() {
		return u.awaitAnsweringLine(letters)
	}
	for {
		if letter, isAnswer := u.takeAnswer(u.Keys.readAnswer(), letters); isAnswer {
			return letter
		}
	}
}

// takeAnswer returns the letter that a key chooses, if any, and shows it after the question.
func (u *UI) takeAnswer(key, letters string) (letter byte, ok bool) {
	switch key {
	case KeyCtrlC:
		u.print("^C")
		return Cancelled, true
	case KeyEscape, KeyCtrlD, KeyPasteStart:
		letter, ok = 'n', true
	case KeyEnter:
		letter, ok = answerIn("", letters)
	default:
		letter, ok = answerIn(key, letters)
	}
	if ok {
		u.print(string(letter), "\r\n")
	}
	return letter, ok
}

func (u *UI) awaitAnsweringLine(letters string) byte {
	for {
		line, end := u.readSentLine()
		switch end {
		case KeyCtrlC:
			return Cancelled
		case KeyCtrlD:
			return 'n'
		}
		line = strings.TrimSpace(line)
		if letter, isAnswer := answerIn(line, letters); isAnswer {
			return letter
		}
		// No is an answer to every question, as Esc is on other terminals.
		if isNo(line) {
			return 'n'
		}
		u.printQuestion("Answer with one of", letters)
	}
}

// AskOrGoOn is Ask for a question that the user may not be expecting, so a whole line answers it. A line that is no
// answer gives 'n', and is held to be the next command. rare, unless it is empty, is one more answer, which is shown
// apart from the others: its first byte is its letter, and the rest says what it does.
func (u *UI) AskOrGoOn(question, letters, rare string) byte {
	restore, err := u.beginQuestion()
	if err != nil {
		return 'n'
	}
	defer restore()

	u.printQuestion(question, letters)
	if rare != "" {
		u.print(u.style.faint("("+rare+")"), " ")
		letters += rare[:1]
	}
	keyboard := u.Keys
	// The user who has typed "histor" ahead is about to type the y of a command.
	begun := keyboard.unfinishedLine()
	heldBefore := len(keyboard.held) - len(begun)
	keyboard.held = keyboard.held[:heldBefore]
	line, end := u.readAnswerLine(begun)

	switch end {
	case KeyCtrlC:
		return Cancelled
	case KeyEscape, KeyCtrlD:
		return 'n'
	case KeyPasteStart:
		end = "" // the paste has been held already
	case KeyEnter:
		continuesCommand := begun != "" && strings.HasPrefix(line, begun)
		letter, isAnswer := answerIn(strings.TrimSpace(line), letters)
		if isAnswer && !continuesCommand {
			return letter
		}
	}
	keyboard.held = slices.Insert(keyboard.held, heldBefore, []byte(line+end)...)
	return 'n'
}

func (u *UI) printQuestion(question, letters string) {
	choices := strings.Join(strings.Split(letters, ""), "/")
	u.print(strings.ReplaceAll(u.style.bold(question), "\n", "\r\n"), " [", choices, "] ")
}

// answerIn returns the letter, in lower case, that a text chooses: by being that letter or the word that it stands for.
// An empty text chooses the letter in upper case.
func answerIn(text, letters string) (letter byte, ok bool) {
	if defaultAt := strings.IndexFunc(letters, unicode.IsUpper); text == "" && defaultAt >= 0 {
		text = letters[defaultAt : defaultAt+1]
	}
	text = strings.ToLower(text)
	switch text {
	case "yes", "no", "neither", "run", "edit", "skip", "ask", "always":
		text = text[:1]
	}
	if len(text) != 1 || !strings.Contains(strings.ToLower(letters), text) {
		return 0, false
	}
	return text[0], true
}

func isNo(line string) bool {
	_, isNo := answerIn(strings.TrimSpace(line), "n")
	return isNo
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

	u.print(u.style.red("This "+strings.Join(risks, ", and ")+"."), " Type yes to run it: ")
	line, end := u.readAnswerLine("")
	if end == KeyCtrlC {
		u.print("\r\n")
	}
	return end == KeyEnter && strings.EqualFold(strings.TrimSpace(line), "yes")
}
