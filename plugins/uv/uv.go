// Package uv has the checks and the repair rules for uv.
//
// Start at [Plugin]. rules.go has the rules, and words.go the fixes for the words of pip, Poetry and npm. What
// Python says under `uv run` is left to the plugin for Python.
package uv

import (
	"strings"

	"copsh/internal/copilot/rule"
	"copsh/internal/sys/probe"
	"copsh/plugins/internal/pyproject"
)

// Plugin returns what copsh knows of uv.
func Plugin() rule.Plugin {
	return rule.Plugin{
		Name:     "uv",
		Programs: []string{"uv", "uvx"},
		Subcommands: []rule.Subcommands{
			{After: "uv", Words: strings.Fields("run sync add remove lock init pip venv python tool build publish " +
				"export tree version format cache self auth help")},
			{After: "uv pip", Words: strings.Fields("install uninstall list freeze show compile sync tree check")},
			{After: "uv python", Words: strings.Fields("install list pin find dir upgrade uninstall")},
			{After: "uv tool", Words: strings.Fields("install run list upgrade uninstall dir update-shell")},
			{After: "uv cache", Words: strings.Fields("dir clean prune")},
		},
		Projects: []rule.Project{{Kind: "uv", Markers: []string{"uv.lock", "uv.toml"}}},
		Watched:  []string{pyproject.Manifest, "uv.lock", "uv.toml", ".python-version"},
		Version: func(c rule.Command) string {
			return probe.NameWithVersion("uv", probe.Version(c, "uv", "--version"))
		},
		Outline:  pyproject.Outline,
		Checks:   checks(),
		Complete: completions().Complete,
		Rules:    rules(),
	}
}

func checks() []rule.Check {
	return []rule.Check{
		{Name: "uv", Required: true, Run: func(c rule.Command) rule.Finding {
			return rule.CheckInstalled(c, "uv", "install uv", "--version")
		}},
		{Name: "pyproject.toml", Matters: needsProject, Run: func(c rule.Command) rule.Finding {
			return pyproject.CheckManifest(c, "run uv init")
		}},
		{Name: "package manager", Matters: needsProject, Run: func(c rule.Command) rule.Finding {
			return pyproject.CheckManager(c, "uv")
		}},
		{Name: "uv.lock", Matters: keepsLockfile, Run: func(c rule.Command) rule.Finding {
			return pyproject.CheckLocked(c, "uv")
		}},
	}
}

func needsProject(c rule.Command) bool {
	return c.Is("uv") && c.HasVerb("sync", "lock", "add", "remove", "export", "tree") && !c.Has("--script")
}

// keepsLockfile reports whether a command installs from uv.lock as it is. Any other brings that up to date by itself.
func keepsLockfile(c rule.Command) bool {
	return c.Is("uv") && c.HasVerb("sync", "run") && c.Has("--locked", "--frozen") && !c.Has("--script")
}
