package parse

import (
	"cmp"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"copsh/interp/text"
)

func singleQuoted(s string) string { return "'" + strings.ReplaceAll(s, "'", `'\''`) + "'" }

func (f *formatter) words(words []*syntax.Word) []string {
	texts := make([]string, len(words))
	for i, w := range words {
		texts[i] = f.word(w)
	}
	return texts
}

// word returns the source of a node as bash keeps it: without continuations, with $'...' decoded, and with the
// commands of each substitution laid out again.
func (f *formatter) word(root syntax.Node) string {
	return f.wordBetween(root, offset(root), endOffset(root))
}

// wordBetween is like word, but for all the text between two offsets, of which the node is a part.
func (f *formatter) wordBetween(root syntax.Node, from, to int) string {
	var out strings.Builder
	copied := from   // out has the text up to here
	quotedUntil := 0 // the end of the latest double quotes
	copyUpTo := func(end int) {
		out.WriteString(withoutContinuations(f.u.Between(copied, end)))
	}
	replace := func(n syntax.Node, with string) {
		copyUpTo(offset(n))
		out.WriteString(with)
		copied = endOffset(n)
	}
	syntax.Walk(root, func(n syntax.Node) bool {
		switch n := n.(type) {
		case *syntax.CmdSubst:
			if !n.Backquotes {
				replace(n, f.substitution("$(", n.Stmts))
			}
			return false
		case *syntax.ProcSubst:
			replace(n, f.substitution(n.Op.String(), n.Stmts))
			return false
		case *syntax.DblQuoted:
			quotedUntil = max(quotedUntil, endOffset(n))
			if n.Dollar {
				copyUpTo(offset(n))
				copied = offset(n) + 1
			}
		case *syntax.SglQuoted:
			if n.Dollar && offset(n) >= quotedUntil {
				decoded, _ := text.Locale{UTF8: true}.Unescape(nil, Unmask(n.Value), text.Dollar)
				value, _, _ := strings.Cut(string(decoded), "\x00")
				replace(n, singleQuoted(value))
			} else {
				replace(n, f.u.SourceOf(n))
			}
		}
		return true
	})
	copyUpTo(to)
	return out.String()
}

func withoutContinuations(s string) string {
	if !strings.Contains(s, "\\\n") {
		return s
	}
	return strings.NewReplacer(`\\`, `\\`, "\\\n", "").Replace(s)
}

func (f *formatter) substitution(opener string, stmts []*syntax.Stmt) string {
	inner := formatter{u: f.u, step: indentStep}
	inner.list(stmts)
	if strings.HasPrefix(inner.String(), "(") {
		opener += " "
	}
	return opener + inner.String() + ")"
}

func (f *formatter) assignments(assigns []*syntax.Assign) []string {
	texts := make([]string, len(assigns))
	for i, a := range assigns {
		texts[i] = f.assignment(a)
	}
	return texts
}

func (f *formatter) assignment(a *syntax.Assign) string {
	if a.Name == nil || a.Value != nil && Deferred(a.Value.Lit()) {
		return f.word(a)
	}
	target := a.Name.Value
	if a.Index != nil {
		target += f.subscript(a.Index)
	}
	switch {
	case a.Naked:
		return target
	case a.Append:
		target += "+="
	default:
		target += "="
	}
	switch {
	case a.Array != nil:
		return target + "(" + strings.Join(f.elements(a.Array), " ") + ")"
	case a.Value != nil:
		return target + f.value(a.Value)
	}
	return target
}

// value prints the value of an assignment. The parser misplaces its start if the name has a continuation.
func (f *formatter) value(w *syntax.Word) string {
	var out strings.Builder
	for _, part := range w.Parts {
		if lit, ok := part.(*syntax.Lit); ok {
			out.WriteString(Unmask(lit.Value))
		} else {
			out.WriteString(f.word(part))
		}
	}
	return out.String()
}

func (f *formatter) subscript(index syntax.ArithmExpr) string {
	source, _ := f.u.Subscript(index)
	return "[" + source + "]"
}

func (f *formatter) elements(list *syntax.ArrayExpr) (texts []string) {
	for _, e := range list.Elems {
		element := ""
		if e.Index != nil {
			element = f.subscript(e.Index) + "="
		}
		if e.Value != nil && e.Index != nil && isMeta(f.u.Text[offset(e.Value)-1]) {
			// The parser takes the word after `[key]= ` for the value.
			element += " "
		}
		if e.Value != nil {
			element += f.word(e.Value)
		}
		texts = append(texts, element)
	}
	return texts
}

// arithmeticLoop prints the (( )) of a for. Bash fills a part that is empty with 1.
func (f *formatter) arithmeticLoop(loop *syntax.CStyleLoop) string {
	parts := Split(f.wordBetween(loop, offset(loop)+len("(("), int(loop.Rparen.Offset())), ';')
	for i, part := range parts {
		parts[i] = cmp.Or(strings.TrimLeft(part, " \t"), "1")
	}
	return "((" + strings.Join(parts, "; ") + "))"
}

// test prints the inside of [[ ]]. Like bash, it drops a double negation and gives a lone word its -n.
func (f *formatter) test(x syntax.TestExpr) string {
	switch x := x.(type) {
	case *syntax.ParenTest:
		return "( " + f.test(x.X) + " )"
	case *syntax.BinaryTest:
		if x.Op == syntax.AndTest || x.Op == syntax.OrTest {
			return f.test(x.X) + " " + x.Op.String() + " " + f.test(x.Y)
		}
		return f.word(x.X) + " " + x.Op.String() + " " + f.word(x.Y)
	case *syntax.UnaryTest:
		if x.Op != syntax.TsNot {
			// Some operators have two spellings.
			written := withoutContinuations(f.u.Between(offset(x), offset(x.X)))
			return written[:len("-e")] + " " + f.word(x.X)
		}
		if inner, ok := x.X.(*syntax.UnaryTest); ok && inner.Op == syntax.TsNot {
			return f.test(inner.X)
		}
		return "! " + f.test(x.X)
	}
	return "-n " + f.word(x)
}
