package cmdline

import (
	"slices"

	"mvdan.cc/sh/v3/syntax"

	"copsh/interp/parse"
)

// Calls returns the arguments of each simple command in a line, in their order, as far as they can be told without
// running it. An argument that is quoted or has to be expanded is "". The command behind a wrapper such as sudo follows
// that wrapper as a call of its own. A call of a function that the line defines is left out.
func Calls(line string) [][]string {
	if len(line) > MaxLineBytes {
		return nil
	}
	file := parse.Tree(line)
	if file == nil {
		return nil
	}
	var calls [][]string
	var functions []string
	for node := range syntax.Preorder(file) {
		switch node := node.(type) {
		case *syntax.FuncDecl:
			if node.Name != nil {
				functions = append(functions, node.Name.Value)
			}
		case *syntax.CallExpr:
			calls = append(calls, withWrapped(literalArgs(node))...)
		}
	}
	isUnknownOrOwn := func(args []string) bool { return args[0] == "" || slices.Contains(functions, args[0]) }
	return slices.DeleteFunc(calls, isUnknownOrOwn)
}

// Programs returns the name of each of a line's [Calls].
func Programs(line string) []string {
	var names []string
	for _, args := range Calls(line) {
		names = append(names, args[0])
	}
	return names
}

func literalArgs(call *syntax.CallExpr) []string {
	var args []string
	for _, word := range call.Args {
		args = append(args, word.Lit())
	}
	return args
}

// withWrapped returns a command, followed by each command that it wraps.
func withWrapped(args []string) [][]string {
	var commands [][]string
	for len(args) > 0 {
		commands = append(commands, args)
		inner, isWrapper := Command{Args: args}.Unwrap()
		if !isWrapper {
			break
		}
		args = args[inner.Start:]
	}
	return commands
}
