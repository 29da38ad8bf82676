package parse

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

const indentStep = "    "

// Function lays a function's body out as bash's `declare -f` does. Scripts cut that output apart with sed
// and tail to wrap a function, so its shape matters, and mvdan/sh's printer cannot be set to give it.
func (u *Unit) Function(body *syntax.Stmt) string {
	f := formatter{u: u, step: indentStep}
	f.body(body)
	return f.String()
}

// ExportedFunction lays a function's body out as bash puts it in the environment.
func (u *Unit) ExportedFunction(body *syntax.Stmt) string {
	f := formatter{u: u, indent: " ", exporting: true}
	f.body(body)
	return f.String()
}

// Command prints a statement as bash does for $BASH_COMMAND: only the head of a loop or a case, and
// redirections only for a simple command.
func (u *Unit) Command(s *syntax.Stmt) string {
	f := formatter{u: u, step: indentStep}
	switch c := s.Cmd.(type) {
	case nil, *syntax.CallExpr, *syntax.DeclClause:
		f.stmt(&syntax.Stmt{Cmd: s.Cmd, Redirs: s.Redirs})
	case *syntax.ForClause:
		f.loopHead(c)
	case *syntax.CaseClause:
		f.put("case ", f.word(c.Word), " in ")
	default:
		f.command(c)
	}
	return f.String()
}

// formatter prints commands. Its odd spacing, above all around here-documents, is bash's.
type formatter struct {
	strings.Builder
	u         *Unit
	indent    string
	step      string // what each level adds to indent
	exporting bool   // the outermost braces are yet to be printed, on the lines of the commands in them

	inFunction   bool      // each command of a list gets a line
	connected    int       // how many lists and pipelines hold the command
	pending      []Heredoc // their bodies follow the next operator
	afterHeredoc bool      // a body has been printed, and stands for the next semicolon
}

func (f *formatter) put(texts ...string) {
	for _, s := range texts {
		f.WriteString(s)
	}
}

func (f *formatter) newline() { f.put("\n", f.indent) }

// flushHeredocs prints the bodies of the pending here-documents.
func (f *formatter) flushHeredocs() {
	if len(f.pending) == 0 {
		return
	}
	f.put("\n")
	for _, h := range f.pending {
		f.put(h.Body, h.Delimiter, "\n")
	}
	f.pending = nil
	f.afterHeredoc = true
}

// operator prints one such as && or |, and then the here-documents of the command before it.
func (f *formatter) operator(op string) {
	f.put(op)
	hasBodies := len(f.pending) > 0
	f.flushHeredocs()
	if hasBodies {
		f.put(" ")
	}
}

func (f *formatter) atLineStart() bool { return strings.HasSuffix(f.String(), "\n") }

// endList ends a list before a reserved word.
func (f *formatter) endList(stmts []*syntax.Stmt) {
	f.flushHeredocs()
	if !f.atLineStart() && !stmts[len(stmts)-1].Background {
		f.put(";")
	}
}

// body prints the body of a function, which gets braces even if it has none.
func (f *formatter) body(body *syntax.Stmt) {
	stmts := []*syntax.Stmt{body}
	var redirs []*syntax.Redirect
	if block, ok := body.Cmd.(*syntax.Block); ok {
		stmts = block.Stmts
		redirs = body.Redirs
	}
	outer := f.inFunction
	f.inFunction = true
	f.put("{ ")
	if f.exporting {
		f.exporting = false
		f.put(f.indent)
		f.list(stmts)
		f.flushHeredocs()
		f.put("\n}")
	} else {
		f.indented(stmts, false, "}")
	}
	f.inFunction = outer
	f.redirects(redirs, " ")
}

func (f *formatter) list(stmts []*syntax.Stmt) {
	if len(stmts) == 1 && !stmts[0].Background {
		f.stmt(stmts[0])
		return
	}
	f.connected++
	for i, s := range stmts {
		f.stmt(s)
		if s.Background {
			f.operator(" &")
		}
		switch {
		case i == len(stmts)-1:
		case s.Background:
			f.put(" ")
		default:
			f.separator(s)
		}
	}
	f.flushHeredocs()
	f.connected--
}

// separator follows a command of a list. In a substitution, a newline of the source stays one.
func (f *formatter) separator(after *syntax.Stmt) {
	f.flushHeredocs()
	switch {
	case f.inFunction && f.afterHeredoc, !f.inFunction && !after.Semicolon.IsValid():
		f.put("\n")
	case f.inFunction:
		f.put(";\n")
	case f.atLineStart():
		f.put(" ")
	default:
		f.put("; ")
	}
	if f.inFunction {
		f.put(f.indent)
	}
	f.afterHeredoc = false
}

// indented prints a list on lines of its own, and then a word. With closed, its last command gets a semicolon too.
func (f *formatter) indented(stmts []*syntax.Stmt, closed bool, word string) {
	outer := f.indent
	f.indent += f.step
	if len(stmts) == 0 {
		f.put("\n")
	} else {
		f.newline()
		f.list(stmts)
	}
	if closed {
		f.endList(stmts)
	}
	f.flushHeredocs()
	f.indent = outer
	f.newline()
	f.put(word)
}

// condition prints the head of an if or a while, such as `if a; b; then`.
func (f *formatter) condition(keyword string, stmts []*syntax.Stmt, after string) {
	f.put(keyword)
	f.list(stmts)
	f.endList(stmts)
	f.put(" ", after)
}

func (f *formatter) stmt(s *syntax.Stmt) {
	if clause, ok := s.Cmd.(*syntax.TimeClause); ok {
		f.timeClause(clause, s.Negated)
		return
	}
	if s.Negated {
		f.put("! ")
	}
	if s.Cmd == nil {
		f.redirects(s.Redirs, "")
		return
	}
	f.command(s.Cmd)
	f.redirects(s.Redirs, " ")
}

func (f *formatter) redirects(redirs []*syntax.Redirect, before string) {
	for _, r := range redirs {
		f.put(before)
		f.redirect(r)
		before = " "
		f.afterHeredoc = false
	}
	if f.connected == 0 {
		f.flushHeredocs()
	}
}

// redirect prints one redirection. Bash leaves out the usual descriptor, except in 1>&2 and a few like it.
func (f *formatter) redirect(r *syntax.Redirect) {
	op := r.Op.String()
	usual := "1"
	if op[0] == '<' {
		usual = "0"
	}
	fd := usual
	if r.N != nil {
		fd = r.N.Value
	}
	target := f.word(r.Word)
	alwaysNumbered := false
	switch r.Op {
	case syntax.Hdoc, syntax.DashHdoc:
		h := f.u.Heredoc(r)
		f.pending = append(f.pending, h)
		target = h.Delimiter
		if h.Quoted {
			target = singleQuoted(target)
		} else if strings.HasPrefix(target, "-") && r.Op == syntax.Hdoc {
			op += " "
		}
	case syntax.DplIn, syntax.DplOut:
		alwaysNumbered = strings.HasSuffix(target, "-") || strings.Trim(target, "0123456789") == ""
		if target == "-" {
			op = ">&"
		}
	case syntax.RdrInOut:
		alwaysNumbered = true
		op += " "
	default:
		op += " "
	}
	if fd != usual || alwaysNumbered {
		f.put(fd)
	}
	f.put(op, target)
}
