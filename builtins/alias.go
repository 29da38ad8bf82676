package builtins

import (
	"strings"

	"copsh/interp"
	"copsh/interp/text"
)

// alias defines an alias for each operand of the form name=value, and prints the others. With no operands, or with -p,
// it prints all aliases.
func alias(sh *interp.Shell, args []string) (status int) {
	flags, operands, ok := sh.ParseFlags(args, "p")
	if !ok {
		return statusUsage
	}
	if len(operands) == 0 || flags.Has('p') {
		operands = append(sortedNames(sh, interp.Aliases), operands...)
	}
	for _, operand := range operands {
		if value, known := sh.Table(interp.Aliases)[operand]; known {
			asCommand := flags.Has('p') || !sh.Option("posix")
			sh.Print("alias", formatAlias(operand, value, asCommand))
			continue
		}
		name, value, defines := strings.Cut(operand, "=")
		if !defines || name == "" {
			status = sh.Errorf("alias: %s: not found", operand)
			continue
		}
		ok := sh.DefineAlias(name, value)
		if !ok {
			status = 1
		}
	}
	return status
}

// formatAlias returns the line name='value', or if asCommand is set the whole command that defines the alias.
func formatAlias(name, value string, asCommand bool) string {
	definition := name + "=" + text.SingleQuote(value) + "\n"
	switch {
	case !asCommand:
		return definition
	case strings.HasPrefix(name, "-"):
		return "alias -- " + definition
	}
	return "alias " + definition
}

// unalias removes the named aliases, or with -a all of them.
func unalias(sh *interp.Shell, args []string) int {
	flags, names, ok := sh.ParseFlags(args, "a")
	if !ok {
		return statusUsage
	}
	if flags.Has('a') {
		clear(sh.EditTable(interp.Aliases))
		return 0
	}
	if len(names) == 0 {
		return sh.Usage("unalias")
	}
	return removeNames(sh, "unalias", interp.Aliases, names)
}
