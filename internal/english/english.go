// Package english tells a sentence from a command line.
package english

import (
	"slices"
	"strings"
	"unicode"
)

// Kind is what a line is meant as.
type Kind string

// The kinds of line.
const (
	Command  Kind = "command"
	Question Kind = "question"
	Unsure   Kind = "unsure" // it starts with a real command, and reads as English
)

var (
	openers = strings.Fields("how what what's whats why where where's when who which is are can could should would do does " +
		"did i i'm please help show tell explain list give")
	// glue is the words that sentences are full of and command lines are not.
	glue = strings.Fields("a an the this that these those my me i it its all every is are was do does don't doesn't isn't can't " +
		"to of in on at for from with without by into than and or not how what which why")
	// quoting are the commands whose arguments are often prose, or words of the language.
	quoting = strings.Fields("echo printf : for select case if while until say cowsay figlet logger wall notify-send git " +
		"grep man tldr alias copsh")
)

// Classify decides whether a line is meant for the shell. In doubt it is.
func Classify(line string, known func(name string) bool) Kind {
	words := strings.Fields(line)
	if len(words) < 2 || strings.ContainsAny(line, "\n|&;<>$`=\\{}") || !isWord(words[0]) {
		return Command
	}
	glued, options := 0, 0
	for _, word := range words[1:] {
		if word[0] == '"' || word[0] == '\'' {
			break
		}
		if slices.Contains(glue, strings.ToLower(strings.TrimRight(word, "?.,!"))) {
			glued++
		} else if word[0] == '-' {
			options++
		}
	}
	opens := slices.Contains(openers, strings.ToLower(words[0]))
	switch {
	case known(words[0]):
		if len(words) >= 4 && glued >= 2 && options == 0 && !slices.Contains(quoting, words[0]) && !areLetters(words[1:]) {
			return Unsure
		}
	case opens && (len(words) >= 3 || strings.HasSuffix(line, "?")), len(words) >= 3 && glued > 0 && options == 0 && !areLetters(words[1:]):
		return Question
	}
	return Command
}

func isWord(s string) bool {
	return unicode.IsLetter([]rune(s)[0]) && !strings.ContainsFunc(s, func(r rune) bool { return !unicode.IsLetter(r) && r != '\'' && r != ',' })
}

// areLetters recognises operands such as a b c.
func areLetters(words []string) bool {
	return !slices.ContainsFunc(words, func(word string) bool { return len(word) > 1 })
}
