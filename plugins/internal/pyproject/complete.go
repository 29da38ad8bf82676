package pyproject

import (
	"cmp"
	"strings"

	"copsh/plugins/internal/complete"
)

// This file has the sources of completions that uv and Poetry share.

// OfferPrograms finds the project's scripts, with the function that each calls, and the programs of its .venv.
func OfferPrograms(place complete.Place) (list complete.List) {
	p := Read(place.Command)
	if p.Dir == "" {
		return nil
	}
	for _, name := range p.Scripts {
		function, _ := p.entryPoints[name].(string)
		list = append(list, complete.Names(cmp.Or(function, "script"), name)...)
	}
	for _, name := range p.Dir.List(".venv/bin") {
		if p.Dir.IsProgram(".venv/bin", name) {
			list = append(list, complete.Names("program in .venv", name)...)
		}
	}
	return list
}

// OfferDependencies finds the packages that the project declares, in the form that the registry gives their names.
func OfferDependencies(place complete.Place) (list complete.List) {
	p := Read(place.Command)
	add := func(description string, packages []string) {
		for _, name := range packages {
			if name != "python" {
				list = append(list, complete.Names(description, strings.ReplaceAll(name, "_", "-"))...)
			}
		}
	}
	add("dependency", p.Dependencies)
	for _, group := range sortedKeys(p.Groups) {
		add("in the group "+group, p.Groups[group])
	}
	for _, extra := range sortedKeys(p.Extras) {
		add("in the extra "+extra, p.Extras[extra])
	}
	return list
}

// OfferExtras finds the project's extras, with their packages.
func OfferExtras(place complete.Place) complete.List { return withPackages(Read(place.Command).Extras) }

// OfferGroups finds the project's groups of dependencies, with their packages.
func OfferGroups(place complete.Place) complete.List { return withPackages(Read(place.Command).Groups) }

func withPackages(sets map[string][]string) (list complete.List) {
	for _, name := range sortedKeys(sets) {
		list = append(list, complete.Names(cmp.Or(strings.Join(sets[name], ", "), "no packages"), name)...)
	}
	return list
}
