package completion

import (
	"strings"
	"unicode/utf8"

	"copsh/interp"
)

// closeness is how well a name matches what has been typed. A lower one is better, and only the names with the best
// closeness that there is are offered.
type closeness int

const (
	byPrefix  closeness = iota // as in bash: pack for package.json
	byAnyCase                  // read for README.md
	byPart                     // lock for package-lock.json
	byLetters                  // pkglk for package-lock.json
	noMatch
)

// setting returns the value that the user has given to a variable of readline, or "" if there is none.
func setting(sh *interp.Shell, name string) string { return sh.Table(interp.EditorSettings)[name] }

// matcher compares names with a typed text.
type matcher struct {
	typed  string
	folded string // typed, after fold

	ignoresCase bool // a prefix in another case is as good as one in the same
	keepsCase   bool // the user has turned completion-ignore-case off, so not even a loose match ignores case
	mapsCase    bool // - and _ are alike
}

func newMatcher(sh *interp.Shell, typed string) matcher {
	ignoreCase := setting(sh, "completion-ignore-case")
	m := matcher{typed: typed, ignoresCase: ignoreCase == "on", keepsCase: ignoreCase == "off"}
	m.mapsCase = m.ignoresCase && setting(sh, "completion-map-case") == "on"
	m.folded = m.fold(typed)
	return m
}

// fold removes the differences between texts that a loose match ignores.
func (m matcher) fold(text string) string {
	if m.keepsCase {
		return text
	}
	if m.mapsCase {
		text = strings.ReplaceAll(text, "_", "-")
	}
	return strings.ToLower(text)
}

func (m matcher) compare(name string) closeness { return m.compareUpTo(name, noMatch) }

// compareUpTo is compare for a caller that has no use for a match that is worse than some closeness. It may call such a
// match none, which is quicker.
func (m matcher) compareUpTo(name string, worst closeness) closeness {
	if strings.HasPrefix(name, m.typed) {
		return byPrefix
	}
	if worst == byPrefix && !m.ignoresCase {
		return noMatch
	}
	name = m.fold(name)
	switch {
	case strings.HasPrefix(name, m.folded) && m.ignoresCase:
		return byPrefix
	case strings.HasPrefix(name, m.folded):
		return byAnyCase
	case strings.HasPrefix(m.typed, "-") && !strings.HasPrefix(name, "-"):
		return noMatch // the user is typing an option, and not a part of some-name
	case m.typed == "." || m.typed == "..":
		return noMatch // these are whole names
	case strings.Contains(name, m.folded):
		return byPart
	case hasInOrder(name, m.folded):
		return byLetters
	}
	return noMatch
}

// hasInOrder reports whether a name has all the letters, in their order.
func hasInOrder(name, letters string) bool {
	for _, letter := range letters {
		at := strings.IndexRune(name, letter)
		if at < 0 {
			return false
		}
		_, size := utf8.DecodeRuneInString(name[at:])
		name = name[at+size:]
	}
	return true
}

// closest returns the indexes of those of some items that match best, and how well they do.
func closest(count int, compare func(index int, worst closeness) closeness) (indexes []int, best closeness) {
	// Looking only for prefixes is much quicker, and is usually enough.
	indexes = make([]int, 0, count)
	for i := range count {
		if compare(i, byPrefix) == byPrefix {
			indexes = append(indexes, i)
		}
	}
	if len(indexes) > 0 {
		return indexes, byPrefix
	}
	best = noMatch
	for i := range count {
		found := compare(i, best)
		if found < best {
			best = found
			indexes = indexes[:0]
		}
		if found == best && found != noMatch {
			indexes = append(indexes, i)
		}
	}
	return indexes, best
}

// closestNames returns the names that match a typed text best, in their order, and how well they do.
func closestNames(sh *interp.Shell, typed string, names []string) (kept []string, best closeness) {
	m := newMatcher(sh, typed)
	indexes, best := closest(len(names), func(i int, worst closeness) closeness {
		return m.compareUpTo(names[i], worst)
	})
	for _, i := range indexes {
		kept = append(kept, names[i])
	}
	return kept, best
}
