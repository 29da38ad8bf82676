package copilot

import (
	"slices"
	"strings"

	"copsh/internal/fix"
	"copsh/interp"
)

// everyday are the commands that win a tie, unless the history says otherwise.
var everyday = strings.Fields("git ls cd cat grep make mkdir python python3 npm node cargo go docker vim less echo exit clear " +
	"sudo ssh curl find touch tail head cp mv")

// Corrections returns the commands that a name which was not found may be a slip for, the likeliest first.
func Corrections(sh *interp.Shell, name string) []string {
	if strings.Contains(name, "/") {
		return nil
	}
	near := sh.Commands(func(known string) bool { return fix.IsNear(name, known) && !slices.Contains(interp.Keywords(), known) })
	uses := map[string]int{}
	for _, known := range everyday {
		uses[known] = 1
	}
	if len(near) > 1 {
		for _, e := range sh.History.Entries {
			first, _, _ := strings.Cut(e.Line, " ")
			uses[first]++
		}
	}
	slices.Sort(near)
	slices.SortStableFunc(near, func(a, b string) int { return uses[b] - uses[a] })
	return fix.Nearest(name, slices.Compact(near))
}

// misspelt is the rule for a command that was not found.
func misspelt(sh *interp.Shell) fix.Rule {
	return func(f fix.Failure) *fix.Diagnosis {
		if f.Status != 127 || len(f.Args) == 0 || sh.Knows(f.Args[0]) {
			return nil
		}
		var lines []string
		near := Corrections(sh, f.Args[0])
		for _, name := range near[:min(len(near), 3)] {
			lines = append(lines, f.Replacing(f.Args[0], name))
		}
		return fix.Because(f.Args[0]+" was not found", "the command with the nearest name", lines...)
	}
}
