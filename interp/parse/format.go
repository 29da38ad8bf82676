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
		f.write("case ", f.word(c.Word), " in ")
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
	exporting bool   // the next function body is the outermost one of ExportedFunction

	inFunction   bool      // each command of a list gets a line
	listDepth    int       // how many lists and pipelines hold the command
	pending      []Heredoc // here-documents whose bodies are printed after the next operator
	afterHeredoc bool      // a body has just been printed, so the next semicolon is left out
}

func (f *formatter) write(texts ...string) {
	for _, s := range texts {
		f.WriteString(s)
	}
}

func (f *formatter) newline() { f.write("\n", f.indent) }

// flushHeredocs prints the bodies of the pending here-documents.
func (f *formatter) flushHeredocs() {
	if len(f.pending) == 0 {
		return
	}
	f.write("\n")
	for _, h := range f.pending {
		f.write(h.Body, h.Delimiter, "\n")
	}
	f.pending = nil
	f.afterHeredoc = true
}

// operator prints an operator such as && or |, and then the here-documents of the command before it.
func (f *formatter) operator(op string) {
	f.write(op)
	hasBodies := len(f.pending) > 0
	f.flushHeredocs()
	if hasBodies {
		f.write(" ")
	}
}

func (f *formatter) atLineStart() bool { return strings.HasSuffix(f.String(), "\n") }

// endList ends a list before a reserved word.
func (f *formatter) endList(stmts []*syntax.Stmt) {
	f.flushHeredocs()
	if !f.atLineStart() && !stmts[len(stmts)-1].Background {
		f.write(";")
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
	f.write("{ ")
	if f.exporting {
		f.exporting = false
		f.write(f.indent)
		f.list(stmts)
		f.flushHeredocs()
		f.write("\n}")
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
	f.listDepth++
	for i, s := range stmts {
		f.stmt(s)
		if s.Background {
			f.operator(" &")
		}
		switch {
		case i == len(stmts)-1:
		case s.Background:
			f.write(" ")
		default:
			f.separator(s)
		}
	}
	f.flushHeredocs()
	f.listDepth--
}

// separator prints what goes between two commands of a list. In a function that is a new line. In a substitution it
// is a semicolon or a newline, whichever the source has.
func (f *formatter) separator(after *syntax.Stmt) {
	f.flushHeredocs()
	switch {
	case f.inFunction && f.afterHeredoc, !f.inFunction && !after.Semicolon.IsValid():
		f.write("\n")
	case f.inFunction:
		f.write(";\n")
	case f.atLineStart():
		f.write(" ")
	default:
		f.write("; ")
	}
	if f.inFunction {
		f.write(f.indent)
	}
	f.afterHeredoc = false
}

// indented prints a list on indented lines of its own, and then a closing word such as "done" or "}".
// With endSemicolon, the last command gets a semicolon too.
func (f *formatter) indented(stmts []*syntax.Stmt, endSemicolon bool, word string) {
	outer := f.indent
	f.indent += f.step
	if len(stmts) == 0 {
		f.write("\n")
	} else {
		f.newline()
		f.list(stmts)
	}
	if endSemicolon {
		f.endList(stmts)
	}
	f.flushHeredocs()
	f.indent = outer
	f.newline()
	f.write(word)
}

// condition prints the head of an if or a while, such as `if a; b; then`.
func (f *formatter) condition(keyword string, stmts []*syntax.Stmt, after string) {
	f.write(keyword)
	f.list(stmts)
	f.endList(stmts)
	f.write(" ", after)
}

func (f *formatter) stmt(s *syntax.Stmt) {
	if clause, ok := s.Cmd.(*syntax.TimeClause); ok {
		f.timeClause(clause, s.Negated)
		return
	}
	if s.Negated {
		f.write("! ")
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
		f.write(before)
		f.redirect(r)
		before = " "
		f.afterHeredoc = false
	}
	if f.listDepth == 0 {
		f.flushHeredocs()
	}
}

// redirect prints one redirection. Bash leaves out the default descriptor, except in 1>&2 and a few like it.
func (f *formatter) redirect(r *syntax.Redirect) {
	op := r.Op.String()
	defaultFD := "1"
	if op[0] == '<' {
		defaultFD = "0"
	}
	fd := defaultFD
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
	if fd != defaultFD || alwaysNumbered {
		f.write(fd)
	}
	f.write(op, target)
}
