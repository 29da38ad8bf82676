package repair

import (
	"slices"
	"strings"

	"copsh/internal/copilot/rule"
	"copsh/internal/plaintext"
)

// This file has the fixes of those wordRules that take a word from the program's output.

// fillerWords are the prose in "Did you mean one of these?" and "Did you mean a or b?".
var fillerWords = []string{"this", "these", "one", "of", "or", "and", "to", "use", "run", "the"}

// suggestedWords returns the words that follow a "did you mean", in its line or in an indented list below it.
func suggestedWords(f rule.Failure) []string {
	const (
		// Matches "Did you mean", git's "The most similar command is" and cargo's "a similar argument exists".
		introduction = `(?i)(?:did you mean|(?:maybe|perhaps) you (?:meant|mean|want)|most similar \w+ (?:is|are)|` +
			`similar (?:\w+ ){1,2}?exists?|possible (?:solutions?|matches)|suggestions?:)`
		// The rest of that line, and up to eight indented lines.
		restAndList = `(.*\n?(?:\n?[ \t]+\S.*\n?){0,8})`

		quotedWord = "[`'\"‘]([^\\s`'\"’]+)[`'\"’]"
		bareWord   = `([-\w][-\w:./@]*\w)`
		// Matches install in "  install", "  * install" and npm's "  npm install # Install a package".
		listItem = `(?m)^\s+(?:\* )?(?:\S+ )?([-\w][-\w:./@]*)(?:\s+#.*)?$`
	)
	match := f.Says(introduction + restAndList)
	if match == nil {
		return nil
	}
	restOfLine, list, _ := strings.Cut(match[1], "\n")
	if quoted := plaintext.AllMatches(quotedWord, restOfLine); quoted != nil {
		return quoted
	}
	words := append(plaintext.AllMatches(bareWord, restOfLine), plaintext.AllMatches(listItem, list)...)
	return slices.DeleteFunc(words, func(word string) bool {
		return slices.Contains(fillerWords, strings.ToLower(word))
	})
}

// takeSuggestion offers `tool build` for a `tool biuld` that printed "Did you mean 'build'?".
func takeSuggestion(f rule.Failure) rule.Lines {
	suggested := suggestedWords(f)
	if len(suggested) == 0 {
		return nil
	}
	blamed := f.ArgsNamedWith(rule.Unknown + "|did you mean|missing|cannot find|could not find")
	for _, word := range blamed {
		if slices.Contains(suggested, word) {
			continue
		}
		if isLongOption(word) {
			restoreDashes(suggested, word, f.Output)
		}
		if lines := f.Correcting(word, suggested); lines != nil {
			return lines
		}
	}
	// The tool knows more than spelling, so its only suggestion is taken if that at least resembles the word.
	if len(suggested) != 1 || len(blamed) == 0 {
		return nil
	}
	word := blamed[len(blamed)-1]
	return rule.When(resembles(word, suggested[0]), f.Respelling(word, suggested))
}

// restoreDashes puts two dashes before the suggestions for a mistyped option, since some programs leave them out.
func restoreDashes(suggested []string, option, output string) {
	name := strings.TrimLeft(option, "-")
	for i, word := range suggested {
		lacksDashes := !strings.HasPrefix(word, "-") && !strings.Contains(output, "--"+word)
		if lacksDashes && rule.IsNear(name, word) {
			suggested[i] = "--" + word
		}
	}
}

// resembles reports whether two words are both options or both not, and one holds the other or they start alike.
func resembles(typed, suggested string) bool {
	if isLongOption(typed) != isLongOption(suggested) {
		return false
	}
	const prefixLength = 3
	startAlike := len(typed) > prefixLength && strings.HasPrefix(suggested, typed[:prefixLength])
	return startAlike ||
		strings.Contains(suggested, strings.TrimLeft(typed, "-")) ||
		strings.Contains(typed, strings.TrimLeft(suggested, "-"))
}

// correctFromChoices offers `tool start` for a `tool statr` that printed "choose from 'start', 'stop'". A program that
// only prints its usage blames no word, and then each operand that the usage lacks is tried.
func correctFromChoices(f rule.Failure) rule.Lines {
	// Matches the output from the first word that announces a list.
	match := f.Says(`(?is)\b(?:usage|choose from|one of|commands|possible values|valid \w+|available|expected|` +
		`supported|choices)\b.*`)
	if match == nil {
		return nil
	}
	usage := match[0]
	choices := slices.DeleteFunc(listedChoices(usage), func(choice string) bool { return f.Has(choice) })

	isOption := func(word string) bool { return strings.HasPrefix(word, "-") }
	suspects := slices.DeleteFunc(f.ArgsNamedWith(rule.Unknown), isOption)
	if len(suspects) == 0 {
		suspects = slices.DeleteFunc(f.Operands(), func(word string) bool { return plaintext.Mentions(usage, word) })
	}
	for _, word := range slices.Backward(suspects) {
		if f.Dir.IsFile(word) || slices.Contains(f.Shell.Subcommands(programName(f)), word) {
			continue
		}
		if lines := f.Correcting(word, choices); lines != nil {
			return lines
		}
	}
	return nil
}

// listedChoices returns the words of a usage that stand in a list, in quotes or at the start of a row, as in
// "{start|stop}", "'start' or 'stop'" and "  start   Starts it". The other words are prose.
func listedChoices(usage string) []string {
	const (
		before = "(?m)(?:[{|\\[(<'\"`‘]|, ?|: |\\| |\\bor |^\\s+(?:[-*] )?)"
		word   = `([A-Za-z][\w:.-]*\w)`
		after  = ` ?[|,]`
	)
	return slices.Concat(plaintext.AllMatches(before+word, usage), plaintext.AllMatches(word+after, usage))
}
