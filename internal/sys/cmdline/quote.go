package cmdline

import (
	"strings"

	"copsh/interp/parse"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"
)

// MaxLineBytes is the limit on a line that is to be checked or repaired.
const MaxLineBytes = 64 << 10

// plainCharacters need no quotes in an argument that does not start a command.
const plainCharacters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_./=:,@+%"

// Join returns shell source for a command with exactly these arguments.
func Join(args ...string) string {
	words := make([]string, len(args))
	for i, arg := range args {
		if i == 0 {
			words[i] = quoteAnywhere(arg)
		} else {
			words[i] = Quote(arg)
		}
	}
	return strings.Join(words, " ")
}

// Quote returns shell source for an argument that does not start a command. There an equals sign or a reserved word
// is nothing special, so --jobs=4 and done stay as they are.
func Quote(arg string) string {
	if arg != "" && strings.Trim(arg, plainCharacters) == "" {
		return arg
	}
	return quoteAnywhere(arg)
}

// quoteAnywhere returns shell source for a word that is safe even as the name of a command.
func quoteAnywhere(arg string) string {
	// Only a NUL cannot be quoted, and no argument can hold one.
	quoted, _ := syntax.Quote(strings.ReplaceAll(arg, "\x00", ""), syntax.LangBash)
	// A line that is put in the editor passes history expansion, which only single quotes stop.
	if strings.Contains(arg, "!") && !strings.HasPrefix(quoted, "$'") {
		return "'" + strings.ReplaceAll(arg, "'", `'\''`) + "'"
	}
	return quoted
}

// Words returns the arguments of a line that is one plain command, such as `git commit -m "a b"`. It returns nil if
// the line has anything more: a variable, a tilde, a substitution, a redirection or a second command.
func Words(line string) []string {
	file := parse.Tree(line)
	if file == nil || len(file.Stmts) != 1 {
		return nil
	}
	stmt := file.Stmts[0]
	if stmt.Background || stmt.Negated || len(stmt.Redirs) > 0 {
		return nil
	}
	call, ok := stmt.Cmd.(*syntax.CallExpr)
	if !ok || len(call.Assigns) > 0 || !isLiteral(call) {
		return nil
	}
	args, _ := expand.Fields(&expand.Config{}, call.Args...) // too many braces give none
	return args
}

// isLiteral reports whether the words of a command are made of nothing but text and quotes.
func isLiteral(call *syntax.CallExpr) bool {
	for node := range syntax.Preorder(call) {
		switch node := node.(type) {
		case *syntax.CallExpr, *syntax.Lit, *syntax.SglQuoted, *syntax.DblQuoted:
			continue
		case *syntax.Word:
			if lit, ok := node.Parts[0].(*syntax.Lit); ok && strings.HasPrefix(lit.Value, "~") {
				return false
			}
		default:
			return false
		}
	}
	return true
}
