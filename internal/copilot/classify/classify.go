// Package classify tells a sentence from a command line, so that "why is my disk full" can go to a model.
//
// The words after the first are weighed as evidence of English (evidence.go), and the first word decides how much is
// needed: none after "why", a little after a verb that names no program, more after one that does, and most after a
// word that is not English at all. Start at [Classify]. compound.go rules out what the shell's grammar claims, and
// paragraph.go judges several lines. The files in testdata have examples of both kinds.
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
	Unsure   Kind = "unsure" // it reads as English, and it or one of its lines starts with a real command
)

// Classify decides whether a text of one or more lines is meant for the shell, given which names can be run. In doubt
// it is. A text whose first word can be run is never a Question.
func Classify(text string, known func(name string) bool) Kind {
	lines := firstLines(text)
	if len(lines) == 0 {
		return Command
	}
	kind := classifyLine(lines[0], known)
	if len(lines) > 1 {
		kind = classifyLines(lines, kind, known)
	}
	if kind != Command && isCompound(text, startsWithKnown(lines[0], known)) {
		return Command
	}
	return kind
}

// classifyLine judges one line by its words alone.
func classifyLine(line string, known func(name string) bool) Kind {
	text, hadRemark := cutRemark(line)
	words := withoutTiming(split(text))
	if len(words) == 0 || !words[0].plain {
		return Command
	}
	canRun := !hadRemark && known(words[0].raw)
	if isPleaseAsSudo(words, known) || !isSentence(words, canRun) {
		return Command
	}
	if canRun {
		return Unsure
	}
	return Question
}

// cutRemark drops the remark from "(GNU only) Show ...". It cannot be a subshell, since no word may follow one.
func cutRemark(line string) (rest string, found bool) {
	remark, rest, _ := strings.Cut(line, ") ")
	if strings.HasPrefix(remark, "(") && !strings.ContainsAny(remark[1:], "(;&|$\"'`") {
		return rest, true
	}
	return line, false
}

// isPleaseAsSudo recognises "please systemctl restart nginx". There is a program of that name which works as sudo does.
func isPleaseAsSudo(words []word, known func(name string) bool) bool {
	if len(words) < 2 || words[0].raw != "please" {
		return false
	}
	return !words[1].is(verb) && known(words[1].raw)
}

// isSentence reports whether there is as much English as the first word calls for. canRun says that this word is a
// command here.
func isSentence(words []word, canRun bool) bool {
	first, rest := words[0], words[1:]
	if len(rest) == 0 {
		return !canRun && first.is(opener) && first.punctuated // "why?"
	}
	isWrittenAsProgram := first.is(program) && !first.capital && !first.punctuated
	if canRun || isWrittenAsProgram {
		return isSentenceAfterProgram(first, operands(rest)) || (first.is(seeker) && namesThings(rest))
	}
	if rest[0].is(option | operator) {
		return false
	}
	if first.is(opener) {
		return len(rest) > 1 || weigh(rest) >= hint
	}
	return isSentenceAfterEnglish(first, rest) || isSentenceAfterName(operands(rest))
}

// isSentenceAfterEnglish judges what follows a word that is no program, as far as is known.
func isSentenceAfterEnglish(first word, rest []word) bool {
	onlyWords := !has(rest, option|operator)
	if i := slices.IndexFunc(rest, func(w word) bool { return w.is(operator) }); i > 0 {
		rest = rest[:i]
	}
	second := rest[0]
	evidence := weigh(rest)

	// Two words alone may be a script and its argument, as in "build release".
	isBarePair := len(rest) == 1 && !first.capital && !second.punctuated
	if first.is(verb) && isBarePair {
		return false
	}
	// "show hidden files"
	if first.is(request) && anyPlain(rest) && (onlyWords || second.is(noun)) {
		return true
	}
	// "is nginx running"
	if first.is(grammar|adverb) && !first.is(derived) {
		return evidence >= hint || (onlyWords && len(rest) > 1)
	}
	if first.is(verb) {
		return isSentenceAfterVerb(first, rest, onlyWords)
	}
	// "largest files here"
	startsLikeProse := first.capital || first.punctuated || first.is(adverb)
	startsNounPhrase := first.is(noun|adjective) && !second.isSubcommand()
	describesNoun := first.is(adjective) && second.is(noun)
	return (startsLikeProse || startsNounPhrase) && isEnoughForFragment(evidence, describesNoun)
}

// isSentenceAfterVerb judges what follows a verb that is no program. onlyWords says that the line has neither options
// nor operators.
func isSentenceAfterVerb(first word, rest []word, onlyWords bool) bool {
	second := rest[0]
	evidence := weigh(rest)
	looksLikeScript := second.isSubcommand() || (has(rest, option) && !first.capital)
	switch {
	case looksLikeScript:
		return evidence >= phrase
	case first.capital:
		return evidence >= hint || (onlyWords && (len(rest) > 1 || second.plain))
	case !first.is(derived):
		return evidence >= phrase || (evidence >= hint && allPlain(rest))
	default:
		return isEnoughForFragment(evidence, first.is(adjective) && second.is(noun))
	}
}

// isEnoughForFragment judges the evidence in a line that is no whole sentence. It needs less if its first word is an
// adjective that describes the second.
func isEnoughForFragment(evidence int, describesNoun bool) bool {
	return evidence >= phrase || (describesNoun && evidence > hint)
}

// namesThings recognises the "python files" of "find python files": nothing but words, which end in a noun.
func namesThings(rest []word) bool {
	if len(rest) < 2 || !allPlain(rest) {
		return false
	}
	return rest[len(rest)-1].is(noun) && !rest[0].isSubcommand()
}

// isSentenceAfterProgram judges the operands of a word that is a program, here or elsewhere.
func isSentenceAfterProgram(first word, rest []word) bool {
	switch {
	case len(rest) == 0, first.is(quoting):
		return false
	case first.is(loop) && len(rest) > 1 && rest[1].text == "in":
		return false // "for file in a b"
	case first.is(verb) && len(rest) > 1 && rest[len(rest)-1].is(state):
		return true // "make build.sh executable"
	case first.is(runner) && !has(rest, determiner|preposition):
		return false // any noun can be a target of make
	case first.is(verb|opener|auxiliary) && !first.is(derived):
		return weigh(rest) >= phrase // "sort the lines"
	case first.is(adjective), first.is(noun) && has(rest, determiner) && !rest[0].isSubcommand():
		return weigh(rest) > phrase+hint
	}
	return isSentenceAfterName(rest)
}

// isSentenceAfterName judges the operands of a name that may be anything: a program that takes prose, a typo, or a
// rare verb. Grammar must come at once, where a subcommand would stand.
func isSentenceAfterName(rest []word) bool {
	if len(rest) < 2 || rest[0].isSubcommand() {
		return false
	}
	if isPredicate(rest) {
		return true
	}
	// The listed nouns are those of computing, so this also asks that the talk be of computers.
	return startsObject(rest) && has(rest, noun) && weigh(rest) >= clause
}

// isPredicate reports whether two or more words say something about the name before them, as in "vim won't quit".
func isPredicate(words []word) bool {
	if words[0].is(negation) {
		return true
	}
	// "is" and "keeps" agree with a name, unlike the verbs in "mix do" and "git am".
	agrees := words[0].is(auxiliary) && strings.HasSuffix(words[0].text, "s")
	if !agrees || len(words) < 3 {
		return false
	}
	return !words[1].is(determiner) && weigh(words) > phrase
}

// startsObject reports whether two or more words start as the object of a verb does: "the logs", "through", "all" or
// "out the".
func startsObject(words []word) bool {
	first, second := words[0], words[1]
	switch {
	case first.is(preposition), first.text == "all":
		return true
	case first.is(determiner) && !second.is(auxiliary):
		return true
	default:
		return first.is(adverb) && second.is(determiner)
	}
}

// operands returns the words before the first option or operator. It also stops at a program that takes prose, as in
// "sudo echo all is well", unless a sentence has begun by then.
func operands(words []word) []word {
	inSentence := false
	for i, w := range words {
		if w.is(grammar) {
			inSentence = true
		}
		if w.is(option|operator) || (w.is(quoting) && !inSentence) {
			return words[:i]
		}
	}
	return words
}
