package store

import (
	"strings"
	"time"
	"unicode"
	"unicode/utf8"
)

// Query says which entries of the history a search is for. The zero value is for all of them.
type Query struct {
	Words  []string  // each must occur in the line, in any order and any case
	Exact  string    // this must occur in the line just as it is
	Dir    string    // if not "", the line was run in this directory
	Below  bool      // a directory under Dir will do too
	Failed bool      // the line is known to have ended with a status other than 0
	Since  time.Time // if not zero, the line is known to have started then or later
}

// Matcher returns the test of whether an entry is one that the query is for.
func (q Query) Matcher() func(Entry) bool {
	var words []string
	for _, word := range q.Words {
		words = append(words, fold(word))
	}
	under := strings.TrimSuffix(q.Dir, "/") + "/"
	return func(e Entry) bool {
		if q.Failed && e.Status == 0 {
			return false
		}
		if !q.Since.IsZero() && (e.StartedMs == 0 || e.StartedMs < q.Since.UnixMilli()) {
			return false
		}
		isInPlace := q.Dir == "" || e.Dir == q.Dir || q.Below && strings.HasPrefix(e.Dir, under)
		return isInPlace && strings.Contains(e.Line, q.Exact) && containsAll(e.Line, words)
	}
}

// containsAll reports whether a line has each of some folded words.
func containsAll(line string, words []string) bool {
	if len(words) == 0 {
		return true
	}
	line = fold(line)
	for _, word := range words {
		if !strings.Contains(line, word) {
			return false
		}
	}
	return true
}

// fold returns a text in lower case. Bytes that are not UTF-8 stay as they are.
func fold(text string) string {
	ascii := 0
	for ascii < len(text) && text[ascii] < utf8.RuneSelf {
		ascii++
	}
	if ascii == len(text) {
		return strings.ToLower(text)
	}
	folded := make([]byte, 0, len(text))
	for text != "" {
		r, size := utf8.DecodeRuneInString(text)
		if r == utf8.RuneError {
			folded = append(folded, text[:size]...)
		} else {
			// The way through upper case joins the letters that have two lower cases, as Greek's sigma has.
			folded = utf8.AppendRune(folded, unicode.ToLower(unicode.ToUpper(r)))
		}
		text = text[size:]
	}
	return string(folded)
}
