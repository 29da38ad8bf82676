package classify

// Amounts of evidence that a line is English.
const (
	hint   = 1 // a word such as "files"
	phrase = 3 // a word of grammar with something to govern, or an adjective and its noun
	clause = 2 * phrase
)

// maxHints keeps hints alone from amounting to a phrase, since files and variables have English names too.
const maxHints = phrase - hint

// weigh sums the evidence that words are English. Each option counts against that.
func weigh(words []word) int {
	sum := 0
	hints := 0
	afterAdjective := false // an adjective is waiting for its noun
	for i, w := range words {
		following := words[i+1:]
		switch {
		case w.text == "the" && governs(w, following):
			sum += phrase + hint // no word is less often an operand
		case w.is(grammar) && governs(w, following), w.is(noun) && afterAdjective:
			sum += phrase
		case w.is(noun|adjective|adverb|grammar) && len(w.raw) > 1:
			hints += hint
		case w.is(option):
			sum -= hint
		}
		if w.punctuated && len(w.text) > 1 {
			hints += hint
		}
		if w.is(adjective) {
			afterAdjective = true
		} else if w.is(noun | grammar) {
			afterAdjective = false
		}
	}
	return sum + min(hints, maxHints)
}

// governs reports whether a word of grammar is used as one, and not as in "cp from to", "touch a b c" or "who am i".
func governs(w word, following []word) bool {
	if len(following) == 0 {
		return false
	}
	next := following[0]
	if len(next.raw) > 1 {
		return true
	}
	// One character may be a word in the middle of a sentence, as in "of a file", or a path or a number, as in "in .".
	sentenceGoesOn := len(w.raw) > 1 && len(following) > 1
	return sentenceGoesOn || (w.is(preposition) && !next.plain)
}
