// Package systemd has the checks and the repair rules for systemctl, journalctl and service. It reads unit files, and
// never asks systemd itself.
//
// Start at [Plugin]. units.go finds the units that exist. The rules for a unit's name are in names.go, those for
// journalctl in journal.go, and the rest in rules.go. Every rule has examples in plugins/testdata/systemd.txt.
package systemd

import (
	"os"
	"slices"
	"strings"

	"copsh/internal/copilot/rule"
)

// unitVerbs returns the subcommands of systemctl that take units.
func unitVerbs() []string {
	return strings.Fields("start stop restart reload status enable disable mask unmask is-active is-enabled " +
		"is-failed cat show edit kill reenable try-restart reload-or-restart reset-failed list-dependencies")
}

// Plugin returns what copsh knows of systemd.
func Plugin() rule.Plugin {
	const (
		otherVerbs     = "daemon-reload list-units list-unit-files list-timers list-sockets get-default set-default"
		options        = "--user --now --all --type --state --failed --no-pager --full --quiet --global --property"
		journalOptions = "--unit --user --user-unit --follow --since --until --lines --boot --priority --reverse " +
			"--no-pager --output --grep --identifier --dmesg --disk-usage --list-boots"
	)
	return rule.Plugin{
		Name:     "systemd",
		Programs: []string{"systemctl", "journalctl", "service"},
		Subcommands: []rule.Subcommands{
			{After: "systemctl", Words: append(unitVerbs(), strings.Fields(otherVerbs)...)},
			{After: "systemctl --", Words: strings.Fields(options)},
			{After: "journalctl --", Words: strings.Fields(journalOptions)},
		},
		Checks:   []rule.Check{{Name: "unit", Matters: startsUnit, Run: checkMasked}},
		Complete: completions().Complete,
		Rules:    slices.Concat(commandRules(), nameRules(), stateRules(), journalRules()),
		Risks:    risks(),
	}
}

func startsUnit(c rule.Command) bool {
	return c.Is("systemctl") && c.HasVerb("start", "restart", "enable") && !isRemote(c)
}

// checkMasked finds a unit whose file is a link to /dev/null.
func checkMasked(c rule.Command) rule.Finding {
	for _, name := range c.Words()[1:] {
		// A file that is no link has no target.
		target, _ := os.Readlink(unitFile(c, isForUser(c), name))
		if target == os.DevNull {
			return rule.Fail(withSuffix(name)+" is masked", "if it is meant to run, systemctl unmask it first")
		}
	}
	return rule.Finding{}
}
