package plaintext

import (
	"regexp"
	"strings"
	"unicode"
)

// AllMatches returns the first group of each match of a regular expression in a text, without repeats.
func AllMatches(expr, text string) (found []string) {
	seen := map[string]bool{}
	for _, match := range regexp.MustCompile(expr).FindAllStringSubmatch(text, -1) {
		if !seen[match[1]] {
			found, seen[match[1]] = append(found, match[1]), true
		}
	}
	return found
}

// FirstMatch returns the first group of the first match of a regular expression in a text, or "".
func FirstMatch(expr, text string) string {
	if match := regexp.MustCompile(expr).FindStringSubmatch(text); match != nil {
		return match[1]
	}
	return ""
}

// Mentions reports whether a text has a word that is not part of a longer one.
func Mentions(text, word string) bool {
	inWord := func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) || r == '_' || r == '-' }
	for from := 0; word != ""; from++ {
		at := strings.Index(text[from:], word)
		if from += at; at < 0 {
			break
		}
		before, after := text[max(from-1, 0):from], text[from+len(word):min(from+len(word)+1, len(text))]
		// A dot ends a sentence, or starts an extension.
		if rest := text[from+len(word):]; after == "." {
			after = rest[1:min(2, len(rest))]
		}
		if !strings.ContainsFunc(before+after, inWord) {
			return true
		}
	}
	return false
}
