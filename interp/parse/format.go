package parse

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// Function lays a function's body out as bash's `declare -f` does. Scripts cut that output apart with sed
// and tail to wrap a function, so its shape matters, and mvdan/sh's printer cannot be set to give it.
// Words are copied from the source.
func (u *Unit) Function(body *syntax.Stmt) string {
	f := formatter{u: u}
	f.body(body)
	f.heredocs()
	return f.String()
}

type formatter struct {
	strings.Builder
	u       *Unit
	depth   int
	pending []*syntax.Redirect // here-documents whose text follows the current line
}

func (f *formatter) put(texts ...string) {
	for _, s := range texts {
		f.WriteString(s)
	}
}

func (f *formatter) newline() {
	f.heredocs()
	f.put("\n", strings.Repeat("    ", f.depth))
}

func (f *formatter) heredocs() {
	for _, r := range f.pending {
		f.put("\n", f.u.Heredoc(r), f.u.delimiter(r))
	}
	if len(f.pending) > 0 {
		f.put("\n")
	}
	f.pending = nil
}

// delimiter returns the line that ends a here-document.
func (u *Unit) delimiter(r *syntax.Redirect) string {
	if !r.ClosePos.IsValid() {
		return strings.NewReplacer(`\`, "", `"`, "", "'", "").Replace(u.Of(r.Word))
	}
	line, _, _ := strings.Cut(u.Text[r.ClosePos.Offset():], "\n")
	if r.Op == syntax.DashHdoc {
		line = strings.TrimLeft(line, "\t")
	}
	return Unmask(line)
}

// Heredoc returns the source of a here-document, without the tabs that <<- strips.
func (u *Unit) Heredoc(r *syntax.Redirect) string {
	if r.Hdoc == nil {
		return ""
	}
	end := len(u.Text)
	if r.ClosePos.IsValid() {
		end = int(r.ClosePos.Offset())
	}
	var b strings.Builder
	for line := range strings.Lines(u.Between(offset(r.Hdoc), end)) {
		if r.Op == syntax.DashHdoc {
			line = strings.TrimLeft(line, "\t")
		}
		b.WriteString(line)
	}
	return b.String()
}

func (f *formatter) body(body *syntax.Stmt) {
	if _, ok := body.Cmd.(*syntax.Block); ok {
		f.stmt(body)
	} else {
		f.stmt(&syntax.Stmt{Cmd: &syntax.Block{Stmts: []*syntax.Stmt{body}}})
	}
}

func (f *formatter) semicolon(s *syntax.Stmt) {
	if !s.Background && len(f.pending) == 0 {
		f.put(";")
	}
}

// list prints statements, a line each. With closed, the last one gets its semicolon too.
func (f *formatter) list(stmts []*syntax.Stmt, closed bool) {
	for i, s := range stmts {
		if i > 0 {
			f.newline()
		}
		f.stmt(s)
		if closed || i < len(stmts)-1 {
			f.semicolon(s)
		}
	}
}

func (f *formatter) indented(stmts []*syntax.Stmt, closed bool, after string) {
	f.depth++
	f.newline()
	f.list(stmts, closed)
	f.depth--
	f.newline()
	f.put(after)
}

func (f *formatter) condition(keyword string, stmts []*syntax.Stmt, after string) {
	f.put(keyword)
	f.list(stmts, true)
	if len(f.pending) > 0 {
		f.newline()
	}
	f.put(" ", after)
}

func (f *formatter) stmt(s *syntax.Stmt) {
	if s.Negated {
		f.put("! ")
	}
	f.command(s.Cmd)
	for i, r := range s.Redirs {
		if i > 0 || s.Cmd != nil {
			f.put(" ")
		}
		f.redirect(r)
	}
	if s.Background {
		f.put(" &")
	}
}

func (f *formatter) redirect(r *syntax.Redirect) {
	target := f.u.Of(r.Word)
	switch {
	case r.N != nil:
		f.put(r.N.Value)
	case r.Op == syntax.DplOut && strings.Trim(target, "0123456789-") == "":
		f.put("1")
	case r.Op == syntax.DplIn && strings.Trim(target, "0123456789-") == "":
		f.put("0")
	}
	f.put(r.Op.String())
	if r.Op == syntax.Hdoc || r.Op == syntax.DashHdoc {
		f.pending = append(f.pending, r)
	} else if r.Op != syntax.DplIn && r.Op != syntax.DplOut {
		f.put(" ")
	}
	f.put(target)
}

func sources[N syntax.Node](u *Unit, nodes []N) []string {
	texts := make([]string, len(nodes))
	for i, n := range nodes {
		texts[i] = u.Of(n)
		if a, ok := any(n).(*syntax.Assign); ok && a.Value == nil && a.Array == nil && !a.Naked {
			// The end of an empty assignment does not always cover its = sign.
			end := offset(a)
			if a.Index != nil {
				_, end = u.Subscript(a.Index)
			}
			end = min(end, len(u.Text))
			texts[i] = u.Between(offset(a), end+strings.IndexByte(u.Text[end:], '=')+1)
		}
	}
	return texts
}

func (f *formatter) command(cmd syntax.Command) {
	switch c := cmd.(type) {
	case nil:
	case *syntax.CallExpr:
		f.put(strings.Join(append(sources(f.u, c.Assigns), sources(f.u, c.Args)...), " "))
	case *syntax.DeclClause:
		words := append(sources(f.u, c.Assigns), c.Variant.Value)
		f.put(strings.Join(append(words, sources(f.u, c.Args)...), " "))
	case *syntax.BinaryCmd:
		f.stmt(c.X)
		f.put(" ", c.Op.String(), " ")
		f.stmt(c.Y)
	case *syntax.Block:
		f.put("{ ")
		f.indented(c.Stmts, false, "}")
	case *syntax.Subshell:
		f.put("( ")
		f.list(c.Stmts, false)
		f.heredocs()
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
	case *syntax.TimeClause:
		f.timeClause(c)
	case *syntax.CoprocClause:
		if f.put("coproc "); c.Name != nil {
			f.put(f.u.Of(c.Name), " ")
		}
		f.stmt(c.Stmt)
	default:
		f.put(f.u.Of(c))
	}
}

func (f *formatter) timeClause(c *syntax.TimeClause) {
	if f.put("time "); c.PosixFormat {
		f.put("-p ")
	}
	if c.Stmt != nil {
		f.stmt(c.Stmt)
	}
}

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

func (f *formatter) forClause(c *syntax.ForClause) {
	if c.Select {
		f.put("select ")
	} else {
		f.put("for ")
	}
	if loop, ok := c.Loop.(*syntax.WordIter); !ok {
		f.put(f.u.Of(c.Loop))
	} else if loop.InPos.IsValid() {
		f.put(loop.Name.Value, " in ", strings.Join(sources(f.u, loop.Items), " "), ";")
	} else {
		f.put(loop.Name.Value, ` in "$@";`)
	}
	f.newline()
	f.put("do")
	f.indented(c.Do, true, "done")
}

func (f *formatter) caseClause(c *syntax.CaseClause) {
	f.put("case ", f.u.Of(c.Word), " in ")
	f.depth++
	for _, item := range c.Items {
		f.newline()
		f.put(strings.Join(sources(f.u, item.Patterns), " | "), ")")
		f.indented(item.Stmts, false, item.Op.String())
	}
	f.depth--
	f.newline()
	f.put("esac")
}
