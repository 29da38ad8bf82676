package helm

import (
	_ "embed" // for subcommands.txt

	"copsh/plugins/internal/complete"
	"copsh/plugins/internal/kubeconfig"
)

//go:embed subcommands.txt
var describedSubcommands string

func completions() complete.Table {
	return complete.Table{
		{Option: "--kube-context", Offer: kubeconfig.OfferContexts},
		{Option: "-n --namespace", Offer: kubeconfig.OfferNamespaces},
		{After: "...", Offer: complete.Subcommands(describedSubcommands)},
	}
}
