package repair

import (
	"path/filepath"
	"slices"
	"strings"

	"copsh/internal/fix"
)

// Verifying returns a line that proves itself. A rule's always does: it is the failed line mended, or ends by
// running it again. One from elsewhere that only prepares the ground gets the failed line after it.
func Verifying(f fix.Failure, line string) string {
	if len(f.Args) == 0 || fix.Parse(line) == nil || f.NotFound() && !fix.Mentions(line, f.Args[0]) {
		return line
	}
	name := filepath.Base(f.Unwrapped().Args[0])
	verb := f.Unwrapped().Verb()
	for _, step := range Suspects(fix.Failure{Command: f.Command, Shell: f.Shell, Line: line, Status: 2}) {
		step = step.Unwrapped()
		interprets := step.Is("sh bash python node") && filepath.Base(step.Verb()) == name
		if interprets || step.Is(name) && (step.Verb() == verb || !slices.Contains(f.Shell.Subcommands(name), verb)) {
			return line
		}
	}
	if whole := strings.TrimRight(line, "; \n") + " && " + f.Line; !strings.Contains(line, "#") && fix.Parse(whole) != nil {
		return whole
	}
	return line
}
