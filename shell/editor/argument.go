package editor

import (
	"strconv"
	"strings"

	"copsh/internal/term"
)

// maxArgument is the largest numeric argument that readline takes.
const maxArgument = 1_000_000

// argument is a numeric argument, such as the 3 of Alt-3 Alt-f. The zero value means that none was typed.
type argument struct {
	begun     bool
	size      int
	negative  bool
	hasDigits bool
	ended     bool // a further digit is text
}

// count returns the value of the argument, which is 1 if there is none.
func (a argument) count() int {
	switch {
	case !a.begun:
		return 1
	case a.negative:
		return -a.size
	}
	return a.size
}

// isExplicit reports whether a digit or a minus was typed. As in readline, universal-argument alone is only a factor.
func (a argument) isExplicit() bool { return a.hasDigits || a.negative }

// takes reports whether a plain key is a part of the argument: a digit, or a minus before any digit.
func (a argument) takes(key string) bool {
	return a.begun && !a.ended && (isDigitKey(key) || key == "-" && !a.hasDigits)
}

// exactly returns the argument that stands for a number which is not negative.
func exactly(n int) argument { return argument{begun: true, size: n, hasDigits: true} }

func (e *editor) argumentCommands() commandTable {
	return commandTable{
		"digit-argument":       e.digitArgument,
		"vi-arg-digit":         e.digitArgument,
		"universal-argument":   e.universalArgument,
		"do-lowercase-version": func() { e.retype(strings.ToLower(e.pressedKeys())) },
		"prefix-meta":          func() { e.retype(term.KeyEscape + e.nextKey()) },
	}
}

// takeCount returns the numeric argument of the running command, or else 1. It may be 0 or negative.
func (e *editor) takeCount() int { return e.argument.count() }

// hasCount reports whether a numeric argument has been typed.
func (e *editor) hasCount() bool { return e.argument.isExplicit() }

// counted returns a command that calls a function with its numeric argument, turned round if direction is backward.
func (e *editor) counted(direction int, command func(count int)) func() {
	return func() { command(direction * e.takeCount()) }
}

// setArgument gives the command that is about to run its numeric argument, also if it is one of the library's.
func (e *editor) setArgument(a argument) {
	e.argument = a
	e.rl.Iterations.Reset()
	if a.begun {
		e.rl.Iterations.Add(strconv.Itoa(a.count()))
	}
}

// passArgument leaves an argument for the next command, which acts as if the running one had not come between.
func (e *editor) passArgument(a argument) {
	if a.size > maxArgument {
		e.bell()
		return
	}
	e.nextArgument = a
	e.current = e.previous
}

// digitArgument is Alt with a digit or a minus, a digit in vi's command mode, and any digit after those.
func (e *editor) digitArgument() {
	keys := e.pressedKeys()
	key := keys[len(keys)-1:]
	a := e.argument
	switch {
	case key == "-" && !a.hasDigits:
		a = argument{begun: true, size: 1, negative: true}
	case key == "-":
		e.typeMacro(key)
	case isDigitKey(key) && a.hasDigits:
		a.size = a.size*10 + int(key[0]-'0')
	case isDigitKey(key):
		a = argument{begun: true, size: int(key[0] - '0'), negative: a.negative, hasDigits: true}
	}
	e.passArgument(a)
}

// universalArgument multiplies the argument by four, unless digits follow. After digits it ends the argument.
func (e *editor) universalArgument() {
	a := e.argument
	if a.hasDigits {
		a.ended = true
	} else {
		a.begun = true
		a.size = max(a.size, 1) * 4
	}
	e.passArgument(a)
}

// retype has other keys stand for those that started the running command.
func (e *editor) retype(keys string) {
	e.passArgument(e.argument)
	e.typeMacro(keys)
}
