package classify

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"copsh/interp/parse"
)

// isCompound reports whether a text whose words read as English is a compound command after all, or the first rows of
// one. canRun says that the first word is a command here. If it is not, a compound command further on is only what
// the question is about, as in "why is this slow: ls | { cat; }".
func isCompound(text string, canRun bool) bool {
	file := parse.Tree(text)
	if file == nil {
		return opensBody(split(strings.ReplaceAll(text, "\n", " "))) && parse.Incomplete(text, parse.Options{})
	}
	var commands []*syntax.Stmt
	for _, stmt := range file.Stmts {
		commands = appendCommands(commands, stmt)
	}
	if len(commands) > 0 && !canRun {
		return isCompoundCommand(commands[0])
	}
	return slices.ContainsFunc(commands, isCompoundCommand)
}

// appendCommands appends the commands of a list or a pipeline, without any `time` before them.
func appendCommands(commands []*syntax.Stmt, stmt *syntax.Stmt) []*syntax.Stmt {
	if stmt.Negated {
		return append(commands, stmt)
	}
	switch command := stmt.Cmd.(type) {
	case *syntax.BinaryCmd:
		return appendCommands(appendCommands(commands, command.X), command.Y)
	case *syntax.TimeClause:
		if command.Stmt != nil {
			return appendCommands(commands, command.Stmt)
		}
	}
	return append(commands, stmt)
}

func isCompoundCommand(stmt *syntax.Stmt) bool {
	switch stmt.Cmd.(type) {
	case *syntax.ForClause, *syntax.WhileClause, *syntax.IfClause, *syntax.CaseClause, *syntax.Block, *syntax.Subshell,
		*syntax.TestClause, *syntax.ArithmCmd, *syntax.CoprocClause, *syntax.FuncDecl:
		return true
	}
	return stmt.Negated
}

// opensBody reports whether some words start a loop or an `if`, and get as far as its "; do" or "; then".
func opensBody(words []word) bool {
	words = withoutTiming(words)
	if len(words) == 0 || !startsCompound(words[0]) {
		return false
	}
	for i, w := range words[1:] {
		if words[i].raw == ";" && (w.raw == "do" || w.raw == "then") {
			return true
		}
	}
	return false
}

// withoutTiming drops the keyword from "time for i in 1 2", which is then judged as the loop alone would be.
func withoutTiming(words []word) []word {
	if len(words) > 1 && words[0].raw == "time" && startsCompound(words[1]) {
		return words[1:]
	}
	return words
}

func startsCompound(w word) bool {
	return slices.Contains([]string{"for", "select", "case", "if", "while", "until"}, w.raw)
}
