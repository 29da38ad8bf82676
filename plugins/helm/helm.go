// Package helm has the checks and the repair rules for Helm.
//
// Start at [Plugin]. The rules are in operands.go (which release and which chart), values.go, templates.go,
// repositories.go and releases.go (what a cluster refuses). chart.go reads a chart, and vocabulary.go lists the
// subcommands and the options. The rules for contexts, namespaces and times are the kubernetes plugin's.
package helm

import (
	"slices"

	"copsh/internal/copilot/rule"
	"copsh/plugins/internal/kubeconfig"
	"copsh/plugins/internal/vocabulary"
)

// Plugin returns what copsh knows of Helm.
func Plugin() rule.Plugin {
	known := helmVocabulary()
	reword := func(f rule.Failure) rule.Lines {
		lines := known.RewordKnown(f)
		// Helm 2 searched the repositories without being told to.
		if words := f.Words(); lines == nil && f.HasVerb("search") && len(words) > 1 && known.Depth(words) == 1 {
			return f.Flagging("repo")
		}
		return lines
	}
	commandRule := vocabulary.CommandRule("helm", `unknown command|unknown (?:shorthand )?flag`, reword)
	return rule.Plugin{
		Name:        "helm",
		Programs:    []string{"helm"},
		Subcommands: known.Subcommands("helm"),
		Projects:    []rule.Project{{Kind: "Helm chart", Markers: []string{chartFile}}},
		Watched:     []string{chartFile, "Chart.lock"},
		Describe:    describe,
		Outline:     outline,
		Checks: []rule.Check{
			{Name: "helm", Required: true, Run: checkInstalled},
			{Name: "chart dependencies", Matters: rendersChart, Required: true, Run: checkDependencies},
			{Name: "kube context", Matters: needsCluster, Run: kubeconfig.CheckContext},
		},
		Complete: completions().Complete,
		Rules: slices.Concat(
			operandRules(), valueRules(), kubeVersionRules(), templateRules(), repositoryRules(), releaseRules(),
			[]rule.Rule{commandRule}, known.OptionRules("helm"),
		),
		Risks:   risks(),
		Targets: kubeconfig.Targets,
	}
}

func checkInstalled(c rule.Command) rule.Finding {
	return rule.CheckInstalled(c, "helm", "see https://helm.sh/docs/intro/install/", "version", "--short")
}

func needsCluster(c rule.Command) bool {
	verbs := []string{"install", "upgrade", "uninstall", "list", "ls", "status", "rollback", "history"}
	return c.Is("helm") && c.HasVerb(verbs...) && !c.Has("--dry-run")
}

func rendersChart(c rule.Command) bool {
	return c.Is("helm") && c.HasVerb("install", "upgrade", "template", "package") && !c.Has("--dependency-update", "-u")
}
