package interp

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"copsh/interp/parse"
	"copsh/interp/vars"
)

// simpleCommand is a simple command: assignments, words and redirections, as in `LANG=C sort -u <in`.
type simpleCommand struct {
	location
	name        *syntax.Word   // nil if it has no words
	words       []*syntax.Word // the source of args; nil for a declaration such as `local x=1`
	assignments []*assignment
	args        []argument
	redirects   []*redirect
}

// argument is a compiled word of a command.
type argument interface {
	// fields expands the argument, and appends the results to fields.
	fields(sh *Shell, fields []string) []string
}

// declaringBuiltins take arguments of the form name=value, which are not split: `export x=$y` needs no quotes.
var declaringBuiltins = []string{"alias", "declare", "export", "local", "readonly", "typeset"}

// elementBuiltins may be given an element of an array, as in `unset m[$k]`.
var elementBuiltins = []string{"builtin", "printf", "read", "unset", "wait"}

func (c compiler) simpleCommand(s *syntax.Stmt) node {
	n := &simpleCommand{location: c.simpleLocation(s), redirects: c.redirects(s.Redirs)}
	var assigns []*syntax.Assign
	switch cmd := s.Cmd.(type) {
	case *syntax.CallExpr:
		assigns = cmd.Assigns
		n.words = cmd.Args
		c.callArguments(n, cmd.Args)
	case *syntax.DeclClause:
		assigns = cmd.Assigns
		c.callArguments(n, []*syntax.Word{{Parts: []syntax.WordPart{cmd.Variant}}})
		for _, a := range cmd.Args {
			n.args = append(n.args, c.declArgument(a))
		}
	}
	for _, a := range assigns {
		n.assignments = append(n.assignments, c.assignment(a))
	}
	if last := lineNode(s.Cmd); last != nil {
		n.line = max(n.line, c.unit.LineOf(last.End()))
	}
	return n
}

// simpleLocation returns the extent of a simple command, with the redirections that follow it.
func (c compiler) simpleLocation(s *syntax.Stmt) location {
	from := s.Pos()
	to := from
	if s.Cmd != nil {
		from = s.Cmd.Pos()
		to = s.Cmd.End()
	}
	if len(s.Redirs) > 0 {
		end := s.Redirs[len(s.Redirs)-1].Word.End()
		if end.After(to) {
			to = end
		}
	}
	return c.location(from, to)
}

// lineNode returns the part of a simple command whose end gives the command its line number, or nil. Bash notes the
// line once it has read the first assignment, or else the word after the name.
func lineNode(cmd syntax.Command) syntax.Node {
	switch cmd := cmd.(type) {
	case *syntax.CallExpr:
		switch {
		case len(cmd.Assigns) > 0:
			return cmd.Assigns[0]
		case len(cmd.Args) > 1:
			return cmd.Args[1]
		case len(cmd.Args) == 1:
			return cmd.Args[0]
		}
	case *syntax.DeclClause:
		switch {
		case len(cmd.Assigns) > 0:
			return cmd.Assigns[0]
		case len(cmd.Args) > 0:
			return cmd.Args[0]
		}
	}
	return nil
}

// callArguments compiles the words of a command, starting with its name, and adds them to n.
func (c compiler) callArguments(n *simpleCommand, words []*syntax.Word) {
	if len(words) == 0 {
		return
	}
	n.name = words[0]
	rest := words
	for len(rest) > 1 && rest[0].Lit() == "command" {
		rest = rest[1:]
	}
	name := parse.Unmask(rest[0].Lit())
	call := callKind{
		declares:      slices.Contains(declaringBuiltins, name),
		takesElements: slices.Contains(elementBuiltins, name),
		afterCommand:  len(rest) < len(words),
	}
	for _, w := range words {
		n.args = append(n.args, c.callArgument(w, call))
	}
}

// callKind is what the name of a command, as it is written, means for the expansion of its arguments.
type callKind struct {
	declares      bool // it is one of declaringBuiltins
	takesElements bool // it is one of elementBuiltins
	afterCommand  bool // the word `command` precedes it
}

func (c compiler) callArgument(w *syntax.Word, call callKind) argument {
	source := c.unit.SourceOf(w)
	compiled := withLateSplit(c.argument(w), source)
	if assignmentPrefix(w) == 0 {
		if call.takesElements && isElementSource(source) {
			return elementArgument{word: compiled}
		}
		return compiled
	}

	// The word looks like an assignment.
	switch {
	case compiled.braces != nil:
		return compiled
	case call.declares && call.afterCommand:
		// Only in POSIX mode is `command export x=$y` still a declaration.
		return posixVariant{usual: compiled, posix: unsplitArgument{word: compiled}}
	case call.declares:
		return unsplitArgument{word: compiled}
	}
	// Bash expands the tilde in `make PREFIX=~/x`, except in POSIX mode.
	if noTildes := withoutTildes(compiled, 0); noTildes != compiled {
		return posixVariant{usual: compiled, posix: noTildes}
	}
	return compiled
}

// posixVariant is an argument that POSIX mode expands in another way. The mode is only known when it runs.
type posixVariant struct{ usual, posix argument }

func (a posixVariant) fields(sh *Shell, fields []string) []string {
	if sh.opts[optPosix] {
		return a.posix.fields(sh, fields)
	}
	return a.usual.fields(sh, fields)
}

// declArgument compiles an argument of a command that the parser has recognised as a declaration.
func (c compiler) declArgument(a *syntax.Assign) argument {
	switch {
	case a.Name == nil: // an option, or a word such as "$x"
		return c.argument(a.Value)
	case a.Naked: // a name with no value
		return newWord([]part{&literal{text: c.assignment(a).String(), quoted: true}})
	case a.Value != nil && c.braces(a.Value) != nil:
		// Brace expansion makes an ordinary word of it: `declare x={a,b}` is `declare x=a x=b`.
		prefix := &syntax.Lit{Value: c.assignment(a).prefix()}
		return c.argument(&syntax.Word{Parts: append([]syntax.WordPart{prefix}, a.Value.Parts...)})
	}
	return assignmentArgument{assignment: c.assignment(a)}
}

func (c *simpleCommand) run(sh *Shell) {
	if sh.opts[optNoexec] || !sh.beginCommand(&c.location) {
		return
	}
	sh.substStatus = 0
	sh.builtinName = ""
	if sh.opts[optKeyword] {
		c = c.withKeywords()
	}
	openSubstitutions := len(sh.procSubstFds)

	// The arguments go on a stack that all running commands share, which saves an allocation for each.
	stack := sh.scratch.args
	base := len(stack)
	for _, a := range c.args {
		stack = a.fields(sh, stack)
	}
	sh.scratch.args = stack
	args := slices.Clip(stack[base:])

	var status int
	switch {
	case len(args) == 0:
		status = c.assign(sh)
		sh.lastArg = ""
	case c.assignments == nil && c.redirects == nil && !sh.opts[optXtrace]:
		sh.builtinName = args[0]
		status = sh.dispatch(c, args)
	default:
		status = c.runWithRedirects(sh, args)
	}
	if len(args) > 0 {
		sh.lastArg = args[len(args)-1]
	}
	sh.typedLine.record(sh, c, args, status)

	sh.scratch.args = sh.scratch.args[:base]
	sh.builtinName = ""
	sh.elementArgs = nil
	if len(sh.procSubstFds) > openSubstitutions {
		sh.closeProcSubsts(openSubstitutions)
	}
	sh.line = c.line
	sh.finishCommand(status)
}

// withKeywords returns the command as set -k reads it, under which `cmd x=1` means `x=1 cmd`.
func (c *simpleCommand) withKeywords() *simpleCommand {
	if c.words == nil {
		return c
	}
	moved := *c
	moved.assignments = slices.Clone(c.assignments)
	moved.args = nil
	for i, w := range c.words {
		if assignmentPrefix(w) == 0 {
			moved.args = append(moved.args, c.args[i])
			continue
		}
		name, value, _ := strings.Cut(c.unit.SourceOf(w), "=")
		name, appending := strings.CutSuffix(name, "+")
		moved.assignments = append(moved.assignments, &assignment{
			varRef:    varRef{sym: vars.Intern(name)},
			appending: appending,
			value:     compileText(parse.Operand, value, c.line, inAssignment),
		})
	}
	return &moved
}

// assign runs a command that has no name, such as `x=$(cmd)` or `>file`. Its status is that of its last command
// substitution, or else 0.
func (c *simpleCommand) assign(sh *Shell) int {
	for _, a := range c.assignments {
		if !a.run(sh) {
			sh.abort()
		}
	}
	if c.redirects != nil {
		var saved []savedFile
		defer func() { sh.restoreFiles(saved) }()
		if !sh.applyRedirects(c.redirects, &saved) {
			return 1
		}
	}
	return sh.substStatus
}
