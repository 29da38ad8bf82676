package interp

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"copsh/interp/parse"
)

// node is a compiled statement. Running it leaves its exit status in the shell. A node holds no state of a run, so
// subshells on several goroutines may share it.
type node interface{ run(sh *Shell) }

// location is where a command stands in the source. Nodes embed it for $LINENO, $BASH_COMMAND and the list of jobs.
type location struct {
	unit     *parse.Unit
	from, to syntax.Pos
	line     int
	text     string       // what $BASH_COMMAND shows, if that is not the source
	stmt     *syntax.Stmt // nil for a part of a statement
}

func (c compiler) location(from, to syntax.Pos) location {
	return location{unit: c.unit, from: from, to: to, line: c.unit.LineOf(from)}
}

// source returns the command as it was written, or "" for a nil location.
func (s *location) source() string {
	if s == nil {
		return ""
	}
	if s.text != "" {
		return s.text
	}
	return strings.TrimRight(s.unit.Slice(s.from, s.to), " \t")
}

// formatted returns the command reformatted, as $BASH_COMMAND and the list of jobs show it.
func (s *location) formatted() string {
	if s == nil || s.stmt == nil {
		return s.source()
	}
	return s.unit.Command(s.stmt)
}

// locatable is a node that has a location.
type locatable interface{ getLocation() *location }

func (s *location) getLocation() *location { return s }

// beginCommand notes that a command starts, and runs the DEBUG trap. It reports whether the command is to run: with
// extdebug, a trap that fails skips it.
func (sh *Shell) beginCommand(s *location) bool {
	sh.line = s.line
	// Inside a trap, $BASH_COMMAND stays the command that was interrupted.
	if !sh.traps.anyRunning() {
		sh.currentCommand = s
	}
	if !sh.traps.isSet(trapDebug) {
		return true
	}
	status := sh.runTrap(trapDebug)
	skip := status != 0 && sh.opts[optExtdebug]
	return !skip && sh.flow == flowNormal
}

func (c compiler) list(stmts []*syntax.Stmt) node {
	if len(stmts) == 1 {
		return c.statement(stmts[0])
	}
	nodes := make(statementList, len(stmts))
	for i, s := range stmts {
		nodes[i] = c.statement(s)
	}
	return nodes
}

// statement compiles a statement. One that ends in & becomes a job, which is a pipeline even if it has one stage.
func (c compiler) statement(s *syntax.Stmt) node {
	if !s.Background {
		return c.foreground(s)
	}
	if pipe, ok := s.Cmd.(*syntax.BinaryCmd); ok && isPipe(pipe) && !s.Negated {
		return &backgroundJob{pipeline: c.pipeline(pipe)}
	}
	job := &pipeline{location: c.location(s.Pos(), s.Semicolon), stages: []*code{c.statementCode(s)}}
	if _, isCall := s.Cmd.(*syntax.CallExpr); isCall && !s.Negated {
		job.stmt = s
	}
	return &backgroundJob{pipeline: job}
}

// statementCode returns the code of one statement, ignoring any & after it.
func (c compiler) statementCode(s *syntax.Stmt) *code {
	return &code{unit: c.unit, stmts: []*syntax.Stmt{s}, singleStatement: true}
}

// foreground compiles a statement with its redirections and its !, ignoring any & after it.
func (c compiler) foreground(s *syntax.Stmt) node {
	var n node
	switch s.Cmd.(type) {
	case nil, *syntax.CallExpr, *syntax.DeclClause:
		n = c.simpleCommand(s)
		c.attachStatement(n, s)
	default:
		n = c.compound(s.Cmd)
		c.attachStatement(n, s)
		if len(s.Redirs) > 0 {
			n = &redirectedCommand{body: n, redirects: c.redirects(s.Redirs), line: c.unit.LineOf(s.Cmd.End())}
		}
	}
	if s.Negated {
		return negation{node: n}
	}
	return n
}

// attachStatement ties a node to its statement, and gives it the line that bash reports for it. For a command that
// spans several lines, that is not always the first.
func (c compiler) attachStatement(n node, s *syntax.Stmt) {
	located, ok := n.(locatable)
	if !ok {
		return
	}
	located.getLocation().stmt = s
	switch s.Cmd.(type) {
	case *syntax.CallExpr, *syntax.DeclClause:
		located.getLocation().line = c.unit.LineOfCommand(s)
	case *syntax.ArithmCmd:
		located.getLocation().line = c.unit.LineOf(s.Cmd.End())
	}
}

// compound compiles any command that is not a simple one.
func (c compiler) compound(cmd syntax.Command) node {
	switch cmd := cmd.(type) {
	case *syntax.BinaryCmd:
		if isPipe(cmd) {
			return c.pipeline(cmd)
		}
		return c.andOr(cmd)
	case *syntax.Block:
		// The extra list keeps { cmd; } from being taken for a simple command, which a job would start directly.
		return statementList{c.list(cmd.Stmts)}
	case *syntax.Subshell:
		return &subshellCommand{location: c.location(cmd.Pos(), cmd.End()), code: newCode(c.unit, cmd.Stmts...)}
	case *syntax.IfClause:
		return c.ifClause(cmd)
	case *syntax.WhileClause:
		return &whileLoop{test: c.list(cmd.Cond), body: c.list(cmd.Do), until: cmd.Until}
	case *syntax.ForClause:
		return c.forLoop(cmd)
	case *syntax.CaseClause:
		return c.caseClause(cmd)
	case *syntax.FuncDecl:
		return &functionDefinition{
			location: c.location(cmd.Pos(), cmd.End()),
			name:     parse.Unmask(cmd.Name.Value),
			body:     c.statementCode(cmd.Body),
		}
	case *syntax.ArithmCmd:
		source := c.unit.Between(int(cmd.Left.Offset())+len("(("), int(cmd.Right.Offset()))
		return c.arithmeticCommand(cmd.Pos(), cmd.End(), source)
	case *syntax.TestClause:
		return &testClause{location: c.location(cmd.Pos(), cmd.End()), test: c.testExpr(cmd.X, false)}
	case *syntax.TimeClause:
		t := &timedCommand{body: statementList{}, posix: cmd.PosixFormat}
		if cmd.Stmt != nil {
			t.body = c.statement(cmd.Stmt)
		}
		return t
	case *syntax.CoprocClause:
		return c.coprocess(cmd)
	}
	return unsupported{location: c.location(cmd.Pos(), cmd.End())}
}

func (c compiler) arithmeticCommand(from, to syntax.Pos, source string) *arithmeticCommand {
	s := c.location(from, to)
	return &arithmeticCommand{location: s, expr: compileArithmetic(source, s.line)}
}

// unsupported is a construct that the parser knows from another shell. Running it is an error.
type unsupported struct{ location location }

func (u unsupported) run(sh *Shell) {
	sh.line = u.location.line
	sh.abortf("%s: not a command of bash", u.location.source())
}

// lastCommand returns the simple command after which n has nothing more to do, or nil. bash runs such a command
// without a fork if the shell would end after it.
func lastCommand(n node) *simpleCommand {
	switch n := n.(type) {
	case *simpleCommand:
		return n
	case statementList:
		// A list of one is a { } block, which does not count.
		if len(n) > 1 {
			return lastCommand(n[len(n)-1])
		}
	case andOr:
		return lastCommand(n[len(n)-1].node)
	}
	return nil
}
