package parse

import (
	"reflect"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// converter converts the nodes of one unit.
type converter struct {
	builder *treeBuilder
	unit    *Unit
	offsets offsetMap
}

// source returns the text of a node that has not been restored yet, without masks.
func (c converter) source(n syntax.Node) excerpt { return c.offsets.between(offset(n), endOffset(n)) }

// parseInside parses the text in a node that the shell only parses at run time, such as that of backquotes.
// Where it cannot, it records a gap.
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
	case *syntax.CoprocClause:
		c.correctCoprocess(n)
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
		if strings.HasPrefix(part.Value, tagPrefix) {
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
		// Quotes are not special in a Document, so backquotes and brackets may be paired differently than in the shell.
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

// correctCoprocess deals with a simple command after coproc. The parser takes its first word for the name of the
// coprocess and the rest for a command, and does not always put the two together rightly.
func (c converter) correctCoprocess(clause *syntax.CoprocClause) {
	stmt := clause.Stmt
	call, isCall := stmt.Cmd.(*syntax.CallExpr)
	switch {
	case clause.Name != nil && stmt.Cmd == nil: // coproc sh <<EOF
		stmt.Cmd = &syntax.CallExpr{Args: []*syntax.Word{clause.Name}}
		stmt.Position = clause.Name.Pos()
		clause.Name = nil
	case clause.Name != nil && !isCompound(stmt.Cmd): // coproc a b | c
		c.builder.hasGaps = true
	case isCall && len(call.Assigns) > 0 && len(call.Args) > 0: // coproc env a=1 b
		c.builder.hasGaps = true
		var words []*syntax.Word
		for _, assign := range call.Assigns {
			words = append(words, &syntax.Word{Parts: c.builder.document(c.source(assign))})
		}
		call.Args = slices.Insert(call.Args, 1, words...)
		call.Assigns = nil
	case isCall && len(call.Args) > 0 && strings.Contains(c.source(call.Args[0]).text, "="): // coproc a=1 b
		c.builder.hasGaps = true
	}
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
