// Package plugin works with a set of plugins: it chooses among them, runs their checks and finds their projects.
// It knows no particular plugin; those are listed in copsh/plugins. Start at [Set].
package plugin

import (
	"fmt"
	"slices"
	"strings"

	"copsh/internal/copilot/rule"
)

// Set is a list of plugins, in the order in which their rules are tried.
type Set []rule.Plugin

// Named returns the plugins that have the given names, in the order of s. A nil list chooses all of them, and an
// empty one none. A name that no plugin has is an error, but the plugins that were found are still returned.
func (s Set) Named(names []string) (Set, error) {
	var chosen Set
	var known []string
	for _, p := range s {
		known = append(known, p.Name)
		if names == nil || slices.Contains(names, p.Name) {
			chosen = append(chosen, p)
		}
	}
	var err error
	for _, name := range names {
		if !slices.Contains(known, name) {
			err = fmt.Errorf("plugins: there is no %q; choose from %s", name, strings.Join(known, ", "))
		}
	}
	return chosen, err
}

// Owner returns the plugin whose program a command runs, or the zero Plugin if there is none.
func (s Set) Owner(c rule.Command) rule.Plugin {
	for _, p := range s {
		if c.Is(p.Programs...) {
			return p
		}
	}
	return rule.Plugin{}
}

// Subcommands returns the words that may follow some others: after "go", "mod" come "tidy", "init" and so on.
// The caller may change the result.
func (s Set) Subcommands(after ...string) []string {
	prefix := strings.Join(after, " ")
	for _, p := range s {
		for _, list := range p.Subcommands {
			if list.After == prefix {
				return slices.Clone(list.Words)
			}
		}
	}
	return nil
}
