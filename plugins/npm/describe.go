package npm

import (
	"cmp"

	"copsh/internal/copilot/rule"
	"copsh/internal/sys/workdir"
)

// describe tells a model of the package manager, the scripts and the workspaces.
func describe(c rule.Command) []rule.Fact {
	dir := rule.ProjectDir(c, "package.json")
	if dir == "" {
		return nil
	}
	p := readProject(c, dir)
	manager := cmp.Or(p.findLockfile("").manager, "npm")
	facts := []rule.Fact{rule.ProjectFact(c, "Node", dir), rule.NewFact("Package manager", manager)}
	if p.err != nil {
		return append(facts, rule.NewFact("package.json cannot be read", p.err.Error()))
	}

	scripts := rule.Fact{Label: "Scripts, for `" + manager + " run`"}
	commands := stringMap(p.Scripts)
	for _, name := range p.scriptNames() {
		scripts.Items = append(scripts.Items, rule.Item{Name: name, Detail: commands[name]})
	}
	facts = append(facts, scripts, rule.NewFact("Packages of the workspace", p.workspacePackages()...))
	if len(p.dependencies()) > 0 && p.modulesDir() == "" && !p.isPlugAndPlay() {
		facts = append(facts, rule.NewFact("node_modules", "not installed yet"))
	}
	return facts
}

// workspacePackages returns the names of the packages in the usual folders of a workspace.
func (p project) workspacePackages() []string {
	const maxPackages = 30
	root := workdir.Dir(p.dir)
	var names []string
	for _, folder := range []string{"packages", "apps"} {
		for _, entry := range root.List(folder) {
			if len(names) == maxPackages {
				return names
			}
			member := readProject(rule.Command{Dir: root}, root.Path(folder, entry))
			if name, _ := member.Name.(string); name != "" {
				names = append(names, name)
			}
		}
	}
	return names
}
