// Package poetry has the checks and the repair rules for Poetry.
//
// Start at [Plugin]. The rules are in rules.go. What Python says under `poetry run` is left to the plugin for Python.
package poetry

import (
	"strings"

	"copsh/internal/copilot/rule"
	"copsh/plugins/internal/pyproject"
)

// Plugin returns what copsh knows of Poetry. It never asks for Poetry's version, since that takes most of a second.
func Plugin() rule.Plugin {
	return rule.Plugin{
		Name:     "poetry",
		Programs: []string{"poetry"},
		Subcommands: []rule.Subcommands{
			{After: "poetry", Words: strings.Fields("install run add remove update lock sync show build publish " +
				"init new check config env cache self source version search list about help")},
			{After: "poetry env", Words: strings.Fields("use info list activate remove")},
			{After: "poetry source", Words: strings.Fields("add show remove")},
			{After: "poetry self", Words: strings.Fields("add install lock show sync update remove")},
			{After: "poetry --", Words: strings.Fields(options)},
		},
		Projects: []rule.Project{{Kind: "Poetry", Markers: []string{"poetry.lock", "poetry.toml"}}},
		Watched:  []string{pyproject.Manifest, "poetry.lock", "poetry.toml"},
		Outline:  pyproject.Outline,
		Checks:   checks(),
		Complete: completions().Complete,
		Rules:    rules(),
	}
}

const options = "--with --without --only --only-root --no-root --extras --all-extras --all-groups --dry-run --group " +
	"--dev --editable --optional --source --lock --tree --latest --outdated --top-level --format --build " +
	"--repository --regenerate --no-interaction --no-cache --directory --project --verbose --quiet --path --list"

func checks() []rule.Check {
	return []rule.Check{
		{Name: "poetry", Required: true, Run: func(c rule.Command) rule.Finding {
			if c.Which("poetry") == "" {
				return rule.Fail("poetry is not installed", "install it with pipx install poetry")
			}
			return rule.Pass("poetry is installed")
		}},
		{Name: "pyproject.toml", Matters: needsProject, Run: func(c rule.Command) rule.Finding {
			return pyproject.CheckManifest(c, "run poetry init")
		}},
		{Name: "package manager", Matters: changesPackages, Run: func(c rule.Command) rule.Finding {
			return pyproject.CheckManager(c, "poetry")
		}},
		{Name: "poetry.lock", Matters: installs, Run: func(c rule.Command) rule.Finding {
			return pyproject.CheckLocked(c, "poetry")
		}},
	}
}

func installs(c rule.Command) bool { return c.Is("poetry") && c.HasVerb("install", "sync") }

func changesPackages(c rule.Command) bool {
	return installs(c) || c.Is("poetry") && c.HasVerb("add", "remove", "update", "lock")
}

func needsProject(c rule.Command) bool {
	return changesPackages(c) || c.Is("poetry") && c.HasVerb("run", "build", "publish", "show", "check")
}
