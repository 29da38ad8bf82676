package editor

import (
	"strings"
	"unicode"
)

// The brackets that % and blink-matching-paren know, each at the same index as its partner.
const (
	openingBrackets = "([{"
	closingBrackets = ")]}"
)

// viMotions returns vi's motions where the library's are missing or differ from bash's.
func (e *editor) viMotions() commandTable {
	small := func(step wordStep) func() { return func() { e.moveByViWords(step, viWordClass) } }
	big := func(step wordStep) func() { return func() { e.moveByViWords(step, viBigWordClass) } }
	byKey := func(step wordStep) func() {
		return func() { e.moveByViWords(step, viClassesFor(e.commandKey())) }
	}
	return commandTable{
		"vi-next-word":        byKey(e.nextWordStart),
		"vi-forward-word":     small(e.nextWordStart),
		"vi-fword":            small(e.nextWordStart),
		"vi-forward-bigword":  big(e.nextWordStart),
		"vi-fWord":            big(e.nextWordStart),
		"vi-prev-word":        byKey(e.previousWordStart),
		"vi-backward-word":    small(e.previousWordStart),
		"vi-bword":            small(e.previousWordStart),
		"vi-backward-bigword": big(e.previousWordStart),
		"vi-bWord":            big(e.previousWordStart),
		"vi-end-word":         byKey(e.nextWordEnd),
		"vi-eword":            small(e.nextWordEnd),
		"vi-end-bigword":      big(e.nextWordEnd),
		"vi-eWord":            big(e.nextWordEnd),

		"vi-match":     e.viMatch,
		"vi-column":    func() { e.moveTo(min(e.rowStart()+max(e.takeCount()-1, 0), e.rowEnd())) },
		"vi-set-mark":  e.viSetMark,
		"vi-goto-mark": e.viGoToMark,
	}
}

// commandKey returns the last key of the running command. Several of readline's vi commands act according to it.
func (e *editor) commandKey() rune {
	keys := []rune(e.pressedKeys())
	return keys[len(keys)-1]
}

// wordClasses returns the class of characters that one of them forms a word with.
type wordClasses = func(rune) charClass

// viClassesFor returns the words that a key means: a capital letter those between blanks.
func viClassesFor(key rune) wordClasses {
	if unicode.IsUpper(key) {
		return viBigWordClass
	}
	return viWordClass
}

// wordStep returns where a motion leads from a position.
type wordStep func(position int, classOf wordClasses) int

func (e *editor) nextWordStart(position int, classOf wordClasses) int {
	if position == e.length() {
		return position
	}
	position = e.skipForward(position, classOf(e.runes()[position]))
	return e.skipForward(position, unicode.IsSpace)
}

func (e *editor) previousWordStart(position int, classOf wordClasses) int {
	position = e.skipBackward(position, unicode.IsSpace)
	if position == 0 {
		return position
	}
	return e.skipBackward(position, classOf(e.runes()[position-1]))
}

func (e *editor) nextWordEnd(position int, classOf wordClasses) int {
	start := e.skipForward(min(position+1, e.length()), unicode.IsSpace)
	if start == e.length() {
		return max(start-1, position)
	}
	return e.skipForward(start, classOf(e.runes()[start])) - 1
}

func (e *editor) moveByViWords(step wordStep, classOf wordClasses) {
	position := e.cursor()
	for range min(e.takeCount(), e.length()) {
		position = step(position, classOf)
	}
	e.moveTo(position)
}

// viMatch is %, which goes to the partner of the first bracket from the cursor on.
func (e *editor) viMatch() {
	isBracket := func(r rune) bool { return strings.ContainsRune(openingBrackets+closingBrackets, r) }
	bracket := e.skipForward(e.cursor(), not(isBracket))
	partner := e.matchingBracket(bracket)
	// Unlike vi, bash passes over text only to an opening bracket.
	if partner < 0 || bracket > e.cursor() && partner < bracket {
		e.motionFailed = true
		e.bell()
		return
	}
	e.moveTo(partner)
}

// matchingBracket returns the position of the partner of the bracket at a position, or -1.
func (e *editor) matchingBracket(position int) int {
	line := e.runes()
	if position >= len(line) {
		return -1
	}
	bracket := line[position]
	own, partners, direction := openingBrackets, closingBrackets, forward
	if strings.ContainsRune(closingBrackets, bracket) {
		own, partners, direction = closingBrackets, openingBrackets, backward
	}
	kind := strings.IndexRune(own, bracket)
	depth := 0
	for i := position; kind >= 0 && 0 <= i && i < len(line); i += direction {
		switch line[i] {
		case bracket:
			depth++
		case rune(partners[kind]):
			depth--
		}
		if depth == 0 {
			return i
		}
	}
	return -1
}

// viSetMark is m, which names the cursor's position by a letter.
func (e *editor) viSetMark() {
	name, _ := e.nextCharacter()
	if name < 'a' || name > 'z' {
		e.bell()
		return
	}
	if e.namedMarks == nil {
		e.namedMarks = map[rune]int{}
	}
	e.namedMarks[name] = e.cursor()
}

// viGoToMark is `, which goes to a position that m has named, or with a second ` to the mark.
func (e *editor) viGoToMark() {
	name, _ := e.nextCharacter()
	position, isNamed := e.namedMarks[name]
	switch {
	case name == '`':
		e.moveTo(e.markPosition())
	case isNamed:
		e.moveTo(position)
	default:
		e.motionFailed = true
		e.bell()
	}
}
