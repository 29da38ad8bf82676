package interp

import (
	"fmt"
	"sync"

	"mvdan.cc/sh/v3/syntax"

	"copsh/interp/parse"
)

// codeArchive carries code to a new process. Compiled nodes cannot be sent, so it holds the source text of each unit
// once, and the receiver parses a unit again when it first needs it.
type codeArchive struct {
	units []savedUnit

	// The sender keeps the index in units of each unit that it has saved.
	numbers map[*parse.Unit]int

	// The receiver keeps the units that it has parsed. Its subshells may call functions from several goroutines.
	mu     sync.Mutex
	parsed map[int]*parse.Unit
}

// savedUnit is what it takes to parse a unit again.
type savedUnit struct {
	Kind parse.Kind
	Text string
	Line int
}

// savedCode is a code in an archive. It names its statements by where they stand in their unit.
type savedCode struct {
	Unit                         int
	Statements                   []span
	SingleStatement, PipesStderr bool
}

// span is the offsets at which a statement starts and ends. No two statements share both.
type span struct{ From, To uint }

func spanOf(n syntax.Node) span { return span{From: n.Pos().Offset(), To: n.End().Offset()} }

func (s span) contains(offset uint) bool { return s.From <= offset && offset < s.To }

// save adds the source of some code to the archive, and returns what load needs to find it again.
func (a *codeArchive) save(c *code) savedCode {
	if a.numbers == nil {
		a.numbers = map[*parse.Unit]int{}
	}
	number, known := a.numbers[c.unit]
	if !known {
		number = len(a.units)
		a.numbers[c.unit] = number
		a.units = append(a.units, savedUnit{Kind: c.unit.Kind, Text: c.unit.Text, Line: c.unit.Line})
	}
	saved := savedCode{Unit: number, SingleStatement: c.singleStatement, PipesStderr: c.pipesStderr}
	for _, stmt := range c.stmts {
		saved.Statements = append(saved.Statements, spanOf(stmt))
	}
	return saved
}

func (a *codeArchive) load(saved savedCode) *code {
	unit := a.unit(saved.Unit)
	return &code{
		unit:            unit,
		stmts:           findStatements(unit, saved.Statements),
		singleStatement: saved.SingleStatement,
		pipesStderr:     saved.PipesStderr,
	}
}

// findStatements returns the statements at some spans. They are neighbours, so one walk meets them all in order.
func findStatements(unit *parse.Unit, wanted []span) []*syntax.Stmt {
	if len(wanted) == 0 {
		return nil
	}
	var root syntax.Node = &syntax.File{Stmts: unit.Stmts}
	if unit.Word != nil {
		root = unit.Word
	}
	var found []*syntax.Stmt
	syntax.Walk(root, func(n syntax.Node) (descend bool) {
		if len(wanted) == 0 {
			return false
		}
		stmt, ok := n.(*syntax.Stmt)
		if !ok {
			return true
		}
		at := spanOf(stmt)
		if at == wanted[0] {
			found = append(found, stmt)
			wanted = wanted[1:]
			return false
		}
		// Much of a unit may be other functions, which need not be looked into.
		_, isFunction := stmt.Cmd.(*syntax.FuncDecl)
		return !isFunction || at.contains(wanted[0].From)
	})
	if len(wanted) > 0 {
		panic("code that parsed once has other statements when it is parsed again")
	}
	return found
}

// unit returns one of the archive's units, and parses it on first use.
func (a *codeArchive) unit(number int) *parse.Unit {
	a.mu.Lock()
	defer a.mu.Unlock()
	if unit := a.parsed[number]; unit != nil {
		return unit
	}
	saved := a.units[number]
	unit, err := parse.Restore(saved.Kind, saved.Text, saved.Line)
	if err != nil {
		panic(fmt.Sprintf("code that parsed once does not parse again: %v", err))
	}
	if a.parsed == nil {
		a.parsed = map[int]*parse.Unit{}
	}
	a.parsed[number] = unit
	return unit
}
