// Package plugins lists what copsh knows of each ecosystem: checks before a command, and rules after a failure.
package plugins

import (
	"fmt"
	"slices"
	"strings"

	"copsh/internal/fix"
	"copsh/plugins/files"
	"copsh/plugins/git"
	"copsh/plugins/npm"
	"copsh/plugins/rust"
)

type plugin struct {
	name   string
	checks []fix.Check
	rules  []fix.Rule
}

var all = []plugin{
	{"npm", npm.Checks, npm.Rules},
	{"git", nil, git.Rules},
	{"rust", rust.Checks, rust.Rules},
	{"files", nil, files.Rules},
}

// Set is the checks and rules of some plugins.
type Set struct {
	Checks []fix.Check
	Rules  []fix.Rule
}

// Named returns the plugins with the given names, or all for nil. The error names any that does not exist.
func Named(names []string) (set Set, err error) {
	var known []string
	for _, p := range all {
		if known = append(known, p.name); names == nil || slices.Contains(names, p.name) {
			set.Checks, set.Rules = append(set.Checks, p.checks...), append(set.Rules, p.rules...)
		}
	}
	for _, name := range names {
		if !slices.Contains(known, name) {
			err = fmt.Errorf("plugins: there is no %q; choose from %s", name, strings.Join(known, ", "))
		}
	}
	return set, err
}
