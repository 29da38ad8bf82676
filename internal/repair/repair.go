// Package repair decides whether a failure deserves help, and gathers the fixes for it.
package repair

import (
	"cmp"
	"slices"
	"syscall"

	"copsh/internal/fix"
	"copsh/internal/risk"
)

// maxFixes leaves the menu's last two digits for its other entries.
const maxFixes = 7

// The statuses of a program that the user ended or stopped, or whose reader went away.
var deliberate = []int{
	128 + int(syscall.SIGINT), 128 + int(syscall.SIGPIPE), 128 + int(syscall.SIGTERM),
	128 + int(syscall.SIGSTOP), 128 + int(syscall.SIGTSTP), 128 + int(syscall.SIGTTIN), 128 + int(syscall.SIGTTOU),
}

// answering are the programs whose status 1 means "no".
var answering = []string{
	"grep", "egrep", "fgrep", "zgrep", "rg", "ag", "diff", "cmp", "test", "[", "false", "which", "type", "command",
	"pgrep", "pidof", "pkill", "expr", "let", "read", "shopt", "exit", "logout",
}

// Deserves reports whether a nonzero status is an error, and not an answer or the user's own doing.
func Deserves(f fix.Failure) bool {
	asksGit := f.Is("git") && slices.ContainsFunc(f.Args, func(arg string) bool {
		return arg == "grep" || arg == "--exit-code" || arg == "--quiet" || arg == "--is-ancestor"
	})
	return f.Status != 0 && !slices.Contains(deliberate, f.Status) && (f.Status != 1 || !f.Is(answering...) && !asksGit)
}

// Diagnose asks each rule, and returns the first cause with all the fixes.
func Diagnose(f fix.Failure, rules []fix.Rule) fix.Diagnosis {
	var all fix.Diagnosis
	for _, rule := range rules {
		if d := rule(f); d != nil {
			all.Cause, all.Fixes = cmp.Or(all.Cause, d.Cause), append(all.Fixes, d.Fixes...)
		}
	}
	all.Fixes = Vet(all.Fixes, f.Line)
	return all
}

// Vet keeps the fixes that parse, once each, leaves out the lines that have been tried, and marks the risks.
func Vet(fixes []fix.Fix, tried ...string) []fix.Fix {
	kept := []fix.Fix{}
	seen := slices.Clone(tried)
	for _, f := range fixes {
		if file := fix.Parse(f.Command); file != nil && len(file.Stmts) > 0 && !slices.Contains(seen, f.Command) && len(kept) < maxFixes {
			f.Risks = risk.Of(f.Command)
			kept, seen = append(kept, f), append(seen, f.Command)
		}
	}
	return kept
}
