package secret

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"

	"mvdan.cc/sh/v3/syntax"

	"copsh/interp/parse"
)

// variableReference matches $NAME and ${NAME}.
var variableReference = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\$(?:\{(\w+)\}|(\w+))`) })

// VariablesIn returns the names of the variables that a text refers to, once each.
func VariablesIn(text string) []string {
	var names []string
	for _, reference := range variableReference().FindAllString(text, -1) {
		name := strings.Trim(reference, "${}")
		if !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}

// AssumeMasked tells the masker of a text that another has masked. Each name of a secret that the text mentions then
// counts as a stand-in, as if this masker had put it there.
func (m *Masker) AssumeMasked(masked string) {
	for _, name := range VariablesIn(masked) {
		if m.names[name] {
			m.standIns = append(m.standIns, name)
		}
	}
}

// FindStandIn returns something in a text that has been put in the place of a secret: the Placeholder if that is there,
// or else the first such $NAME. It returns "" if there is none.
func (m *Masker) FindStandIn(text string) string {
	if strings.Contains(text, Placeholder) {
		return Placeholder
	}
	for _, name := range VariablesIn(text) {
		if slices.Contains(m.standIns, name) {
			return "$" + name
		}
	}
	return ""
}

func (m *Masker) hasStandIn(text string) bool { return m.FindStandIn(text) != "" }

// Restore makes a command that a model has written from masked text fit to run. The model may have taken $API_TOKEN
// for the secret itself and put it in single quotes, so `'X: $API_TOKEN'` becomes `'X: '"$API_TOKEN"`.
// It reports false if a stand-in would still be used as literal text.
func (m *Masker) Restore(command string) (restored string, ok bool) {
	switch m.FindStandIn(command) {
	case "":
		return command, true
	case Placeholder:
		return command, false
	}
	quotes, ok := m.quotesWithStandIns(command)
	if !ok {
		return command, false
	}
	// An edit moves what comes after it, so the last comes first.
	slices.SortFunc(quotes, func(a, b *syntax.SglQuoted) int { return cmp.Compare(b.Pos().Offset(), a.Pos().Offset()) })
	for _, quote := range quotes {
		from := quote.Pos().Offset()
		to := quote.End().Offset()
		command = command[:from] + m.unquoteStandIns(command[from:to]) + command[to:]
	}
	return command, true
}

// quotesWithStandIns returns the single-quoted parts of a command that hold a stand-in. It reports false if the
// command is invalid, or has a stand-in that is literal in some other way.
func (m *Masker) quotesWithStandIns(command string) (quotes []*syntax.SglQuoted, ok bool) {
	file := parse.Tree(command)
	if file == nil {
		return nil, false
	}
	for node := range syntax.Preorder(file) {
		switch n := node.(type) {
		case *syntax.Lit:
			// The dollar sign is escaped, or stands in a here-document that is not expanded.
			if m.hasStandIn(n.Value) {
				return nil, false
			}
		case *syntax.SglQuoted:
			if !m.hasStandIn(n.Value) {
				continue
			}
			if n.Dollar {
				return nil, false
			}
			quotes = append(quotes, n)
		}
	}
	return quotes, true
}

// unquoteStandIns moves the stand-ins of a single-quoted text into double quotes.
func (m *Masker) unquoteStandIns(quoted string) string {
	opened := variableReference().ReplaceAllStringFunc(quoted, func(reference string) string {
		if !m.hasStandIn(reference) {
			return reference
		}
		return `'"` + reference + `"'`
	})
	return strings.ReplaceAll(opened, "''", "")
}
