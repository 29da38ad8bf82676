package interp

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"copsh/interp/parse"
)

// analysis is what can be told about some code by reading its text. It decides whether a subshell had better be a real
// process than a copy inside this one. A wrong guess is not fatal on a system that has stand-ins (see package proc),
// because a stand-in still gives the copy a pid, traps and limits of its own.
type analysis struct {
	calls               []string // the commands that it names, each once
	runsUnknownCommands bool     // it runs commands that are only known at run time, as eval and "$cmd" do
	hasCommandSubst     bool     // it holds a command substitution
	mentionsBashPid     bool     // it mentions BASHPID
	// needsOwnProcess is set if it does what a stand-in can only do in part: it traps a signal, sets a limit,
	// controls jobs, or looks at itself in /proc.
	needsOwnProcess bool
	killsShell      bool // it signals $$, and may go on after that
}

// analyze returns the analysis of c, which is made on first use.
func (c *code) analyze() *analysis {
	c.analyzeOnce.Do(func() {
		s := &c.analysis
		source := c.source()
		s.mentionsBashPid = strings.Contains(source, "BASHPID")
		s.needsOwnProcess = s.mentionsBashPid && strings.Contains(source, "/proc/")
		for _, stmt := range c.stmts {
			syntax.Walk(stmt, func(n syntax.Node) bool {
				s.visit(c.unit, n)
				return true
			})
		}
		slices.Sort(s.calls)
		s.calls = slices.Compact(s.calls)
	})
	return &c.analysis
}

// visit looks at one node of the syntax tree.
func (s *analysis) visit(unit *parse.Unit, n syntax.Node) {
	switch n := n.(type) {
	case *syntax.CmdSubst:
		s.hasCommandSubst = true
		// The text in backquotes is only parsed when it runs.
		if n.Backquotes {
			s.runsUnknownCommands = true
		}
	case *syntax.Redirect:
		if n.Op == syntax.Hdoc || n.Op == syntax.DashHdoc {
			s.visitHeredoc(unit.Heredoc(n))
		}
	case *syntax.ForClause:
		if n.Select {
			// select reads its replies as read does.
			s.calls = append(s.calls, "read")
		}
	case *syntax.CallExpr:
		if args := withoutWrappers(n.Args); len(args) > 0 {
			s.visitCall(unit, args)
		}
	}
}

// visitHeredoc looks at the body of a here-document. That is not in the tree, since it is only parsed when it is used.
func (s *analysis) visitHeredoc(h parse.Heredoc) {
	if h.Quoted {
		return
	}
	if strings.Contains(h.Body, "BASHPID") {
		s.mentionsBashPid = true
	}
	if strings.Contains(h.Body, "$(") || strings.Contains(h.Body, "`") {
		s.hasCommandSubst = true
		s.runsUnknownCommands = true
	}
}

// literalName returns the name of a command without its backslashes, or "" if it has quotes or expansions.
func literalName(w *syntax.Word) string { return strings.ReplaceAll(parse.Unmask(w.Lit()), `\`, "") }

func looksLikeOption(w *syntax.Word) bool { return strings.HasPrefix(w.Lit(), "-") }

// withoutWrappers drops a leading `command` or `builtin` with its options, since those only run what follows.
// It returns nil for `command -v`, which runs nothing.
func withoutWrappers(args []*syntax.Word) []*syntax.Word {
	for len(args) > 0 {
		name := literalName(args[0])
		if name != "command" && name != "builtin" {
			break
		}
		args = args[1:]
		for len(args) > 0 && looksLikeOption(args[0]) {
			if strings.ContainsAny(args[0].Lit(), "vV") {
				return nil
			}
			args = args[1:]
		}
	}
	return args
}

// visitCall looks at a simple command. args starts with its name.
func (s *analysis) visitCall(unit *parse.Unit, args []*syntax.Word) {
	name := literalName(args[0])
	operands := args[1:]
	s.calls = append(s.calls, name)
	switch name {
	case "", "eval", "source", ".":
		s.runsUnknownCommands = true
	case "ulimit":
		setsLimit := len(operands) > 0 && !looksLikeOption(operands[len(operands)-1])
		if setsLimit {
			s.needsOwnProcess = true
		}
	case "trap":
		if trapsSignal(operands) {
			s.needsOwnProcess = true
		}
	case "set":
		if slices.ContainsFunc(operands, turnsOnJobControl) {
			s.needsOwnProcess = true
		}
	case "kill":
		namesShell := func(w *syntax.Word) bool { return strings.Contains(unit.SourceOf(w), "$$") }
		if slices.ContainsFunc(operands, namesShell) {
			s.killsShell = true
		}
	}
}

// trapsSignal reports whether the operands of trap may set an action for a signal.
func trapsSignal(operands []*syntax.Word) bool {
	if len(operands) > 0 && operands[0].Lit() == "--" {
		operands = operands[1:]
	}
	if len(operands) < 2 || looksLikeOption(operands[0]) {
		return false
	}
	return slices.ContainsFunc(operands[1:], func(w *syntax.Word) bool {
		n, ok := trapNumber(w.Lit())
		return !ok || isSignal(n)
	})
}

// turnsOnJobControl reports whether an argument of set looks like -m, or like the name in -o monitor.
func turnsOnJobControl(w *syntax.Word) bool {
	return w.Lit() == "monitor" || (looksLikeOption(w) && strings.Contains(w.Lit(), "m"))
}

// needsProcess reports whether a subshell for some code has to be a real process.
func (sh *Shell) needsProcess(c *code) bool {
	if sh.isConfined() {
		return false
	}
	needsOwnProcess := func(s *analysis) bool { return s.needsOwnProcess }
	if c.analyze().killsShell || c.anyReachable(sh.functions.entries, needsOwnProcess) {
		return true
	}
	// Without stand-ins, a subshell cannot get a pid later, so it is a process if it may need one.
	mayNeedPid := func(s *analysis) bool { return s.mentionsBashPid || s.runsUnknownCommands }
	return !sh.proc.CanStandIn() && c.anyReachable(sh.functions.entries, mayNeedPid)
}

// terminalBuiltins are the builtins that may read the terminal or change its modes.
var terminalBuiltins = []string{"copsh", "fc", "mapfile", "read", "readarray", "suspend"}

// mayUseTerminal reports whether some code may need the shell itself to be in the terminal's foreground.
func (sh *Shell) mayUseTerminal(c *code) bool {
	uses := func(s *analysis) bool { return s.runsUnknownCommands || s.callsAny(terminalBuiltins...) }
	if c.anyReachable(sh.functions.entries, uses) {
		return true
	}
	// Any command may turn out to be missing, and then this function runs.
	handler := sh.functions.entries[notFoundHandler]
	return handler != nil && handler.body().anyReachable(sh.functions.entries, uses)
}

func (s *analysis) callsAny(names ...string) bool {
	return slices.ContainsFunc(s.calls, func(name string) bool { return slices.Contains(names, name) })
}

// anyReachable reports whether a test holds for the analysis of c, or of any function that c calls, directly or not.
func (c *code) anyReachable(functions map[string]*function, test func(*analysis) bool) bool {
	var seen map[*function]bool
	queue := []*code{c}
	for i := 0; i < len(queue); i++ {
		s := queue[i].analyze()
		if test(s) {
			return true
		}
		for _, name := range s.calls {
			f := functions[name]
			if f == nil || seen[f] {
				continue
			}
			if seen == nil {
				seen = map[*function]bool{}
			}
			seen[f] = true
			queue = append(queue, f.body())
		}
	}
	return false
}
