package parse

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// maxTreeDepth bounds how often text that is found inside a tree is parsed in turn. Deeper text is a gap.
const maxTreeDepth = 32

// maskedExpansionStarts are the masks of the characters that start an expansion.
const maskedExpansionStarts = string(rune(maskBase+'$')) + string(rune(maskBase+'`'))

// treeBuilder makes the tree that [Tree] returns. It changes the trees of the units in place.
type treeBuilder struct {
	lineStarts []int // the offset of each line of the text that was given to Tree
	depth      int   // how many calls of convert are active; see maxTreeDepth
	hasGaps    bool  // see TreeWithGaps
}

func newTreeBuilder(source string) *treeBuilder {
	lineStarts := []int{0}
	for i := range len(source) {
		if source[i] == '\n' {
			lineStarts = append(lineStarts, i+1)
		}
	}
	return &treeBuilder{lineStarts: lineStarts}
}

// position returns the position of an offset in the text that was given to Tree.
func (b *treeBuilder) position(offset int) syntax.Pos {
	line, _ := slices.BinarySearch(b.lineStarts, offset+1)
	column := offset - b.lineStarts[line-1] + 1
	return syntax.NewPos(uint(offset), uint(line), uint(column))
}

// literal returns a node that holds the text as it is.
func (b *treeBuilder) literal(e excerpt) *syntax.Lit {
	return &syntax.Lit{ValuePos: b.position(e.start()), ValueEnd: b.position(e.end()), Value: e.text}
}

// statements converts and joins the units that were read from source.
func (b *treeBuilder) statements(units []*Unit, source excerpt) []*syntax.Stmt {
	var stmts []*syntax.Stmt
	start := 0
	for _, unit := range units {
		end := start + len(unit.Source)
		own := source.slice(start, end)
		converted := b.convert(unit, own, &syntax.File{Stmts: unit.Stmts})
		if converted {
			stmts = append(stmts, unit.Stmts...)
		} else {
			stmts = append(stmts, b.unreadStatement(own))
		}
		start = end
	}
	return stmts
}

// unreadStatement stands for a command line whose tree cannot be converted. It is one quoted word, and a gap.
func (b *treeBuilder) unreadStatement(source excerpt) *syntax.Stmt {
	b.hasGaps = true
	left := b.position(source.start())
	right := b.position(source.end() - 1)
	quoted := &syntax.SglQuoted{Left: left, Right: right, Value: source.text}
	word := &syntax.Word{Parts: []syntax.WordPart{quoted}}
	return &syntax.Stmt{Position: quoted.Left, Cmd: &syntax.CallExpr{Args: []*syntax.Word{word}}}
}

// commands parses the text of backquotes. The shell runs the lines that come before a syntax error, so they stay.
func (b *treeBuilder) commands(source excerpt) []*syntax.Stmt {
	units, err := readUnits(source.text)
	if err != nil {
		b.hasGaps = true
	}
	return b.statements(units, source)
}

// document parses text in which only expansions are special, as in a here-document.
func (b *treeBuilder) document(source excerpt) []syntax.WordPart {
	if !strings.ContainsAny(source.text, "$`") {
		return []syntax.WordPart{b.literal(source)}
	}
	unit, err := Word(Document, source.text, 1)
	if err == nil && unit.Word != nil {
		converted := b.convert(unit, source, unit.Word)
		if converted {
			return unit.Word.Parts
		}
	}
	b.hasGaps = true
	return []syntax.WordPart{b.literal(source)}
}

// convert changes the tree of a unit that was parsed from source to the form that [Tree] promises.
// It reports false if it cannot.
func (b *treeBuilder) convert(unit *Unit, source excerpt, root syntax.Node) bool {
	offsets, ok := newOffsetMap(unit, source)
	if !ok || b.depth == maxTreeDepth {
		return false
	}
	b.depth++
	defer func() { b.depth-- }()
	c := converter{builder: b, unit: unit, offsets: offsets}
	// List the nodes before changing any, because parseInside adds nodes that must not be converted twice.
	// A parent is converted before its children, so it can still use their positions in the unit's text.
	for _, n := range listNodes(root, unit.Kind) {
		c.parseInside(n)
		c.restore(n.node)
	}
	return true
}

// quoting says what surrounds a node, which decides what is special in its text.
type quoting uint8

const (
	unquoted quoting = iota
	inDoubleQuotes
	inDocument
	inArithmetic
)

// placedNode is a node and what surrounds it.
type placedNode struct {
	node    syntax.Node
	quoting quoting
}

// listNodes returns the nodes of a tree, each parent before its children.
func listNodes(root syntax.Node, kind Kind) []placedNode {
	var nodes, ancestors []placedNode
	syntax.Walk(root, func(n syntax.Node) bool {
		if n == nil {
			ancestors = ancestors[:len(ancestors)-1]
			return true
		}
		placed := placedNode{node: n}
		if len(ancestors) > 0 {
			placed.quoting = quotingIn(ancestors[len(ancestors)-1], n)
		} else if kind == Document {
			placed.quoting = inDocument
		}
		nodes = append(nodes, placed)
		if subst, ok := n.(*syntax.CmdSubst); ok && subst.Backquotes {
			// The shell does not use what the parser has made of their text, but reads it again.
			subst.Stmts = nil
		}
		ancestors = append(ancestors, placed)
		return true
	})
	return nodes
}

// quotingIn returns what surrounds a child of a node.
func quotingIn(parent placedNode, child syntax.Node) quoting {
	var index syntax.ArithmExpr
	switch p := parent.node.(type) {
	case *syntax.Stmt:
		return unquoted
	case *syntax.DblQuoted:
		if parent.quoting != inDocument {
			return inDoubleQuotes
		}
	case *syntax.ArithmExp, *syntax.ArithmCmd, *syntax.CStyleLoop:
		return inArithmetic
	case *syntax.Assign:
		index = p.Index
	case *syntax.ArrayElem:
		index = p.Index
	case *syntax.ParamExp:
		if p.Slice != nil {
			return inArithmetic
		}
		index = p.Index
	}
	if child == index {
		return inArithmetic
	}
	return parent.quoting
}
