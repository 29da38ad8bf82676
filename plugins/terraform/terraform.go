// Package terraform has the checks and the repair rules for Terraform and OpenTofu.
//
// Start at [Plugin]. The rules are in init.go, arguments.go, variables.go, state.go (workspaces, outputs and addresses)
// and edits.go. workspace.go says where a command works, configuration.go reads the files there, and vocabulary.go
// lists the subcommands and the options. Nothing here runs Terraform, which looks for updates even to give its version.
package terraform

import (
	"slices"
	"strings"

	"copsh/internal/copilot/rule"
	"copsh/internal/sys/cmdline"
	"copsh/plugins/internal/vocabulary"
)

// programs are the commands, in the form that a rule's On takes.
const programs = "terraform tofu"

// Plugin returns what copsh knows of Terraform and OpenTofu.
func Plugin() rule.Plugin {
	known := terraformVocabulary()
	reword := func(f rule.Failure) rule.Lines {
		if words := f.Words(); len(words) == 2 && words[0] == "workspace" && known.Depth(words) == 1 {
			if slices.Contains(localWorkspaces(f.Command), words[1]) {
				return f.Flagging("select")
			}
		}
		return known.RewordKnown(f)
	}
	commandRule := vocabulary.CommandRule(programs, `has no command named|(?m)^(?:Usage: \w+ |Subcommands:)`, reword)
	// This rule is for any program, since wrappers and make run Terraform too.
	editRule := rule.Rule{Name: "Terraform's suggestion", Edits: mendConfiguration}
	return rule.Plugin{
		Name:        "terraform",
		Programs:    strings.Fields(programs),
		Subcommands: known.Subcommands(strings.Fields(programs)...),
		Projects:    []rule.Project{{Kind: "Terraform", Markers: markers()}},
		Watched:     markers(),
		Describe:    describe,
		Checks: []rule.Check{
			{Name: "terraform", Required: true, Run: checkInstalled},
			{Name: "terraform init", Matters: needsInit, Required: true, Run: checkInitialised},
		},
		Complete: completions().Complete,
		Rules: slices.Concat(
			[]rule.Rule{editRule}, initRules(), argumentRules(), variableRules(), stateRules(),
			[]rule.Rule{commandRule}, known.OptionRules(programs),
		),
		Risks:   risks(),
		Targets: targets,
	}
}

// markers are the usual names. Any file that ends in .tf would do for Terraform.
func markers() []string {
	return strings.Fields("main.tf versions.tf providers.tf provider.tf variables.tf terraform.tf main.tofu " +
		".terraform.lock.hcl")
}

// unwrapped returns the output as one line, since Terraform wraps its errors to the terminal's width inside a box.
func unwrapped(f rule.Failure) string {
	return strings.Join(strings.Fields(strings.ReplaceAll(f.Output, "│", " ")), " ")
}

func describe(c rule.Command) []rule.Fact {
	dir := rule.ProjectDir(c, markers()...)
	if dir == "" {
		return nil
	}
	there := rule.Command{Dir: c.Dir.In(dir), Env: c.Env}
	return []rule.Fact{
		rule.ProjectFact(c, "Terraform", dir),
		rule.NewFact("Workspace", workspaceOf(there)),
		rule.NewFact("Variables", declared(there, "variable")...),
		rule.NewFact("Files of variables, for `-var-file`", varFilesBelow(there)...),
	}
}

func checkInstalled(c rule.Command) rule.Finding {
	for program := range strings.FieldsSeq(programs) {
		if c.Which(program) != "" {
			return rule.Pass(program + " is installed")
		}
	}
	return rule.Fail("neither terraform nor tofu is installed", "see https://developer.hashicorp.com/terraform/install")
}

func needsInit(c rule.Command) bool {
	return c.Is("terraform", "tofu") && c.HasVerb("plan", "apply", "destroy", "validate", "import", "refresh")
}

func checkInitialised(c rule.Command) rule.Finding {
	if dataDir(c).Exists(".") {
		return rule.Pass("the directory is initialised")
	}
	// Older versions take the directory of the configuration as an operand.
	if len(objects(c)) > 0 || !needsInstalling(c) {
		return rule.Finding{}
	}
	if len(c.Args) == 0 {
		c.Args = []string{rule.Either(c.Which("terraform") == "" && c.Which("tofu") != "", "tofu", "terraform")}
	}
	return rule.Fail("the directory has not been initialised", "run "+cmdline.Join(sibling(c, "init")...))
}
