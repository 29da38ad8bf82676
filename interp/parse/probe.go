package parse

import (
	"bytes"
	"io"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// probe parses the text before an offset with a made-up ending, and returns the error or nil. The error shows what
// state the parser is in at that offset. For example, with no ending it says "closing quote" inside quotes.
func (c *chunk) probe(at int, ending string) *failure {
	// The chunk's own parser may be waiting for Read to return.
	parser := parsers.Get().(*syntax.Parser)
	defer parsers.Put(parser)
	_, fail := c.parseWith(parser, c.probeInput(at, ending))
	return fail
}

func (c *chunk) probeInput(at int, ending string) io.Reader {
	c.probed += at
	return io.MultiReader(bytes.NewReader(c.text[:at]), strings.NewReader(ending))
}

// unclosedAt returns the substitutions, expansions, lists and double quotes that hold an offset, the outermost first.
func (c *chunk) unclosedAt(at int) (nodes []syntax.Node) {
	// The parser is told to make up the closing tokens that are missing, and it marks their positions as recovered.
	const anyDepth = 1 << 20
	tree, fail := c.parseWith(syntax.NewParser(syntax.RecoverErrors(anyDepth)), c.probeInput(at, "x"))
	if fail != nil || tree == nil {
		return nil
	}
	for n := range syntax.Preorder(tree) {
		var closer syntax.Pos
		switch n := n.(type) {
		case *syntax.CmdSubst:
			closer = n.Right
		case *syntax.ProcSubst:
			closer = n.Rparen
		case *syntax.ParamExp:
			closer = n.Rbrace
		case *syntax.DblQuoted:
			closer = n.Right
		case *syntax.ArrayExpr:
			closer = n.Rparen
		case *syntax.TestClause:
			closer = n.Right
		}
		if closer.IsRecovered() {
			nodes = append(nodes, n)
		}
	}
	return nodes
}

// inBackquotes reports whether an offset is in backquotes, whose text is read again when it runs.
func (c *chunk) inBackquotes(at int) bool {
	if bytes.IndexByte(c.text[:at], '`') < 0 {
		return false
	}
	for _, n := range c.unclosedAt(at) {
		if subst, ok := n.(*syntax.CmdSubst); ok && subst.Backquotes {
			return true
		}
	}
	return false
}

// inSubstitution reports whether an offset is in $( ), <( ) or >( ).
func (c *chunk) inSubstitution(at int) bool {
	for _, n := range c.unclosedAt(at) {
		switch n.(type) {
		case *syntax.CmdSubst, *syntax.ProcSubst:
			return true
		}
	}
	return false
}
