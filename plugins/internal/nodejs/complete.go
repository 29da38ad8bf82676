package nodejs

import (
	"cmp"
	"path"
	"slices"

	"copsh/internal/sys/workdir"
	"copsh/plugins/internal/complete"
	"copsh/plugins/internal/flags"
)

// This file has the sources of completions that the package managers share.

// chosenPackages returns the packages that a command works on: those of the workspace that it names, or else the one
// around it. Where a name is a pattern, that is all of them.
func chosenPackages(place complete.Place) []Project {
	p := Find(place.Command)
	if !p.IsValid() {
		return nil
	}
	names := flags.Values(place.Command, "--filter", "-F")
	switch {
	case place.Is("npm"):
		names = flags.Values(place.Command, "-w", "--workspace")
	case place.Is("yarn") && place.Word(0) == "workspace":
		names = []string{place.Word(1)}
	case place.Is("pnpm") && place.Has("-w", "--workspace-root"):
		return []Project{p.WorkspaceRoot()}
	}
	if names == nil && !place.Has("--workspaces", "-ws", "--ws", "-r", "--recursive") {
		return []Project{p}
	}
	members := p.WorkspaceRoot().Members()
	var chosen []Project
	for _, member := range members {
		isNamed := func(name string) bool {
			return name == member.PackageName() || name == path.Base(member.PackageName()) ||
				place.Dir.Path(name) == member.Dir
		}
		if slices.ContainsFunc(names, isNamed) {
			chosen = append(chosen, member)
		}
	}
	if chosen == nil {
		return members
	}
	return chosen
}

// OfferScripts finds the scripts that a command could run, with their bodies.
func OfferScripts(place complete.Place) (list complete.List) {
	for _, p := range chosenPackages(place) {
		list = append(list, complete.Sorted(StringMap(p.Scripts))...)
	}
	return list
}

// OfferDependencies finds the packages that a command could update or remove, with their versions.
func OfferDependencies(place complete.Place) (list complete.List) {
	if place.Has("-g", "--global") {
		return nil
	}
	for _, p := range chosenPackages(place) {
		list = slices.Concat(list,
			complete.Labelled("dependency ", complete.Sorted(StringMap(p.ForRunning))),
			complete.Labelled("dev dependency ", complete.Sorted(StringMap(p.ForDevelopment))),
			complete.Labelled("optional dependency ", complete.Sorted(StringMap(p.Optional))),
			complete.Labelled("peer dependency ", complete.Sorted(StringMap(p.Peers))),
		)
	}
	return list
}

// OfferMembers finds the packages of the workspace, with their directories.
func OfferMembers(place complete.Place) (list complete.List) {
	root := Find(place.Command).WorkspaceRoot()
	for _, member := range root.Members() {
		name := cmp.Or(member.PackageName(), "./"+place.Dir.Relative(member.Dir))
		list = append(list, complete.Names(workdir.Dir(root.Dir).Relative(member.Dir), name)...)
	}
	return list
}

// OfferPrograms finds the programs of the installed packages.
func OfferPrograms(place complete.Place) complete.List {
	p := Find(place.Command)
	if p.Dir == "" {
		return nil
	}
	programs := slices.Concat(p.Programs(), p.WorkspaceRoot().Programs())
	return complete.Names("program in node_modules", programs...)
}
