package context

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"unicode"

	"copsh/internal/sys/cmdline"
	"copsh/internal/sys/gitdir"
	"copsh/internal/sys/workdir"
)

// The limits on the names that a briefing lists.
const (
	maxNamesHere      = 60
	maxFoldersOpened  = 10
	maxNamesInAFolder = 12
)

// directory names the working directory and what is in it. In a project it also looks into the first few folders.
func (b Builder) directory(s Situation) string {
	dir := s.Here.Dir
	words := wordsOf(s.Topic)
	names := relevantFirst(dir.List("."), words)
	text := ""
	if !s.OmitsDirectory {
		text = "Directory: " + string(dir) + "\nIt holds: " + listNames(dir, names, maxNamesHere) + "\n"
	}
	if !b.isInProject(s) {
		return text
	}

	ignores := gitdir.NewIgnores(s.Here)
	opened := 0
	for _, name := range first(names, maxNamesHere) {
		isOwn := !strings.HasPrefix(name, ".") && !slices.Contains(generatedDirs, name) && !ignores.Has(name, true)
		if opened == maxFoldersOpened || !isOwn || !isRealDir(dir.Path(name)) {
			continue
		}
		opened++
		inside := relevantFirst(dir.List(name), words)
		text += cmdline.Quote(name) + "/ holds: " + listNames(dir.In(name), inside, maxNamesInAFolder) + "\n"
	}
	return text
}

// isInProject reports whether the working directory is in a repository or a project, other than the home itself.
func (b Builder) isInProject(s Situation) bool {
	top, found := b.Plugins.Detect(s.Here)
	if len(found) == 0 {
		top = gitdir.Find(s.Here.Dir).Top
	}
	return top != "" && top != s.Shell.Get("HOME")
}

// isRealDir reports whether a path is a directory, and not a link to one that may be outside the project.
func isRealDir(path string) bool {
	info, err := os.Lstat(path)
	return err == nil && info.IsDir()
}

// listNames returns the first of some names in a directory, as they would be typed, and the number of the others.
func listNames(dir workdir.Dir, names []string, limit int) string {
	if len(names) == 0 {
		return "nothing"
	}
	var shown []string
	for _, name := range first(names, limit) {
		if dir.IsDir(name) {
			name += "/"
		}
		shown = append(shown, cmdline.Quote(name))
	}
	text := strings.Join(shown, " ")
	if len(names) > limit {
		text += fmt.Sprintf(" (and %d more)", len(names)-limit)
	}
	return text
}

// relevantFirst orders names: first those that have one of some words in them, and last the hidden ones. A word that
// few names have counts for most, so that "the invoice photo" finds invoice.jpg among a thousand photo-N.jpg.
func relevantFirst(names, words []string) []string {
	const minWordLength = 3
	lowerNames := make([]string, len(names))
	for i, name := range names {
		lowerNames[i] = strings.ToLower(name)
	}
	scores := map[string]int{}
	for _, word := range words {
		// The word may be a plural, as in "the logs".
		stem := strings.TrimSuffix(word, "s")
		if len(stem) < minWordLength {
			continue
		}
		var matching []string
		for i, name := range names {
			if strings.Contains(lowerNames[i], stem) {
				matching = append(matching, name)
			}
		}
		for _, name := range matching {
			scores[name] += len(names) / len(matching)
		}
	}
	score := func(name string) int {
		if strings.HasPrefix(name, ".") && scores[name] == 0 {
			return -1
		}
		return scores[name]
	}
	slices.SortStableFunc(names, func(a, b string) int { return score(b) - score(a) })
	return names
}

// wordsOf returns the first different words of a text, in lower case. A word may be a name such as redis-cli or g++.
func wordsOf(text string) []string {
	const maxWords = 60
	isSeparator := func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("-_+", r)
	}
	var words []string
	for word := range strings.FieldsFuncSeq(strings.ToLower(text), isSeparator) {
		if len(words) == maxWords {
			break
		}
		if !slices.Contains(words, word) {
			words = append(words, word)
		}
	}
	return words
}
