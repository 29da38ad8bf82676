// Package git knows git's complaints.
package git

import (
	"slices"
	"strings"

	"copsh/internal/fix"
)

// Rules are what the plugin offers.
var Rules = []fix.Rule{noUpstream, unknownSubcommand, behindRemote, noSuchBranch}

func says(f fix.Failure, subcommand, expr string) []string {
	if !f.Is("git") || subcommand != "" && !slices.Contains(f.Args, subcommand) {
		return nil
	}
	return f.Says(expr)
}

func noUpstream(f fix.Failure) *fix.Diagnosis {
	advice := says(f, "push", `git push --set-upstream ([^\s-]\S*) ([^\s-]\S*)`)
	if advice == nil {
		return nil
	}
	remote, branch := advice[1], advice[2]
	args := slices.DeleteFunc(slices.Clone(f.Args), func(arg string) bool {
		return arg == remote || arg == "-u" || arg == "--set-upstream"
	})
	return fix.Because("the branch has no upstream", "push it and track it", f.With(append(args, "-u", remote, branch)...))
}

func unknownSubcommand(f fix.Failure) *fix.Diagnosis {
	advice := says(f, "", `git: '(.+)' is not a git command.*\s+The most similar commands? (?:is|are)((?:\n\s+\S+)+)`)
	if advice == nil {
		return nil
	}
	var lines []string
	for name := range strings.FieldsSeq(advice[2]) {
		lines = append(lines, f.Replacing(advice[1], name))
	}
	return fix.Because(advice[1]+" is not a git command", "the command with the nearest name", lines...)
}

func behindRemote(f fix.Failure) *fix.Diagnosis {
	if says(f, "push", `\[rejected\].*\((fetch first|non-fast-forward)\)`) == nil {
		return nil
	}
	global := f.Args[:slices.Index(f.Args, "push")]
	return fix.Because("the remote has commits that you lack", "put yours on top of them",
		f.After(slices.Concat(global, []string{"pull", "--rebase"})...))
}

func noSuchBranch(f fix.Failure) *fix.Diagnosis {
	missing := says(f, "switch", `invalid reference: (\S+)`)
	if missing == nil || !slices.Contains(f.Args, missing[1]) || slices.Contains(f.Args, "-c") {
		return nil
	}
	return fix.Because("there is no branch "+missing[1], "create it", f.Inserting(slices.Index(f.Args, missing[1]), "-c"))
}
