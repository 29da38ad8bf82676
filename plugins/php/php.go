// Package php has the checks and the repair rules for PHP, Composer, Laravel's artisan and PHPUnit.
//
// Start at [Plugin]. project.go reads composer.json, and checks.go has the checks. The rules are in run.go,
// composer.go, artisan.go and phpunit.go, and the one that edits a source is in edits.go.
package php

import (
	"slices"
	"strings"

	"copsh/internal/copilot/rule"
	"copsh/internal/sys/probe"
	"copsh/plugins/internal/launched"
)

// composerPrograms are the names that Composer goes by, in the form that a rule's On takes.
const composerPrograms = "composer composer.phar"

const composerCommands = "install update require remove run run-script exec dump-autoload init create-project show " +
	"outdated validate audit config global why why-not depends diagnose licenses search self-update clear-cache " +
	"reinstall bump status check-platform-reqs"

// Plugin returns what copsh knows of PHP.
func Plugin() rule.Plugin {
	return rule.Plugin{
		Name:     "php",
		Programs: strings.Fields(composerPrograms + " php artisan phpunit"),
		Subcommands: []rule.Subcommands{
			{After: "composer", Words: strings.Fields(composerCommands)},
			{After: "php artisan", Words: strings.Fields(artisanCommands)},
			{After: "phpunit --", Words: strings.Fields(phpunitOptions)},
		},
		Projects: []rule.Project{{Kind: "PHP", Markers: []string{"composer.json", "artisan"}}},
		Watched:  []string{"composer.json", "composer.lock"},
		Version:  func(c rule.Command) string { return probe.NameWithVersion("php", phpVersion(c)) },
		Outline:  outline,
		Describe: describe,
		Checks:   checks(),
		Complete: completions().Complete,
		Rules: slices.Concat(
			// These are for any program, since scripts run PHP too.
			[]rule.Rule{{Name: "PHP's missing semicolon", Edits: addSemicolon}, pharRule()},
			runRules(),
			launched.By("php sail composer", slices.Concat(composerRules(), artisanRules(), phpunitRules())),
		),
		Risks: risks(),
	}
}
