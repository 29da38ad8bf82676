package parse

import (
	"cmp"
	"errors"
	"slices"
	"strconv"

	"mvdan.cc/sh/v3/syntax"
)

// findings is what a walk over a tree that parsed has found.
type findings struct {
	rewrites []rewrite
	fail     *failure     // an error that bash gives and the parser does not
	starts   map[int]bool // where constructs start; nil unless there are anchors to check
	testEnd  int          // the end of the latest [[ ]], in which patterns are always extended
}

// rewrite is an edit after which the text has to be parsed again.
type rewrite struct {
	edit
	alias bool // expand the alias at the edit's offset, and ignore the rest of the edit
}

func (f *findings) replace(at, oldLen int, text string) {
	f.rewrites = append(f.rewrites, rewrite{edit: edit{at: at, oldLen: oldLen, text: text}})
}

// reject notes a token that bash does not expect, unless there is an earlier one.
func (f *findings) reject(at int) {
	if f.fail == nil || at < f.fail.offset {
		f.fail = &failure{offset: at}
	}
}

func offset(n syntax.Node) int { return int(n.Pos().Offset()) }

func endOffset(n syntax.Node) int { return int(n.End().Offset()) }

// inspect looks for the places where a tree differs from bash's reading of the text. It corrects the tree in place
// where it can, and returns the rewrites and errors for the rest. It also checks the anchors.
func (c *chunk) inspect(tree syntax.Node) *findings {
	found := &findings{}
	if tree == nil {
		return found
	}
	if len(c.anchors) > 0 {
		found.starts = map[int]bool{}
	}
	syntax.Walk(tree, func(n syntax.Node) bool {
		if found.starts != nil {
			c.noteStart(n, found.starts)
		}
		return c.inspectNode(n, found)
	})
	for _, a := range c.anchors {
		if !found.starts[a.at] && found.fail == nil {
			found.fail = &failure{offset: a.at, bashError: a.errIfAbsent}
		}
	}
	return found
}

// noteStart records where a node starts, if it is of a kind that an anchor may name.
func (c *chunk) noteStart(n syntax.Node, starts map[int]bool) {
	switch n := n.(type) {
	case *syntax.Redirect:
		starts[int(n.OpPos.Offset())] = true
	case *syntax.CmdSubst:
		starts[offset(n)] = true
		for _, a := range c.anchors {
			if n.Backquotes && offset(n) < a.at && a.at < endOffset(n) {
				starts[a.at] = true
			}
		}
	case *syntax.CallExpr, *syntax.FuncDecl, *syntax.ParamExp, *syntax.ArithmExp, *syntax.ArithmCmd, *syntax.ExtGlob,
		*syntax.CStyleLoop, *syntax.Subshell, *syntax.Assign, *syntax.ArrayElem:
		starts[offset(n)] = true
	}
}

// inspectNode is inspect for one node. It reports whether the node's children are to be inspected too.
func (c *chunk) inspectNode(n syntax.Node, found *findings) bool {
	switch n := n.(type) {
	case *syntax.Lit:
		return false
	case *syntax.Word:
		// Most words are one literal. Skipping them saves much of the time that a long script takes to read.
		return !isOneLiteral(n)
	case *syntax.Stmt:
		liftFunction(n)
	case *syntax.Redirect:
		c.inspectRedirect(n, found)
	case *syntax.TestClause:
		n.X = regroup(n.X)
		found.testEnd = int(n.Right.Offset())
		c.inspectTest(n.X, found)
	case *syntax.ExtGlob:
		c.inspectGroup(n, found)
	case *syntax.LetClause:
		// To bash, let is a builtin whose arguments are ordinary words. With a letter masked, it is no keyword.
		found.replace(offset(n), 1, mask("l"))
		return false
	case *syntax.CallExpr:
		c.inspectCall(n, found)
	case *syntax.FuncDecl:
		inspectFunction(n, found)
	case *syntax.DeclClause:
		c.findAlias(n.Variant, found)
	case *syntax.Assign:
		restoreMemberList(n)
	case *syntax.ParamExp:
		c.inspectParameter(n, found)
	case *syntax.TimeClause:
		if c.opts.Posix && c.has(c.afterBlanks(offset(n)+len("time")), "-") {
			// In POSIX mode, `time -p` runs the program called time.
			found.replace(offset(n), 1, mask("t"))
			return false
		}
		inspectTime(n, found)
	case *syntax.BinaryCmd:
		inspectTimeInList(n, found)
	case *syntax.CmdSubst:
		// The text in backquotes is parsed again when it runs.
		return !n.Backquotes
	}
	return true
}

func isOneLiteral(w *syntax.Word) bool {
	if len(w.Parts) != 1 {
		return false
	}
	_, isLiteral := w.Parts[0].(*syntax.Lit)
	return isLiteral
}

func (c *chunk) inspectRedirect(r *syntax.Redirect, found *findings) {
	if r.Op == syntax.Hdoc || r.Op == syntax.DashHdoc {
		// Every here-document is hidden from the parser, so a guess has missed this one.
		found.reject(int(r.OpPos.Offset()))
	}
	restoreHeredoc(r)
	c.inspectDescriptors(r, found)
}

// inspectFunction rejects a function that has no name, or whose body is not a compound command, as in `f() echo`.
func inspectFunction(decl *syntax.FuncDecl, found *findings) {
	if decl.Name == nil {
		found.reject(offset(decl) + 1)
	} else if !isCompound(decl.Body.Cmd) || decl.Body.Negated {
		found.reject(offset(decl.Body))
	}
}

// inspectParameter handles ${#+} and the like. The parser reads that as $# with an operator. To bash it is the length
// of a parameter that cannot exist, which is an error at run time.
func (c *chunk) inspectParameter(param *syntax.ParamExp, found *findings) {
	at := offset(param)
	if c.has(at, "${#") && !param.Length && endOffset(param)-at == len("${#+}") {
		found.replace(at+2, 2, badSubstitution+mask(string(c.text[at+2:at+4])))
	}
}

// inspectTimeInList handles the keyword time next to an operator. In `a | time b` it is the name of a program, and
// `time && b` is an error.
func inspectTimeInList(cmd *syntax.BinaryCmd, found *findings) {
	isPipe := cmd.Op == syntax.Pipe || cmd.Op == syntax.PipeAll
	if _, timed := cmd.Y.Cmd.(*syntax.TimeClause); timed && isPipe {
		found.replace(offset(cmd.Y), 1, mask("t"))
	}
	if clause, timed := cmd.X.Cmd.(*syntax.TimeClause); timed && clause.Stmt == nil {
		found.reject(int(cmd.OpPos.Offset()))
	}
}

// inspectCall looks at the name of a simple command. Bash reserves `in` there, and the parser does not.
func (c *chunk) inspectCall(call *syntax.CallExpr, found *findings) {
	if len(call.Args) == 0 {
		return
	}
	name := call.Args[0]
	c.findNegation(name, found)
	c.findAlias(name, found)
	at := offset(name)
	isIn := c.has(at, "in") && name.Lit() == "in"
	if isIn && len(call.Assigns) == 0 && !c.afterRedirection(at) {
		found.reject(at)
	}
}

// inspectDescriptors handles two numbers before a redirection's operator that bash reads differently from the parser.
// In `echo 99999999999>f` the number is an argument. In `echo >1>f` it is a descriptor, so the first > lacks its word.
func (c *chunk) inspectDescriptors(r *syntax.Redirect, found *findings) {
	if r.N != nil && isHugeNumber(r.N.Value) {
		found.replace(offset(r.N), 1, mask(r.N.Value[:1]))
	}
	end := endOffset(r.Word)
	beforeOperator := c.hasRedirection(end)
	if !beforeOperator || r.Op == syntax.DplIn || r.Op == syntax.DplOut {
		return
	}
	if _, err := strconv.ParseUint(r.Word.Lit(), 10, 31); err == nil {
		found.reject(offset(r.Word))
	}
}

// isHugeNumber reports whether s is too great to be a descriptor, which makes it a word.
func isHugeNumber(s string) bool {
	_, err := strconv.ParseInt(s, 10, 32)
	return errors.Is(err, strconv.ErrRange)
}

// restoreMemberList turns the value of a[0]=(b c), which memberList has masked, back into a list. The list is left
// empty, since the assignment fails anyway.
func restoreMemberList(a *syntax.Assign) {
	if a.Index != nil && a.Value != nil && Deferred(a.Value.Lit()) {
		last := a.Value.End()
		a.Array = &syntax.ArrayExpr{Lparen: a.Value.Pos(), Rparen: syntax.NewPos(last.Offset()-1, last.Line(), 1)}
		a.Value = nil
	}
}

// inspectGroup handles an extended pattern such as @(a|b). It is an error without extglob, except in [[ ]]. The parser
// also counts quoted parentheses, as in @(a|")"), so such a pattern has to be masked.
func (c *chunk) inspectGroup(group *syntax.ExtGlob, found *findings) {
	open := offset(group) + 1
	if !c.opts.ExtGlob && open > found.testEnd {
		found.reject(open)
		return
	}
	pattern := "(" + group.Pattern.Value + ")"
	if Closing(pattern, 0) == len(pattern)-1 {
		return
	}
	rest := string(c.text[open:])
	if end := Closing(rest, 0); end > 0 && mask(rest[1:end]) != rest[1:end] {
		found.replace(open+1, end-1, mask(rest[1:end]))
	}
}

// inspectTime handles `time --`, which is `time -p`.
func inspectTime(clause *syntax.TimeClause, found *findings) {
	first := clause.Stmt
	for first != nil {
		switch cmd := first.Cmd.(type) {
		case *syntax.BinaryCmd:
			first = cmd.X
		case *syntax.CallExpr:
			if len(cmd.Args) > 0 && cmd.Args[0].Lit() == "--" && cmd.Args[0].Pos() == first.Pos() {
				options := offset(clause) + len("time")
				found.replace(options, endOffset(cmd.Args[0])-options, " -p")
			}
			return
		default:
			return
		}
	}
}

// inspectTest looks for !(...) at the start of each term of a condition.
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

// findNegation handles !(...) at the start of a command or a condition. The parser always reads a pattern there.
// Without extglob it is a negation, so a blank is put after the !.
func (c *chunk) findNegation(w *syntax.Word, found *findings) {
	if !c.opts.ExtGlob && startsWithNegatedPattern(w) {
		found.replace(offset(w), 1, "! ")
	}
}

// applyRewrites makes the edits that inspect has found. It goes backwards, so that none moves the offset of the next.
func (c *chunk) applyRewrites(rewrites []rewrite) {
	slices.SortFunc(rewrites, func(a, b rewrite) int { return cmp.Compare(b.at, a.at) })
	for _, r := range rewrites {
		switch {
		case c.tooManyAliases():
			return // checkLimits reports it
		case r.alias:
			c.expandAlias(r.at)
		default:
			c.apply(r.edit)
		}
	}
}

func isCompound(cmd syntax.Command) bool {
	switch cmd.(type) {
	case *syntax.Block, *syntax.Subshell, *syntax.IfClause, *syntax.WhileClause, *syntax.ForClause,
		*syntax.CaseClause, *syntax.ArithmCmd, *syntax.TestClause:
		return true
	}
	return false
}
