package completion

import (
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"copsh/interp"
	"copsh/interp/compspec"
)

// Narrow returns the indexes of the candidates that match the word best, now that more of it has been typed.
// It reads and runs nothing. It reports false if the cursor has left the word.
func (r Result) Narrow(sh *interp.Shell, line string, cursor int) (indexes []int, inWord bool) {
	if cursor < r.Start || locate(line[r.Start:], cursor-r.Start).wordStart > 0 {
		return nil, false
	}
	indexes, _ = r.closestTo(sh, line[r.Start:cursor])
	return indexes, true
}

// closestTo returns the indexes of the candidates that match a typed text best. Of a file, only the name counts.
func (r Result) closestTo(sh *interp.Shell, typed string) ([]int, closeness) {
	word := compspec.Unquote(withoutLoneBackslash(typed))
	_, name := path.Split(word)
	byWord, byName := newMatcher(sh, word), newMatcher(sh, name)
	return closest(len(r.Candidates), func(i int, worst closeness) closeness {
		candidate := &r.Candidates[i]
		if candidate.file != "" {
			return byName.compareUpTo(candidate.fileName, worst)
		}
		return byWord.compareUpTo(compspec.Unquote(candidate.Text), worst)
	})
}

// HasFiles reports whether any candidate is a file.
func (r Result) HasFiles() bool {
	return slices.ContainsFunc(r.Candidates, func(c Candidate) bool { return c.file != "" })
}

// Extend returns the start that all the candidates share, to replace the typed text. It returns the typed text itself
// if some of that would be lost, as the lock would be between package-lock.json and package.lock.
func (r Result) Extend(sh *interp.Shell, typed string) string {
	if len(r.Candidates) == 0 {
		return typed
	}
	word := compspec.Unquote(typed)
	m := newMatcher(sh, word)
	shared := r.sharedText(m, typed)
	sharedWord := compspec.Unquote(shared)

	isLonger := len(sharedWord) > len(word)
	differsInCase := len(sharedWord) == len(word) && sharedWord != word && m.compare(sharedWord) <= byAnyCase
	// A quotation of the form $'...' cannot be left open.
	if !isLonger && !differsInCase || strings.Contains(shared, "$'") {
		return typed
	}
	if r.closeness == byPrefix {
		return shared
	}
	if r.HasFiles() {
		if strings.Count(sharedWord, "/") < strings.Count(word, "/") {
			return typed
		}
		_, word = path.Split(word)
		_, sharedWord = path.Split(sharedWord)
	}
	if newMatcher(sh, word).compare(sharedWord) > r.closeness {
		return typed
	}
	return shared
}

// sharedText returns the start of all the candidates. Where case is ignored, it is spelt as in the first candidate
// that agrees with what was typed.
func (r Result) sharedText(m matcher, typed string) string {
	agrees := func(c Candidate) bool { return strings.HasPrefix(c.Text, typed) }
	model := max(slices.IndexFunc(r.Candidates, agrees), 0)
	shared := r.Candidates[model].Text
	for _, candidate := range r.Candidates {
		shared = sharedStart(shared, candidate.Text, m.ignoresCase)
	}
	// `a\ b` and `a\(b` share `a\`.
	return withoutLoneBackslash(shared)
}

// withoutLoneBackslash removes a backslash at the end of a text that has no character to escape.
func withoutLoneBackslash(text string) string {
	backslashes := len(text) - len(strings.TrimRight(text, `\`))
	return text[:len(text)-backslashes%2]
}

// sharedStart returns the start of a text that another has too, in whole characters.
func sharedStart(text, other string, ignoresCase bool) string {
	if strings.HasPrefix(other, text) {
		return text
	}
	end := 0
	for end < len(text) && other != "" {
		_, size := utf8.DecodeRuneInString(text[end:])
		_, otherSize := utf8.DecodeRuneInString(other)
		a, b := text[end:end+size], other[:otherSize]
		alike := a == b || ignoresCase && strings.EqualFold(a, b)
		if !alike {
			break
		}
		end += size
		other = other[otherSize:]
	}
	return text[:end]
}

// SharedDisplay returns how many characters at the start of what is shown are alike in the candidates at some indexes.
func (r Result) SharedDisplay(sh *interp.Shell, indexes []int) int {
	if len(indexes) < 2 {
		return 0
	}
	ignoresCase := newMatcher(sh, "").ignoresCase
	shared := r.Candidates[indexes[0]].Display
	for _, i := range indexes {
		shared = sharedStart(shared, r.Candidates[i].Display, ignoresCase)
	}
	return utf8.RuneCountInString(shared)
}
