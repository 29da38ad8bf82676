package kubeconfig

import "copsh/plugins/internal/complete"

// OfferContexts finds the contexts, with the cluster and the namespace of each.
func OfferContexts(p complete.Place) (list complete.List) {
	config := Load(p.Command)
	for _, found := range config.definedContexts {
		description := "cluster " + found.Context.Cluster
		if found.Context.Namespace != "" {
			description += ", namespace " + found.Context.Namespace
		}
		if found.Name == config.Context {
			description = "current, " + description
		}
		list = append(list, complete.Names(description, found.Name)...)
	}
	return list
}

// OfferNamespaces finds the namespaces that the contexts name, and those that every cluster has. Only the cluster
// itself knows the others.
func OfferNamespaces(p complete.Place) (list complete.List) {
	for _, found := range Load(p.Command).definedContexts {
		list = append(list, complete.Names("namespace of "+found.Name, found.Context.Namespace)...)
	}
	return append(list, complete.Names("in every cluster", "default", "kube-system", "kube-public")...)
}

// OfferClusters finds the names of the clusters.
func OfferClusters(p complete.Place) complete.List {
	return complete.Names("cluster", Load(p.Command).Clusters...)
}

// OfferUsers finds the names of the users.
func OfferUsers(p complete.Place) complete.List {
	return complete.Names("user", Load(p.Command).Users...)
}
