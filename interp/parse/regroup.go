package parse

import "mvdan.cc/sh/v3/syntax"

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
	decl.Body = first.X
	first.X = &syntax.Stmt{Position: decl.Position, Cmd: decl}
	stmt.Cmd = top
}

// regroup gives !, && and || their precedence in [[ ]]. The parser groups them all to the right, and so reads
// `a && b || c` as `a && (b || c)`.
func regroup(x syntax.TestExpr) syntax.TestExpr {
	var anyOf, allOf syntax.TestExpr
	for x != nil {
		term, op, rest := firstTerm(x)
		x = rest
		allOf = join(allOf, syntax.AndTest, term)
		if op != syntax.AndTest {
			anyOf = join(anyOf, syntax.OrTest, allOf)
			allOf = nil
		}
	}
	return anyOf
}

// firstTerm splits a condition at its first && or ||. A ! before that stays with the term. Without an operator,
// rest is nil.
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

// join returns `x op y`, or just y if there is no x.
func join(x syntax.TestExpr, op syntax.BinTestOperator, y syntax.TestExpr) syntax.TestExpr {
	if x == nil {
		return y
	}
	return &syntax.BinaryTest{Op: op, OpPos: y.Pos(), X: x, Y: y}
}
