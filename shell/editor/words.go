package editor

import (
	"slices"
	"strings"
	"unicode"
)

// wordFinder returns the end of the nth word after a position, or for a negative count the start of the nth before it.
type wordFinder func(position, count int) int

func (e *editor) wordCommands() commandTable {
	moveBy := func(find wordFinder) func(count int) {
		return func(count int) { e.moveTo(find(e.cursor(), count)) }
	}
	forwardWord := e.counted(forward, moveBy(e.findWord))
	return commandTable{
		"forward-word":            e.moveOrAcceptSuggestion(forwardWord, "inline-suggest-accept-word"),
		"backward-word":           e.counted(backward, moveBy(e.findWord)),
		"shell-forward-word":      e.counted(forward, moveBy(e.findShellWord)),
		"shell-backward-word":     e.counted(backward, moveBy(e.findShellWord)),
		"upcase-word":             func() { e.convertWords(strings.ToUpper) },
		"downcase-word":           func() { e.convertWords(strings.ToLower) },
		"capitalize-word":         func() { e.convertWords(capitalize) },
		"transpose-words":         func() { e.transposeWords(e.findWord) },
		"shell-transpose-words":   func() { e.transposeWords(e.findShellWord) },
		"delete-horizontal-space": e.deleteHorizontalSpace,
	}
}

// passWords is a [wordFinder] for the words of a line that are runs of a class.
func passWords(line []rune, class charClass, position, count int) int {
	for ; count > 0 && position < len(line); count-- {
		for position < len(line) && !class(line[position]) {
			position++
		}
		for position < len(line) && class(line[position]) {
			position++
		}
	}
	for ; count < 0 && position > 0; count++ {
		for position > 0 && !class(line[position-1]) {
			position--
		}
		for position > 0 && class(line[position-1]) {
			position--
		}
	}
	return position
}

// findWord is the [wordFinder] for runs of letters and digits.
func (e *editor) findWord(position, count int) int {
	return passWords(e.runes(), inWord, position, count)
}

// findShellWord is the [wordFinder] for words as the shell splits them.
func (e *editor) findShellWord(position, count int) int {
	return passWords(hideQuoted(e.runes()), inShellWord, position, count)
}

// hideQuoted returns a copy of a line with a letter in place of each character that is quoted.
func hideQuoted(line []rune) []rune {
	hidden := slices.Clone(line)
	var quote rune
	escaped := false
	for i, r := range line {
		if quote != 0 || escaped {
			hidden[i] = 'x'
		}
		switch {
		case escaped:
			escaped = false
		case r == '\\' && quote != '\'':
			escaped = true
		case r == quote:
			quote = 0
		case quote == 0 && (r == '\'' || r == '"'):
			quote = r
		}
	}
	return hidden
}

func isBlank(r rune) bool { return r == ' ' || r == '\t' }

func (e *editor) deleteHorizontalSpace() {
	e.replace(e.skipBackward(e.cursor(), isBlank), e.skipForward(e.cursor(), isBlank), "")
}

// convertWords converts the text from the cursor to the end of the word, or back to its start for a negative argument.
func (e *editor) convertWords(convert func(string) string) {
	from, to := e.regionTo(e.findWord(e.cursor(), e.takeCount()))
	e.replace(from, to, convert(textOf(e.runes()[from:to])))
}

// capitalize gives each word a capital first letter, and no other.
func capitalize(text string) string {
	runes := runesOf(strings.ToLower(text))
	for i, r := range runes {
		if i == 0 || !inWord(runes[i-1]) {
			runes[i] = unicode.ToUpper(r)
		}
	}
	return textOf(runes)
}

// transposeWords swaps the word before the cursor with the nth after it, or at the end of the line the last two.
func (e *editor) transposeWords(find wordFinder) {
	count := e.takeCount()
	if count == 0 {
		return
	}
	secondEnd := find(e.cursor(), count)
	secondStart := find(secondEnd, backward)
	firstStart := find(secondStart, -count)
	firstEnd := find(firstStart, forward)
	if firstStart == secondStart || secondStart < firstEnd {
		e.bell()
		return
	}
	line := e.runes()
	swapped := slices.Concat(line[secondStart:secondEnd], line[firstEnd:secondStart], line[firstStart:firstEnd])
	e.replace(firstStart, secondEnd, textOf(swapped))
}
