// Package deno has the checks and the repair rules for Deno.
//
// Start at [Plugin]. project.go reads deno.json. The rules for permissions and other options are in options.go, those
// for tasks and subcommands in tasks.go, and those that edit a source in edits.go.
package deno

import (
	"maps"
	"slices"
	"strings"

	"copsh/internal/copilot/rule"
	"copsh/internal/sys/probe"
)

const verbs = "run task test add install remove fmt lint check compile serve bench cache coverage doc eval info init " +
	"outdated publish repl upgrade uninstall bundle clean update"

// Plugin returns what copsh knows of Deno.
func Plugin() rule.Plugin {
	return rule.Plugin{
		Name:        "deno",
		Programs:    []string{"deno"},
		Subcommands: []rule.Subcommands{{After: "deno", Words: strings.Fields(verbs)}},
		Projects:    []rule.Project{{Kind: "Deno", Markers: configNames()}},
		Watched:     append(configNames(), "deno.lock"),
		Version:     version,
		Outline:     outline,
		Describe:    describe,
		Checks: []rule.Check{
			{Name: "deno", Required: true, Run: checkInstalled},
			{Name: "deno.json", Matters: usesConfig, Required: true, Run: checkConfig},
			{Name: "permissions", Matters: runsScript, Run: checkPermissions},
		},
		Complete: completions().Complete,
		Rules:    slices.Concat(optionRules(), taskRules(), editRules()),
	}
}

func version(c rule.Command) string {
	return probe.NameWithVersion("deno", probe.Version(c, "deno", "--version"))
}

func outline(c rule.Command) (tasks, dependencies []string) {
	p := findProject(c)
	imports, _ := p.Imports.(map[string]any)
	return p.taskNames(), slices.Sorted(maps.Keys(imports))
}

func describe(c rule.Command) []rule.Fact {
	dir := rule.ProjectDir(c, configNames()...)
	if dir == "" {
		return nil
	}
	p := findProject(c)
	tasks := rule.Fact{Label: "Tasks, for `deno task`"}
	for _, name := range p.taskNames() {
		tasks.Items = append(tasks.Items, rule.Item{Name: name, Detail: p.command(name)})
	}
	return []rule.Fact{rule.ProjectFact(c, "Deno", dir), tasks}
}

func checkInstalled(c rule.Command) rule.Finding {
	return rule.CheckInstalled(c, "deno", "install Deno", "--version")
}

func usesConfig(c rule.Command) bool {
	return c.Is("deno") && c.HasVerb("run", "task", "test", "check", "serve") && !c.Has("--no-config")
}

func checkConfig(c rule.Command) rule.Finding {
	p := findProject(c)
	switch {
	case p.err != nil:
		return rule.Fail(c.Dir.Relative(p.path)+" cannot be read", p.err.Error())
	case p.path != "":
		return rule.Pass("found " + c.Dir.Relative(p.path))
	case c.HasVerb("task") && c.Dir.Above("package.json") == "" && !c.Has("-c", "--config", "--cwd", "--eval"):
		return rule.Fail("there is no deno.json here or above", "change to the project's directory")
	}
	return rule.Finding{}
}

func runsScript(c rule.Command) bool { return c.Is("deno") && c.HasVerb("run", "serve") }

// checkPermissions warns of an option after the script that would have taken a permission away. The script gets it,
// and runs with that permission. Deno itself warns of those that would have given one.
func checkPermissions(c rule.Command) rule.Finding {
	at := scriptIndex(c)
	if at < 0 {
		return rule.Finding{}
	}
	for _, arg := range c.Args[at+1:] {
		name, _, _ := strings.Cut(arg, "=")
		if strings.HasPrefix(name, "--deny-") && isPermission(name) {
			return rule.Fail(name+" follows the script, and so denies nothing", "put it before "+c.Args[at])
		}
	}
	return rule.Finding{}
}
