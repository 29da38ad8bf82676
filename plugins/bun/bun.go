// Package bun has the checks and the repair rules for Bun.
//
// Start at [Plugin]. The package nodejs reads package.json and the files around it. The rules for scripts and
// subcommands are in scripts.go, and those for packages, tests and bundles in rules.go.
package bun

import (
	"slices"
	"strings"

	"copsh/internal/copilot/rule"
	"copsh/internal/sys/probe"
	"copsh/plugins/internal/nodejs"
)

const (
	verbs = "run test install add remove update build init create x exec link unlink publish outdated audit patch " +
		"info why pm repl upgrade"
	pmVerbs = "ls bin cache pack version pkg hash migrate trust untrusted whoami view scan"
)

// Plugin returns what copsh knows of Bun.
func Plugin() rule.Plugin {
	markers := []string{"bun.lock", "bun.lockb", "bunfig.toml"}
	return rule.Plugin{
		Name:     "bun",
		Programs: []string{"bun", "bunx"},
		Subcommands: []rule.Subcommands{
			{After: "bun", Words: strings.Fields(verbs)},
			{After: "bun pm", Words: strings.Fields(pmVerbs)},
		},
		Projects: []rule.Project{{Kind: "Bun", Markers: markers}},
		Watched:  append([]string{"package.json"}, markers...),
		Version:  version,
		Outline: func(c rule.Command) (scripts, dependencies []string) {
			p := nodejs.Find(c)
			return p.ScriptNames(), p.DependencyNames()
		},
		Describe: func(c rule.Command) []rule.Fact {
			dir := rule.ProjectDir(c, markers...)
			if dir == "" {
				return nil
			}
			return []rule.Fact{rule.ProjectFact(c, "Bun", dir), rule.NewFact("Package manager", "bun")}
		},
		Checks: []rule.Check{
			{Name: "bun", Required: true, Run: checkInstalled},
			{Name: "lockfile", Matters: installs, Run: nodejs.CheckLockfile},
			{Name: "node_modules", Matters: runsDependency, Run: nodejs.CheckModules},
		},
		Complete: completions().Complete,
		Rules:    slices.Concat(testRules(), scriptRules(), packageRules(), bundleRules()),
	}
}

func version(c rule.Command) string {
	return probe.NameWithVersion("bun", probe.Version(c, "bun", "--version"))
}

func checkInstalled(c rule.Command) rule.Finding {
	return rule.CheckInstalled(c, "bun", "install Bun", "--version")
}

// installs reports whether a command installs or removes the project's dependencies.
func installs(c rule.Command) bool {
	return c.Is("bun") && !c.Has("-g", "--global") && c.HasVerb("install", "i", "ci", "add", "remove", "update")
}

// runsDependency reports whether a command runs a script that starts with the program of a dependency. What a source
// imports, Bun installs by itself.
func runsDependency(c rule.Command) bool {
	if !c.Is("bun") || c.Has("--filter", "-F") {
		return false
	}
	name := c.Verb()
	if name == "run" && len(c.Objects()) > 0 {
		name = c.Objects()[0]
	} else if slices.Contains(strings.Fields(verbs), name) {
		return false
	}
	p := nodejs.Find(c)
	program, _, _ := strings.Cut(nodejs.StringMap(p.Scripts)[name], " ")
	return p.Dependencies()[nodejs.PackageOf(program)] != ""
}
