package fix

import (
	"errors"
	"os"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"
)

// LongestLine is the limit on a line that is to be checked or mended, and MostWords on one that is to be mended.
const (
	LongestLine = 64 << 10
	MostWords   = 1000
)

// Join returns shell source that gives exactly these arguments.
func Join(args ...string) string {
	words := make([]string, len(args))
	for i, arg := range args {
		// The library quotes an equals sign or a reserved word, which is special only at the start of a command.
		plain := arg != "" && strings.Trim(arg, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_./=:,@+%") == ""
		if words[i] = arg; !plain || i == 0 {
			// Only a NUL cannot be quoted, and no argument can hold one.
			words[i], _ = syntax.Quote(strings.ReplaceAll(arg, "\x00", ""), syntax.LangBash)
		}
		// A line that is put in the editor passes history expansion, which only single quotes stop.
		if strings.Contains(arg, "!") && !strings.HasPrefix(words[i], "$'") {
			words[i] = "'" + strings.ReplaceAll(arg, "'", `'\''`) + "'"
		}
	}
	return strings.Join(words, " ")
}

// Quote returns shell source for an argument that does not start a command.
func Quote(arg string) string { return Join(":", arg)[len(": "):] }

// Parse parses a line, and returns nil if it is not valid.
func Parse(line string) *syntax.File {
	file, err := syntax.NewParser().Parse(strings.NewReader(line), "")
	if err != nil {
		return nil
	}
	return file
}

// Words returns the arguments of a line that is one plain command, with nothing to expand, and else nil.
func Words(line string) (args []string) {
	file := Parse(line)
	if file == nil || len(file.Stmts) != 1 {
		return nil
	}
	stmt := file.Stmts[0]
	call, ok := stmt.Cmd.(*syntax.CallExpr)
	if !ok || stmt.Background || stmt.Negated || len(stmt.Redirs)+len(call.Assigns) > 0 {
		return nil
	}
	for n := range syntax.Preorder(call) {
		switch n := n.(type) {
		case *syntax.Word:
			if lit, ok := n.Parts[0].(*syntax.Lit); ok && strings.HasPrefix(lit.Value, "~") {
				return nil
			}
		case *syntax.CallExpr, *syntax.Lit, *syntax.SglQuoted, *syntax.DblQuoted:
		default:
			return nil
		}
	}
	args, _ = expand.Fields(&expand.Config{}, call.Args...) // too many braces give none
	return args
}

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
			return f.Dir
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
	file := Parse(f.Line)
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

// Unwrapped looks through a program that only runs another, such as sudo, so that rules see the one that failed.
func (f Failure) Unwrapped() Failure {
	if !f.Is("sudo doas env nice nohup command time timeout") {
		return f
	}
	i := 1
	for i < len(f.Args) && (strings.Contains(f.Args[i], "=") || Among(f.Args[i], "-E -H") || f.Is("timeout") && i == 1) {
		i++
	}
	if _, words := f.Step(); i < len(words) && words[i].Lit() == f.Arg(i) && !strings.HasPrefix(f.Arg(i), "-") {
		f.Args, f.Start = f.Args[i:], int(words[i].Pos().Offset())
		return f.Unwrapped()
	}
	return f
}

// link returns the statement that holds the failed step, of those that the line joins with &&, || or a semicolon.
// With enter it goes on into ( ) and { }.
func (f Failure) link(enter bool) (found *syntax.Stmt) {
	file := Parse(f.Line)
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
	for _, stmt := range Parse(f.Line).Stmts {
		visit(stmt)
	}
	// The body of a here-document may stand after the step.
	if strings.Contains(f.Line[:at], "<<") || Parse(kept+f.Line[at:]) == nil {
		return f
	}
	f.Line, f.Start = kept+f.Line[at:], f.Start-at+len(kept)
	return f
}
