package complete

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"copsh/internal/sys/cmdline"
)

// All returns the source of all that some others find. Of two equal names, the first is kept.
func All(sources ...Source) Source {
	return func(p Place) (list List) {
		for _, source := range sources {
			list = append(list, source(p)...)
		}
		return list
	}
}

// UntilMatch is like [All], but asks no more sources once a name starts with what has been typed. So the rare kinds of
// name stay out of the way of the usual ones.
func UntilMatch(sources ...Source) Source {
	return func(p Place) (list List) {
		isMatch := func(choice cmdline.Choice) bool {
			return choice != anyFile() && strings.HasPrefix(choice.Word, p.Typed)
		}
		for _, source := range sources {
			list = append(list, source(p)...)
			if slices.ContainsFunc(list, isMatch) {
				break
			}
		}
		return list
	}
}

// Files is the source that says that the name of any file fits. The shell finds those.
func Files(Place) List { return List{anyFile()} }

func anyFile() cmdline.Choice { return cmdline.Choice{Description: "any file"} }

// Names returns some names that have one description.
func Names(description string, names ...string) (list List) {
	for _, name := range names {
		list = append(list, cmdline.Choice{Word: name, Description: description})
	}
	return list
}

// Sorted returns the names of a map in order, each described by its value.
func Sorted(descriptions map[string]string) (list List) {
	for _, name := range slices.Sorted(maps.Keys(descriptions)) {
		list = append(list, cmdline.Choice{Word: name, Description: descriptions[name]})
	}
	return list
}

// ByName compares two choices, for sorting.
func ByName(a, b cmdline.Choice) int { return strings.Compare(a.Word, b.Word) }

// Strings returns the strings of a value from JSON, YAML or TOML, which is one string or a list.
func Strings(value any) (texts []string) {
	items, isList := value.([]any)
	if !isList {
		items = []any{value}
	}
	for _, item := range items {
		if text, ok := item.(string); ok {
			texts = append(texts, text)
		}
	}
	return texts
}

// Prefixed puts a text before each name of a list, and returns the list.
func Prefixed(prefix string, list List) List {
	for i := range list {
		list[i].Word = prefix + list[i].Word
	}
	return list
}

// Labelled puts a text before each description of a list, and returns the list.
func Labelled(label string, list List) List {
	for i := range list {
		list[i].Description = label + list[i].Description
	}
	return list
}

// Subcommands returns the source of the words that a text lists for the command that has been typed so far. Each list
// has a heading, and then on each line a tab, a word, spaces and a description:
//
//	docker compose, docker-compose
//		up    Create and start the services
//
// A heading is written as the After of a [Row] is, but starts with the program.
func Subcommands(text string) Source {
	return func(p Place) (list List) {
		words := append([]string{filepath.Base(p.Arg(0))}, p.Words...)
		applies := false
		for line := range strings.Lines(text) {
			if !strings.HasPrefix(line, "\t") {
				applies = matchesAny(line, words)
			} else if applies {
				word, description, _ := strings.Cut(line[1:], " ")
				list = append(list, cmdline.Choice{Word: word, Description: strings.TrimSpace(description)})
			}
		}
		return list
	}
}

// Extensions returns the source of the subcommands that are programs of their own on PATH, as git-lfs is for git.
func Extensions(program string) Source {
	return func(p Place) (list List) {
		for _, dir := range filepath.SplitList(p.Getenv("PATH")) {
			for _, file := range p.Dir.NamesStarting(dir, program+"-") {
				if p.Dir.IsProgram(dir, file) {
					list = append(list, Names("Run "+file, strings.TrimPrefix(file, program+"-"))...)
				}
			}
		}
		return list
	}
}
