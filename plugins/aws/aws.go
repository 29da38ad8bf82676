// Package aws has the checks and the repair rules for the AWS CLI, versions 1 and 2.
//
// Start at [Plugin]. The rules are in account.go (profiles, regions and logins), s3.go, parameters.go and commands.go.
// config.go reads the profiles, and vocabulary.go lists the commonest services, operations and options.
package aws

import (
	"slices"

	"copsh/internal/copilot/rule"
)

// Plugin returns what copsh knows of the AWS CLI.
func Plugin() rule.Plugin {
	known := awsVocabulary()
	return rule.Plugin{
		Name:        "aws",
		Programs:    []string{"aws"},
		Subcommands: known.Subcommands("aws"),
		Checks:      []rule.Check{{Name: "AWS profile", Matters: usesProfile, Run: checkProfile}},
		Complete:    completions().Complete,
		Rules: slices.Concat(
			accountRules(), commandRules(), s3Rules(), parameterRules(), known.OptionRules("aws"),
		),
		Risks:   risks(),
		Targets: targets,
	}
}

// usesProfile is false for the commands that may make a profile.
func usesProfile(c rule.Command) bool {
	return c.Is("aws") && c.Verb() != "" && !c.HasVerb("configure", "login") && !c.Has("help")
}

func checkProfile(c rule.Command) rule.Finding {
	// Versions 1 and 2 differ in which of two variables counts.
	isUnclear := profileOption(c) == "" && c.Getenv("AWS_PROFILE") != "" && c.Getenv("AWS_DEFAULT_PROFILE") != ""
	if profileOf(c) == "default" || isUnclear {
		return rule.Finding{}
	}
	return profileKind().Check(c, profileOf(c))
}
