package bun

import (
	_ "embed" // for subcommands.txt

	"copsh/plugins/internal/complete"
	"copsh/plugins/internal/nodejs"
)

//go:embed subcommands.txt
var describedSubcommands string

func completions() complete.Table {
	subcommands := complete.Subcommands(describedSubcommands)
	programsOrFiles := complete.All(nodejs.OfferPrograms, complete.Files)
	return complete.Table{
		{Option: "--cwd --env-file --preload"},
		{Option: "--filter -F", Offer: nodejs.OfferMembers},
		{On: "bunx", Offer: nodejs.OfferPrograms},
		{After: "x", Offer: nodejs.OfferPrograms},
		{After: "run", Offer: complete.UntilMatch(nodejs.OfferScripts, programsOrFiles)},
		{After: "remove|rm|update|outdated|why|patch ...", Offer: nodejs.OfferDependencies},
		{Offer: complete.UntilMatch(complete.All(nodejs.OfferScripts, subcommands), programsOrFiles)},
	}
}
