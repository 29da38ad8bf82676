package manpage

import (
	"slices"
	"strings"
)

// freeValues are parts of the names of values that are not one of a fixed set, whatever their text highlights.
var freeValues = []string{"file", "dir", "path", "name", "pattern", "command", "prog", "url", "msg", "string", "num"}

// keywordsOf returns the words that an option's value surely may be: those of a value such as {json,table}, or else
// the tags below the option, or else a list such as "one of json, yaml or table".
func keywordsOf(option Option, entry []paragraph) (keywords []Command) {
	add := func(name, description string) {
		if isName(name) && len(keywords) < maxChoices {
			keywords = withCommand(keywords, Command{Name: name, Description: description})
		}
	}
	value := strings.ToLower(option.Value)
	isFree := slices.ContainsFunc(freeValues, func(part string) bool { return strings.Contains(value, part) })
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

// wordsOfList returns the first list in an entry's prose whose items are all single words.
func wordsOfList(entry []paragraph) []string {
	openings := []string{"one of", "One of", "values are", "values:", "can be", "may be", "either", " is ", ": "}
	separators := strings.NewReplacer(", or ", ",", ", and ", ",", " or ", ",", " and ", ",", "|", ",")
	for _, p := range entry[:min(len(entry), 2)] {
		text := withoutAsides(plain(p.text))
		for _, opening := range openings {
			_, list, _ := strings.Cut(text, opening)
			list, _, _ = strings.Cut(list, ". ")
			list, _, _ = strings.Cut(list, "; ")
			items := strings.Split(separators.Replace(list), ",")
			for i, item := range items {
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
		_, text, _ = strings.Cut(aside, ")")
		// As in "before (over)writing".
		if text != "" && strings.Contains(lowerCase, text[:1]) {
			kept.WriteString(" ")
		}
	}
	return kept.String()
}
