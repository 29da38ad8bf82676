// Package classify tells a sentence from a command line.
//
// The words after the first are weighed as evidence of English, and the first decides how much is needed: none after "why", a
// little after a verb that names no program, more after one that does, and most after a word that is not English at all.
package classify

import (
	"slices"
	"strings"
)

// Kind is what a line is meant as.
type Kind string

// The kinds of line.
const (
	Command  Kind = "command"
	Question Kind = "question"
	Unsure   Kind = "unsure" // it starts with a real command, and reads as English
)

// Amounts of evidence.
const (
	hint   = 1 // a word such as "files"
	phrase = 3 // a word of grammar with something to govern, or an adjective and its noun
	clause = 2 * phrase
)

// Classify decides whether a line is meant for the shell. In doubt it is. A line whose first word is known is never a Question.
func Classify(line string, known func(name string) bool) Kind {
	if strings.Contains(line, "\n") {
		return Command
	}
	text := withoutAside(line)
	words := split(text)
	if len(words) == 0 || !words[0].plain {
		return Command
	}
	runs := text == line && known(words[0].raw)
	switch {
	case words[0].raw == "please" && len(words) > 1 && !words[1].is(verb) && known(words[1].raw):
		return Command // there is a sudo of that name
	case !isSentence(words, runs):
		return Command
	case runs:
		return Unsure
	}
	return Question
}

// withoutAside drops the remark from "(GNU only) Show ...". No subshell can be followed by a word.
func withoutAside(line string) string {
	if aside, rest, _ := strings.Cut(line, ") "); strings.HasPrefix(aside, "(") && !strings.ContainsAny(aside[1:], "(;&|$\"'`") {
		return rest
	}
	return line
}

// isSentence reports whether there is as much English as the first word calls for. runs says that it is a command here.
func isSentence(words []word, runs bool) bool {
	head, rest := words[0], words[1:]
	if len(rest) == 0 {
		return !runs && head.is(opener) && head.stop
	}
	if runs || head.is(program) && !head.capital && !head.stop {
		return followsProgram(head, operands(rest)) || head.is(seeker) && namesThings(rest)
	}
	if rest[0].is(option | operator) {
		return false
	}
	if head.is(opener) {
		return len(rest) > 1 || weigh(rest) >= hint
	}
	return followsEnglish(head, rest) || followsName(operands(rest))
}

// followsEnglish judges what follows a word that is no program, as far as is known.
func followsEnglish(head word, rest []word) bool {
	onlyWords := !has(rest, option|operator)
	if i := slices.IndexFunc(rest, func(w word) bool { return w.is(operator) }); i > 0 {
		rest = rest[:i]
	}
	evidence := weigh(rest)
	switch {
	case len(rest) == 1 && head.is(verb) && !head.capital && !rest[0].stop:
		return false // two words alone may be a script and its argument, as in "build release"
	case head.is(request) && (onlyWords || rest[0].is(noun)) && slices.ContainsFunc(rest, func(w word) bool { return w.plain }):
		return true
	case head.is(grammar|adverb) && !head.is(derived):
		return evidence >= hint || len(rest) > 1 && onlyWords
	case head.is(verb) && (rest[0].isSubcommand() || has(rest, option) && !head.capital):
		return evidence >= phrase
	case head.is(verb) && head.capital:
		return evidence >= hint || onlyWords && (len(rest) > 1 || rest[0].plain)
	case head.is(verb) && !head.is(derived):
		return evidence >= phrase || evidence >= hint && allPlain(rest)
	case head.capital, head.stop, head.is(verb | adverb), head.is(noun|adjective) && !rest[0].isSubcommand():
		return evidence >= phrase || head.is(adjective) && rest[0].is(noun) && evidence > hint
	}
	return false
}

// namesThings recognises the "python files" of "find python files": nothing but words, which end in a noun.
func namesThings(rest []word) bool {
	return len(rest) > 1 && rest[len(rest)-1].is(noun) && !rest[0].isSubcommand() && allPlain(rest)
}

// followsProgram judges the operands of a word that is a program, here or elsewhere.
func followsProgram(head word, rest []word) bool {
	switch {
	case len(rest) == 0, head.is(quoting):
		return false
	case head.is(loop) && len(rest) > 1 && rest[1].text == "in":
		return false
	case head.is(verb) && len(rest) > 1 && rest[len(rest)-1].is(state):
		return true
	case head.is(runner) && !has(rest, determiner|preposition):
		return false // any noun can be a target of make
	case head.is(verb|opener|auxiliary) && !head.is(derived):
		return weigh(rest) >= phrase
	case head.is(adjective), head.is(noun) && has(rest, determiner) && !rest[0].isSubcommand():
		return weigh(rest) > phrase+hint
	}
	return followsName(rest)
}

// followsName judges the operands of a name that may be anything: a program that takes prose, a typo, or a rare verb. Grammar must
// come at once, where a subcommand would stand, and the talk must be of computers unless the name is its subject ("vim won't quit").
func followsName(rest []word) bool {
	if len(rest) < 2 || rest[0].isSubcommand() {
		return false
	}
	agrees := rest[0].is(auxiliary) && strings.HasSuffix(rest[0].text, "s") // "is" or "keeps", but not "mix do" or "git am"
	if rest[0].is(negation) || agrees && len(rest) > 2 && !rest[1].is(determiner) && weigh(rest) > phrase {
		return true
	}
	isObject := rest[0].is(determiner) && !rest[1].is(auxiliary) || rest[0].is(preposition) || rest[0].text == "all" ||
		rest[0].is(adverb) && rest[1].is(determiner)
	return isObject && has(rest, noun) && weigh(rest) >= clause
}

// operands returns the words before the first option or operator, or before a command such as echo that a wrapper runs.
func operands(words []word) []word {
	inSentence := false
	for i, w := range words {
		inSentence = inSentence || w.is(grammar)
		if w.is(option|operator) || w.is(quoting) && !inSentence {
			return words[:i]
		}
	}
	return words
}

// weigh sums the evidence that words are English. Hints alone never amount to a phrase, as files and variables have English names too.
func weigh(words []word) int {
	sum, hints, described := 0, 0, false
	for i, w := range words {
		switch {
		case w.text == "the" && governs(w, words[i+1:]):
			sum += phrase + hint // the word that is least often an operand
		case w.is(grammar) && governs(w, words[i+1:]), w.is(noun) && described:
			sum += phrase
		case w.is(noun|adjective|adverb|grammar) && len(w.raw) > 1:
			hints += hint
		case w.is(option):
			sum -= hint
		}
		if w.stop && len(w.text) > 1 {
			hints += hint
		}
		described = w.is(adjective) || described && !w.is(noun|grammar)
	}
	return sum + min(hints, phrase-hint)
}

// governs reports whether a word of grammar is used as one, and not as in "cp from to", "touch a b c" or "who am i".
func governs(w word, after []word) bool {
	if len(after) == 0 {
		return false
	}
	return len(after[0].raw) > 1 || len(w.raw) > 1 && len(after) > 1 || w.is(preposition) && !after[0].plain
}
