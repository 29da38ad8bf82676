package parse

import (
	"reflect"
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
	depth      int   // against maxTreeDepth
	hasGaps    bool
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
		b.convert(unit, source.slice(start, end), &syntax.File{Stmts: unit.Stmts})
		stmts = append(stmts, unit.Stmts...)
		start = end
	}
	return stmts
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
	if err != nil || unit.Word == nil {
		b.hasGaps = true
		return []syntax.WordPart{b.literal(source)}
	}
	b.convert(unit, source, unit.Word)
	return unit.Word.Parts
}

// convert changes the tree of a unit that was parsed from source to the form that [Tree] promises.
func (b *treeBuilder) convert(unit *Unit, source excerpt, root syntax.Node) {
	b.depth++
	defer func() { b.depth-- }()
	c := converter{builder: b, unit: unit, offsets: newOffsetMap(unit, source)}
	// The nodes are listed first, since those that are added on the way have been converted already. A parent comes
	// before its children, whose positions therefore still refer to the unit's text when it is converted.
	for _, n := range listNodes(root, unit.Kind) {
		if b.depth < maxTreeDepth {
			c.parseInside(n)
		} else {
			b.hasGaps = true
		}
		c.restore(n.node)
	}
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

// converter converts the nodes of one unit.
type converter struct {
	builder *treeBuilder
	unit    *Unit
	offsets offsetMap
}

// source returns the text of a node that has not been restored yet, without masks.
func (c converter) source(n syntax.Node) excerpt { return c.offsets.between(offset(n), endOffset(n)) }

// parseInside parses the text in a node that the shell leaves until it runs, or else notes a gap.
func (c converter) parseInside(placed placedNode) {
	switch n := placed.node.(type) {
	case *syntax.Redirect:
		if n.Op == syntax.Hdoc || n.Op == syntax.DashHdoc {
			c.attachHeredoc(n)
		}
	case *syntax.CmdSubst:
		if n.Backquotes {
			inside := c.offsets.between(offset(n)+len("`"), int(n.Right.Offset()))
			text := UnescapeBackquoted(inside.text, placed.quoting == inDoubleQuotes)
			n.Stmts = c.builder.commands(inside.reducedTo(text))
		}
	case *syntax.CallExpr:
		// Without extglob this would be a negated subshell. Here readFirstUnit could not read it as one.
		if len(n.Args) > 0 && startsWithNegatedPattern(n.Args[0]) {
			c.builder.hasGaps = true
		}
	case *syntax.Word:
		var parts []syntax.WordPart
		for _, part := range n.Parts {
			parts = append(parts, c.parsePart(part, placed.quoting)...)
		}
		n.Parts = parts
	}
}

// parsePart returns the parts that a part of a word consists of, which is mostly just itself.
func (c converter) parsePart(part syntax.WordPart, around quoting) []syntax.WordPart {
	hidesExpansion := false
	switch part := part.(type) {
	case *syntax.Lit:
		if strings.HasPrefix(part.Value, tagLead) {
			break // nothing is expanded in the delimiter of a here-document
		}
		// Most deferred expansions fail, but some such as ${x~} have a value, which the tree does not give.
		if Deferred(part.Value) && c.unit.Text[offset(part)-1] == '-' {
			c.builder.hasGaps = true
		}
		if around == unquoted && hasProcessSubstitution(Unmask(part.Value)) {
			c.builder.hasGaps = true
		}
		hidesExpansion = strings.ContainsAny(part.Value, maskedExpansionStarts)
	case *syntax.ExtGlob:
		// The parser keeps all of the pattern as one literal.
		pattern := Unmask(part.Pattern.Value)
		if hasProcessSubstitution(pattern) || strings.Contains(c.source(part).text, "\\\n") {
			c.builder.hasGaps = true
		}
		hidesExpansion = hasCommandSubstitution(pattern)
	case *syntax.SglQuoted:
		// Single quotes are ordinary characters in $(( '$(command)' )) and in "${x:-'$(command)'}".
		if around != unquoted && hasCommandSubstitution(Unmask(part.Value)) {
			c.builder.hasGaps = true
		}
	}
	if !hidesExpansion {
		return []syntax.WordPart{part}
	}
	source := c.source(part)
	if strings.Contains(source.text, "'") {
		// A document has no quotes, so it may pair the backquotes and brackets otherwise than the shell does.
		c.builder.hasGaps = true
	}
	return c.builder.document(source)
}

// startsWithNegatedPattern reports whether a word starts with the extended pattern !(...).
func startsWithNegatedPattern(w *syntax.Word) bool {
	glob, ok := w.Parts[0].(*syntax.ExtGlob)
	return ok && glob.Op == syntax.GlobExcept
}

func hasCommandSubstitution(text string) bool {
	return strings.Contains(text, "$(") || strings.Contains(text, "`")
}

func hasProcessSubstitution(text string) bool {
	return strings.Contains(text, "<(") || strings.Contains(text, ">(")
}

// attachHeredoc gives a here-document its delimiter and its body, both of which were hidden from the parser.
func (c converter) attachHeredoc(r *syntax.Redirect) {
	b := c.builder
	heredoc := c.unit.Heredoc(r)
	start, end, closed := c.unit.heredocLines(r)
	if heredoc.Body != "" {
		body := c.offsets.between(start, end).reducedTo(heredoc.Body)
		if heredoc.Quoted {
			r.Hdoc = &syntax.Word{Parts: []syntax.WordPart{b.literal(body)}}
		} else {
			r.Hdoc = &syntax.Word{Parts: b.document(body)}
		}
	}
	if closed {
		c.closeHeredoc(r, end)
	}

	// The masked word starts with the rest of the operator.
	masked := c.source(r.Word)
	word := masked.slice(len(masked.text)-len(heredoc.word), len(masked.text))
	var delimiter syntax.WordPart = b.literal(word)
	if heredoc.Quoted {
		left := b.position(word.start())
		right := b.position(word.end() - 1)
		delimiter = &syntax.SglQuoted{Left: left, Right: right, Value: heredoc.Delimiter}
	}
	r.Word = &syntax.Word{Parts: []syntax.WordPart{delimiter}}
}

// closeHeredoc records the line of the delimiter, which starts at an offset of the unit's text. As in mvdan's own
// trees, the body reaches to the end of that line, so that the source of the statement is a whole command.
func (c converter) closeHeredoc(r *syntax.Redirect, start int) {
	r.ClosePos = syntax.NewPos(uint(start), 1, 1) // restore maps it with the other positions of r
	if r.Hdoc == nil {
		return
	}
	if last, ok := r.Hdoc.Parts[len(r.Hdoc.Parts)-1].(*syntax.Lit); ok {
		line := strings.TrimSuffix(firstLine(c.unit.Text[start:]), "\n")
		last.ValueEnd = c.builder.position(c.offsets.origin(start + len(line)))
	}
}

// restore takes the masks out of a node, and makes its positions refer to the text that was given to Tree.
// It leaves the node's children alone.
func (c converter) restore(n syntax.Node) {
	switch n := n.(type) {
	case *syntax.Lit:
		value := Unmask(n.Value)
		*n = *c.builder.literal(c.source(n))
		n.Value = value
		return
	case *syntax.SglQuoted:
		n.Value = Unmask(n.Value)
	}
	// There are some forty kinds of node, each with its own names for its positions.
	fields := reflect.ValueOf(n).Elem()
	for i := range fields.NumField() {
		pos, ok := fields.Field(i).Addr().Interface().(*syntax.Pos)
		if ok && pos.IsValid() {
			*pos = c.builder.position(c.offsets.origin(int(pos.Offset())))
		}
	}
}
