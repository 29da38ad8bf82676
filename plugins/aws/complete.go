package aws

import (
	"strings"

	"copsh/plugins/internal/complete"
)

func completions() complete.Table {
	return complete.Table{{Option: "--profile", Offer: offerProfiles}}
}

// offerProfiles finds the profiles, and shows nothing of each but its region.
func offerProfiles(p complete.Place) complete.List {
	descriptions := map[string]string{}
	for name, settings := range readProfiles(p.Command) {
		descriptions[name] = strings.TrimSuffix("profile for "+settings["region"], " for ")
	}
	return complete.Sorted(descriptions)
}
