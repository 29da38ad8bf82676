package interp

import "strings"

// The builder splits each expansion as it comes. bash splits a word once all of it is expanded, which only differs
// if the word assigns to IFS, as in $x${IFS:=:}. Such a word is expanded first and split late.

// lateSplit is what a builder notes about a word that is split late.
type lateSplit struct {
	pending []int // the start and end in the buffer of each result that is still to be split
	// atSpaces is set once a list has been joined with spaces for want of any $IFS. Then only those separate.
	atSpaces bool
}

// splitsLate is a part that gives nothing, and makes the builder split late.
type splitsLate struct{}

func (splitsLate) expand(b *builder) { b.late = &lateSplit{} }

// splittingLate returns a word like w that is split late, if its source assigns to IFS. Otherwise it returns w.
func splittingLate(w *word, source string) *word {
	if w.braces != nil || !strings.Contains(source, "${IFS=") && !strings.Contains(source, "${IFS:=") {
		return w
	}
	return newWord(append([]part{splitsLate{}}, w.parts...))
}

// postpone appends the result of an unquoted expansion without splitting it yet.
func (b *builder) postpone(s string) {
	b.late.pending = append(b.late.pending, len(b.buf), len(b.buf)+len(s))
	b.buf = append(b.buf, s...)
}

// postponeList is postpone for the elements of a list.
func (b *builder) postponeList(values []string) {
	separator := b.sh.ifs.first
	if separator == "" {
		separator, b.late.atSpaces = " ", true
	}
	b.postpone(strings.Join(values, separator))
}

// splitPostponed builds the buffer again, and this time splits what was postponed.
func (b *builder) splitPostponed() {
	late, text, quoted, started := b.late, string(b.buf), b.quoted, b.started
	b.late, b.buf, b.quoted, b.started = nil, nil, nil, false
	if late.atSpaces {
		defer func(ifs *separators) { b.sh.ifs = ifs }(b.sh.ifs)
		b.sh.ifs = newSeparators(" ", false)
	}
	stretches := late.pending
	for at := 0; at < len(text) || len(stretches) > 0; {
		switch {
		case len(stretches) > 0 && stretches[0] == at:
			b.result(text[at:stretches[1]], false)
			at, stretches = stretches[1], stretches[2:]
		case len(quoted) > 0 && quoted[0] == at:
			b.add(text[at:quoted[1]], true)
			at, quoted = quoted[1], quoted[2:]
		default:
			b.add(text[at:at+1], false)
			at++
		}
	}
	b.started = b.started || started && text == ""
	b.late = &lateSplit{}
}
