package classify

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// word is a word of a line, as the shell would delimit it.
type word struct {
	raw        string
	text       string // in lower case, without the punctuation after it; "" unless it is plain
	class      class
	plain      bool // it is spelt as a word of English could be
	capital    bool // it is plain, and starts with a capital
	punctuated bool // it is plain, and punctuation follows
}

// is reports whether a word has any of the roles in a class.
func (w word) is(c class) bool { return w.class&c != 0 }

// has reports whether one of some words has any of the roles in a class.
func has(words []word, c class) bool {
	return slices.ContainsFunc(words, func(w word) bool { return w.is(c) })
}

func anyPlain(words []word) bool {
	return slices.ContainsFunc(words, func(w word) bool { return w.plain })
}

func allPlain(words []word) bool {
	return !slices.ContainsFunc(words, func(w word) bool { return !w.plain })
}

// isSubcommand recognises the second word of "note add ..." and of "ip a": a verb and nothing else, or one letter.
func (w word) isSubcommand() bool {
	isBareVerb := w.is(verb) && !w.is(derived|noun)
	return isBareVerb || (w.plain && len(w.raw) == 1)
}

// maxWords limits the work on a pasted line. A sentence has shown itself long before.
const maxWords = 64

// split divides a line into words and operators. Quoted text stays in its word, so that it is no evidence.
func split(line string) []word {
	var words []word
	for len(words) < maxWords {
		line = strings.TrimLeft(line, " \t\r")
		if line == "" {
			break
		}
		length := wordLength(line)
		if length == 0 || line[0] == '#' {
			length = 1
			words = append(words, word{raw: line[:length], class: operator})
		} else {
			words = append(words, newWord(line[:length]))
		}
		line = line[length:]
	}
	return words
}

// wordLength returns the length of the word that a text starts with, which is 0 if that starts with an operator.
func wordLength(s string) int {
	var closer byte // what ends the quote that is open, or 0
	for i := 0; i < len(s); i++ {
		c := s[i]
		switch {
		case c == '\\' && closer != '\'':
			i++
		case closer != 0:
			if c == closer {
				closer = 0
			}
		case c == '"' || c == '`' || (c == '\'' && !isApostrophe(s, i)):
			closer = c
		case c == '(' && i > 0 && s[i-1] == '$':
			closer = ')'
		case strings.IndexByte(" \t\r|&;<>", c) >= 0:
			return i
		}
	}
	return len(s)
}

// isApostrophe reports whether the single quote at an index of a word is English, as in doesn't, although the shell
// would open a quote there. That is any after a letter, except in an option such as -d' '.
func isApostrophe(s string, i int) bool {
	return i > 0 && s[0] != '-' && unicode.IsLetter(rune(s[i-1]))
}

func newWord(raw string) word {
	if raw[0] == '-' && len(raw) > 1 {
		return word{raw: raw, class: option}
	}
	spelling := strings.TrimRight(raw, ".,?!:")
	first, _ := utf8.DecodeRuneInString(spelling)
	isNotEnglish := func(r rune) bool { return !unicode.IsLetter(r) && !strings.ContainsRune("'’-", r) }
	if !unicode.IsLetter(first) || strings.ContainsFunc(spelling, isNotEnglish) {
		return word{raw: raw}
	}
	text := strings.ReplaceAll(strings.ToLower(spelling), "’", "'")
	return word{
		raw:        raw,
		text:       text,
		class:      classOf(text),
		plain:      true,
		capital:    unicode.IsUpper(first),
		punctuated: len(spelling) < len(raw),
	}
}
