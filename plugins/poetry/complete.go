package poetry

import (
	_ "embed" // for subcommands.txt

	"copsh/plugins/internal/complete"
	"copsh/plugins/internal/pyproject"
)

//go:embed subcommands.txt
var describedSubcommands string

func completions() complete.Table {
	return complete.Table{
		{Option: "-C --directory -P --project"},
		{Option: "-E --extras", After: "install|sync ...", Offer: pyproject.OfferExtras},
		{Option: "--with --without --only -G --group", Offer: pyproject.OfferGroups, IsList: true},
		{After: "run", Offer: complete.All(pyproject.OfferPrograms, complete.Files)},
		{After: "remove|update|show ...", Offer: pyproject.OfferDependencies},
		{Offer: complete.Subcommands(describedSubcommands)},
	}
}
