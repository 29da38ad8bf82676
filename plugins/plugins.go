// Package plugins lists what copsh knows of each ecosystem: checks before a command, and rules after a failure.
package plugins

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"copsh/internal/copilot/rule"
	"copsh/plugins/compilers"
	"copsh/plugins/docker"
	"copsh/plugins/files"
	"copsh/plugins/git"
	"copsh/plugins/golang"
	"copsh/plugins/makefile"
	"copsh/plugins/npm"
	"copsh/plugins/python"
	"copsh/plugins/rust"
)

// all is in the order in which rules are asked. Those of files serve any program, and so come last.
// It is built on first use, so that a script does not pay for it.
var all = sync.OnceValue(func() Set {
	return Set{
		npm.Plugin(),
		docker.Plugin(),
		git.Plugin(),
		rust.Plugin(),
		golang.Plugin(),
		python.Plugin(),
		makefile.Plugin(),
		compilers.Plugin(),
		files.Plugin(),
	}
})

// Set is some plugins.
type Set []rule.Plugin

// Named returns the plugins with the given names, or all for nil. The error names any that does not exist.
func Named(names []string) (set Set, err error) {
	var known []string
	for _, p := range all() {
		if known = append(known, p.Name); names == nil || slices.Contains(names, p.Name) {
			set = append(set, p)
		}
	}
	for _, name := range names {
		if !slices.Contains(known, name) {
			err = fmt.Errorf("plugins: there is no %q; choose from %s", name, strings.Join(known, ", "))
		}
	}
	return set, err
}

// Owner returns the plugin whose program a command runs, or one with no name.
func (s Set) Owner(c rule.Command) rule.Plugin {
	if i := slices.IndexFunc(s, func(p rule.Plugin) bool { return c.Is(strings.Fields(p.Programs)...) }); i >= 0 {
		return s[i]
	}
	return rule.Plugin{}
}

// Subcommands returns the words that may follow some others.
func (s Set) Subcommands(after ...string) []string {
	for _, p := range s {
		for _, entry := range p.Subcommands {
			if entry[0] == strings.Join(after, " ") {
				return strings.Fields(entry[1])
			}
		}
	}
	return nil
}
