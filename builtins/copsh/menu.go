package copsh

import (
	"maps"
	"slices"
	"strings"

	"copsh/internal/copilot/rule"
	"copsh/internal/term"
	"copsh/interp"
)

// showsMenus reports whether an answer has gone to someone who can choose from it, and not into a pipe.
func (c *Copilot) showsMenus(sh *interp.Shell) bool {
	return c.UI(sh).Keys != nil && sh.UnaryTest('t', "1") && !sh.InProcessSubshell()
}

// choose returns the fix that the user agreed to run, or reports that one of the other items was chosen.
func (c *Copilot) choose(sh *interp.Shell, fixes []rule.Fix, others ...term.Item) (chosen rule.Fix, other bool) {
	var items []term.Item
	for _, f := range fixes {
		item := term.Item{Text: f.Command, Command: true, Risks: f.Risks.Strings(), Verified: f.Verified}
		if len(f.Lent) > 0 {
			names := strings.Join(slices.Sorted(maps.Keys(f.Lent)), ", ")
			item.Remark = "with " + names + " from .env"
			item.IfEdited = "An edited line gets nothing from .env: set " + names + " first."
		} else if f.IsUntried() && f.Source == rule.FromMemory {
			item.Remark = "the model's, from last time"
		}
		items = append(items, item)
	}
	if items = append(items, others...); len(items) == 0 {
		return chosen, false
	}
	u := c.UI(sh)
	i := u.Choose(items)
	if i == term.Dismissed || i >= len(fixes) || !u.ConfirmRisks(fixes[i].Risks.Strings()) {
		return chosen, i >= len(fixes)
	}
	u.Echo(fixes[i].Command)
	return fixes[i], false
}
