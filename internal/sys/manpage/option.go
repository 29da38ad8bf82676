package manpage

import (
	"slices"
	"strings"
	"unicode"
)

// maxChoices limits the choices of one option.
const maxChoices = 100

// parseOption reads a tag such as "-o FILE, --output=FILE" and the paragraphs of its entry.
func parseOption(tag string, entry []paragraph) Option {
	option := Option{Description: describe(entry)}
	for rest := tag; strings.HasPrefix(rest, "-"); {
		var spelling string
		spelling, rest = cutSpelling(rest)
		option.addSpelling(spelling)
	}
	// BSD's tar names some of its long options only in this way.
	if _, long, found := strings.Cut(entry[0].text, "long option form is "); found && option.Names != nil {
		name, _, _ := strings.Cut(plain(long), ".")
		option.addSpelling(name)
	}
	// In "-C NUM, -NUM" the second is no name.
	option.Names = slices.DeleteFunc(option.Names, func(name string) bool { return name == "-NUM" })
	if len(option.Names) == 0 {
		return Option{}
	}
	if option.Value != "" {
		option.Choices = choicesOf(option, entry)
		option.Keywords = keywordsOf(option, entry)
	}
	return option
}

// isSetting reports whether some paragraphs start with an option as npm's pages have it: a heading without the dashes,
// and below that its default, its type and its description.
func isSetting(paragraphs []paragraph) bool {
	first := paragraphs[0]
	return first.followsHeading && first.tag != "" && len(paragraphs) > 1 &&
		strings.HasPrefix(paragraphs[1].text, "Default:")
}

func parseSetting(entry []paragraph) Option {
	option := Option{Names: []string{"--" + plain(entry[0].tag)}}
	for _, p := range entry[1:] {
		kind, isType := strings.CutPrefix(plain(p.text), "Type: ")
		if isType && !strings.Contains(kind, "Boolean") {
			option.Value = "VALUE"
			option.hasEquals = true
			option.Choices = markedWords(kind)
		}
		if p.depth == entry[0].depth && option.Description == "" {
			option.Description = describe([]paragraph{{text: p.tag + p.text}})
		}
	}
	return option
}

// cutSpelling cuts a tag before its second option.
func cutSpelling(tag string) (first, rest string) {
	for i := 1; i < len(tag); i++ {
		if tag[i] == '-' && strings.ContainsRune(" ,|/", rune(tag[i-1])) {
			return strings.TrimRight(strings.TrimSuffix(tag[:i], " or "), " ,|/"), tag[i:]
		}
	}
	return tag, ""
}

// addSpelling takes in one such as "--color[=WHEN]", "-p port" or "--[no-]verify".
func (o *Option) addSpelling(spelling string) {
	dashes, negation, _ := strings.Cut(spelling, "[")
	negation, rest, _ := strings.Cut(negation, "]")
	isNegatable := strings.Trim(dashes, "-") == "" && (negation == "no" || negation == "no-")
	positive := spelling
	if isNegatable {
		positive = dashes + rest
	}
	afterName := strings.TrimLeft(positive, nameCharacters)
	// A version may be a part of a name, as in --http1.1.
	for len(afterName) > 1 && afterName[0] == '.' && unicode.IsDigit(rune(afterName[1])) {
		afterName = strings.TrimLeft(afterName[1:], nameCharacters)
	}
	name := positive[:len(positive)-len(afterName)]
	if strings.Trim(name, "-") == "" || name[0] != '-' {
		return
	}
	o.Names = append(o.Names, name)
	if isNegatable {
		o.Names = append(o.Names, dashes+negation+name[len(dashes):])
	}
	value := strings.Trim(afterName, " =[]<>,:")
	if afterName == "=" {
		// systemd's pages give the value no name.
		value = "VALUE"
	}
	// Pages that Cobra writes show a switch as --all[=false].
	if value == "" || value == "false" || value == "true" {
		return
	}
	o.Value = value
	if afterName[0] == '=' && strings.HasPrefix(name, "--") {
		o.hasEquals = true
	}
	if afterName[0] == '[' || strings.HasPrefix(afterName, " [=") {
		o.IsValueOptional = true
	}
}

// choicesOf returns the words that an option's value may be: those of a value such as {json,table}, the tags below the
// option, and the words that its text highlights, quotes or lists.
func choicesOf(option Option, entry []paragraph) []string {
	var words []string
	if strings.ContainsAny(option.Value, "|,") {
		words = namesIn(option.Value)
	}
	for i, p := range entry {
		if i > 0 {
			words = append(words, namesIn(plain(p.tag))...)
		}
		words = append(words, markedWords(p.text)...)
		words = append(words, listedWords(plain(p.text))...)
	}
	var choices []string
	for _, word := range words {
		for _, name := range option.Names {
			word = strings.TrimPrefix(word, name+"=")
		}
		if isName(word) && word != option.Value && !slices.Contains(choices, word) && len(choices) < maxChoices {
			choices = append(choices, word)
		}
	}
	return choices
}

// namesIn splits a text at all that cannot be a part of a name.
func namesIn(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return !strings.ContainsRune(nameCharacters, r) })
}

// markedWords returns the words of a text that start in another font or in quotes.
func markedWords(text string) (words []string) {
	const marks = bold + italic + "\"'`‘“"
	for word := range strings.FieldsSeq(text) {
		word = strings.TrimLeft(word, "([")
		if strings.TrimLeft(word, marks) != word {
			words = append(words, strings.Trim(plain(word), marks+"’”,.;:)]"))
		}
	}
	return words
}

// listedWords returns the words of a list in prose, such as "one of json, yaml or table".
func listedWords(text string) (words []string) {
	for _, opening := range []string{"one of", "One of", "values are", "values:", "can be", "may be", "either", ": "} {
		_, list, _ := strings.Cut(text, opening)
		list, _, _ = strings.Cut(list, ". ")
		for _, separator := range []string{" or ", " and ", "|"} {
			list = strings.ReplaceAll(list, separator, ",")
		}
		items := strings.Split(list, ",")
		if len(items) < 2 {
			continue
		}
		for _, item := range items {
			item, _, _ = strings.Cut(item, " (")
			words = append(words, strings.Trim(item, " :.()[]{}"))
		}
	}
	return words
}
