package parse

import (
	"cmp"
	"slices"

	"mvdan.cc/sh/v3/syntax"
)

// findings is what a walk over a tree that parsed has found.
type findings struct {
	rewrites    []rewrite
	fail        *failure // an error that bash gives and the parser does not
	anchored    int      // how many of the chunk's anchors really start a construct
	openHeredoc *syntax.Redirect
}

// rewrite is an edit after which the text has to be parsed again.
type rewrite struct {
	edit
	alias string
}

func offset(n syntax.Node) int { return int(n.Pos().Offset()) }

// inspect corrects the tree where that can be done in place, and notes the rest.
func (c *chunk) inspect(tree syntax.Node) *findings {
	found := &findings{}
	if tree == nil {
		return found
	}
	started := map[int]bool{}
	testEnd := 0 // patterns in [[ ]] are always extended
	syntax.Walk(tree, func(n syntax.Node) bool {
		switch n := n.(type) {
		case *syntax.Stmt:
			liftFunction(n)
			return true
		case *syntax.Redirect:
			if (n.Op == syntax.Hdoc || n.Op == syntax.DashHdoc) && !n.ClosePos.IsValid() {
				found.openHeredoc = n
			}
			return true
		case *syntax.TestClause:
			n.X, testEnd = regroup(n.X), int(n.Right.Offset())
			c.inspectTest(n.X, found)
			return true
		case *syntax.ExtGlob:
			if !c.opts.ExtGlob && offset(n) > testEnd-1 && found.fail == nil {
				found.fail = &failure{offset: offset(n), message: "unexpected `(`; extended patterns need `shopt -s extglob`"}
			}
			return true
		case *syntax.LetClause:
			// To bash, let is a builtin whose arguments are ordinary words.
			found.rewrites = append(found.rewrites, rewrite{edit: edit{offset(n), 1, mask("l")}})
			return false
		case *syntax.CallExpr:
			c.inspectCall(n, found)
		case *syntax.FuncDecl:
			if !isCompound(n.Body.Cmd) || n.Name == nil {
				found.fail = &failure{offset: offset(n), message: "a function needs a name and a compound command as its body"}
			}
		case *syntax.DeclClause:
			c.findAliases([]*syntax.Word{{Parts: []syntax.WordPart{n.Variant}}}, found)
		case *syntax.CmdSubst, *syntax.ParamExp, *syntax.ArithmExp, *syntax.ArithmCmd, *syntax.CStyleLoop,
			*syntax.Subshell, *syntax.Assign, *syntax.ArrayElem:
		default:
			return true
		}
		if len(c.anchors) > 0 {
			started[offset(n)] = true
		}
		// What stands in backquotes is read when it runs.
		subst, ok := n.(*syntax.CmdSubst)
		if !ok || !subst.Backquotes {
			return true
		}
		for _, a := range c.anchors {
			started[a] = started[a] || offset(n) < a && a < int(n.End().Offset())
		}
		return false
	})
	for _, a := range c.anchors {
		if started[a] {
			found.anchored++
		}
	}
	return found
}

func (c *chunk) inspectCall(call *syntax.CallExpr, found *findings) {
	if len(call.Args) == 0 {
		return
	}
	c.findNegation(call.Args[0], found)
	c.findAliases(call.Args, found)
}

func (c *chunk) inspectTest(x syntax.TestExpr, found *findings) {
	switch x := x.(type) {
	case *syntax.Word:
		c.findNegation(x, found)
	case *syntax.ParenTest:
		c.inspectTest(x.X, found)
	case *syntax.BinaryTest:
		if x.Op == syntax.AndTest || x.Op == syntax.OrTest {
			c.inspectTest(x.X, found)
			c.inspectTest(x.Y, found)
		}
	}
}

// findNegation serves !(...) where a command or a condition starts, which is only a pattern under extglob.
func (c *chunk) findNegation(w *syntax.Word, found *findings) {
	if glob, ok := w.Parts[0].(*syntax.ExtGlob); ok && glob.Op == syntax.GlobExcept && !c.opts.ExtGlob {
		found.rewrites = append(found.rewrites, rewrite{edit: edit{offset(glob), 1, "! "}})
	}
}

// rewrite applies what inspect found, and reports whether there was anything.
func (c *chunk) rewrite(found *findings) bool {
	slices.SortFunc(found.rewrites, func(a, b rewrite) int { return cmp.Compare(b.at, a.at) })
	for _, r := range found.rewrites {
		c.apply(r.edit)
		if r.alias != "" {
			c.aliases = append(c.aliases, aliasSpan{r.alias, r.at, r.at + len(r.text)})
			if c.aliasText += len(r.text); c.tooManyAliases() {
				break
			}
		}
	}
	return len(found.rewrites) > 0
}

func isCompound(cmd syntax.Command) bool {
	switch cmd.(type) {
	case *syntax.Block, *syntax.Subshell, *syntax.IfClause, *syntax.WhileClause, *syntax.ForClause,
		*syntax.CaseClause, *syntax.ArithmCmd, *syntax.TestClause:
		return true
	}
	return false
}

// liftFunction corrects `f() { a; } && b`, where the parser makes `&& b` part of the function.
func liftFunction(stmt *syntax.Stmt) {
	decl, ok := stmt.Cmd.(*syntax.FuncDecl)
	if !ok {
		return
	}
	top, ok := decl.Body.Cmd.(*syntax.BinaryCmd)
	if !ok {
		return
	}
	first := top
	for {
		inner, ok := first.X.Cmd.(*syntax.BinaryCmd)
		if !ok {
			break
		}
		first = inner
	}
	decl.Body, first.X = first.X, &syntax.Stmt{Position: decl.Position, Cmd: decl}
	stmt.Cmd = top
}

// regroup gives !, && and || their precedence. The parser groups them all to the right.
func regroup(x syntax.TestExpr) syntax.TestExpr {
	var anyOf, allOf syntax.TestExpr
	for x != nil {
		var term syntax.TestExpr
		var op syntax.BinTestOperator
		term, op, x = firstTerm(x)
		allOf = join(allOf, syntax.AndTest, term)
		if op != syntax.AndTest {
			anyOf, allOf = join(anyOf, syntax.OrTest, allOf), nil
		}
	}
	return anyOf
}

func firstTerm(x syntax.TestExpr) (term syntax.TestExpr, op syntax.BinTestOperator, rest syntax.TestExpr) {
	switch x := x.(type) {
	case *syntax.UnaryTest:
		if x.Op == syntax.TsNot {
			x.X, op, rest = firstTerm(x.X)
		}
	case *syntax.ParenTest:
		x.X = regroup(x.X)
	case *syntax.BinaryTest:
		if x.Op == syntax.AndTest || x.Op == syntax.OrTest {
			term, _, _ = firstTerm(x.X)
			return term, x.Op, x.Y
		}
	}
	return x, op, rest
}

func join(x syntax.TestExpr, op syntax.BinTestOperator, y syntax.TestExpr) syntax.TestExpr {
	if x == nil {
		return y
	}
	return &syntax.BinaryTest{Op: op, OpPos: y.Pos(), X: x, Y: y}
}
