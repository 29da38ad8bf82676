// Package parse adapts mvdan/sh's parser to the way bash reads a script.
//
// "The parser" always means mvdan/sh's, which does all of the parsing. This package feeds it one command line at a
// time, and adds what it lacks: aliases, bash's reading of here-documents, bytes that are not UTF-8, operator
// precedence in [[ ]], the errors that bash defers to run time, and bash's wording of the other errors.
//
// It does so by rewriting the text and parsing it again. A rewrite happens at one of three times:
//   - before the parser reads on, as when it comes to an alias (site.go)
//   - after the parser has rejected something that bash accepts (repair.go)
//   - after the parser has built a tree that differs from bash's reading (inspect.go)
//
// Most rewrites are masks (mask.go). Text that the parser must not look into is replaced by private-use characters,
// which it takes for a plain word. [Unmask] gives the original back.
//
// Start with [Reader], which gives the interpreter a [Unit] for each command line. The loop that rewrites and parses
// is rewriteAndParse in chunk.go. Code that only wants to look at a command uses [Tree], which has no masks.
package parse

import (
	"fmt"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// Kind says how the text of a [Unit] is read.
type Kind uint8

const (
	// Commands is a list of statements.
	Commands Kind = iota
	// Document is text in which only expansions are special, as in a here-document.
	Document
	// Operand is one word in which blanks and operators are ordinary, as in ${x-operand}.
	Operand
)

// Unit is a piece of source that was parsed in one go: a whole command line, or one word.
type Unit struct {
	Kind  Kind
	Text  string // what the parser saw, which node positions refer to
	Line  int    // the number of its first line
	Stmts []*syntax.Stmt
	Word  *syntax.Word // nil for an empty Document or Operand

	Source   string // the text as a [Reader] has read it
	Warnings []Warning

	edits    []edit // what turned Source into Text
	shifts   []lineShift
	cutShort bool // the input ended in a here-document or after a continuation
}

// Warning is something odd about the source that is no error.
type Warning struct {
	Line    int
	Message string
}

// Slice returns the source between two positions.
func (u *Unit) Slice(from, to syntax.Pos) string {
	return u.Between(int(from.Offset()), int(to.Offset()))
}

// Between returns the source between two offsets.
func (u *Unit) Between(from, to int) string {
	to = min(to, len(u.Text))
	return Unmask(u.Text[min(from, to):to])
}

// SourceOf returns the source of a node.
func (u *Unit) SourceOf(n syntax.Node) string { return u.Slice(n.Pos(), n.End()) }

// LineOf returns the line of the script that holds a position.
func (u *Unit) LineOf(p syntax.Pos) int {
	return u.Line + max(int(p.Line()), 1) - 1 + shiftAt(u.shifts, int(p.Offset()))
}

// LineOfCommand returns the line number that bash reports for a simple command, which may span several lines.
// Bash uses the line that its parser is on when it recognises the command: at the end of a leading assignment, at the
// first redirection, or else at the end of the second word.
func (u *Unit) LineOfCommand(s *syntax.Stmt) int {
	recognisedAt := s.Pos()
	switch cmd := s.Cmd.(type) {
	case *syntax.CallExpr:
		if len(cmd.Assigns) > 0 {
			recognisedAt = cmd.Assigns[0].End()
		} else {
			recognisedAt = cmd.Args[min(len(cmd.Args)-1, 1)].End()
		}
	case *syntax.DeclClause:
		if len(cmd.Assigns) > 0 {
			recognisedAt = cmd.Assigns[0].End()
		} else if len(cmd.Args) > 0 {
			recognisedAt = cmd.Args[0].End()
		}
	}
	if len(s.Redirs) > 0 && recognisedAt.After(s.Redirs[0].OpPos) {
		recognisedAt = s.Redirs[0].OpPos
	}
	return u.LineOf(recognisedAt)
}

// Origin maps a position to its offset in Source. A position inside an alias's text maps to the alias.
func (u *Unit) Origin(p syntax.Pos) int {
	return sourceOffset(u.Source, undo(u.edits, int(p.Offset())))
}

// Restore parses the Text of an earlier Unit again, and gives the same tree.
func Restore(kind Kind, text string, line int) (*Unit, error) {
	c := &chunk{kind: kind, text: []byte(text), line: line, opts: Options{ExtGlob: true}, alreadyRewritten: true}
	return c.unit()
}

// parseEncoded parses text that is not read from a script.
func parseEncoded(kind Kind, text string, line int) (*Unit, error) {
	return parseEncodedWith(kind, text, line, Options{ExtGlob: true})
}

func parseEncodedWith(kind Kind, text string, line int, opts Options) (*Unit, error) {
	c := &chunk{kind: kind, source: []byte(text), text: []byte(text), line: line, opts: opts}
	return c.unit()
}

// Word parses text as a [Document] or an [Operand].
func Word(kind Kind, text string, line int) (*Unit, error) {
	text = encode(text)
	if kind == Operand {
		// The parser has no entry point for an operand, so it is given a whole expansion. finish takes that off.
		text = "${_-" + maskTopLevel(text, "}") + "}"
	}
	return parseEncoded(kind, text, line)
}

// DocumentWith is [Word] for a [Document] whose substitutions are read with options.
func DocumentWith(text string, line int, opts Options) (*Unit, error) {
	return parseEncodedWith(Document, encode(text), line, opts)
}

// Array parses the text of a compound assignment, parentheses included, and returns its tree too.
func Array(text string, line int) (*Unit, *syntax.ArrayExpr, error) {
	u, err := parseEncoded(Commands, "_="+encode(text), line)
	if err != nil {
		return nil, nil, err
	}
	if len(u.Stmts) == 1 && len(u.Stmts[0].Redirs) == 0 {
		call, ok := u.Stmts[0].Cmd.(*syntax.CallExpr)
		if ok && len(call.Args) == 0 && len(call.Assigns) == 1 && call.Assigns[0].Array != nil {
			return u, call.Assigns[0].Array, nil
		}
	}
	return nil, nil, &Error{Line: line, Message: fmt.Sprintf("syntax error: %s is not one list of words", text)}
}

// ProcessSubstitution parses text that is one <( ) or >( ), and returns its tree too.
func ProcessSubstitution(text string, line int) (*Unit, *syntax.ProcSubst, error) {
	u, err := parseEncoded(Commands, encode(text), line)
	if err != nil {
		return nil, nil, err
	}
	for n := range syntax.Preorder(&syntax.File{Stmts: u.Stmts}) {
		if subst, ok := n.(*syntax.ProcSubst); ok && endOffset(subst) == len(u.Text) {
			return u, subst, nil
		}
	}
	return nil, nil, &Error{Line: line, Message: text + ": bad substitution"}
}

// Subscript returns the source between the brackets that surround index, and the offset after the closing bracket.
func (u *Unit) Subscript(index syntax.ArithmExpr) (text string, end int) {
	from := strings.LastIndexByte(u.Text[:index.Pos().Offset()], '[') + 1
	end = Closing(u.Text, from-1)
	if end < 0 {
		end = int(index.End().Offset())
	}
	return u.Between(from, end), end + 1
}
