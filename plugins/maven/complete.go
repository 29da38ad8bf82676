package maven

import (
	_ "embed" // for subcommands.txt
	"strings"

	"copsh/plugins/internal/complete"
)

//go:embed subcommands.txt
var describedSubcommands string

func completions() complete.Table {
	return complete.Table{
		{Option: "-f --file -s --settings -T --threads -D --define -l --log-file"},
		{Option: "-P --activate-profiles", Offer: offerProfiles, IsList: true},
		{Option: "-pl --projects -rf --resume-from", Offer: offerModules, IsList: true},
		{After: "...", Offer: complete.UntilMatch(complete.Subcommands(describedSubcommands), offerOtherGoals)},
	}
}

func offerOtherGoals(complete.Place) complete.List {
	phases := complete.Names("phase", strings.Fields(otherPhases)...)
	return append(phases, complete.Names("goal of a plugin", strings.Fields(commonGoals)...)...)
}

func offerProfiles(p complete.Place) complete.List {
	return complete.Names("profile", knownProfiles(p.Command)...)
}

func offerModules(p complete.Place) (list complete.List) {
	top := findPOM(p.Command)
	for _, module := range top.reactor() {
		if module.path != top.path {
			list = append(list, complete.Names("module "+module.artifact(), top.pathOf(module))...)
		}
	}
	return list
}
