package uv

import (
	_ "embed" // for subcommands.txt

	"copsh/plugins/internal/complete"
	"copsh/plugins/internal/pyproject"
)

//go:embed subcommands.txt
var describedSubcommands string

func completions() complete.Table {
	return complete.Table{
		{Option: "--directory --project --package --python -p --with --env-file -m --module"},
		{Option: "--extra --no-extra --optional", Offer: pyproject.OfferExtras},
		{Option: "--group --no-group --only-group", Offer: pyproject.OfferGroups},
		{On: "uv", After: "run", Offer: complete.All(pyproject.OfferPrograms, complete.Files)},
		{On: "uv", After: "remove ...", Offer: pyproject.OfferDependencies},
		{Offer: complete.Subcommands(describedSubcommands)},
	}
}
