// Package gcloud has the checks and the repair rules for the Google Cloud CLI.
//
// Start at [Plugin]. The rules are in rules.go and properties.go. config.go reads the configurations, and vocabulary.go
// lists the commonest groups and commands.
package gcloud

import (
	"slices"

	"copsh/internal/copilot/rule"
)

// Plugin returns what copsh knows of the Google Cloud CLI.
func Plugin() rule.Plugin {
	known := gcloudVocabulary()
	return rule.Plugin{
		Name:        "gcloud",
		Programs:    []string{"gcloud"},
		Subcommands: known.Subcommands("gcloud"),
		Checks:      []rule.Check{{Name: "gcloud configuration", Matters: usesConfiguration, Run: checkConfiguration}},
		Complete:    completions().Complete,
		Rules: slices.Concat(
			configurationKind().Rules(), propertyRules(), rules(), known.OptionRules("gcloud"),
		),
		Risks:   risks(),
		Targets: targets,
	}
}

// usesConfiguration is false for the commands that may make one.
func usesConfiguration(c rule.Command) bool {
	return c.Is("gcloud") && c.Verb() != "" && !c.HasVerb("config", "init", "auth")
}

// checkConfiguration matters since gcloud takes a configuration that does not exist for an empty one.
func checkConfiguration(c rule.Command) rule.Finding {
	name := configurationOf(c)
	if name == "default" || name == "NONE" {
		return rule.Finding{}
	}
	return configurationKind().Check(c, name)
}
