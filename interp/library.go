package interp

import (
	"fmt"
	"sync"

	"mvdan.cc/sh/v3/syntax"

	"copsh/interp/parse"
)

// codeArchive is the source of the code that goes to a new process. That parses a unit once, when it first needs it.
type codeArchive struct {
	units []savedUnit

	numbers map[*parse.Unit]int // for the sender
	mu      sync.Mutex          // for the receiver, whose subshells may call functions side by side
	parsed  map[int]*parse.Unit
}

type savedUnit struct {
	Kind parse.Kind
	Text string
	Line int
}

// savedCode names statements by where they stand in their unit.
type savedCode struct {
	Unit         int
	Statements   []span
	Bare, Merged bool
}

// span is the offsets at which a statement starts and ends. No two statements share both.
type span struct{ From, To uint }

func spanOf(n syntax.Node) span { return span{n.Pos().Offset(), n.End().Offset()} }

func (l *codeArchive) save(c *code) savedCode {
	if l.numbers == nil {
		l.numbers = map[*parse.Unit]int{}
	}
	number, known := l.numbers[c.unit]
	if !known {
		number = len(l.units)
		l.numbers[c.unit] = number
		l.units = append(l.units, savedUnit{c.unit.Kind, c.unit.Text, c.unit.Line})
	}
	saved := savedCode{Unit: number, Bare: c.bare, Merged: c.merged}
	for _, stmt := range c.stmts {
		saved.Statements = append(saved.Statements, spanOf(stmt))
	}
	return saved
}

func (l *codeArchive) load(saved savedCode) *code {
	c := &code{unit: l.unit(saved.Unit), bare: saved.Bare, merged: saved.Merged}
	if len(saved.Statements) == 0 {
		return c
	}
	// The statements are neighbours, so one walk meets them all in order.
	wanted := saved.Statements
	var root syntax.Node = &syntax.File{Stmts: c.unit.Stmts}
	if c.unit.Word != nil {
		root = c.unit.Word
	}
	syntax.Walk(root, func(n syntax.Node) bool {
		stmt, ok := n.(*syntax.Stmt)
		if !ok || len(wanted) == 0 {
			return len(wanted) > 0
		}
		at := spanOf(stmt)
		if at == wanted[0] {
			c.stmts, wanted = append(c.stmts, stmt), wanted[1:]
			return false
		}
		// Most of a library is other functions, which need not be looked into.
		_, isFunction := stmt.Cmd.(*syntax.FuncDecl)
		return !isFunction || at.From <= wanted[0].From && wanted[0].From < at.To
	})
	if len(wanted) > 0 {
		panic("code that parsed once has other statements when it is parsed again")
	}
	return c
}

func (l *codeArchive) unit(number int) *parse.Unit {
	l.mu.Lock()
	defer l.mu.Unlock()
	if unit := l.parsed[number]; unit != nil {
		return unit
	}
	saved := l.units[number]
	unit, err := parse.Restore(saved.Kind, saved.Text, saved.Line)
	if err != nil {
		panic(fmt.Sprintf("code that parsed once does not parse again: %v", err))
	}
	if l.parsed == nil {
		l.parsed = map[int]*parse.Unit{}
	}
	l.parsed[number] = unit
	return unit
}
