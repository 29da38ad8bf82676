package store

import (
	"math/bits"
	"slices"
	"strings"
	"unicode/utf8"
)

// A search narrows the lines three times: by the index, then roughly in SQL, and then exactly. This file has the
// conditions for the first two.

// keyRange is a condition for the index: the line has a key from low to high.
type keyRange struct{ low, high key }

func only(k key) keyRange { return keyRange{low: k, high: k} }

// startingWith returns the range of the trigrams that start with one or two bytes.
func startingWith(text string) keyRange {
	return keyRange{low: trigram(text + "\x00\x00"), high: trigram(text+"\xff\xff") | foldedBit}
}

// conditions returns what the index can check of a search. The quickest to check come first.
func (s search) conditions() (all []keyRange) {
	switch {
	case s.Dir != "" && s.Below:
		all = append(all, only(belowKey(s.Dir)))
	case s.Dir != "":
		all = append(all, only(hashed(dirKeys, s.Dir)))
	}
	if s.Failed {
		all = append(all, only(mayFailKey))
	}
	if s.prefix != "" {
		all = append(all, prefixConditions(s.prefix)...)
	}
	all = append(all, textConditions(s.Exact, 0)...)
	for _, word := range s.Words {
		all = append(all, textConditions(fold(word), foldedBit)...)
	}
	if s.onlyWith != 0 {
		all = append(all, only(s.onlyWith))
	}
	isWide := func(keys keyRange) bool { return keys.high-keys.low > foldedBit }
	narrow := slices.DeleteFunc(slices.Clone(all), isWide)
	wide := slices.DeleteFunc(all, func(keys keyRange) bool { return !isWide(keys) })
	return append(narrow, wide...)
}

func prefixConditions(prefix string) []keyRange {
	indexed := min(1<<(bits.Len(uint(len(prefix)))-1), maxPrefixBytes)
	all := []keyRange{only(hashed(prefixKeys, prefix[:indexed]))}
	if indexed == len(prefix) {
		return all
	}
	// Something has to follow, which rules out the many lines that are no more than the prefix.
	end := prefix[len(prefix)-2:]
	goesOn := keyRange{low: trigram(end + "\x01"), high: trigram(end + "\xff")}
	return slices.Concat(all, textConditions(prefix, 0), []keyRange{goesOn})
}

// textConditions returns those for a line that contains a text, from its end, which is most often the rarest part.
// anyCase is foldedBit if the text is folded, and 0 if the line has to have it as it is.
func textConditions(text string, anyCase key) (all []keyRange) {
	if len(text) == 1 || len(text) == 2 {
		return []keyRange{startingWith(text)}
	}
	const maxOfAKind = 48
	spans := appendSpans(nil, fold(text))
	for _, k := range slices.Backward(spans[max(len(spans)-maxOfAKind, 0):]) {
		all = append(all, only(k))
	}
	for i := len(text) - 3; i >= max(len(text)-maxOfAKind, 0); i-- {
		all = append(all, keyRange{low: trigram(text[i:]), high: trigram(text[i:]) | anyCase})
	}
	return all
}

// roughFilter returns conditions of SQL, each after an AND, that the wanted entries meet along with some others.
// SQLite passes over a row ten times as quickly as it hands one over.
func (s search) roughFilter() (conditions string, args []any) {
	add := func(condition string, values ...any) {
		conditions += " AND " + condition
		args = append(args, values...)
	}
	if s.prefix != "" {
		add("line > ? AND substr(CAST(line AS BLOB), 1, ?) = ?", s.prefix, len(s.prefix), []byte(s.prefix))
	}
	if s.Exact != "" {
		add("instr(CAST(line AS BLOB), ?)", []byte(s.Exact))
	}
	if s.Dir != "" {
		// The byte after / is 0.
		top := strings.TrimSuffix(s.Dir, "/")
		add("dir >= ? AND dir < ?", top, top+"0")
	}
	if s.Failed {
		add("status != 0")
	}
	if !s.Since.IsZero() {
		add("started_ms >= ?", s.Since.UnixMilli())
	}
	const maxWords = 4
	for _, word := range s.Words[:min(len(s.Words), maxWords)] {
		add("line LIKE ?", roughPattern(word))
	}
	return conditions, args
}

// roughPattern returns a pattern for LIKE that any line with a word matches. LIKE knows only the cases of ASCII, so
// there is a wildcard for any other character, and for the three letters that such a character folds to.
func roughPattern(word string) string {
	const maxBytes = 32
	word = fold(word)
	pattern := []byte(word[:min(len(word), maxBytes)])
	for i, c := range pattern {
		switch {
		case c >= utf8.RuneSelf:
			pattern[i] = '%'
		case c == 'i' || c == 'k' || c == 's':
			pattern[i] = '_'
		}
	}
	return "%" + strings.Trim(string(pattern), "_") + "%"
}
