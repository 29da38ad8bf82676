package repair

import (
	"path/filepath"
	"slices"
	"strings"

	"copsh/internal/copilot/rule"
	"copsh/internal/plaintext"
	"copsh/interp/parse"
)

// WithRetry returns a fix whose success shows that the failure is gone. A rule's fix always does, since it is the
// failed line corrected or ends by running that again. A model's may only prepare the ground, and then gets the failed
// line after it: `npm install` becomes `npm install && npm test`.
func WithRetry(f rule.Failure, fix string) string {
	file := parse.Tree(fix)
	if len(f.Args) == 0 || file == nil || len(file.Stmts) == 0 {
		return fix
	}
	replacesMissingCommand := f.NotFound() && !plaintext.Mentions(fix, f.Args[0])
	if replacesMissingCommand || runsFailedCommand(f, fix) {
		return fix
	}
	// What follows the last statement is a comment, and would hide the failed line.
	end := file.Stmts[len(file.Stmts)-1].End().Offset()
	joined := strings.TrimRight(fix[:end], "; \n") + " && " + f.Line
	// Nothing can follow a here-document or an & on the same line, so such a fix goes in braces.
	if strings.Contains(fix, "<<") || parse.Tree(joined) == nil {
		return "{ " + fix + "\n} && " + f.Line
	}
	return joined
}

// runsFailedCommand reports whether a fix runs the program that failed. A known subcommand has to be the same too.
func runsFailedCommand(f rule.Failure, fix string) bool {
	failed := f.Unwrapped()
	name := filepath.Base(failed.Args[0])
	verb := failed.Verb()
	// The fix is taken apart as if it had failed, with a status that no command gives as an answer.
	const anyError = 2
	for _, step := range findSuspects(rule.Failure{Command: f.Command, Shell: f.Shell, Line: fix, Status: anyError}) {
		step = step.Unwrapped()
		if step.Is("sh", "bash", "python", "node") && filepath.Base(step.Verb()) == name {
			return true
		}
		if step.Is(name) && (step.Verb() == verb || !slices.Contains(f.Shell.Subcommands(name), verb)) {
			return true
		}
	}
	return false
}
