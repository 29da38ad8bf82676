package deno

import (
	"cmp"
	_ "embed" // for subcommands.txt
	"slices"

	"copsh/plugins/internal/complete"
	"copsh/plugins/internal/nodejs"
)

//go:embed subcommands.txt
var describedSubcommands string

func completions() complete.Table {
	return complete.Table{
		{Option: "-c --config --cwd --filter"},
		{After: "task", Offer: offerTasks},
		{After: "run", Offer: complete.All(offerTasks, complete.Files)},
		{After: "remove|update|outdated|why ...", Offer: offerImports},
		{Offer: complete.UntilMatch(complete.Subcommands(describedSubcommands), complete.Files)},
	}
}

// offerTasks finds the tasks of deno.json and the scripts of package.json, with their bodies.
func offerTasks(place complete.Place) (list complete.List) {
	p := findProject(place.Command)
	tasks, _ := p.Tasks.(map[string]any)
	for _, name := range p.taskNames() {
		description := cmp.Or(nodejs.StringMap(tasks[name])["description"], p.command(name), "task")
		list = append(list, complete.Names(description, name)...)
	}
	return append(list, nodejs.OfferScripts(place)...)
}

func offerImports(place complete.Place) complete.List {
	imports := nodejs.StringMap(findProject(place.Command).Imports)
	return slices.Concat(complete.Sorted(imports), nodejs.OfferDependencies(place))
}
