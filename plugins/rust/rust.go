// Package rust has the checks and the repair rules for cargo and rustc.
//
// Start at [Plugin]. The checks are in checks.go and most rules in rules.go, with their longer fixes in fixes.go.
// words.go, toolchain.go and workspace.go have the rest. All use manifest.go, which reads Cargo.toml and finds a
// crate's workspace and targets. edits.go and helps.go turn rustc's suggestions into edits, once diagnostics.go has
// read them.
package rust

import (
	"maps"
	"slices"
	"strings"

	"copsh/internal/copilot/rule"
	"copsh/internal/sys/probe"
)

// Plugin returns what copsh knows of Rust.
func Plugin() rule.Plugin {
	const (
		verbs   = "build run test check bench doc clippy fmt new init add update install tree clean publish search"
		options = "--release --workspace --all-features --all-targets --features --bin --lib --example " +
			"--offline --locked --verbose --quiet --version"
	)
	return rule.Plugin{
		Name:     "rust",
		Programs: []string{"cargo", "rustc", "rustup"},
		Subcommands: []rule.Subcommands{
			{After: "cargo", Words: strings.Fields(verbs)},
			{After: "rustup", Words: strings.Fields("update default toolchain target component override show doc")},
			{After: "cargo --", Words: strings.Fields(options)},
		},
		Projects: []rule.Project{{Kind: "Rust", Markers: []string{"Cargo.toml"}}},
		Watched:  []string{"Cargo.toml", "Cargo.lock", "rust-toolchain.toml"},
		Version:  func(c rule.Command) string { return probe.NameWithVersion("rustc", rustcVersion(c)) },
		Outline:  outline,
		Describe: describe,
		Checks:   checks(),
		Complete: completions().Complete,
		Rules:    slices.Concat(wordRules(), toolchainRules(), workspaceRules(), rules(), editRules()),
		Risks:    risks(),
	}
}

func outline(c rule.Command) (scripts, dependencies []string) {
	crate := manifestIn(c, crateDir(c))
	return nil, slices.Sorted(maps.Keys(crate.Dependencies))
}

// describe tells a model of the crate, and of what cargo's options can name in it.
func describe(c rule.Command) []rule.Fact {
	dir := rule.ProjectDir(c, "Cargo.toml")
	if dir == "" {
		return nil
	}
	crate := manifestIn(c, dir)
	root := c.Dir.In(dir)
	binaries := rule.NamesIn(root.In("src/bin"), ".rs")
	for _, binary := range crate.Bin {
		if !slices.Contains(binaries, binary.Name) {
			binaries = append(binaries, binary.Name)
		}
	}
	facts := []rule.Fact{
		rule.ProjectFact(c, "Rust, Cargo", dir),
		rule.NewFact("Crate", crate.packageName()),
		rule.NewFact("Binaries, for --bin", binaries...),
		rule.NewFact("Examples, for --example", rule.NamesIn(root.In("examples"), ".rs")...),
		rule.NewFact("Features", slices.Sorted(maps.Keys(crate.Features))...),
	}
	if crate.Workspace != nil {
		facts = append(facts, rule.NewFact("Members of the workspace", crate.Workspace.Members...))
	}
	return facts
}
