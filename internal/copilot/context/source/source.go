// Package source finds the code that a failure is about: the places that its output names, the tests that failed, and
// the definitions that those call. It reads only what may be sent to a model, within limits, and runs nothing.
//
// Start at [Excerpts]. mentions.go reads the output and locate.go finds its files. calls.go goes from a test to
// definitions, in the files that imports.go names. project.go decides what may be read, and page.go what is shown.
package source

import (
	"fmt"
	"slices"
	"strings"

	"copsh/internal/sys/cmdline"
)

// The limits on what is shown.
const (
	maxPlaces      = 5 // other than those in tests
	maxTests       = 3
	maxDefinitions = 12

	linesAround       = 4  // before a place, and again after it
	maxEnclosingLines = 25 // of a function that is shown whole because a place is in it
	maxTypeLines      = 12 // of the start of a longer class
)

// maxOutputBytes is how much of the end of an output is searched. It is about as much as a model is shown.
const maxOutputBytes = 8000

// A place is a line of a file, counted from 1.
type place struct {
	file *file
	line int
}

// Excerpts returns the numbered and masked lines of a project that matter to a command's failure, the most useful
// first. It returns "" if there are none.
func Excerpts(c cmdline.Command, output, projectDir string, mask func(string) string) string {
	p := openProject(c, projectDir)
	if p == nil {
		return ""
	}
	output = output[max(len(output)-maxOutputBytes, 0):]
	g := gatherer{project: p, page: page{mask: mask}}
	places := p.placesIn(output)
	for _, at := range places {
		g.showPlace(at)
	}
	for _, at := range p.testsNamedIn(output, places) {
		g.showPlace(at)
	}
	// What room is left goes to what those definitions call in their turn.
	for _, d := range slices.Clone(g.definitions) {
		g.showUsed(d.file, d.block, d.file.referencesIn(d.block, 0))
	}
	// The last of it goes to their constants, which are short, and are often where the fault is.
	for _, d := range slices.Clone(g.definitions) {
		isOther := func(ref reference) bool { return !ref.isConstant() }
		g.showUsed(d.file, d.block, slices.DeleteFunc(d.file.referencesIn(d.block, 0), isOther))
	}
	return g.page.String()
}

// NamedLines is [Excerpts] with only the lines around the first three places that the output names.
func NamedLines(c cmdline.Command, output, projectDir string, mask func(string) string) string {
	const maxNamedPlaces = 3
	p := openProject(c, projectDir)
	if p == nil {
		return ""
	}
	shown := page{mask: mask}
	var places []place
	for _, at := range p.placesIn(output[max(len(output)-maxOutputBytes, 0):]) {
		if len(places) < maxNamedPlaces && !slices.Contains(places, at) {
			places = append(places, at)
			shown.add(at.file, at.surroundings(), fmt.Sprint("around line ", at.line))
		}
	}
	return shown.String()
}

func (at place) surroundings() span {
	return span{from: max(at.line-linesAround, 1), to: min(at.line+linesAround, len(at.file.lines))}
}

// gatherer chooses what goes on a page.
type gatherer struct {
	*project
	page        page
	places      []place
	tests       []place // where each starts
	definitions []definition
}

func (g *gatherer) showPlace(at place) {
	around := at.surroundings()
	function, isInFunction := at.file.functionAt(at.line)
	if at.file.isTest(function) {
		if !isInFunction {
			// A test may be a plain script.
			function = block{span: span{from: 1, to: len(at.file.lines)}}
		}
		g.showTest(at, function)
		return
	}
	if len(g.places) == maxPlaces || slices.Contains(g.places, at) {
		return
	}
	g.places = append(g.places, at)
	if isInFunction && function.length() <= maxEnclosingLines {
		around = around.joined(function.span)
	}
	g.page.add(at.file, at.file.around(at.line, around), fmt.Sprint("around line ", at.line))
}

func (g *gatherer) showTest(at place, test block) {
	start := place{file: at.file, line: test.from}
	isShown := slices.Contains(g.tests, start)
	if !isShown && len(g.tests) == maxTests || isShown && at.line == test.header {
		return
	}
	if !isShown {
		g.tests = append(g.tests, start)
	}
	test.span = at.file.around(at.line, test.span)
	if g.page.add(at.file, test.span, fmt.Sprint("the test at line ", at.line)) {
		g.showUsed(at.file, test, at.file.referencesIn(test, at.line))
	}
}

// showUsed shows the definitions for some references that a block makes.
func (g *gatherer) showUsed(f *file, user block, refs []reference) {
	for _, ref := range refs {
		if len(g.definitions) >= maxDefinitions || g.page.isFull() || g.isLate() {
			return
		}
		for _, d := range g.definitionsOf(ref, f, user) {
			isSame := func(other definition) bool { return other.file == d.file && other.header == d.header }
			if slices.ContainsFunc(g.definitions, isSame) {
				continue
			}
			shown := d.span
			// The methods that are called are shown by themselves, so little of a long class is needed.
			if d.isType && d.length() > maxEnclosingLines {
				shown.to = shown.from + maxTypeLines
			}
			shown = d.file.around(shown.from, shown)
			label := "the definition of " + d.name
			if shown != d.span {
				label = "the start of " + d.name
			}
			if g.page.add(d.file, shown, label) {
				d.span = shown
				g.definitions = append(g.definitions, d)
			}
		}
	}
}

func hasAnyPrefix(text string, prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(text, prefix) })
}

func first[T any](list []T, n int) []T { return list[:min(len(list), n)] }
