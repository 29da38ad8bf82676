package systemd

import (
	"cmp"
	"slices"
	"strings"

	"copsh/internal/copilot/rule"
	"copsh/plugins/internal/complete"
)

func completions() complete.Table {
	return complete.Table{
		{On: "systemctl", Option: "-t --type --state -p --property -s --signal -o --output -n --lines --root"},
		{On: "systemctl", After: strings.Join(unitVerbs(), "|") + " ...", Offer: offerUnits},
		{On: "journalctl", Option: "-u --unit", Offer: offerUnits},
	}
}

// offerUnits finds the units that have files, with their descriptions, and those that systemd has noted as running.
func offerUnits(p complete.Place) (list complete.List) {
	if isRemote(p.Command) {
		return nil
	}
	for _, dir := range unitDirs(p.Command, isForUser(p.Command)) {
		for _, name := range p.Dir.List(dir) {
			// A name such as getty@.service is that of a template.
			if hasSuffix(name) && !strings.Contains(name, "@.") {
				list = append(list, complete.Names(describeUnit(p.Dir.Head(dir+"/"+name)), name)...)
			}
		}
	}
	runtimeDir := rule.Either(isForUser(p.Command), p.Getenv("XDG_RUNTIME_DIR"), p.Value("--root")+"/run")
	for _, link := range p.Dir.NamesStarting(runtimeDir+"/systemd/units", "invocation:") {
		list = append(list, complete.Names("running unit", strings.TrimPrefix(link, "invocation:"))...)
	}
	slices.SortStableFunc(list, complete.ByName)
	return list
}

func describeUnit(text string) string {
	_, rest, _ := strings.Cut(text, "\nDescription=")
	description, _, _ := strings.Cut(rest, "\n")
	return cmp.Or(description, "unit")
}
