// Package rust knows cargo.
package rust

import (
	"slices"
	"strings"

	"copsh/internal/fix"
)

// Checks and Rules are what the plugin offers.
var (
	Checks = []fix.Check{checkManifest}
	Rules  = []fix.Rule{unknownSubcommand, missingCrate}
)

var needsManifest = []string{"build", "b", "check", "c", "run", "r", "test", "t", "bench", "doc", "clippy"}

func checkManifest(c fix.Command) []fix.Warning {
	redirected := slices.ContainsFunc(c.Args, func(arg string) bool {
		return strings.HasPrefix(arg, "--manifest-path") || arg == "--help" || arg == "-h"
	})
	if !c.Is("cargo") || len(c.Args) < 2 || !slices.Contains(needsManifest, c.Args[1]) || redirected || c.Above("Cargo.toml") != "" {
		return nil
	}
	return []fix.Warning{{Message: "there is no Cargo.toml here or above", Hint: "change to the crate's directory, or run cargo init"}}
}

func unknownSubcommand(f fix.Failure) *fix.Diagnosis {
	if !f.Is("cargo") {
		return nil
	}
	advice := f.Says("no such (?:sub)?command: `(.+)`\\s+.*(?:Did you mean|similar name exists:) `(.+)`")
	if advice == nil {
		return nil
	}
	return fix.Because(advice[1]+" is not a cargo command", "the command with the nearest name", f.Replacing(advice[1], advice[2]))
}

func missingCrate(f fix.Failure) *fix.Diagnosis {
	if !f.Is("cargo") {
		return nil
	}
	advice := f.Says("use `cargo add (\\w[\\w-]*)`")
	if advice == nil {
		return nil
	}
	return fix.Because("the crate "+advice[1]+" is not a dependency", "add it", f.After(f.Args[0], "add", advice[1]))
}
