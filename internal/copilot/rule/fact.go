package rule

import (
	"strings"

	"copsh/internal/sys/workdir"
)

// Fact is something that a model is told of a project, such as its package manager or its scripts. One with no items
// is left out.
type Fact struct {
	Label string
	Items []Item
}

// Item is one of the things that a fact lists. Its Detail, such as the command of a script, is left out if room is
// short.
type Item struct{ Name, Detail string }

// NewFact returns a fact that lists some names, of which any may be empty.
func NewFact(label string, names ...string) Fact {
	fact := Fact{Label: label}
	for _, name := range names {
		if name != "" {
			fact.Items = append(fact.Items, Item{Name: name})
		}
	}
	return fact
}

// ProjectFact returns the fact that there is a project of some kind, with the way to it if it is not in the command's
// own directory.
func ProjectFact(c Command, kind, dir string) Fact {
	if dir == string(c.Dir) {
		return NewFact("Project", kind)
	}
	return NewFact("Project", kind+", in "+c.Dir.Relative(dir))
}

// ProjectDir returns the nearest directory, from a command's upwards, that holds one of some files, or "". A stray file
// above the repository or in the home directory does not make a project of all that is below it.
func ProjectDir(c Command, names ...string) string {
	dir := c.Dir.Above(names...)
	if dir == "" || dir == string(c.Dir) {
		return dir
	}
	isAbove := func(path string) bool { return strings.HasPrefix(path, strings.TrimSuffix(dir, "/")+"/") }
	if isAbove(c.Dir.Above(".git")) || isAbove(c.Getenv("HOME")+"/") {
		return ""
	}
	return dir
}

// NamesIn returns the names in a directory that end in a suffix, without it. A directory's name need not have it.
func NamesIn(dir workdir.Dir, suffix string) []string {
	const maxNames = 100
	var names []string
	for _, name := range dir.List(".") {
		if len(names) == maxNames {
			break
		}
		stem, hasSuffix := strings.CutSuffix(name, suffix)
		if hasSuffix || dir.IsDir(name) {
			names = append(names, stem)
		}
	}
	return names
}
