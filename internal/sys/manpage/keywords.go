package manpage

import (
	"slices"
	"strings"
)

// freeValues are parts of the names of values that are not one of a fixed set, whatever their text highlights.
var freeValues = []string{"file", "dir", "path", "name", "pattern", "command", "prog", "url", "msg", "string", "num"}

func isFreeValue(value string) bool {
	value = strings.ToLower(value)
	return slices.ContainsFunc(freeValues, func(part string) bool { return strings.Contains(value, part) })
}

// keywordsOf returns the words that an option's value surely may be: those of a value such as {json,table}, or else
// the tags below the option, or else a list such as "one of json, yaml or table".
func keywordsOf(option Option, entry []paragraph) (keywords []Command) {
	add := func(name, description string) {
		isWord := isName(name) || isLetter(name) && description != ""
		if isWord && len(keywords) < maxChoices {
			keywords = withCommand(keywords, Command{Name: name, Description: description})
		}
	}
	value := option.Value
	isFree := isFreeValue(value)
	isSet := strings.HasPrefix(value, "{") || strings.Contains(value, "|") && !isFree
	if isSet && !strings.ContainsAny(value, "<>[]=:") {
		for _, name := range namesIn(option.Value) {
			add(name, "")
		}
	} else if isFree {
		return nil
	}
	for i, p := range entry[1:] {
		if name := plain(p.tag); p.depth <= entry[0].depth+1 {
			add(name, describe(entry[1+i:]))
		}
	}
	if len(keywords) < 2 {
		keywords = nil
		for _, name := range wordsOfList(entry) {
			add(name, "")
		}
	}
	if len(keywords) < 2 {
		return nil
	}
	return keywords
}

// keywordsExplainedApart returns the words for a value that several options share, and that has a sentence of its own
// such as "The WHEN argument defaults to 'always' and can also be 'auto' or 'never'."
func keywordsExplainedApart(value string, paragraphs []paragraph) (keywords []Command) {
	if value == "" || value != strings.ToUpper(value) || isFreeValue(value) {
		return nil
	}
	for _, p := range paragraphs {
		rest, isAbout := strings.CutPrefix(strings.TrimPrefix(p.text, "The "), value+" ")
		if !isAbout || p.tag != "" {
			continue
		}
		sentence, _, _ := strings.Cut(rest, ". ")
		for _, name := range markedWords(sentence) {
			if isName(name) && len(keywords) < maxChoices {
				keywords = withCommand(keywords, Command{Name: name})
			}
		}
		break
	}
	if len(keywords) < 2 {
		return nil
	}
	return keywords
}

// wordsOfList returns the first list in an entry's prose whose items are all single words.
func wordsOfList(entry []paragraph) []string {
	openings := []string{"one of", "One of", "values are", "values:", "can be", "may be", "either", " is ", ": ", ""}
	separators := strings.NewReplacer(", or ", ",", ", and ", ",", " or ", ",", " and ", ",", "|", ",")
	for _, p := range entry[:min(len(entry), 2)] {
		text := withoutAsides(plain(p.text))
		for _, opening := range openings {
			_, list, _ := strings.Cut(text, opening)
			list, _, _ = strings.Cut(list, ". ")
			list, _, _ = strings.Cut(list, "; ")
			items := strings.Split(separators.Replace(list), ",")
			for i, item := range items {
				// GNU's pages put the short option that stands for a word after it.
				item, _, _ = strings.Cut(item, " -")
				items[i] = strings.Trim(item, " :.\"'`‘’“”")
			}
			if len(items) > 2 && !slices.ContainsFunc(items, func(item string) bool { return !isName(item) }) {
				return items
			}
		}
	}
	return nil
}

// withoutAsides returns a text without its remarks in parentheses.
func withoutAsides(text string) string {
	var kept strings.Builder
	for text != "" {
		before, aside, _ := strings.Cut(text, " (")
		kept.WriteString(before)
		text = afterAside(aside)
		// As in "before (over)writing".
		if text != "" && strings.Contains(lowerCase, text[:1]) {
			kept.WriteString(" ")
		}
	}
	return kept.String()
}

// afterAside returns what follows the closing parenthesis of a remark, which may hold a name such as getsid(2).
func afterAside(aside string) string {
	depth := 1
	for i, character := range aside {
		switch character {
		case '(':
			depth++
		case ')':
			depth--
		}
		if depth == 0 {
			return aside[i+1:]
		}
	}
	return ""
}
