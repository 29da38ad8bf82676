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
	alias bool // the word at the edit's offset is an alias, whose text is the edit
}

func (f *findings) replace(at, old int, text string) {
	f.rewrites = append(f.rewrites, rewrite{edit: edit{at: at, old: old, text: text}})
}

// reject notes a token that bash does not expect, unless there is an earlier one.
func (f *findings) reject(at int) {
	if f.fail == nil || at < f.fail.offset {
		f.fail = &failure{offset: at}
	}
}

func offset(n syntax.Node) int { return int(n.Pos().Offset()) }

func endOffset(n syntax.Node) int { return int(n.End().Offset()) }

// inspect corrects the tree where that can be done in place, and notes the rest.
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
			found.fail = &failure{offset: a.at, worded: a.cured}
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

// inspectNode reports whether the node's children are to be inspected too.
func (c *chunk) inspectNode(n syntax.Node, found *findings) bool {
	switch n := n.(type) {
	case *syntax.Lit:
		return false
	case *syntax.Word:
		// Most words are one literal, and the walk is much of the time that a library takes to read.
		if len(n.Parts) == 1 {
			_, literal := n.Parts[0].(*syntax.Lit)
			return !literal
		}
	case *syntax.Stmt:
		liftFunction(n)
	case *syntax.Redirect:
		if n.Op == syntax.Hdoc || n.Op == syntax.DashHdoc {
			// Every here-document is hidden from the parser, so a guess has missed this one.
			found.reject(int(n.OpPos.Offset()))
		}
		restoreHeredoc(n)
		c.inspectDescriptors(n, found)
	case *syntax.TestClause:
		n.X = regroup(n.X)
		found.testEnd = int(n.Right.Offset())
		c.inspectTest(n.X, found)
	case *syntax.ExtGlob:
		c.inspectGroup(n, found)
	case *syntax.LetClause:
		// To bash, let is a builtin whose arguments are ordinary words.
		found.replace(offset(n), 1, mask("l"))
		return false
	case *syntax.CallExpr:
		c.inspectCall(n, found)
	case *syntax.FuncDecl:
		if n.Name == nil {
			found.reject(offset(n) + 1)
		} else if !isCompound(n.Body.Cmd) || n.Body.Negated {
			found.reject(offset(n.Body))
		}
	case *syntax.DeclClause:
		c.findAlias(n.Variant, found)
	case *syntax.Assign:
		restoreMemberList(n)
	case *syntax.ParamExp:
		// To bash ${#+} is no operator on $#, but the length of a parameter that does not exist.
		if at := offset(n); c.has(at, "${#") && !n.Length && endOffset(n)-at == len("${#+}") {
			found.replace(at+2, 2, badSubstitution+mask(string(c.text[at+2:at+4])))
		}
	case *syntax.TimeClause:
		if c.opts.Posix && c.has(c.afterBlanks(offset(n)+len("time")), "-") {
			// With an option, POSIX mode leaves it to the program.
			found.replace(offset(n), 1, mask("t"))
			return false
		}
		inspectTime(n, found)
	case *syntax.BinaryCmd:
		// After a pipe, time is the name of a program.
		if _, timed := n.Y.Cmd.(*syntax.TimeClause); timed && (n.Op == syntax.Pipe || n.Op == syntax.PipeAll) {
			found.replace(offset(n.Y), 1, mask("t"))
		}
		if clause, timed := n.X.Cmd.(*syntax.TimeClause); timed && clause.Stmt == nil {
			found.reject(int(n.OpPos.Offset()))
		}
	case *syntax.CmdSubst:
		// What stands in backquotes is read when it runs.
		return !n.Backquotes
	}
	return true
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
	if len(call.Assigns) == 0 && c.has(at, "in") && name.Lit() == "in" && !c.afterRedirection(at) {
		found.reject(at)
	}
}

// inspectDescriptors handles the numbers that the parser and bash take differently before a redirection's operator.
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

// restoreMemberList makes a list of the value that memberList has masked. It is empty, since it cannot be assigned.
func restoreMemberList(a *syntax.Assign) {
	if a.Index != nil && a.Value != nil && Deferred(a.Value.Lit()) {
		last := a.Value.End()
		a.Array = &syntax.ArrayExpr{Lparen: a.Value.Pos(), Rparen: syntax.NewPos(last.Offset()-1, last.Line(), 1)}
		a.Value = nil
	}
}

// inspectGroup handles @(...) and its kin, in which the parser counts quoted parentheses too.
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

// findNegation handles !(...) where a command or a condition starts, which is only a pattern under extglob.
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
