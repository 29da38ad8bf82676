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
		group := match[1]
		if !seen[group] {
			seen[group] = true
			found = append(found, group)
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

// Mentions reports whether a text has a word that is not part of a longer one. "cannot open main." mentions main, but
// "main.go" and "main-menu" do not.
func Mentions(text, word string) bool {
	if word == "" {
		return false
	}
	from := 0
	for {
		i := strings.Index(text[from:], word)
		if i < 0 {
			return false
		}
		start := from + i
		// A dot after the word may end a sentence or start an extension, so what follows the dot decides.
		after := strings.TrimPrefix(text[start+len(word):], ".")
		joinedBefore := start > 0 && isWordByte(text[start-1])
		joinedAfter := after != "" && isWordByte(after[0])
		if !joinedBefore && !joinedAfter {
			return true
		}
		from = start + 1
	}
}

// isWordByte reports whether a byte is an ASCII letter or digit, an underscore or a hyphen.
func isWordByte(b byte) bool {
	r := rune(b)
	return r <= unicode.MaxASCII && (unicode.IsLetter(r) || unicode.IsDigit(r) || r == '_' || r == '-')
}
