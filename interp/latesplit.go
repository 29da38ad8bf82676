package interp

import "strings"

// The builder splits each expansion as it comes. bash splits a word once all of it is expanded, which only differs
// if the word assigns to IFS, as in $x${IFS:=:}. Such a word is expanded first and split late.

// lateSplit is what a builder notes about a word that is split late.
type lateSplit struct {
	pending []byteRange // the results that are still to be split
	// atSpaces is set once a list has been joined with spaces because $IFS was empty. Then only spaces separate.
	atSpaces bool
}

// byteRange is a part of a builder's buffer.
type byteRange struct{ start, end int }

// lateSplitMarker is a part that gives nothing, and makes the builder split late.
type lateSplitMarker struct{}

func (lateSplitMarker) expand(b *wordBuilder) { b.late = &lateSplit{} }

// withLateSplit returns a word like w that is split late, if its source assigns to IFS. Otherwise it returns w.
func withLateSplit(w *word, source string) *word {
	assignsIFS := strings.Contains(source, "${IFS=") || strings.Contains(source, "${IFS:=")
	if !assignsIFS || w.braces != nil {
		return w
	}
	return newWord(append([]part{lateSplitMarker{}}, w.parts...))
}

// postpone appends the result of an unquoted expansion without splitting it yet.
func (b *wordBuilder) postpone(s string) {
	b.late.pending = append(b.late.pending, byteRange{start: len(b.buf), end: len(b.buf) + len(s)})
	b.buf = append(b.buf, s...)
}

// postponeList is postpone for the elements of a list.
func (b *wordBuilder) postponeList(values []string) {
	separator := b.sh.ifs.first
	if separator == "" {
		separator = " "
		b.late.atSpaces = true
	}
	b.postpone(strings.Join(values, separator))
}

// splitPostponed feeds the buffer through the builder again, and this time splits what was postponed.
func (b *wordBuilder) splitPostponed() {
	text := string(b.buf)
	pending, quoted, started := b.late.pending, b.quoted, b.hasField
	if b.late.atSpaces {
		ifs := b.sh.ifs
		defer func() { b.sh.ifs = ifs }()
		b.sh.ifs = newSeparators(" ", false)
	}
	b.late = nil
	b.buf = nil
	b.quoted = nil
	b.hasField = false
	for at := 0; at < len(text) || len(pending) > 0; {
		switch {
		case len(pending) > 0 && pending[0].start == at:
			end := pending[0].end
			pending = pending[1:]
			b.addExpansion(text[at:end], false)
			at = end
		case len(quoted) > 0 && quoted[0] == at:
			end := quoted[1]
			quoted = quoted[2:]
			b.add(text[at:end], true)
			at = end
		default:
			b.add(text[at:at+1], false)
			at++
		}
	}
	if started && text == "" {
		// Empty quotes leave nothing in the buffer, but still make a field.
		b.hasField = true
	}
	b.late = &lateSplit{}
}
