// Package npm has the checks and the repair rules for Node projects, and for npm, pnpm and yarn.
//
// Start at [Plugin]. The package nodejs reads package.json and the files around it, and command.go reads a package
// manager's arguments. The checks are listed in checks.go. The rules are in scripts.go, workspaces.go, dialects.go,
// install.go, registry.go and node.go, and those that edit a file in imports.go and typescript.go.
package npm

import (
	"slices"
	"strings"

	"copsh/internal/copilot/rule"
	"copsh/internal/sys/probe"
	"copsh/plugins/internal/nodejs"
)

// Plugin returns what copsh knows of Node.
func Plugin() rule.Plugin {
	return rule.Plugin{
		Name:        "npm",
		Programs:    strings.Fields(managers + " npx node"),
		Subcommands: subcommands(),
		Projects:    []rule.Project{{Kind: "Node", Markers: []string{"package.json"}}},
		Watched:     []string{"package.json", "package-lock.json", "pnpm-lock.yaml", "yarn.lock", ".nvmrc"},
		Version:     func(c rule.Command) string { return probe.NameWithVersion("node", nodeVersion(c)) },
		Outline:     outline,
		Describe:    describe,
		Complete:    completions().Complete,
		Checks:      checks(),
		Rules: slices.Concat(
			importRules(), workspaceRules(), dialectRules(), scriptRules(), installRules(), registryRules(),
			nodeRules(), typeScriptRules(),
		),
		Risks: risks(),
	}
}

func outline(c rule.Command) (scripts, dependencies []string) {
	p := nodejs.Find(c)
	return p.ScriptNames(), p.DependencyNames()
}
