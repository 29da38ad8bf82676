package gcloud

import (
	"cmp"

	"copsh/plugins/internal/complete"
)

func completions() complete.Table {
	return complete.Table{
		{Option: "--configuration", Offer: offerConfigurations},
		{After: "config configurations activate|describe|delete|rename", Offer: offerConfigurations},
	}
}

// offerConfigurations finds the configurations, with the project of each.
func offerConfigurations(p complete.Place) (list complete.List) {
	for _, name := range configurations(p.Command) {
		project := readConfiguration(p.Command, name)["core"]["project"]
		list = append(list, complete.Names(cmp.Or(project, "no project"), name)...)
	}
	return list
}
