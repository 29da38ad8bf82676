// Package plugins lists what copsh knows of each ecosystem: checks to make before a command, and rules to try after
// a failure. Each ecosystem is a package below this one, whose Plugin function is the place to start reading.
// docs/plugins.md shows how to add one.
package plugins

import (
	"sync"

	"copsh/internal/copilot/plugin"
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

// All returns every plugin, in the order in which their rules are tried. The caller must not change the result.
func All() plugin.Set { return all() }

// all is built on first use, so that a script does not pay for it. The rules of files apply to any program, and so
// come last.
var all = sync.OnceValue(func() plugin.Set {
	return plugin.Set{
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
