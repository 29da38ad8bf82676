// Package plugins lists what copsh knows of each ecosystem: checks to make before a command, and rules to try after
// a failure. Each ecosystem is a package below this one, whose Plugin function is the place to start reading.
// docs/plugins.md shows how to add one.
package plugins

import (
	"sync"

	"copsh/internal/copilot/plugin"
	"copsh/plugins/compilers"
	"copsh/plugins/configs"
	"copsh/plugins/docker"
	"copsh/plugins/files"
	"copsh/plugins/formatters"
	"copsh/plugins/git"
	"copsh/plugins/golang"
	"copsh/plugins/makefile"
	"copsh/plugins/npm"
	"copsh/plugins/php"
	"copsh/plugins/python"
	"copsh/plugins/ruby"
	"copsh/plugins/rust"
	"copsh/plugins/terraform"
)

// All returns every plugin, in the order in which their rules are tried. The caller must not change the result.
func All() plugin.Set { return all() }

// all is built on first use, so that a script does not pay for it. A malformed manifest explains whatever its tool
// says, so configs comes first. The rules of files apply to any program's paths, and so come last.
var all = sync.OnceValue(func() plugin.Set {
	return plugin.Set{
		configs.Plugin(),
		npm.Plugin(),
		docker.Plugin(),
		git.Plugin(),
		rust.Plugin(),
		golang.Plugin(),
		python.Plugin(),
		makefile.Plugin(),
		compilers.Plugin(),
		ruby.Plugin(),
		php.Plugin(),
		terraform.Plugin(),
		formatters.Plugin(),
		files.Plugin(),
	}
})
