package parse

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// command prints a command without its redirections.
func (f *formatter) command(cmd syntax.Command) {
	switch c := cmd.(type) {
	case *syntax.CallExpr:
		f.write(strings.Join(append(f.assignments(c.Assigns), f.words(c.Args)...), " "))
	case *syntax.DeclClause:
		words := append(f.assignments(c.Assigns), c.Variant.Value)
		f.write(strings.Join(append(words, f.assignments(c.Args)...), " "))
	case *syntax.BinaryCmd:
		f.binary(c)
	case *syntax.Block:
		f.block(c)
	case *syntax.Subshell:
		f.write("( ")
		f.list(c.Stmts)
		f.flushHeredocs()
		f.write(" )")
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
		f.write("function ", Unmask(c.Name.Value), " () ")
		f.newline()
		f.body(c.Body)
	case *syntax.CoprocClause:
		f.coprocClause(c)
	case *syntax.TestClause:
		f.write("[[ ", f.test(c.X), " ]]")
	default:
		f.write(f.word(c))
	}
}

func (f *formatter) binary(c *syntax.BinaryCmd) {
	f.listDepth++
	f.stmt(c.X)
	switch c.Op {
	case syntax.Pipe, syntax.PipeAll:
		if c.Op == syntax.PipeAll {
			f.write(" 2>&1")
		}
		f.operator(" |")
		f.write(" ")
	default:
		f.operator(" " + c.Op.String() + " ")
	}
	f.stmt(c.Y)
	f.listDepth--
	// In a longer list the bodies have to wait for the next operator, or the output would not parse again.
	if f.listDepth == 0 {
		f.flushHeredocs()
	}
}

func (f *formatter) block(c *syntax.Block) {
	f.write("{ ")
	if f.inFunction {
		f.indented(c.Stmts, false, "}")
		return
	}
	f.list(c.Stmts)
	f.endList(c.Stmts)
	f.write(" }")
}

func (f *formatter) timeClause(c *syntax.TimeClause, negated bool) {
	f.write("time ")
	if c.PosixFormat {
		f.write("-p ")
	}
	if negated {
		f.write("! ")
	}
	if c.Stmt != nil {
		f.stmt(c.Stmt)
	}
}

// coprocClause prints the default name, COPROC, if there is none. Bash does so even before a simple command, where
// COPROC would be parsed again as the command's name. An exported function, which has no step, leaves it out there.
func (f *formatter) coprocClause(c *syntax.CoprocClause) {
	f.write("coproc ")
	if c.Name != nil {
		f.write(f.word(c.Name), " ")
	} else if isCompound(c.Stmt.Cmd) || f.step != "" {
		f.write("COPROC ")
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
		f.write("select ")
	} else {
		f.write("for ")
	}
	switch loop := c.Loop.(type) {
	case *syntax.CStyleLoop:
		f.write(f.arithmeticLoop(loop))
	case *syntax.WordIter:
		items := `"$@"`
		if loop.InPos.IsValid() {
			items = strings.Join(f.words(loop.Items), " ")
		}
		f.write(Unmask(loop.Name.Value), " in ", items)
	}
}

func (f *formatter) forClause(c *syntax.ForClause) {
	f.loopHead(c)
	if _, overWords := c.Loop.(*syntax.WordIter); overWords {
		f.write(";")
	}
	f.newline()
	f.write("do")
	f.indented(c.Do, true, "done")
}

func (f *formatter) caseClause(c *syntax.CaseClause) {
	f.write("case ", f.word(c.Word), " in ")
	outer := f.indent
	f.indent += f.step
	for _, item := range c.Items {
		f.newline()
		f.write(strings.Join(f.words(item.Patterns), " | "), ")")
		f.indented(item.Stmts, false, item.Op.String())
	}
	f.indent = outer
	f.newline()
	f.write("esac")
}
