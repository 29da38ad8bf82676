package repair

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"copsh/internal/copilot/rule"
	"copsh/internal/plaintext"
)

// This file has the fixes of those wordRules that are about options.

// maxGroupedLetters is how many letters are still taken for a group of short options, as in tar -xzvf.
const maxGroupedLetters = 4

// isLongOption reports whether a word has a dash and is longer than -x. It may have one dash or two.
func isLongOption(word string) bool { return len(word) > len("-x") && word[0] == '-' }

// optionsInOutput returns the long options that the output lists, apart from those that it only quotes from the line.
func optionsInOutput(f rule.Failure) []string {
	// git's --[no-]verify stands for two options.
	output := regexp.MustCompile(`--\[no-\]([\w-]+)`).ReplaceAllString(f.Output, "--$1 --no-$1")
	listed := plaintext.AllMatches(`(--[a-z][a-z0-9]*(?:-[a-z0-9]+)*)`, output)
	return slices.DeleteFunc(listed, func(word string) bool { return f.Has(word) })
}

// optionsInPlugins returns the program's options that a plugin lists. dashes is "-" or "--".
func optionsInPlugins(f rule.Failure, dashes string) []string {
	return f.Shell.Subcommands(programName(f), dashes)
}

// optionsInFile returns the long options in the file of the program, or of the script that it interprets. That file
// holds the text of its help, and reading it runs nothing.
func optionsInFile(f rule.Failure) []string {
	path := f.Which(f.Arg(0))
	if f.Is("python", "node", "bash", "sh", "ruby", "perl") && f.Dir.IsFile(f.Verb()) {
		path = f.Verb()
	}
	// The file may have many megabytes, so it is searched without a regular expression.
	const nameCharacters = "abcdefghijklmnopqrstuvwxyz0123456789-"
	options := map[string]bool{}
	text := f.Dir.Read(path)
	for {
		_, afterDashes, found := strings.Cut(text, "--")
		if !found {
			return slices.Sorted(maps.Keys(options))
		}
		text = strings.TrimLeft(afterDashes, nameCharacters)
		name := strings.TrimRight(afterDashes[:len(afterDashes)-len(text)], "-")
		if len(name) > 1 && name[0] != '-' {
			options["--"+name] = true
		}
	}
}

// joinSplitOption offers `ls -la` for `ls - la`, and `ls --all` for `ls -- all`.
func joinSplitOption(f rule.Failure) rule.Lines {
	for i := 1; i+1 < len(f.Args); i++ {
		dashes, name := f.Args[i], f.Args[i+1]
		if isSplitOption(f, dashes, name) {
			return f.Splicing(i, i+2, dashes+name)
		}
	}
	return nil
}

func isSplitOption(f rule.Failure, dashes, name string) bool {
	if name == "" || f.Dir.Exists(name) {
		return false
	}
	switch dashes {
	case "-":
		return len(name) <= maxGroupedLetters && len(f.ArgsNamedWith(missingOrUnknown)) > 0
	case "--":
		return slices.Contains(f.ArgsNamedWith(missingOrUnknown), name) && slices.Contains(optionsInFile(f), "--"+name)
	}
	return false
}

// addDash offers `grep --color x` for `grep -color x`.
func addDash(f rule.Failure) rule.Lines {
	// Matches "invalid option", "unknown shorthand flag" and git's "did you mean `--amend` (with two dashes)?".
	const refusal = `(?i)(unknown|invalid|unrecognized|illegal|bad|no such|unexpected|ambiguous) ` +
		`(shorthand )?(option|switch|flag|argument)|with two dashes`
	if f.Says(refusal) == nil {
		return nil
	}
	// A program that has read the word as a group of letters names the first that it does not know, as in
	// "invalid option -- 'e'".
	letter := plaintext.FirstMatch("(?:option|switch|flag|argument):? (?:-- )?[`'\"]?-?(\\w)\\b", f.Output)
	for i, arg := range f.Args {
		option, _, _ := strings.Cut(arg, "=")
		if len(option) <= len("-ab") || option[0] != '-' || option[1] == '-' {
			continue
		}
		named := plaintext.Mentions(f.Output, option) || plaintext.Mentions(f.Output, "-"+option)
		hasLetter := letter != "" && strings.Contains(option, letter)
		if (named || hasLetter) && hasLongOption(f, "-"+option) {
			return f.Splicing(i, i+1, "-"+arg)
		}
	}
	return nil
}

// hasLongOption reports whether anything says that the program has an option with two dashes.
func hasLongOption(f rule.Failure, option string) bool {
	if option == "--help" || option == "--version" {
		return true
	}
	return slices.Contains(slices.Concat(optionsInOutput(f), optionsInPlugins(f, "--"), optionsInFile(f)), option)
}

// dropDash offers `find . -name x` for `find . --name x`, and `ls -la` for `ls --la`.
func dropDash(f rule.Failure, word string) rule.Lines {
	if !strings.HasPrefix(word, "--") {
		return nil
	}
	single := word[1:]
	isOneOrTwoLetters := len(single) == len("-a") || len(single) == len("-ab")
	// The output has both forms, and the one with one dash is not merely its way to quote what was typed.
	outputHasBoth := plaintext.Mentions(f.Output, word) && plaintext.Mentions(f.Output, single) &&
		!plaintext.Mentions(f.Output, "'"+single)
	if isOneOrTwoLetters || outputHasBoth || slices.Contains(optionsInPlugins(f, "-"), single) {
		return f.Respelling(word, []string{single})
	}
	return nil
}

// correctLongOption offers the options that a word is a typo for, or else the only one that starts with it.
func correctLongOption(f rule.Failure, word string, options []string) rule.Lines {
	if !strings.HasPrefix(word, "--") || slices.Contains(options, word) {
		return nil
	}
	if lines := f.Correcting(word, options); lines != nil {
		return lines
	}
	var completions []string
	for _, option := range options {
		if strings.HasPrefix(option, word) {
			completions = append(completions, option)
		}
	}
	return rule.When(len(completions) == 1 && len(word) > len("--ab"), f.Respelling(word, completions))
}

// correctFromUsage offers `tool --verbose` for a `tool --verbsoe` that printed a usage with that option.
func correctFromUsage(f rule.Failure, word string) rule.Lines {
	if isLongOption(word) && word[1] != '-' {
		// Programs whose options have one dash, such as those written in Go, list one on each indented line.
		listed := plaintext.AllMatches(`(?m)^\s+(-[a-z][\w-]+)`, f.Output)
		return f.Correcting(word, append(listed, optionsInPlugins(f, "-")...))
	}
	return correctLongOption(f, word, optionsInOutput(f))
}

// correctFromProgram offers `ls --color` for `ls --colro`, where the output lists no options.
func correctFromProgram(f rule.Failure, word string) rule.Lines {
	if !strings.HasPrefix(word, "--") {
		return nil
	}
	options := slices.Concat(optionsInFile(f), optionsInPlugins(f, "--"), []string{"--help", "--version"})
	return correctLongOption(f, word, options)
}

// addBothDashes offers `tool --verbose` for `tool verbose`.
func addBothDashes(f rule.Failure, word string) rule.Lines {
	known := slices.Concat(optionsInOutput(f), optionsInPlugins(f, "--"))
	return rule.When(word != "help" && slices.Contains(known, "--"+word), f.Replacing(word, "--"+word))
}

// moveBeforeSubcommand offers `tool --config x build` for `tool build --config x`, if the usage is one of Python's
// argparse that lists the option before the subcommands:
//
//	usage: tool [-h] [--config CONFIG] {build,test} ...
func moveBeforeSubcommand(f rule.Failure, option string) rule.Lines {
	optionAt := slices.Index(f.Args, option)
	if !isLongOption(option) || optionAt < 0 {
		return nil
	}
	quoted := regexp.QuoteMeta(strings.ToValidUTF8(option, ""))
	usage := f.Says(`(?s)usage:.*?\[` + quoted + `( [^\]]+)?\].*?\{(.+?)\}\s+\.\.\.`)
	if usage == nil {
		return nil
	}
	takesValue := usage[1] != ""
	subcommands := strings.Fields(strings.ReplaceAll(usage[2], ",", " "))
	verbAt := f.Index(subcommands...)
	if verbAt < 0 || verbAt > optionAt {
		return nil
	}
	end := optionAt + 1
	if takesValue && end < len(f.Args) {
		end++
	}
	return f.With(slices.Concat(f.Args[:verbAt], f.Args[optionAt:end], f.Args[verbAt:optionAt], f.Args[end:])...)
}
