package editor

import "copsh/interp/history"

// argumentYank is the state of a run of Alt-. keys.
type argumentYank struct {
	word      argument // which word is wanted; the last if none was typed
	linesBack int
	direction int // 1 while each key goes to an earlier line
}

// wordYankCommands returns the commands that insert a word of an earlier line.
func (e *editor) wordYankCommands() commandTable {
	return commandTable{
		"yank-last-arg":        e.yankLastArgument,
		"insert-last-argument": e.yankLastArgument,
		"yank-nth-arg":         e.yankNthArgument,
		"vi-yank-arg":          e.viYankArgument,
	}
}

// earlierWord returns a word of a line before the one that is being edited. Words count from 0, or for a negative
// argument back from the last. It rings the bell and returns "" if there is no such word.
func (e *editor) earlierWord(linesBack int, which argument) string {
	lines := e.historyLines()
	var words []string
	if index := e.walk.index - linesBack; index >= 0 {
		words = history.Words(lines[index])
	}
	n := len(words) - 1
	switch {
	case which.negative:
		n += which.count()
	case which.hasDigits:
		n = which.count()
	}
	if n < 0 || n >= len(words) {
		e.bell()
		return ""
	}
	return words[n]
}

// yankNthArgument is Ctrl-Alt-Y, which inserts the first argument of the previous line, or the nth.
func (e *editor) yankNthArgument() {
	which := e.argument
	if !e.hasCount() {
		which = exactly(e.takeCount())
	}
	e.mark = e.cursor()
	e.insert(e.earlierWord(1, which))
}

// yankLastArgument is Alt-., which inserts the last word of the previous line, or the one that the argument names.
// Each repeat replaces that by the word of the line before, and a negative argument turns the repeats round.
func (e *editor) yankLastArgument() {
	y := &e.argumentYank
	if e.previous == insertedLastArgument {
		if e.takeCount() < 0 {
			y.direction = -y.direction
		}
		y.linesBack = max(y.linesBack+y.direction, 1)
	} else {
		*y = argumentYank{word: e.argument, linesBack: 1, direction: 1}
		e.mark = e.cursor()
	}
	e.replaceInsertion(insertedLastArgument, e.earlierWord(y.linesBack, y.word))
}

// viYankArgument is _, which appends a blank and the last word of the previous line. Its argument counts from 1.
func (e *editor) viYankArgument() {
	which := e.argument
	which.size--
	word := e.earlierWord(1, which)
	if word == "" {
		return
	}
	if e.inViCommandMode() {
		e.call("vi-append-mode")
		word = " " + word
	}
	e.insert(word)
}
