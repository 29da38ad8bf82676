package editor

import (
	"strings"
	"unicode"

	"copsh/internal/term"
)

// textSearchCommands returns the searches of the history that have no list: for the text before the cursor, or for
// one that is typed first and then entered.
func (e *editor) textSearchCommands() commandTable {
	ask := func(direction int) func() { return func() { e.askAndSearch(":", direction) } }
	again := func(direction int) func() { return func() { e.searchAgain(direction) } }
	forTyped := func(matches func(line, text string) bool) func(count int) {
		return func(count int) { e.searchTyped(count, matches) }
	}
	return commandTable{
		"history-search-backward":           e.counted(backward, forTyped(strings.HasPrefix)),
		"history-search-forward":            e.counted(forward, forTyped(strings.HasPrefix)),
		"history-substring-search-backward": e.counted(backward, forTyped(strings.Contains)),
		"history-substring-search-forward":  e.counted(forward, forTyped(strings.Contains)),

		"non-incremental-reverse-search-history":       ask(backward),
		"non-incremental-forward-search-history":       ask(forward),
		"non-incremental-reverse-search-history-again": again(backward),
		"non-incremental-forward-search-history-again": again(forward),

		"vi-search":                e.viSearch,
		"vi-search-backward":       func() { e.askAndSearch("/", backward) },
		"vi-search-forward":        func() { e.askAndSearch("?", forward) },
		"vi-search-again":          e.viSearchAgain,
		"vi-search-again-backward": again(backward),
		"vi-search-again-forward":  again(forward),
	}
}

// findLine returns the index of the nearest line of the history after another, or before it, that matches, or -1.
func (e *editor) findLine(from, direction int, matches func(line string) bool) int {
	lines := e.historyLines()
	for i := from + direction; 0 <= i && i < len(lines)-1; i += direction {
		if matches(lines[i]) {
			return i
		}
	}
	if direction == backward {
		if added := e.extendWalk(); added > 0 {
			return e.findLine(added, backward, matches)
		}
	}
	return -1
}

// searchTyped looks for the text that stood before the cursor when this run of searches began. Going forward, it
// stops in any case at the line that was being typed.
func (e *editor) searchTyped(count int, matches func(line, text string) bool) {
	e.historyLines()
	if e.previous != searchedHistory {
		e.walk.wanted = e.textBeforeCursor()
	}
	wanted := e.walk.wanted
	direction, steps := signAndSize(count)
	for range steps {
		shown := e.text()
		index := e.findLine(e.walk.index, direction, func(line string) bool {
			return matches(line, wanted) && line != shown
		})
		if last := len(e.walk.lines) - 1; index < 0 && direction == forward && e.walk.index < last {
			index = last
		}
		if index < 0 {
			e.bell()
			break
		}
		e.recall(index)
	}
	e.current = searchedHistory
	switch {
	case wanted == "":
	case strings.HasPrefix(e.text(), wanted):
		e.moveTo(len(runesOf(wanted)))
	default:
		e.moveToText(wanted)
	}
}

// moveToText puts the cursor where a text last starts in the line, or else at the start of the line.
func (e *editor) moveToText(text string) {
	line := e.text()
	e.moveTo(len(runesOf(line[:max(strings.LastIndex(line, text), 0)])))
}

// viSearch is /, which looks in earlier lines, and ?, which looks in later ones.
func (e *editor) viSearch() {
	if e.pressedKeys() == "?" {
		e.call("vi-search-forward")
	} else {
		e.call("vi-search-backward")
	}
}

// viSearchAgain is n and N. As in bash, n goes to earlier lines even after ?.
func (e *editor) viSearchAgain() {
	if e.pressedKeys() == "N" {
		e.searchAgain(forward)
	} else {
		e.searchAgain(backward)
	}
}

// askAndSearch reads a text after a sign such as /, and looks for it. An empty text stands for the last one.
func (e *editor) askAndSearch(sign string, direction int) {
	wanted, entered := e.readSearchText(sign)
	if !entered {
		return
	}
	if wanted != "" {
		e.enteredSearch = wanted
	}
	e.searchAgain(direction)
}

// searchAgain recalls the next line that has the text which was entered last.
func (e *editor) searchAgain(direction int) {
	e.historyLines()
	text, atStart := strings.CutPrefix(e.enteredSearch, "^")
	index := e.findLine(e.walk.index, direction, func(line string) bool { return e.lineHas(line, text, atStart) })
	if text == "" || index < 0 {
		e.moveTo(0)
		e.bell()
		return
	}
	e.recall(index)
	if atStart || e.Shell.Option("vi") {
		e.moveTo(0)
	} else {
		e.moveToText(text)
	}
}

// lineHas reports whether a line has a text, which in vi mode is a pattern of the shell.
func (e *editor) lineHas(line, text string, atStart bool) bool {
	isPattern := e.Shell.Option("vi") && strings.ContainsAny(text, `*?[\`)
	switch {
	case isPattern && atStart:
		return e.Shell.Matches(text+"*", line)
	case isPattern:
		return e.Shell.Matches("*"+text+"*", line)
	case atStart:
		return strings.HasPrefix(line, text)
	}
	return strings.Contains(line, text)
}

// readSearchText reads a text in the place of the line, and reports whether Enter has ended it.
func (e *editor) readSearchText(sign string) (text string, entered bool) {
	line, cursor := e.text(), e.cursor()
	defer func() {
		e.searchPrompt = ""
		e.setText(line)
		e.moveTo(cursor)
	}()
	e.setText("")
	for {
		e.searchPrompt = lastRow(e.Prompt) + sign + strings.Map(displayRune, string(runesOf(text)))
		e.redraw()
		switch key := e.nextKey(); {
		case key == term.KeyEnter || key == term.KeyNewline:
			return text, true
		case key == term.KeyCtrlC:
			e.unread(key)
			return "", false
		case key == term.KeyCtrlG || key == term.KeyEscape || term.IsBackspace(key) && text == "":
			return "", false
		default:
			text = e.editSearchText(text, key)
		}
	}
}

// editSearchText returns the text of a search after a key.
func (e *editor) editSearchText(text, key string) string {
	const ctrlU, ctrlW = "\x15", "\x17"
	runes := runesOf(text)
	switch {
	case term.IsBackspace(key):
		return textOf(runes[:len(runes)-1])
	case key == ctrlU:
		return ""
	case key == ctrlW:
		return textOf(runes[:passWords(runes, not(unicode.IsSpace), len(runes), backward)])
	case key == term.KeyPasteStart:
		return text + strings.ReplaceAll(e.readPaste(), "\n", " ")
	case strings.HasPrefix(key, term.KeyEscape):
		return text
	}
	return text + key
}
