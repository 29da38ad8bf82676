package secret

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"mvdan.cc/sh/v3/syntax"

	"copsh/interp/parse"
)

var variable = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\$(?:\{(\w+)\}|(\w+))`) })

func nameOf(reference string) string { return strings.Trim(reference, "${}") }

// Mentioned returns the names of the variables that a text refers to.
func Mentioned(text string) (names []string) {
	for _, reference := range variable().FindAllString(text, -1) {
		if !slices.Contains(names, nameOf(reference)) {
			names = append(names, nameOf(reference))
		}
	}
	return names
}

// Assume tells the masker of a text that was masked earlier, in which each name that it knows stands for a secret.
func (m *Masker) Assume(masked string) {
	for _, name := range Mentioned(masked) {
		if slices.ContainsFunc(m.known, func(e entry) bool { return e.name == name }) {
			m.standing = append(m.standing, name)
		}
	}
}

// StandIn returns the first thing in a text that has stood in for a secret, or "".
func (m *Masker) StandIn(text string) string {
	if strings.Contains(text, Placeholder) {
		return Placeholder
	}
	for _, name := range Mentioned(text) {
		if slices.Contains(m.standing, name) {
			return "$" + name
		}
	}
	return ""
}

// Restore makes a command that was written from masked text fit to run: a name that stands for a secret is taken
// out of single quotes. It reports false if a stand-in would still be used as it is.
func (m *Masker) Restore(command string) (restored string, ok bool) {
	if standIn := m.StandIn(command); standIn == "" || standIn == Placeholder {
		return command, standIn == ""
	}
	file := parse.Tree(command)
	if file == nil {
		return command, false
	}
	var quotes []*syntax.SglQuoted
	for node := range syntax.Preorder(file) {
		switch n := node.(type) {
		case *syntax.Lit:
			// An escaped dollar sign, or a here-document that is not expanded.
			if m.StandIn(n.Value) != "" {
				return command, false
			}
		case *syntax.SglQuoted:
			if quotes = append(quotes, n); n.Dollar && m.StandIn(n.Value) != "" {
				return command, false
			}
		}
	}
	slices.SortFunc(quotes, func(a, b *syntax.SglQuoted) int { return int(b.Pos().Offset()) - int(a.Pos().Offset()) })
	for _, q := range quotes {
		if from, to := q.Pos().Offset(), q.End().Offset(); m.StandIn(q.Value) != "" {
			opened := variable().ReplaceAllStringFunc(command[from:to], func(reference string) string {
				if m.StandIn(reference) == "" {
					return reference
				}
				return `'"` + reference + `"'`
			})
			command = command[:from] + strings.ReplaceAll(opened, "''", "") + command[to:]
		}
	}
	return command, true
}
