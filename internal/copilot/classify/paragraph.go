package classify

import (
	"slices"
	"strings"
)

// maxLines limits the work on a paste.
const maxLines = 64

// paragraph is the evidence that makes prose of lines whose first alone is no sentence.
const paragraph = 2 * clause

// firstLines returns the first lines of a text that are not blank. A backslash at its end joins a line to the next.
func firstLines(text string) []string {
	var lines []string
	for line := range strings.Lines(strings.ReplaceAll(text, "\\\n", "")) {
		if len(lines) == maxLines {
			break
		}
		if line := strings.Trim(line, " \t\r\n"); line != "" {
			lines = append(lines, line)
		}
	}
	return lines
}

// classifyLines judges a text of several lines, given the kind of the first. That line has the most say, since prose
// may well follow a command, in a here-document or a quotation.
func classifyLines(lines []string, firstKind Kind, known func(name string) bool) Kind {
	hasCommand := slices.ContainsFunc(lines, func(line string) bool { return isRunnableLine(line, known) })
	if firstKind == Command && (hasCommand || !isParagraph(lines, known)) {
		return Command
	}
	if startsWithKnown(lines[0], known) {
		return Unsure
	}
	// "Install the tools:" may head some commands that are meant to run, unlike "What does this do?".
	if hasCommand && !isAsking(lines[0]) {
		return Unsure
	}
	return Question
}

// isParagraph reports whether some lines read as English when they are joined, as a sentence may run over several.
// Any long block of commands has some English in it, so they also have to be written as prose is.
func isParagraph(lines []string, known func(name string) bool) bool {
	opening := split(lines[0])
	first := opening[0]
	joined := strings.Join(lines, " ")
	words := split(joined)
	// Prose may start with "1." or "Node.js", but not with a path, an assignment or the shell's own syntax.
	startsAsCode := first.is(operator) || (!first.plain && strings.ContainsAny(first.raw, "/=$({[!:"))
	if startsAsCode || (isTerse(opening) && has(opening, option|operator)) || !isRichInGrammar(words) {
		return false
	}
	isEnglish := func(line string) bool { return classifyLine(line, known) != Command }
	if !first.capital && !slices.ContainsFunc(lines, isEnglish) {
		return false
	}
	startsLikeProse := (first.capital || first.is(grammar)) && !known(first.raw)
	if startsLikeProse && weigh(words) >= phrase && isEnglish(joined) {
		return true
	}
	isPunctuated := slices.ContainsFunc(words, func(w word) bool { return w.punctuated })
	return weigh(words) >= paragraph && (first.capital || (isPunctuated && !isTerse(opening)))
}

// isRichInGrammar reports whether at least a quarter of some words are the small ones that hold a sentence together.
func isRichInGrammar(words []word) bool {
	count := 0
	for _, w := range words {
		if w.is(grammar) {
			count++
		}
	}
	return 4*count >= len(words)
}

// isRunnableLine reports whether a line is a command that would run here. One in the middle of a sentence may start
// with the name of a command too, so its other words count.
func isRunnableLine(line string, known func(name string) bool) bool {
	words := split(line)
	first := words[0]
	canRun := known(first.raw) || strings.HasPrefix(first.raw, "./")
	return canRun && (first.is(quoting) || isTerse(words)) && classifyLine(line, known) == Command
}

// isTerse reports whether the words after the first have no phrase of English.
func isTerse(words []word) bool { return weigh(words[1:]) < phrase }

// isAsking reports whether a line is worded as a question, or as a request with "please".
func isAsking(line string) bool { return strings.Contains(line, "?") || split(line)[0].is(opener) }

func startsWithKnown(line string, known func(name string) bool) bool {
	return known(split(line)[0].raw)
}
