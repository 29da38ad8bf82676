package rule

import (
	"cmp"
	"slices"
	"strings"

	"copsh/internal/copilot/risk"
)

// Choice is one of the ways out of a failure between which only the user can decide, such as to go on with a merge or
// to abort it. It is right only for the present state of things, so it is never remembered, and never runs unasked.
type Choice struct {
	Line, Why string
	// Risks, if set, take the place of those that the line would be found to have.
	Risks risk.List
	// AsksAgain marks a choice that only shows or opens something. After it, the failure is diagnosed again.
	AsksAgain bool
}

// HasChoices reports whether any of the fixes is a [Choice].
func (d Diagnosis) HasChoices() bool {
	return slices.ContainsFunc(d.Fixes, func(fix Fix) bool { return fix.IsChoice })
}

// Editor returns the start of a command line that opens the user's editor, such as "code --wait", or "" if there is
// none. As for git, the variables hold shell source.
func Editor(sh Shell) string {
	if chosen := strings.TrimSpace(cmp.Or(sh.Get("VISUAL"), sh.Get("EDITOR"))); chosen != "" {
		return chosen
	}
	usual := []string{"editor", "nano", "vi"}
	if i := slices.IndexFunc(usual, sh.IsCommandWord); i >= 0 {
		return usual[i]
	}
	return ""
}

// EditorOperand returns a relative path in a form that no editor takes for a command: ./+x for +x.
func EditorOperand(path string) string {
	if strings.HasPrefix(path, "+") {
		return "./" + path
	}
	return path
}
