package interp

import (
	"slices"
	"strings"
	"sync"
	"syscall"

	"mvdan.cc/sh/v3/syntax"

	"copsh/interp/parse"
)

// code is statements that may run apart from the rest: in a subshell, as a job, or as a function.
// It keeps its tree, so that it can be named to another process, and is compiled when it first runs.
type code struct {
	unit   *parse.Unit
	stmts  []*syntax.Stmt
	bare   bool // the & of its one statement has been dealt with
	merged bool // that statement is followed by |&

	compileOnce, inspectOnce, numberOnce sync.Once
	ordinals                             []int // see savedCode
	node                                 node
	calls                                []string // the commands that it names
	ownProcess                           bool     // it does something that only a process can
	ends                                 bool     // it holds no command substitution
}

func newCode(unit *parse.Unit, stmts ...*syntax.Stmt) *code { return &code{unit: unit, stmts: stmts} }

func (c *code) compiled() node {
	c.compileOnce.Do(func() {
		if !c.bare {
			c.node = compiler{c.unit}.list(c.stmts)
			return
		}
		if c.node = (compiler{c.unit}).foreground(c.stmts[0]); c.merged {
			c.node = mergeErrors(c.node)
		}
	})
	return c.node
}

func (c *code) source() string {
	if len(c.stmts) == 0 {
		return ""
	}
	return strings.TrimRight(c.unit.Slice(c.stmts[0].Pos(), c.stmts[len(c.stmts)-1].End()), " &;")
}

func (c *code) inspect() *code {
	c.inspectOnce.Do(func() {
		c.ownProcess, c.ends = strings.Contains(c.source(), "BASHPID"), true
		for _, stmt := range c.stmts {
			syntax.Walk(stmt, func(n syntax.Node) bool {
				switch n := n.(type) {
				case *syntax.CmdSubst:
					c.ends = false
				case *syntax.CallExpr:
					if len(n.Args) > 0 {
						c.calls = append(c.calls, n.Args[0].Lit())
						c.ownProcess = c.ownProcess || changesProcess(n.Args)
					}
				}
				return true
			})
		}
	})
	return c
}

// changesProcess reports whether a command sets a limit or catches a signal.
func changesProcess(args []*syntax.Word) bool {
	isOption := func(w *syntax.Word) bool { return strings.HasPrefix(w.Lit(), "-") }
	switch args[0].Lit() {
	case "ulimit":
		return len(args) > 1 && !isOption(args[len(args)-1])
	case "trap":
		return len(args) > 2 && (!isOption(args[1]) || args[1].Lit() == "--") && slices.ContainsFunc(args[2:], func(w *syntax.Word) bool {
			n, ok := trapNumber(w.Lit())
			return !ok || isSignal(n)
		})
	}
	return false
}

// needsProcess reports whether code, or a function that it calls, would notice that it shares the process.
func (sh *Shell) needsProcess(c *code) bool {
	return sh.reaches(c, func(c *code) bool { return c.ownProcess })
}

// reaches reports whether a test holds for some code, or for a function that it calls.
func (sh *Shell) reaches(c *code, test func(*code) bool) bool {
	var seen []*function
	var visit func(c *code) bool
	visit = func(c *code) bool {
		return test(c.inspect()) || slices.ContainsFunc(c.calls, func(name string) bool {
			f := sh.functions.entries[name]
			if f == nil || slices.Contains(seen, f) {
				return false
			}
			seen = append(seen, f)
			return visit(f.body())
		})
	}
	return visit(c)
}

// subshell runs f in a shell that fork returned, ends that shell, and returns its status.
func (sh *Shell) subshell(f func(sub *Shell)) int {
	defer sh.closeFiles()
	how := sh.catch(func() {
		sh.depth += heavyLevel - 1
		sh.descend()
		f(sh)
	})
	if how == interrupted {
		sh.status = signalStatus(syscall.SIGINT)
	}
	if sh.traps.isSet(trapExit) {
		sh.flow = flowOn
		sh.catch(sh.runExitTrap)
	}
	if !sh.detached {
		sh.parent.pollInterrupt()
	}
	return sh.status
}

// parenthesized is ( ).
type parenthesized struct {
	site
	code *code
}

func (p *parenthesized) run(sh *Shell) {
	sh.line = p.line
	sub := sh.fork()
	sub.loops = 0
	if sh.controlsJobs() || sh.needsProcess(p.code) {
		j := &Job{site: &p.site}
		sh.startJob(j, []*stage{sub.processStage(p.code)})
		status := sh.waitForeground(j)
		sh.typed.record(sh, &simple{site: p.site}, nil, status)
		sh.finish(status)
		return
	}
	sh.finish(sub.subshell(p.code.compiled().run))
}

// runAsProcess runs code in a process that has this subshell's state, and waits for it.
func (sh *Shell) runAsProcess(c *code) int {
	sub := sh.fork()
	sub.level, sub.shownTraps = sh.level, sh.shownTraps
	j := &Job{site: sh.command}
	sh.startJob(j, []*stage{sub.processStage(c)})
	return sh.waitForeground(j)
}
