package repair

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"copsh/internal/copilot/rule"
	"copsh/internal/plaintext"
)

const (
	unknownWordCause   = "$program does not know $word"
	unknownOptionCause = "$program has no option $word"
)

// missingOrUnknown has the phrases of any complaint about an argument.
const missingOrUnknown = rule.Missing + "|" + rule.Unknown

// wordRules are for an argument that a program did not know. They compare it with whatever says what exists: the
// output, the plugins, the program's own file or the history.
var wordRules = []rule.Rule{
	{Name: "doubled word", Cause: "a word was typed twice", Why: "leave one out", Guess: true, Fix: dropDoubledWord},
	{Name: "split option", Cause: "a space splits an option", Why: "close it up", Guess: true, Fix: joinSplitOption},
	{
		Name:  "words run together",
		Cause: "a space is missing", Why: "add it",
		Guess: true, Fix: forBlamedWord(respaceSubcommand),
	},
	{
		Name:  "the tool's suggestion",
		Cause: unknownWordCause, Why: "its own suggestion",
		Guess: true, Fix: takeSuggestion,
	},
	{Name: "one dash for two", Cause: "a long option takes two dashes", Why: "add one", Guess: true, Fix: addDash},
	{
		Name:  "two dashes for one",
		Cause: "$program takes its options with one dash", Why: "drop one",
		Guess: true, Fix: forBlamedWord(dropDash),
	},
	{Name: "option in the usage", Cause: unknownOptionCause, Guess: true, Fix: forSuspectWord(correctFromUsage)},
	{Name: "option in the program", Cause: unknownOptionCause, Guess: true, Fix: forBlamedWord(correctFromProgram)},
	{
		Name:  "known subcommand",
		Cause: "$program has no subcommand $word",
		Guess: true, Fix: forSuspectWord(correctFromPlugins),
	},
	{
		Name:  "option without dashes",
		Cause: "that word is an option", Why: "give it its dashes",
		Guess: true, Fix: forBlamedWord(addBothDashes),
	},
	{
		Name:  "option after the subcommand",
		Cause: "that option comes before the subcommand", Why: "move it",
		Fix: forBlamedWord(moveBeforeSubcommand),
	},
	{Name: "word in the usage", Cause: unknownWordCause, Guess: true, Fix: correctFromChoices},
	{
		Name:  "word in the history",
		Cause: unknownWordCause, Why: "what you have typed before",
		Guess: true, Fix: forBlamedWord(correctFromHistory),
	},
}

func programName(f rule.Failure) string { return filepath.Base(f.Args[0]) }

// wordFix returns the fixes for one argument of a failure, or nil.
type wordFix func(f rule.Failure, word string) rule.Lines

// forBlamedWord returns a rule's Fix that tries the arguments which the output calls unknown, from the last to the
// first, until one has fixes.
func forBlamedWord(fix wordFix) func(rule.Failure) rule.Lines {
	return func(f rule.Failure) rule.Lines {
		for _, word := range slices.Backward(f.ArgsNamedWith(rule.Unknown)) {
			if lines := fix(f, word); lines != nil {
				return lines
			}
		}
		return nil
	}
}

// maxSuspectWords limits how many arguments forSuspectWord tries.
const maxSuspectWords = 20

// forSuspectWord is like forBlamedWord, but also serves a program that only prints its usage, or says that a command
// is unknown and not which. Then any argument that the output lacks is tried.
func forSuspectWord(fix wordFix) func(rule.Failure) rule.Lines {
	return func(f rule.Failure) rule.Lines {
		if lines := forBlamedWord(fix)(f); lines != nil {
			return lines
		}
		if f.Says(`(?im)^usage:|unknown (?:sub)?command`) == nil {
			return nil
		}
		for i := 1; i < len(f.Args) && i < maxSuspectWords; i++ {
			word := f.Args[i]
			// A usage shows only some of the options, and the program's file has the rest.
			if plaintext.Mentions(f.Output, word) || (isLongOption(word) && slices.Contains(optionsInFile(f), word)) {
				continue
			}
			if lines := fix(f, word); lines != nil {
				return lines
			}
		}
		return nil
	}
}

// dropDoubledWord offers `git status` for `git git status`, and `git commit -m x` for `git commit git commit -m x`.
// It looks for two words and then for one, from the program's name or from the argument after it.
func dropDoubledWord(f rule.Failure) rule.Lines {
	for _, length := range []int{2, 1} {
		for _, first := range []int{0, 1} {
			second := first + length
			end := second + length
			if end >= len(f.Args) {
				continue
			}
			// A file may well be named twice, or be called as its program is.
			if slices.Equal(f.Args[first:second], f.Args[second:end]) && !f.Dir.Exists(f.Args[second]) {
				return f.Splicing(first, second)
			}
		}
	}
	return nil
}

// respaceSubcommand offers `git checkout` for `git check out`, `git commit -m x` for `git commit-m x`, and
// `npm run build` for `npm runbuild` or `npm run-build`.
func respaceSubcommand(f rule.Failure, word string) rule.Lines {
	verbs := f.Shell.Subcommands(programName(f))
	if word != f.Verb() || slices.Contains(verbs, word) {
		return nil
	}
	at := f.VerbIndex()
	next := f.Arg(at + 1)
	if next != "" && slices.Contains(verbs, word+next) {
		return f.Splicing(at, at+2, word+next)
	}
	for _, verb := range verbs {
		rest, ok := strings.CutPrefix(word, verb)
		if !ok {
			continue
		}
		if verb == "run" && !isShortOrDoubleDashed(rest) {
			rest = strings.TrimPrefix(rest, "-")
		}
		if canFollowSubcommand(f, verb, rest) {
			return f.Replacing(word, verb, rest)
		}
	}
	return nil
}

// isShortOrDoubleDashed reports whether a word is like -a, -ab or --all, and so hardly the end of a hyphenated name.
func isShortOrDoubleDashed(word string) bool {
	return strings.HasPrefix(word, "--") || (strings.HasPrefix(word, "-") && len(word) <= len("-ab"))
}

// canFollowSubcommand reports whether a word is a plausible argument after a subcommand.
func canFollowSubcommand(f rule.Failure, verb, word string) bool {
	isOption := word != "-" && isShortOrDoubleDashed(word)
	isScriptName := verb == "run" && len(word) > 2
	return isOption || isScriptName || f.Dir.Exists(word) ||
		slices.Contains(f.Shell.Subcommands(programName(f), verb), word)
}

// correctFromPlugins offers `docker compose up` for `docker compsoe up`, from the subcommands that the plugins list.
func correctFromPlugins(f rule.Failure, word string) rule.Lines {
	if isLongOption(word) {
		return nil
	}
	// A subcommand may have subcommands of its own, so the operands before the word say which list it is from.
	preceding := []string{programName(f)}
	operands := f.Operands()
	if i := slices.Index(operands, word); i > 0 && word != f.Verb() {
		preceding = append(preceding, operands[:i]...)
	}
	known := f.Shell.Subcommands(preceding...)
	if slices.Contains(known, word) {
		return nil
	}
	return f.Respelling(word, rule.Likeliest(word, known, f.Shell.WordCounts(preceding...)))
}

// correctFromHistory offers `tool deploy` for `tool depoly`, if the user has often typed the former.
func correctFromHistory(f rule.Failure, word string) rule.Lines {
	preceding := f.Args[:1]
	if i := slices.Index(f.Args, word); i > 1 {
		preceding = f.Args[:i]
	}
	uses := f.Shell.WordCounts(preceding...)
	// The history holds typos too, so a candidate must have been typed at least twice, and more often than this word.
	minUses := max(uses[word]+1, 2)
	maps.DeleteFunc(uses, func(_ string, count int) bool { return count < minUses })
	return f.Respelling(word, rule.Likeliest(word, slices.Sorted(maps.Keys(uses)), uses))
}
