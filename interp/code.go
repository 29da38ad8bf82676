package interp

import (
	"strings"
	"sync"

	"mvdan.cc/sh/v3/syntax"

	"copsh/interp/parse"
)

// code is statements that may run apart from the rest: in a subshell, as a job, or as a function.
// It is compiled when it first runs. It keeps its syntax tree, so that it can be printed and sent to another process.
type code struct {
	unit  *parse.Unit
	stmts []*syntax.Stmt
	// singleStatement is set for a single statement that is to run in the foreground even if it ends in &, because
	// whoever runs the code has already made the job.
	singleStatement bool
	pipesStderr     bool // that statement is followed by |&, so its stderr goes to its stdout

	compileOnce sync.Once
	node        node
	analyzeOnce sync.Once
	analysis    analysis
}

func newCode(unit *parse.Unit, stmts ...*syntax.Stmt) *code { return &code{unit: unit, stmts: stmts} }

// compiled returns the node that runs the code. Subshells on several goroutines may call it at once.
func (c *code) compiled() node {
	c.compileOnce.Do(func() {
		if !c.singleStatement {
			c.node = compiler{unit: c.unit}.list(c.stmts)
			return
		}
		c.node = compiler{unit: c.unit}.foreground(c.stmts[0])
		if c.pipesStderr {
			c.node = withStderrToStdout(c.node)
		}
	})
	return c.node
}

// source returns the text of the statements, without a final & or ;.
func (c *code) source() string {
	if len(c.stmts) == 0 {
		return ""
	}
	first, last := c.stmts[0], c.stmts[len(c.stmts)-1]
	return strings.TrimRight(c.unit.Slice(first.Pos(), last.End()), " &;")
}

// runAsSubshell runs code that is all that the subshell sh does. Parentheses around it, as in `(a; b) &`, need no
// second subshell, and its last command may replace the subshell as if by exec.
func (c *code) runAsSubshell(sh *Shell) {
	n := c.compiled()
	if group, redirected := asParentheses(n); group != nil && c.singleStatement {
		ownsProcess := sh.parent == nil
		if ownsProcess || !sh.needsProcess(group.code) {
			if redirected != nil && !redirected.applyForGood(sh) {
				return
			}
			sh.loopDepth = 0
			n = group.code.compiled()
		}
	}
	sh.finalCommand = lastCommand(n)
	n.run(sh)
}

// asParentheses returns n as ( commands ), or nil if it is something else. It also returns any redirections around it.
func asParentheses(n node) (*subshellCommand, *redirectedCommand) {
	redirected, isRedirected := n.(*redirectedCommand)
	if isRedirected {
		n = redirected.body
	}
	group, _ := n.(*subshellCommand)
	return group, redirected
}
