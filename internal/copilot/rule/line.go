package rule

import (
	"errors"
	"os"
	"slices"
	"strings"

	"copsh/interp/parse"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"
)

// MaxLineWords is the limit on a line that is to be repaired.
const MaxLineWords = 1000

// Fields expands a word as the failed step's shell would have, and runs nothing. What a command would have
// printed stays as its source.
func (f Failure) Fields(word *syntax.Word) []string {
	const mostDirectories = 500
	read := 0
	config := &expand.Config{ReadDir2: func(path string) ([]os.DirEntry, error) {
		if read++; read > mostDirectories {
			return nil, errors.ErrUnsupported
		}
		return os.ReadDir(path)
	}, Env: expand.FuncEnviron(func(name string) string {
		if name == "PWD" {
			return string(f.Dir)
		}
		return f.Shell.Get(name)
	})}
	for n := range syntax.Preorder(word) {
		if _, runs := n.(*syntax.ProcSubst); runs {
			return []string{f.source(word)}
		}
	}
	fields, err := expand.Fields(config, word)
	if err != nil {
		return []string{f.source(word)}
	}
	return fields
}

func (f Failure) source(n syntax.Node) string { return f.Line[n.Pos().Offset():n.End().Offset()] }

// Step returns the failed step's statement and its words, or nil if it cannot be found in the line.
func (f Failure) Step() (*syntax.Stmt, []*syntax.Word) {
	file := parse.Tree(f.Line)
	if file == nil || len(f.Args) == 0 {
		return nil, nil
	}
	for n := range syntax.Preorder(file) {
		if stmt, ok := n.(*syntax.Stmt); ok {
			if call, ok := stmt.Cmd.(*syntax.CallExpr); ok {
				if i := slices.IndexFunc(call.Args, func(w *syntax.Word) bool { return int(w.Pos().Offset()) == f.Start }); i >= 0 {
					return stmt, call.Args[i:]
				}
			}
		}
	}
	return nil, nil
}

// Unwrapped looks through wrappers such as sudo and timeout, so that rules see the command that failed. It stops at
// one that changes how the command runs, such as xargs or `sudo -u postgres`, where a rule's fix might not hold.
func (f Failure) Unwrapped() Failure {
	inner, ok := f.Unwrap()
	if !ok || !inner.Transparent || slices.ContainsFunc(inner.Options, isOpaqueOption) {
		return f
	}
	// The command's name has to stand in the line as it is, or its place there is not known.
	_, words := f.Step()
	if inner.Start >= len(words) || words[inner.Start].Lit() != f.Args[inner.Start] {
		return f
	}
	f.Args = f.Args[inner.Start:]
	f.Start = int(words[inner.Start].Pos().Offset())
	return f.Unwrapped()
}

// isOpaqueOption reports whether a wrapper's option keeps Unwrapped from looking through it. All do but sudo's -E and
// -H, and those that are written as --name=value.
func isOpaqueOption(option string) bool {
	return option != "-E" && option != "-H" && !strings.Contains(option, "=")
}

// link returns the statement that holds the failed step, of those that the line joins with &&, || or a semicolon.
// With enter it goes on into ( ) and { }.
func (f Failure) link(enter bool) (found *syntax.Stmt) {
	file := parse.Tree(f.Line)
	if file == nil {
		return nil
	}
	for list := file.Stmts; ; {
		i := slices.IndexFunc(list, func(s *syntax.Stmt) bool { return int(s.Pos().Offset()) <= f.Start && f.Start < int(s.End().Offset()) })
		if i < 0 {
			return found
		}
		found, list = list[i], nil
		switch cmd := found.Cmd.(type) {
		case *syntax.BinaryCmd:
			if cmd.Op == syntax.AndStmt || cmd.Op == syntax.OrStmt {
				list = []*syntax.Stmt{cmd.X, cmd.Y}
			}
		case *syntax.Subshell:
			if enter {
				list = cmd.Stmts
			}
		case *syntax.Block:
			if enter {
				list = cmd.Stmts
			}
		}
	}
}

// Resumed drops from the line the commands before the failed step, which have already run, but for those that
// keep accepts.
func (f Failure) Resumed(keep func(source string) bool) Failure {
	link := f.link(false)
	if link == nil {
		return f
	}
	at, kept := int(link.Pos().Offset()), ""
	var visit func(stmt *syntax.Stmt)
	visit = func(stmt *syntax.Stmt) {
		if both, ok := stmt.Cmd.(*syntax.BinaryCmd); ok && both.Op == syntax.AndStmt {
			visit(both.X)
			visit(both.Y)
		} else if int(stmt.End().Offset()) <= at {
			if source := strings.TrimRight(f.source(stmt), "; \t"); !stmt.Background && keep(source) {
				kept += source + " && "
			}
		}
	}
	for _, stmt := range parse.Tree(f.Line).Stmts {
		visit(stmt)
	}
	// The body of a here-document may stand after the step.
	if strings.Contains(f.Line[:at], "<<") || parse.Tree(kept+f.Line[at:]) == nil {
		return f
	}
	f.Line, f.Start = kept+f.Line[at:], f.Start-at+len(kept)
	return f
}
