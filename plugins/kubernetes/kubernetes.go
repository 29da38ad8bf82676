// Package kubernetes has the checks and the repair rules for kubectl.
//
// Start at [Plugin]. The rules are in a file for each kind of mistake: exec.go (a container's command), manifests.go
// with edits.go, values.go with forms.go (arguments), resources.go (types and names) and cluster.go (contexts,
// namespaces and what a server refuses). vocabulary.go lists the subcommands and the options, and targets.go says what
// a command acts on.
package kubernetes

import (
	"slices"

	"copsh/internal/copilot/rule"
	"copsh/internal/sys/workdir"
	"copsh/plugins/internal/kubeconfig"
)

// Plugin returns what copsh knows of kubectl.
func Plugin() rule.Plugin {
	known := kubectlVocabulary()
	return rule.Plugin{
		Name:        "kubernetes",
		Programs:    []string{"kubectl"},
		Subcommands: known.Subcommands("kubectl"),
		Projects:    []rule.Project{{Kind: "Kustomize", Markers: kustomizationNames()}},
		Watched:     kustomizationNames(),
		Describe:    describe,
		Checks: []rule.Check{
			{Name: "kubectl", Required: true, Run: checkInstalled},
			{Name: "kube context", Matters: needsCluster, Run: kubeconfig.CheckContext},
		},
		Complete:      completions().Complete,
		AlsoCompletes: []string{"kubectx", "kubens"},
		Rules: slices.Concat(
			execRules(), manifestRules(), valueRules(), resourceRules(), commandRules(known),
			known.OptionRules("kubectl"), clusterRules(),
		),
		Risks:   risks(),
		Targets: targets,
	}
}

func kustomizationNames() []string {
	return []string{"kustomization.yaml", "kustomization.yml", "Kustomization"}
}

func hasKustomization(dir workdir.Dir) bool { return dir.FirstOf(kustomizationNames()...) != "" }

func describe(c rule.Command) []rule.Fact {
	dir := rule.ProjectDir(c, kustomizationNames()...)
	if dir == "" {
		return nil
	}
	return []rule.Fact{rule.ProjectFact(c, "Kustomize, for `kubectl apply -k`", dir)}
}

// checkInstalled does not ask for the version, since some builds of kubectl ask the cluster which one to be.
func checkInstalled(c rule.Command) rule.Finding {
	if c.Which("kubectl") == "" && c.Which("kustomize") == "" {
		return rule.Fail("kubectl is not installed", "see https://kubernetes.io/docs/tasks/tools/")
	}
	return rule.Pass(rule.Either(c.Which("kubectl") != "", "kubectl", "kustomize") + " is installed")
}

func needsCluster(c rule.Command) bool {
	verbs := []string{"get", "describe", "apply", "delete", "logs", "exec", "edit", "scale", "rollout", "port-forward"}
	return c.Is("kubectl") && c.HasVerb(verbs...) && !c.Has("--local", "--dry-run")
}
