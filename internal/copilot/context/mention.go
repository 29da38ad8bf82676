package context

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"copsh/internal/sys/cmdline"
	"copsh/internal/sys/workdir"
)

// Mention is a file or a directory that a question names with an @.
type Mention struct {
	// Name is the path as the user wrote it, without quotes, and Path is absolute.
	Name, Path string
}

// mentionPattern matches an @ at the start of a word, and then the word. That is in quotes, or else has a backslash
// before each blank.
var mentionPattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?:^|[\s(\["'` + "`" + `])@("[^"\n]+"|'[^'\n]+'|(?:\\.|\S)+)`)
})

// Mentions returns the files that a text names with an @, once each. An @word that is no file is only text.
func Mentions(text string, dir workdir.Dir, home string) []Mention {
	if !strings.Contains(text, "@") {
		return nil
	}
	var found []Mention
	seen := map[string]bool{}
	for _, match := range mentionPattern().FindAllStringSubmatch(text, -1) {
		for _, name := range readingsOf(match[1]) {
			path := dir.Path(name)
			if rest, inHome := strings.CutPrefix(name, "~/"); inHome {
				path = dir.Path(home, rest)
			}
			if !dir.Exists(path) {
				continue
			}
			if !seen[path] {
				found = append(found, Mention{Name: name, Path: path})
			}
			seen[path] = true
			break
		}
	}
	return found
}

// readingsOf returns the paths that a word may stand for, the longest first. In "is @a.txt, or @b.go:12, wrong?" the
// commas and the line's number belong to the sentence.
func readingsOf(word string) []string {
	const maxPathBytes, maxReadings = 4096, 12
	if len(word) > maxPathBytes {
		return nil
	}
	var readings []string
	for word != "" && len(readings) < maxReadings {
		readings = append(readings, word, unquoted(word))
		shorter := withoutLastMark(word)
		if shorter == word {
			break
		}
		word = shorter
	}
	// An ellipsis is not the parent directory.
	isOnlyDots := func(reading string) bool { return strings.Trim(reading, ".") == "" }
	return slices.DeleteFunc(readings, isOnlyDots)
}

// unquoted removes the quotes and the backslashes of a word, as the shell would, but expands nothing.
func unquoted(word string) string {
	rest, inHome := strings.CutPrefix(word, "~/")
	words := cmdline.Words(": " + rest)
	switch {
	case len(words) != 2:
		return word
	case inHome:
		return "~/" + words[1]
	}
	return words[1]
}

// withoutLastMark removes a punctuation mark, an 's or a :NUMBER from the end of a word.
func withoutLastMark(word string) string {
	if strings.ContainsAny(word[len(word)-1:], ".,;:!?)]\"'`") {
		return word[:len(word)-1]
	}
	if stem, hasNumber := strings.CutSuffix(strings.TrimRight(word, "0123456789-"), ":"); hasNumber {
		return stem
	}
	return strings.TrimSuffix(word, "'s")
}

// Listing returns the names in a directory that has been mentioned.
func (b Builder) Listing(dir workdir.Dir) string {
	const maxNames = 200
	return b.Masker.Mask(listNames(dir, dir.List("."), maxNames))
}

// Attached marks where the text of a file starts and ends.
func Attached(name, text string) string {
	return "Contents of " + name + ":\n" + strings.TrimRight(text, "\n") + "\n(End of " + name + ".)"
}
