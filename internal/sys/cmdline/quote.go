package cmdline

import (
	"strings"

	"copsh/interp/parse"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"
)

// MaxLineBytes is the limit on a line that is to be checked or repaired.
const MaxLineBytes = 64 << 10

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

// Words returns the arguments of a line that is one plain command, with nothing to expand, and else nil.
func Words(line string) (args []string) {
	file := parse.Tree(line)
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
