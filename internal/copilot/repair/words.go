package repair

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"copsh/internal/copilot/rule"
	"copsh/internal/plaintext"
)

const unknownWord = "$program does not know $word"

// wordRules are for an argument that a program did not know. They match it against whatever says what exists.
var wordRules = []rule.Rule{
	{
		Name: "doubled word", Cause: "a word was typed twice", Why: "leave one out", Guess: true,
		Fix: func(f rule.Failure) rule.Lines {
			for _, n := range []int{2, 1} {
				for at := 0; at <= 1; at++ {
					if len(f.Args) > at+2*n && slices.Equal(f.Args[at:at+n], f.Args[at+n:at+2*n]) && !f.Dir.Exists(f.Args[at+n]) {
						return f.Splicing(at, at+n)
					}
				}
			}
			return nil
		},
	},
	{Name: "split option", Cause: "a space splits an option", Why: "close it up", Guess: true, Fix: splitOption},
	{Name: "words run together", Cause: "a space is missing", Why: "add it", Guess: true, Fix: blamed(runTogether)},
	{Name: "the tool's suggestion", Cause: unknownWord, Why: "its own suggestion", Guess: true, Fix: suggested},
	{Name: "one dash for two", Cause: "a long option takes two dashes", Why: "add one", Guess: true, Fix: oneDash},
	{Name: "two dashes for one", Cause: "$program takes its options with one dash", Why: "drop one", Guess: true, Fix: blamed(twoDashes)},
	{Name: "option in the usage", Cause: "$program has no option $word", Guess: true, Fix: unlisted(optionInUsage)},
	{Name: "option in the program", Cause: "$program has no option $word", Guess: true, Fix: blamed(optionInProgram)},
	{Name: "known subcommand", Cause: "$program has no subcommand $word", Guess: true, Fix: unlisted(knownSubcommand)},
	{Name: "option without dashes", Cause: "that word is an option", Why: "give it its dashes", Guess: true, Fix: blamed(undashed)},
	{Name: "option after the subcommand", Cause: "that option comes before the subcommand", Why: "move it", Fix: blamed(lateOption)},
	{Name: "word in the usage", Cause: unknownWord, Guess: true, Fix: wordInUsage},
	{Name: "word in the history", Cause: unknownWord, Why: "what you have typed before", Guess: true, Fix: blamed(wordInHistory)},
}

// blamed returns the first corrections for a word that the program complained of.
func blamed(correct func(f rule.Failure, word string) rule.Lines) func(rule.Failure) rule.Lines {
	return func(f rule.Failure) rule.Lines {
		for _, word := range slices.Backward(f.Blamed(rule.Unknown)) {
			if lines := correct(f, word); lines != nil {
				return lines
			}
		}
		return nil
	}
}

// unlisted is blamed for a program that may only print its usage, or say that there is an unknown word.
// Then any word that the output lacks is suspect.
func unlisted(correct func(f rule.Failure, word string) rule.Lines) func(rule.Failure) rule.Lines {
	return func(f rule.Failure) rule.Lines {
		lines := blamed(correct)(f)
		if lines != nil || f.Says(`(?im)^usage:|unknown (?:sub)?command`) == nil {
			return lines
		}
		for _, word := range f.Args[min(1, len(f.Args)):min(len(f.Args), 20)] {
			// A usage shows some of the options, and the program's text has the rest.
			if lines == nil && !plaintext.Mentions(f.Output, word) && (!isOption(word) || !slices.Contains(programOptions(f), word)) {
				lines = correct(f, word)
			}
		}
		return lines
	}
}

func runTogether(f rule.Failure, word string) rule.Lines {
	verbs := f.Shell.Subcommands(filepath.Base(f.Args[0]))
	if word != f.Verb() || slices.Contains(verbs, word) {
		return nil
	}
	next := f.Arg(f.VerbIndex() + 1)
	if next != "" && slices.Contains(verbs, word+next) {
		return f.Splicing(f.VerbIndex(), f.VerbIndex()+2, word+next)
	}
	for _, verb := range verbs {
		rest, ok := strings.CutPrefix(word, verb)
		if ok && verb == "run" && len(rest) > len("-ab") && rest[0] == '-' && rest[1] != '-' {
			rest = rest[1:]
		}
		if ok && (len(rest) > 1 && rest[0] == '-' && (len(rest) <= 3 || rest[1] == '-') || f.Dir.Exists(rest) || verb == "run" && len(rest) > 2 ||
			slices.Contains(f.Shell.Subcommands(filepath.Base(f.Args[0]), verb), rest)) {
			return f.Replacing(word, verb, rest)
		}
	}
	return nil
}

// suggestions returns the words that follow a "did you mean", in its line or in a list below it.
func suggestions(f rule.Failure) []string {
	said := f.Says(`(?i)(?:did you mean|(?:maybe|perhaps) you (?:meant|mean|want)|most similar \w+ (?:is|are)|similar (?:\w+ ){1,2}?exists?|` +
		`possible (?:solutions?|matches)|suggestions?:)(.*\n?(?:\n?[ \t]+\S.*\n?){0,8})`)
	if said == nil {
		return nil
	}
	first, below, _ := strings.Cut(said[1], "\n")
	if quoted := plaintext.AllMatches("[`'\"‘]([^\\s`'\"’]+)[`'\"’]", first); quoted != nil {
		return quoted
	}
	words := append(plaintext.AllMatches(`([-\w][-\w:./@]*\w)`, first), plaintext.AllMatches(`(?m)^\s+(?:\* )?(?:\S+ )?([-\w][-\w:./@]*)(?:\s+#.*)?$`, below)...)
	return slices.DeleteFunc(words, func(word string) bool {
		return slices.Contains([]string{"this", "these", "one", "of", "or", "and", "to", "use", "run", "the"}, strings.ToLower(word))
	})
}

func suggested(f rule.Failure) rule.Lines {
	offered := suggestions(f)
	if offered == nil {
		return nil
	}
	words := f.Blamed(rule.Unknown + "|did you mean|missing|cannot find|could not find")
	for _, word := range words {
		if slices.Contains(offered, word) {
			continue
		}
		for i, other := range offered {
			// Some leave the dashes out of an option that they suggest.
			if isOption(word) && !strings.HasPrefix(other, "-") && !strings.Contains(f.Output, "--"+other) && rule.IsNear(strings.TrimLeft(word, "-"), other) {
				offered[i] = "--" + other
			}
		}
		if lines := f.Correcting(word, offered); lines != nil {
			return lines
		}
	}
	// The tool knows more than spelling, but its suggestion has to resemble the word or be its only one.
	if word := append([]string{""}, words...)[len(words)]; len(offered) == 1 && word != "" && isOption(word) == isOption(offered[0]) {
		same := strings.Contains(offered[0], strings.TrimLeft(word, "-")) || strings.Contains(word, strings.TrimLeft(offered[0], "-"))
		return rule.When(same || len(word) > 3 && strings.HasPrefix(offered[0], word[:3]), f.Respelling(word, offered))
	}
	return nil
}

// before returns the program's name and the operands that precede a word.
func before(f rule.Failure, word string) []string {
	operands := f.Operands()
	return append([]string{filepath.Base(f.Args[0])}, operands[:max(slices.Index(operands, word), 0)]...)
}

func knownSubcommand(f rule.Failure, word string) rule.Lines {
	path := before(f, word)
	if word == f.Verb() {
		path = path[:1]
	}
	known := f.Shell.Subcommands(path...)
	return rule.When(!isOption(word) && !slices.Contains(known, word), f.Respelling(word, rule.Likeliest(word, known, f.Shell.WordCounts(path...))))
}

// wordInUsage matches an operand against the choices that the output lists. A program that only prints its usage
// blames no word, and then any that the usage lacks is tried.
func wordInUsage(f rule.Failure) rule.Lines {
	at := f.Says(`(?is)\b(?:usage|choose from|one of|commands|possible values|valid \w+|available|expected|supported|choices)\b.*`)
	if at == nil {
		return nil
	}
	// Choices stand in a list, in quotes or at the start of a row. The other words are prose.
	const word = `([A-Za-z][\w:.-]*\w)`
	listed := slices.Concat(plaintext.AllMatches("(?m)(?:[{|\\[(<'\"`‘]|, ?|: |\\| |\\bor |^\\s+(?:[-*] )?)"+word, at[0]), plaintext.AllMatches(word+` ?[|,]`, at[0]))
	words := f.Blamed(rule.Unknown)
	if !slices.ContainsFunc(words, func(word string) bool { return !strings.HasPrefix(word, "-") }) {
		words = slices.DeleteFunc(f.Operands(), func(word string) bool { return plaintext.Mentions(at[0], word) })
	}
	for _, word := range slices.Backward(words) {
		if !strings.HasPrefix(word, "-") && !f.Dir.IsFile(word) && !slices.Contains(f.Shell.Subcommands(filepath.Base(f.Args[0])), word) {
			if lines := f.Correcting(word, slices.DeleteFunc(slices.Clone(listed), func(word string) bool { return f.Has(word) })); lines != nil {
				return lines
			}
		}
	}
	return nil
}

func wordInHistory(f rule.Failure, word string) rule.Lines {
	uses := f.Shell.WordCounts(f.Args[:max(slices.Index(f.Args, word), 1)]...)
	// The history holds slips too, but fewer of each than of the word that was meant.
	maps.DeleteFunc(uses, func(other string, n int) bool { return other != word && n < max(uses[word]+1, 2) })
	return f.Respelling(word, rule.Likeliest(word, slices.Sorted(maps.Keys(uses)), uses))
}
