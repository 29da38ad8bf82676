package npm

import (
	_ "embed" // for subcommands.txt

	"copsh/plugins/internal/complete"
	"copsh/plugins/internal/nodejs"
)

//go:embed subcommands.txt
var describedSubcommands string

func completions() complete.Table {
	subcommands := complete.Subcommands(describedSubcommands)
	scriptsAndSubcommands := complete.All(nodejs.OfferScripts, subcommands)
	const aboutDependencies = "uninstall|un|remove|rm|r|unlink|update|up|upgrade|outdated|why|explain|ls|list|rebuild"
	return complete.Table{
		{Option: "--prefix --dir --cwd -C --loglevel --registry"},
		{On: "npm npx", Option: "-w --workspace", Offer: nodejs.OfferMembers},
		{On: "pnpm", Option: "--filter -F", Offer: nodejs.OfferMembers},
		{On: "yarn", After: "workspace", Offer: nodejs.OfferMembers},
		{On: "npx", Option: "-p --package"},
		{On: "npx", Offer: nodejs.OfferPrograms},
		{On: managers, After: "exec|x", Offer: nodejs.OfferPrograms},
		{On: managers, After: "run|run-script", Offer: nodejs.OfferScripts},
		{On: "yarn", After: "workspace *, workspace * run, workspaces run", Offer: nodejs.OfferScripts},
		{On: managers, After: aboutDependencies + " ...", Offer: nodejs.OfferDependencies},
		{On: "yarn", After: "workspace * remove|up|upgrade ...", Offer: nodejs.OfferDependencies},
		{On: "pnpm yarn", Offer: complete.UntilMatch(scriptsAndSubcommands, nodejs.OfferPrograms)},
		{On: managers, After: "...", Offer: subcommands},
	}
}
