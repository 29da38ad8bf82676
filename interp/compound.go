package interp

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// statementList is statements that run one after another, until break, continue or return leaves them.
type statementList []node

func (l statementList) run(sh *Shell) {
	for _, n := range l {
		n.run(sh)
		sh.pollSignals()
		if sh.flow != flowNormal {
			return
		}
	}
}

// runCondition runs a node whose failure the script deals with, such as the condition of an if, and reports whether it
// succeeded. set -e does not apply to it, and its failure is not one to offer help with.
func (sh *Shell) runCondition(n node) bool {
	sh.failureHandled++
	succeeded := sh.runWithoutErrexit(n)
	sh.failureHandled--
	return succeeded
}

// runWithoutErrexit runs a node to which set -e and the ERR trap do not apply, and reports whether it succeeded.
func (sh *Shell) runWithoutErrexit(n node) bool {
	sh.errexitOff++
	n.run(sh)
	sh.errexitOff--
	sh.pollSignals()
	return sh.status == 0
}

// negation is `! command`.
type negation struct{ node }

func (n negation) run(sh *Shell) {
	succeeded := sh.runCondition(n.node)
	// The status of `! return 3` is left as it is.
	if sh.flow != flowReturn {
		sh.status = boolToStatus(!succeeded)
	}
}

// andOr is commands joined by && and ||. It is flat, so that a long one needs no deep stack.
type andOr []andOrItem

// andOrItem is one command of an andOr.
type andOrItem struct {
	node
	onFailure bool // it follows || and not &&
	handled   bool // a || follows somewhere, and deals with its failure
}

// andOr flattens the parser's tree, which nests to the left: a && b || c is (a && b) || c.
// The commands are therefore met from the last to the first.
func (c compiler) andOr(cmd *syntax.BinaryCmd) node {
	var items andOr
	handled := false
	for {
		isOr := cmd.Op == syntax.OrStmt
		items = append(items, andOrItem{node: c.foreground(cmd.Y), onFailure: isOr, handled: handled})
		handled = handled || isOr
		left, ok := cmd.X.Cmd.(*syntax.BinaryCmd)
		if !ok || isPipe(left) || cmd.X.Negated {
			break
		}
		cmd = left
	}
	items = append(items, andOrItem{node: c.foreground(cmd.X), handled: handled})
	slices.Reverse(items)
	return items
}

// run applies set -e only to the last command: `false && true` does not end a script, and `true && false` does.
func (a andOr) run(sh *Shell) {
	for i, item := range a {
		if sh.flow != flowNormal {
			return
		}
		failed := sh.status != 0
		if i > 0 && item.onFailure != failed {
			continue
		}
		switch {
		case i == len(a)-1:
			item.run(sh)
		case item.handled:
			sh.runCondition(item.node)
		default:
			sh.runWithoutErrexit(item.node)
		}
	}
}

// ifClause is if, with any elif and else.
type ifClause struct {
	branches  []ifBranch
	otherwise node // nil if there is no else
}

type ifBranch struct{ test, body node }

func (c compiler) ifClause(cmd *syntax.IfClause) node {
	n := &ifClause{}
	for ; cmd != nil; cmd = cmd.Else {
		if len(cmd.Cond) == 0 {
			n.otherwise = c.list(cmd.Then)
		} else {
			n.branches = append(n.branches, ifBranch{test: c.list(cmd.Cond), body: c.list(cmd.Then)})
		}
	}
	return n
}

func (n *ifClause) run(sh *Shell) {
	for _, branch := range n.branches {
		succeeded := sh.runCondition(branch.test)
		if sh.flow != flowNormal {
			return
		}
		if succeeded {
			branch.body.run(sh)
			return
		}
	}
	if n.otherwise != nil {
		n.otherwise.run(sh)
	} else {
		sh.status = 0
	}
}

// caseClause is `case subject in items esac`.
type caseClause struct {
	location
	subject *word
	items   []caseItem
}

// caseItem is `patterns) body op`.
type caseItem struct {
	patterns []*pattern
	body     node // nil if it is empty
	// op ends the body: ;; leaves the case, ;& runs the next body too, and ;;& goes on to try the next patterns.
	op syntax.CaseOperator
}

func (c compiler) caseClause(cmd *syntax.CaseClause) node {
	n := &caseClause{location: c.location(cmd.Pos(), cmd.Word.End()), subject: c.word(cmd.Word, 0)}
	for _, item := range cmd.Items {
		compiled := caseItem{op: item.Op}
		for _, p := range item.Patterns {
			compiled.patterns = append(compiled.patterns, newPattern(c.word(p, 0)))
		}
		if len(item.Stmts) > 0 {
			compiled.body = c.list(item.Stmts)
		}
		n.items = append(n.items, compiled)
	}
	return n
}

func (n *caseClause) run(sh *Shell) {
	if !sh.beginCommand(&n.location) {
		return
	}
	if sh.opts[optXtrace] {
		sh.trace(strings.TrimSuffix(n.text, " "))
	}
	subject := n.subject.text(sh)
	status := 0
	fallingThrough := false
	for i := range n.items {
		item := &n.items[i]
		if !fallingThrough && !item.matches(sh, subject) {
			continue
		}
		status = 0
		if item.body != nil {
			item.body.run(sh)
			status = sh.status
		}
		if item.op == syntax.Break || sh.flow != flowNormal {
			break
		}
		fallingThrough = item.op == syntax.Fallthrough
	}
	sh.status = status
}

func (item *caseItem) matches(sh *Shell, subject string) bool {
	flags := sh.matchFlags(sh.opts[optNocasematch])
	for _, p := range item.patterns {
		if p.get(sh, flags).Match(subject) {
			return true
		}
	}
	return false
}

// redirectedCommand is a compound command with redirections, such as `while read x; do :; done <file`.
type redirectedCommand struct {
	body      node
	redirects []*redirect
	line      int
}

func (r *redirectedCommand) run(sh *Shell) {
	sh.line = r.line
	defer sh.closeProcSubsts(len(sh.procSubstFds))
	var saved []savedFile
	defer func() { sh.restoreFiles(saved) }()
	ok := sh.applyRedirects(r.redirects, &saved)
	if !ok {
		sh.finishCommand(1)
		return
	}
	sh.proc.Files.Publish()
	r.body.run(sh)
}

// applyForGood makes the redirections for the rest of a subshell's life, its EXIT trap included. It reports whether
// they succeeded.
func (r *redirectedCommand) applyForGood(sh *Shell) bool {
	sh.line = r.line
	var saved []savedFile
	ok := sh.applyRedirects(r.redirects, &saved)
	sh.makeRedirectsPermanent(saved)
	if !ok {
		sh.status = 1
	}
	return ok
}
