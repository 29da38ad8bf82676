package always

import (
	"regexp"
	"slices"
	"strings"

	"copsh/internal/sys/cmdline"
)

// singlePurpose are the programs that no argument can make run another, or write where their purpose is to read.
const singlePurpose = "cat tac head tail nl wc cut tr grep egrep fgrep ls stat du df diff cmp comm paste od " +
	"basename dirname realpath readlink which pwd cd echo seq sleep true false : uname id whoami jq " +
	"md5sum sha1sum sha256sum mkdir rmdir touch cp mv rm ln chmod"

// The options with which a program only reads. Any that is not listed might write.
const (
	sortOptions = `-[bdfghMnrsuV]*([kt].*)?`
	findOptions = `-(i?name|i?path|i?regex|type|m(ax|in)depth|not|o|a|or|and|prune|print0?|newer|mtime|mmin|size|` +
		`empty|[0-9]+[kMG]?)`
	rgOptions = `-[a-yA-Z0-9]+|--(files|files-with-matches|hidden|no-heading|line-number|(glob|type)(=.*)?)`

	// sedScript matches commands that print, leave out or replace, such as `1,20p` and `/x/s/a/b/g`. A backslash or a
	// bracket could hide where a pattern ends, and so a w command.
	sedAddress = `([0-9]+|\$|/[^/\\[\n]*/)`
	sedCommand = `(` + sedAddress + `(,(` + sedAddress + `|\+[0-9]+))?)?!?([pdq=]|s/[^/\\[\n]*/[^/\\\n]*/[gp]*)`
	sedScript  = sedCommand + `(; *` + sedCommand + `)*`
)

// onlyReads reports whether a command is a use of a program that could also write, in which it is known not to.
func onlyReads(command []string) bool {
	args := command[1:]
	isOption := func(arg string) bool { return strings.HasPrefix(arg, "-") }
	operands := slices.DeleteFunc(slices.Clone(args), isOption)
	options := slices.DeleteFunc(slices.Clone(args), func(arg string) bool { return !isOption(arg) })
	switch command[0] {
	case "sed":
		return allMatch(`-[nEr]+`, options) && len(operands) > 0 && allMatch(sedScript, operands[:1])
	case "awk":
		// The program is the first operand as long as no option takes the next argument.
		return allMatch(`-F.+`, options) && len(operands) > 0 &&
			!strings.ContainsAny(operands[0], `>|@\`) && !strings.Contains(operands[0], "system")
	case "sort":
		return allMatch(sortOptions, options)
	case "uniq":
		return allMatch(`-[cdiu]+`, options) && len(operands) <= 1 // the second is a file to write
	case "find":
		return allMatch(findOptions, options)
	case "rg":
		return allMatch(rgOptions, options)
	case "git":
		// --output may be shortened.
		mayWrite := func(option string) bool { return strings.HasPrefix(option, "--ou") || option == "--help" }
		return len(args) > 0 && allMatch(`status|diff|log|show|blame|ls-files|rev-parse`, args[:1]) &&
			!slices.ContainsFunc(options, mayWrite)
	default:
		return false
	}
}

// takesCode are the programs for which an argument that looks like a path may be what they run.
const takesCode = "sh bash dash zsh ksh fish copsh python node deno bun perl ruby php lua java npx uvx uv " +
	"sed awk gawk find git ssh source ."

// withAnyPaths returns the permit for a command, such as "pytest -q <path>". Its options and its other words stay,
// since any of those may choose another way to write.
func withAnyPaths(args []string) string {
	exactly := "exactly " + cmdline.Join(args...)
	command := cmdline.Command{Args: args}
	if command.Is(strings.Fields(takesCode)...) || cmdline.IsWrapper(args[0]) || command.Has("run", "exec") {
		return exactly
	}
	const anyPath = "<path>"
	words := []string{cmdline.Join(args[0])}
	for _, arg := range args[1:] {
		if allMatch(`[\w./][\w./-]*(::[\w:]+)?`, []string{arg}) && strings.ContainsAny(arg, "./") {
			words = append(words, anyPath)
		} else {
			words = append(words, cmdline.Quote(arg))
		}
	}
	if !slices.Contains(words, anyPath) {
		return exactly
	}
	return strings.Join(words, " ")
}

// onlyPrints reports whether printf, with its first argument, sets no variable, as it does with -v or %n.
func onlyPrints(command []string) bool {
	return len(command) == 2 && !allMatch(`-.*|.*%[-+ #'.*0-9hjlLtz]*n.*`, command[1:])
}

// allMatch reports whether the whole of each of some texts matches a regular expression.
func allMatch(expr string, texts []string) bool {
	whole := regexp.MustCompile(`(?s)^(` + expr + `)$`)
	return !slices.ContainsFunc(texts, func(text string) bool { return !whole.MatchString(text) })
}
