package php

import (
	"cmp"
	"strings"

	"copsh/plugins/internal/complete"
)

func completions() complete.Table {
	const takePackages = "remove|update|reinstall|show|why|depends|outdated|bump"
	return complete.Table{
		{On: composerPrograms, Option: "-d --working-dir"},
		{On: composerPrograms, After: "run|run-script", Offer: offerScripts},
		{On: composerPrograms, After: takePackages + " ...", Offer: offerPackages},
		{On: composerPrograms, Offer: complete.All(offerScripts, offerCommands)},
	}
}

// offerScripts finds the project's scripts, each with its description or else its body.
func offerScripts(place complete.Place) (list complete.List) {
	p := readProject(place.Command)
	for _, name := range p.scripts() {
		body := strings.Join(complete.Strings(p.Scripts[name]), "; ")
		list = append(list, complete.Names(cmp.Or(p.Descriptions[name], body), name)...)
	}
	return list
}

func offerPackages(place complete.Place) (list complete.List) {
	p := readProject(place.Command)
	for _, name := range p.packages() {
		list = append(list, complete.Names(cmp.Or(p.Require[name], p.RequireDev[name]), name)...)
	}
	return list
}

func offerCommands(complete.Place) complete.List {
	return complete.Names("subcommand of composer", strings.Fields(composerCommands)...)
}
