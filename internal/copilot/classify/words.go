package classify

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// word is a word of a line, as the shell would delimit it.
type word struct {
	raw     string
	text    string // in lower case, without the punctuation after it
	class   class
	plain   bool // it is spelled as a word of English could be
	capital bool // it is plain, and starts with a capital
	stop    bool // it is plain, and punctuation follows
}

func (w word) is(c class) bool { return w.class&c != 0 }

func has(words []word, c class) bool {
	return slices.ContainsFunc(words, func(w word) bool { return w.is(c) })
}

func allPlain(words []word) bool {
	return !slices.ContainsFunc(words, func(w word) bool { return !w.plain })
}

// isSubcommand recognises the second word of "note add ..." and of "ip a".
func (w word) isSubcommand() bool {
	return w.is(verb) && !w.is(derived|noun) || len(w.raw) == 1 && w.plain
}

// mostWords bounds the work on a pasted line. A sentence has shown itself long before.
const mostWords = 64

// split divides a line into words and operators. Quoted text stays in its word, so that it is no evidence.
func split(line string) []word {
	var words []word
	for len(words) < mostWords {
		if line = strings.TrimLeft(line, " \t\r"); line == "" {
			break
		}
		n := wordLength(line)
		if n == 0 || line[0] == '#' {
			words, line = append(words, word{raw: line[:1], class: operator}), line[1:]
		} else {
			words, line = append(words, newWord(line[:n])), line[n:]
		}
	}
	return words
}

// wordLength departs from the shell in one thing: an apostrophe after a letter opens no quote, except in an option (-d' ').
func wordLength(s string) int {
	var closer byte
	for i := 0; i < len(s); i++ {
		switch c := s[i]; {
		case c == '\\' && closer != '\'':
			i++
		case closer != 0:
			if c == closer {
				closer = 0
			}
		case c == '"', c == '`', c == '\'' && (i == 0 || s[0] == '-' || !unicode.IsLetter(rune(s[i-1]))):
			closer = c
		case c == '(' && i > 0 && s[i-1] == '$':
			closer = ')'
		case strings.IndexByte(" \t\r|&;<>", c) >= 0:
			return i
		}
	}
	return len(s)
}

func newWord(raw string) word {
	if raw[0] == '-' && len(raw) > 1 {
		return word{raw: raw, class: option}
	}
	text := strings.TrimRight(raw, ".,?!:")
	first, _ := utf8.DecodeRuneInString(text)
	isForeign := func(r rune) bool { return !unicode.IsLetter(r) && !strings.ContainsRune("'’-", r) }
	if !unicode.IsLetter(first) || strings.ContainsFunc(text, isForeign) {
		return word{raw: raw}
	}
	w := word{raw: raw, plain: true, capital: unicode.IsUpper(first), stop: len(text) < len(raw)}
	w.text = strings.ReplaceAll(strings.ToLower(text), "’", "'")
	w.class = classOf(w.text)
	return w
}
