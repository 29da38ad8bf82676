package editor

import (
	"slices"
	"strings"
	"unicode"
)

func (e *editor) wordCommands() commandTable {
	forwardWord := func() { e.moveTo(e.wordEnd(inWord)) }
	return commandTable{
		"forward-word":            e.moveOrAcceptSuggestion(forwardWord, "inline-suggest-accept-word"),
		"backward-word":           func() { e.moveTo(e.wordStart(inWord)) },
		"shell-forward-word":      func() { e.moveTo(e.wordEnd(inShellWord)) },
		"shell-backward-word":     func() { e.moveTo(e.wordStart(inShellWord)) },
		"upcase-word":             func() { e.convertWord(strings.ToUpper) },
		"downcase-word":           func() { e.convertWord(strings.ToLower) },
		"transpose-words":         func() { e.transposeWords(inWord) },
		"shell-transpose-words":   func() { e.transposeWords(inShellWord) },
		"delete-horizontal-space": e.deleteHorizontalSpace,
	}
}

func (e *editor) deleteHorizontalSpace() {
	from := e.skipBackward(e.cursor(), unicode.IsSpace)
	to := e.skipForward(e.cursor(), unicode.IsSpace)
	e.replace(from, to, "")
}

// convertWord converts the text from the cursor to the end of the word.
func (e *editor) convertWord(convert func(string) string) {
	from := e.cursor()
	to := e.wordEnd(inWord)
	e.replace(from, to, convert(textOf(e.runes()[from:to])))
}

// transposeWords swaps the word at the cursor, or at the end of the line the last word, with the one before it.
func (e *editor) transposeWords(class charClass) {
	secondEnd := e.skipBackward(e.wordEnd(class), not(class))
	secondStart := e.skipBackward(secondEnd, class)
	firstEnd := e.skipBackward(secondStart, not(class))
	firstStart := e.skipBackward(firstEnd, class)
	if firstStart == firstEnd {
		return
	}
	line := e.runes()
	swapped := slices.Concat(line[secondStart:secondEnd], line[firstEnd:secondStart], line[firstStart:firstEnd])
	e.replace(firstStart, secondEnd, textOf(swapped))
}
