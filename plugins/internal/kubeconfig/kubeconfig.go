// Package kubeconfig works out which cluster a command of kubectl or Helm is for, from its options, its variables and
// the kubeconfig files. It runs none of the programs that those name. Start at [Load].
package kubeconfig

import (
	"cmp"
	"path/filepath"
	"slices"

	"go.yaml.in/yaml/v3"

	"copsh/internal/copilot/rule"
	"copsh/plugins/internal/flags"
)

// maxFileBytes keeps a prompt from waiting for a huge file. A cluster with its certificates takes about 6 KiB.
const maxFileBytes = 4 << 20

// Config is the merged content of a command's kubeconfig files, with what the command chooses from it.
type Config struct {
	// Context is the name of the context in use, which need not exist.
	Context string
	// Cluster and Namespace are those that the command names, or else those of the context.
	Cluster, Namespace string
	// The names of all that the files define, and of the namespaces that their contexts name.
	Contexts, Clusters, Users, Namespaces []string
	// Incomplete is set if a file exists that could not be read.
	Incomplete bool

	definedContexts []entry
}

type file struct {
	CurrentContext            string `yaml:"current-context"`
	Contexts, Clusters, Users []entry
}

type entry struct {
	Name    string
	Context struct{ Cluster, Namespace string }
}

// Paths returns the files that a command reads: that of --kubeconfig, or those of KUBECONFIG, or the usual one.
func Paths(c rule.Command) []string {
	if path := flags.Value(c, "--kubeconfig"); path != "" {
		return []string{path}
	}
	if list := c.Getenv("KUBECONFIG"); list != "" {
		return filepath.SplitList(list)
	}
	return []string{filepath.Join(c.Getenv("HOME"), ".kube", "config")}
}

// Load reads the files of a command. Where they disagree, the first wins.
func Load(c rule.Command) Config {
	config := chosenBy(c)
	var contexts []entry
	for _, path := range Paths(c) {
		content, ok := read(c, path)
		config.Incomplete = config.Incomplete || !ok
		config.Context = cmp.Or(config.Context, content.CurrentContext)
		config.Contexts = withNames(config.Contexts, content.Contexts)
		config.Clusters = withNames(config.Clusters, content.Clusters)
		config.Users = withNames(config.Users, content.Users)
		contexts = append(contexts, content.Contexts...)
	}
	config.definedContexts = contexts
	if i := slices.IndexFunc(contexts, func(e entry) bool { return e.Name == config.Context }); i >= 0 {
		config.Cluster = cmp.Or(config.Cluster, contexts[i].Context.Cluster)
		config.Namespace = cmp.Or(config.Namespace, contexts[i].Context.Namespace)
	}
	for _, context := range contexts {
		if context.Context.Namespace != "" {
			config.Namespaces = append(config.Namespaces, context.Context.Namespace)
		}
	}
	return config
}

// chosenBy returns what a command's own options and variables choose.
func chosenBy(c rule.Command) Config {
	namespace := flags.Value(c, "-n", "--namespace")
	if c.Is("helm") {
		return Config{
			Context:   cmp.Or(flags.Value(c, "--kube-context"), c.Getenv("HELM_KUBECONTEXT")),
			Namespace: cmp.Or(namespace, c.Getenv("HELM_NAMESPACE")),
		}
	}
	return Config{Context: flags.Value(c, "--context"), Cluster: flags.Value(c, "--cluster"), Namespace: namespace}
}

// read reports false for a file that exists and cannot be read. One that is missing counts as empty.
func read(c rule.Command, path string) (content file, ok bool) {
	if path == "" || !c.Dir.Exists(path) {
		return file{}, true
	}
	text, err := c.Dir.Load(path)
	if err != nil || len(text) > maxFileBytes {
		return file{}, false
	}
	err = yaml.Unmarshal([]byte(text), &content)
	return content, err == nil
}

func withNames(names []string, entries []entry) []string {
	for _, e := range entries {
		if !slices.Contains(names, e.Name) {
			names = append(names, e.Name)
		}
	}
	return names
}

// Server returns the address that a command gives in place of its cluster's, or "".
func Server(c rule.Command) string {
	if c.Is("helm") {
		return cmp.Or(flags.Value(c, "--kube-apiserver"), c.Getenv("HELM_KUBEAPISERVER"))
	}
	return flags.Value(c, "-s", "--server")
}

// Targets returns the context, the cluster and the namespace that a command acts on.
func Targets(c rule.Command) []rule.Target {
	config := Load(c)
	namespace := rule.Targets("namespace", config.Namespace)
	if flags.Own(c).Has("-A", "--all-namespaces") {
		namespace = nil
	}
	if server := Server(c); server != "" {
		return slices.Concat(rule.Targets("kube server", server), namespace)
	}
	cluster := rule.Targets("kube cluster", config.Cluster)
	if flags.Value(c, "--cluster") != "" {
		return slices.Concat(cluster, namespace)
	}
	if config.Cluster == config.Context {
		cluster = nil
	}
	return slices.Concat(rule.Targets("kube context", config.Context), cluster, namespace)
}
