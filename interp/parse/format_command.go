package parse

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// command prints a command without its redirections.
func (f *formatter) command(cmd syntax.Command) {
	switch c := cmd.(type) {
	case *syntax.CallExpr:
		f.put(strings.Join(append(f.assignments(c.Assigns), f.words(c.Args)...), " "))
	case *syntax.DeclClause:
		words := append(f.assignments(c.Assigns), c.Variant.Value)
		f.put(strings.Join(append(words, f.assignments(c.Args)...), " "))
	case *syntax.BinaryCmd:
		f.binary(c)
	case *syntax.Block:
		f.block(c)
	case *syntax.Subshell:
		f.put("( ")
		f.list(c.Stmts)
		f.flushHeredocs()
		f.put(" )")
	case *syntax.IfClause:
		f.ifClause(c)
	case *syntax.WhileClause:
		keyword := "while "
		if c.Until {
			keyword = "until "
		}
		f.condition(keyword, c.Cond, "do")
		f.indented(c.Do, true, "done")
	case *syntax.ForClause:
		f.forClause(c)
	case *syntax.CaseClause:
		f.caseClause(c)
	case *syntax.FuncDecl:
		f.put("function ", Unmask(c.Name.Value), " () ")
		f.newline()
		f.body(c.Body)
	case *syntax.CoprocClause:
		f.coprocClause(c)
	case *syntax.TestClause:
		f.put("[[ ", f.test(c.X), " ]]")
	default:
		f.put(f.word(c))
	}
}

func (f *formatter) binary(c *syntax.BinaryCmd) {
	f.connected++
	f.stmt(c.X)
	switch c.Op {
	case syntax.Pipe, syntax.PipeAll:
		if c.Op == syntax.PipeAll {
			f.put(" 2>&1")
		}
		f.operator(" |")
		f.put(" ")
	default:
		f.operator(" " + c.Op.String() + " ")
	}
	f.stmt(c.Y)
	f.connected--
	// The caller's operator has to come before the bodies, or the print would not read back.
	if f.connected == 0 {
		f.flushHeredocs()
	}
}

func (f *formatter) block(c *syntax.Block) {
	f.put("{ ")
	if f.inFunction {
		f.indented(c.Stmts, false, "}")
		return
	}
	f.list(c.Stmts)
	f.endList(c.Stmts)
	f.put(" }")
}

func (f *formatter) timeClause(c *syntax.TimeClause, negated bool) {
	f.put("time ")
	if c.PosixFormat {
		f.put("-p ")
	}
	if negated {
		f.put("! ")
	}
	if c.Stmt != nil {
		f.stmt(c.Stmt)
	}
}

// coprocClause gives the usual name where there is none. Bash does so even before a simple command, where the name
// reads back as the command's, so the environment does not get that.
func (f *formatter) coprocClause(c *syntax.CoprocClause) {
	f.put("coproc ")
	if c.Name != nil {
		f.put(f.word(c.Name), " ")
	} else if isCompound(c.Stmt.Cmd) || f.step != "" {
		f.put("COPROC ")
	}
	f.stmt(c.Stmt)
}

// ifClause prints an elif as bash does, as an if inside an else.
func (f *formatter) ifClause(c *syntax.IfClause) {
	f.condition("if ", c.Cond, "then")
	switch {
	case c.Else == nil:
		f.indented(c.Then, true, "fi")
	case len(c.Else.Cond) == 0:
		f.indented(c.Then, true, "else")
		f.indented(c.Else.Then, true, "fi")
	default:
		f.indented(c.Then, true, "else")
		f.indented([]*syntax.Stmt{{Cmd: c.Else}}, true, "fi")
	}
}

func (f *formatter) loopHead(c *syntax.ForClause) {
	if c.Select {
		f.put("select ")
	} else {
		f.put("for ")
	}
	switch loop := c.Loop.(type) {
	case *syntax.CStyleLoop:
		f.put(f.arithmeticLoop(loop))
	case *syntax.WordIter:
		items := `"$@"`
		if loop.InPos.IsValid() {
			items = strings.Join(f.words(loop.Items), " ")
		}
		f.put(Unmask(loop.Name.Value), " in ", items)
	}
}

func (f *formatter) forClause(c *syntax.ForClause) {
	f.loopHead(c)
	if _, overWords := c.Loop.(*syntax.WordIter); overWords {
		f.put(";")
	}
	f.newline()
	f.put("do")
	f.indented(c.Do, true, "done")
}

func (f *formatter) caseClause(c *syntax.CaseClause) {
	f.put("case ", f.word(c.Word), " in ")
	outer := f.indent
	f.indent += f.step
	for _, item := range c.Items {
		f.newline()
		f.put(strings.Join(f.words(item.Patterns), " | "), ")")
		f.indented(item.Stmts, false, item.Op.String())
	}
	f.indent = outer
	f.newline()
	f.put("esac")
}
