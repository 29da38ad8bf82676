package repair

import (
	"path/filepath"
	"slices"
	"strings"

	"copsh/interp/parse"

	"copsh/internal/copilot/rule"
	"copsh/internal/plaintext"
)

// Verifying returns a line that proves itself. A rule's always does: it is the failed line mended, or ends by
// running it again. One from elsewhere that only prepares the ground gets the failed line after it.
func Verifying(f rule.Failure, line string) string {
	file := parse.Tree(line)
	if len(f.Args) == 0 || file == nil || len(file.Stmts) == 0 || f.NotFound() && !plaintext.Mentions(line, f.Args[0]) {
		return line
	}
	name := filepath.Base(f.Unwrapped().Args[0])
	verb := f.Unwrapped().Verb()
	for _, step := range Suspects(rule.Failure{Command: f.Command, Shell: f.Shell, Line: line, Status: 2}) {
		step = step.Unwrapped()
		interprets := step.Is("sh", "bash", "python", "node") && filepath.Base(step.Verb()) == name
		if interprets || step.Is(name) && (step.Verb() == verb || !slices.Contains(f.Shell.Subcommands(name), verb)) {
			return line
		}
	}
	// What follows the last statement is a comment, and would hide the failed line.
	whole := strings.TrimRight(line[:file.Stmts[len(file.Stmts)-1].End().Offset()], "; \n") + " && " + f.Line
	if strings.Contains(line, "<<") || parse.Tree(whole) == nil {
		return "{ " + line + "\n} && " + f.Line
	}
	return whole
}
