package kubernetes

import (
	_ "embed" // for subcommands.txt
	"strings"

	"copsh/plugins/internal/complete"
	"copsh/plugins/internal/kubeconfig"
)

//go:embed subcommands.txt
var describedSubcommands string

func completions() complete.Table {
	const takeContext = "use-context|use|delete-context|rename-context|set-context"
	subcommands := complete.Subcommands(describedSubcommands)
	return complete.Table{
		{On: "kubectx", Offer: kubeconfig.OfferContexts},
		{On: "kubens", Offer: kubeconfig.OfferNamespaces},
		{Option: "--context", Offer: kubeconfig.OfferContexts},
		{Option: "-n --namespace", Offer: kubeconfig.OfferNamespaces},
		{Option: "--cluster", Offer: kubeconfig.OfferClusters},
		{Option: "--user", Offer: kubeconfig.OfferUsers},
		{Option: "--kubeconfig -o --output -l --selector -f --filename -k --kustomize"},
		{After: "config " + takeContext + ", config get-contexts ...", Offer: kubeconfig.OfferContexts},
		{After: "config delete-cluster|set-cluster", Offer: kubeconfig.OfferClusters},
		{After: "config delete-user|set-credentials", Offer: kubeconfig.OfferUsers},
		{After: "get|describe|delete|edit|explain|label|annotate|patch", Offer: offerResourceTypes, IsList: true},
		{Offer: complete.All(subcommands, complete.Extensions("kubectl"))},
		{After: "...", Offer: subcommands},
	}
}

func offerResourceTypes(complete.Place) complete.List {
	return complete.Names("resource type", strings.Fields(pluralTypes)...)
}
