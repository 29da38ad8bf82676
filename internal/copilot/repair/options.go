package repair

import (
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"copsh/internal/copilot/rule"
	"copsh/internal/plaintext"
)

func isOption(word string) bool { return len(word) > 2 && word[0] == '-' }

func splitOption(f rule.Failure) rule.Lines {
	for i, arg := range f.Args {
		next := f.Arg(i + 1)
		if i > 0 && next != "" && !f.Dir.Exists(next) && (arg == "-" && len(next) <= len("xzvf") && len(f.Blamed(rule.Missing+"|"+rule.Unknown)) > 0 ||
			arg == "--" && slices.Contains(f.Blamed(rule.Missing+"|"+rule.Unknown), next) && slices.Contains(programOptions(f), "--"+next)) {
			return f.Splicing(i, i+2, arg+next)
		}
	}
	return nil
}

const longOption = `(--[a-z][a-z0-9]*(?:-[a-z0-9]+)*)`

// usageOptions returns the long options that the output lists, apart from those that it only quotes from the line.
func usageOptions(f rule.Failure) []string {
	listed := plaintext.AllMatches(longOption, regexp.MustCompile(`--\[no-\]([\w-]+)`).ReplaceAllString(f.Output, "--$1 --no-$1"))
	return slices.DeleteFunc(listed, func(word string) bool { return f.Has(word) })
}

// listedOptions returns those with one or two dashes that a plugin knows of the program.
func listedOptions(f rule.Failure, dashes string) []string {
	return f.Shell.Subcommands(filepath.Base(f.Args[0]), dashes)
}

// programOptions returns the long options in the text of the program or its script, which hold its help.
// Reading that runs nothing.
func programOptions(f rule.Failure) (options []string) {
	path := f.Which(f.Arg(0))
	if f.Is("python", "node", "bash", "sh", "ruby", "perl") && f.Dir.IsFile(f.Verb()) {
		path = f.Verb()
	}
	seen := map[string]bool{}
	for rest := f.Dir.Read(path); ; {
		at := strings.Index(rest, "--")
		if at < 0 {
			return slices.Sorted(maps.Keys(seen))
		}
		name := rest[at+2:]
		rest = strings.TrimLeft(name, "abcdefghijklmnopqrstuvwxyz0123456789-")
		if name = strings.TrimRight(name[:len(name)-len(rest)], "-"); len(name) > 1 && name[0] != '-' {
			seen["--"+name] = true
		}
	}
}

func oneDash(f rule.Failure) rule.Lines {
	const refusal = `(?i)(unknown|invalid|unrecognized|illegal|bad|no such|unexpected|ambiguous) (shorthand )?(option|switch|flag|argument)`
	if f.Says(refusal+`|with two dashes`) == nil {
		return nil
	}
	// The program has read it as a group of letters, and names the first that it does not know.
	letter := plaintext.FirstMatch("(?:option|switch|flag|argument):? (?:-- )?[`'\"]?-?(\\w)\\b", f.Output)
	for i, arg := range f.Args {
		name, _, _ := strings.Cut(arg, "=")
		blamed := plaintext.Mentions(f.Output, name) || plaintext.Mentions(f.Output, "-"+name) || letter != "" && strings.Contains(name, letter)
		if blamed && len(name) > 3 && name[0] == '-' && name[1] != '-' && (slices.Contains([]string{"-help", "-version"}, name) ||
			slices.Contains(slices.Concat(usageOptions(f), listedOptions(f, "--"), programOptions(f)), "-"+name)) {
			return f.Splicing(i, i+1, "-"+arg)
		}
	}
	return nil
}

func twoDashes(f rule.Failure, word string) rule.Lines {
	single, ok := strings.CutPrefix(word, "-")
	if !ok || !strings.HasPrefix(single, "-") {
		return nil
	}
	// A few letters after two dashes are short options, unless they are near a long one.
	short := len(single) <= len("-ab") && len(single) > 1
	return rule.When(short || plaintext.Mentions(f.Output, single) && !plaintext.Mentions(f.Output, "'"+single) && plaintext.Mentions(f.Output, word) ||
		slices.Contains(listedOptions(f, "-"), single), f.Respelling(word, []string{single}))
}

// correctOption offers the options that are near, or else the only one that starts with the word.
func correctOption(f rule.Failure, word string, options []string) rule.Lines {
	if !strings.HasPrefix(word, "--") || slices.Contains(options, word) {
		return nil
	}
	if lines := f.Correcting(word, options); lines != nil {
		return lines
	}
	longer := slices.DeleteFunc(options, func(option string) bool { return !strings.HasPrefix(option, word) })
	return rule.When(len(longer) == 1 && len(word) > len("--ab"), f.Respelling(word, longer))
}

func optionInUsage(f rule.Failure, word string) rule.Lines {
	if isOption(word) && word[1] != '-' {
		return f.Correcting(word, append(plaintext.AllMatches(`(?m)^\s+(-[a-z][\w-]+)`, f.Output), listedOptions(f, "-")...))
	}
	return correctOption(f, word, usageOptions(f))
}

func optionInProgram(f rule.Failure, word string) rule.Lines {
	if !strings.HasPrefix(word, "--") {
		return nil
	}
	return correctOption(f, word, slices.Concat(programOptions(f), listedOptions(f, "--"), []string{"--help", "--version"}))
}

func undashed(f rule.Failure, word string) rule.Lines {
	known := append(usageOptions(f), listedOptions(f, "--")...)
	return rule.When(word != "help" && slices.Contains(known, "--"+word), f.Replacing(word, "--"+word))
}

// lateOption knows a usage that lists an option beside the subcommands, and so not as one of theirs.
func lateOption(f rule.Failure, word string) rule.Lines {
	usage, at := f.Says(`(?s)usage:.*?\[`+regexp.QuoteMeta(strings.ToValidUTF8(word, ""))+`( [^\]]+)?\].*?\{(.+?)\}\s+\.\.\.`), slices.Index(f.Args, word)
	if usage == nil || !isOption(word) || at < 0 {
		return nil
	}
	verb, end := f.Index(strings.Fields(strings.ReplaceAll(usage[2], ",", " "))...), min(at+1+min(len(usage[1]), 1), len(f.Args))
	if verb < 0 || verb > at {
		return nil
	}
	return f.With(slices.Concat(f.Args[:verb], f.Args[at:end], f.Args[verb:at], f.Args[end:])...)
}
