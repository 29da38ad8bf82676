package repair

import "copsh/internal/copilot/rule"

// applyChoices runs the Choices of a rule that matches.
func applyChoices(r rule.Rule, f rule.Failure, cause string) (found rule.Diagnosis) {
	for _, choice := range r.Choices(f) {
		fix := rule.Fix{Command: choice.Line, Why: choice.Why, Risks: choice.Risks, Source: rule.FromRule}
		fix.IsChoice, fix.AsksAgain = true, choice.AsksAgain
		found.Fixes = append(found.Fixes, fix)
		found.Cause = cause
	}
	return found
}
