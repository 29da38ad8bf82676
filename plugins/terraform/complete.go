package terraform

import (
	_ "embed" // for subcommands.txt

	"copsh/internal/copilot/rule"
	"copsh/plugins/internal/complete"
)

//go:embed subcommands.txt
var describedSubcommands string

func completions() complete.Table {
	return complete.Table{
		{Option: valueOptions},
		{After: "workspace select|delete", Offer: offerWorkspaces},
		{After: "...", Offer: complete.Subcommands(describedSubcommands)},
	}
}

// offerWorkspaces finds the workspaces whose state is on this machine.
func offerWorkspaces(p complete.Place) (list complete.List) {
	current := workspaceOf(p.Command)
	for _, name := range localWorkspaces(p.Command) {
		list = append(list, complete.Names(rule.Either(name == current, "current workspace", "workspace"), name)...)
	}
	return list
}
