package repair

import (
	"cmp"
	"slices"

	"copsh/internal/copilot/edit"
	"copsh/internal/copilot/rule"
	"copsh/internal/secret"
	"copsh/internal/sys/cmdline"
	"copsh/internal/sys/workdir"
)

// applyEdits runs the Edits of a rule that matches, and keeps the patches that fit the files. A rule edits neither a
// file of secrets, which its diff would show, nor an installed package.
func applyEdits(r rule.Rule, f rule.Failure, cause string) rule.Diagnosis {
	var found rule.Diagnosis
	for _, patch := range r.Edits(f) {
		project := edit.ProjectAt(f.Command)
		project.IsOffLimits = secret.IsCredentialsFile
		change, err := project.Replace(patch.Replacements...)
		if err != nil || slices.ContainsFunc(change.Names(), workdir.IsInDependency) {
			continue
		}
		fix := WithEdit(f, change)
		fix.Why = cmp.Or(patch.Why, r.Why, "the change that the error suggests")
		fix.Source = rule.FromRule
		found.Cause = cmp.Or(found.Cause, patch.Cause, cause)
		found.Fixes = append(found.Fixes, fix)
	}
	return found
}

// WithEdit returns the fix that applies an edit, and then runs a failed line again. With no line it only edits.
func WithEdit(f rule.Failure, change *edit.Edit) rule.Fix {
	args := append([]string{"copsh", edit.Flag}, change.Args()...)
	fix := rule.Fix{Command: cmdline.Join(args...), Edit: change, AfterEdit: f.Line}
	// The files are named from the step's directory, which an earlier part of the line may go to.
	if beforeStep := f.Preceded(args...).Line; len(f.Args) > 0 && beforeStep != "" {
		fix.Command = beforeStep
	} else if f.Line != "" {
		fix.Command += " && " + f.Line
	}
	return fix
}
