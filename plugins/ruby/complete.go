package ruby

import (
	"cmp"
	"strings"

	"copsh/plugins/internal/complete"
)

func completions() complete.Table {
	return complete.Table{
		{On: "rake", Option: "-f --rakefile -C --directory"},
		{On: "rake", After: "...", Offer: offerTasks},
		{On: "bundle", After: "exec rake ...", Offer: offerTasks},
		{On: "bundle", After: "remove|update|info|open|outdated ...", Offer: offerGems},
		{On: "rails", Offer: complete.All(offerTasks, offerRailsCommands)},
	}
}

// offerTasks finds the tasks that the project's own files spell out. Those that a gem defines cannot be known.
func offerTasks(p complete.Place) (list complete.List) {
	for _, found := range readTasks(p.In(p.Value("-C", "--directory"))) {
		list = append(list, complete.Names(cmp.Or(found.description, "task"), found.name)...)
	}
	return list
}

func offerGems(p complete.Place) complete.List {
	return complete.Names("gem of the Gemfile", declaredGems(p.Command)...)
}

func offerRailsCommands(complete.Place) complete.List {
	return complete.Names("subcommand of rails", strings.Fields(railsCommands)...)
}
