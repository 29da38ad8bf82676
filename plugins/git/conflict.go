package git

import (
	"slices"

	"copsh/internal/copilot/rule"
)

// conflictRules are for a merge, a rebase, a cherry-pick or a revert that has stopped half way. The ways out of
// the conflicts themselves are in resolution.go.
func conflictRules() []rule.Rule {
	return []rule.Rule{
		{
			Name: "resolved but not added", On: "git", Verbs: "commit rebase merge cherry-pick revert",
			Says:  `needs merge|unmerged files|must edit all merge conflicts`,
			Cause: "the resolved files have not been added", Why: "add them",
			Fix: addResolvedFiles,
		},
		{
			Name: "operation not concluded", On: "git",
			Says: `not concluded your|cannot switch branch while|already a rebase-\w+ directory|already in progress|` +
				`local changes would be overwritten by (?:cherry-pick|revert)`,
			Cause: "a merge, a rebase or a pick has not been concluded", Why: "conclude it first",
			Fix: concludeOperation,
		},
		{
			Name: "commit during a merge", On: "git", Verbs: "commit",
			Says:  `cannot do a partial commit during a|in the middle of a .* cannot amend`,
			Cause: "a merge is concluded by one new commit of all that is staged", Why: "make that",
			Fix: func(f rule.Failure) rule.Lines {
				stop := stopOf(f)
				if f.Prints("cannot amend") {
					return rule.When(stop.Operation == "merge" && len(stop.Paths()) == 0, f.Replacing("--amend"))
				}
				return rule.When(len(stop.Undecided()) == 0, f.Flagging("--include"))
			},
		},
		{
			Name: "operation left out", On: "git",
			Says:  "git: '(continue|abort|skip)' is not a git command|unknown option[: `-]+(continue|abort)\\b",
			Cause: "--$1$2 is an option of the command that has stopped", Why: "name that",
			Fix: func(f rule.Failure) rule.Lines {
				operation := operationToName(f)
				return rule.When(operation != "", f.With(gitArgs(f, operation, "--"+f.Match[1]+f.Match[2])...))
			},
		},
		{
			Name: "another operation is under way", On: "git", Verbs: "rebase merge cherry-pick revert",
			Says:  `(?i)no (?:rebase|merge|cherry-pick).* (?:in progress|to abort)`,
			Cause: "what has stopped is another kind of operation", Why: "name that",
			Fix: nameStoppedOperation,
		},
		{
			Name: "continue without dashes", On: "git", Verbs: "rebase merge cherry-pick revert",
			Cause: "that word is an option", Why: "give it its dashes",
			Fix: addDashes,
		},
		{
			Name: "empty pick", On: "git", Verbs: "cherry-pick rebase",
			Says:  `previous cherry-pick is now empty|No changes - did you forget`,
			Cause: "that commit's changes are here already", Why: "skip it",
			Fix: func(f rule.Failure) rule.Lines { return f.With(gitArgs(f, f.Verb(), "--skip")...) },
		},
		{
			Name: "merge without a parent", On: "git", Verbs: "cherry-pick revert",
			Says:  `is a merge but no -m option`,
			Cause: "that commit is a merge", Why: "take its changes against the first parent",
			Fix: rule.Flag("-m", "1"),
		},
		{
			Name: "operation with conflicts", On: "git",
			Says:  `cannot switch branch while|already a rebase-\w+ directory|already in progress`,
			Cause: "a merge, a rebase or a pick has stopped half way; git status says how to go on",
		},
		{
			Name: "conflict", On: "git",
			Says:  `(?m)^CONFLICT |have unmerged files|needs merge|resolve your current index|path '.+' is unmerged`,
			Cause: "there are conflicts to resolve; git status lists them",
		},
	}
}

// addResolvedFiles adds the unmerged files before a commit or a --continue, once none of them has conflict markers.
func addResolvedFiles(f rule.Failure) rule.Lines {
	if f.Verb() != "commit" && !f.Has("--continue") {
		return nil
	}
	stop := stopOf(f)
	if len(stop.Undecided()) > 0 {
		return nil
	}
	if len(stop.Edited) == 0 {
		// A rebase that has stopped to let a commit be edited says the same of any file that has changed.
		isEditing := f.Prints("must edit all merge conflicts") && !stop.HadConflicts
		return rule.When(isEditing, f.After(gitArgs(f, "add", "-u")...))
	}
	add := gitArgs(f, "add")
	for _, path := range stop.Edited {
		add = append(add, literalPathspec(pathFromTop(f, path)))
	}
	return f.After(add...)
}

// concludeOperation commits a merge or continues another operation, once all is resolved. If the failed line would
// only start the same rebase or pick again, that is left out.
func concludeOperation(f rule.Failure) rule.Lines {
	stop := stopOf(f)
	operation := stop.Operation
	if operation == "" || len(stop.Paths()) > 0 {
		return nil
	}
	if operation == "merge" {
		return f.After(gitArgs(f, "commit", "--no-edit")...)
	}
	conclude := gitArgs(f, operation, "--continue")
	if f.Verb() == operation {
		return append(f.With(conclude...), f.After(conclude...)...)
	}
	return f.After(conclude...)
}

// operationToName returns the operation that has stopped. It returns "" if there is none, or if the step asks to
// continue and that would commit conflict markers.
func operationToName(f rule.Failure) string {
	stop := stopOf(f)
	if f.Has("continue", "--continue") && len(stop.Marked) > 0 && !stop.IsUnmerged {
		return ""
	}
	return stop.Operation
}

// nameStoppedOperation turns `git rebase --abort` into `git merge --abort`, if it is a merge that has stopped.
func nameStoppedOperation(f rule.Failure) rule.Lines {
	operation := operationToName(f)
	if operation == "" {
		return nil
	}
	return f.Replacing(f.Verb(), operation)
}

// addDashes turns `git rebase abort` into `git rebase --abort`, if something has stopped.
func addDashes(f rule.Failure) rule.Lines {
	word := f.Arg(f.VerbIndex() + 1)
	isOption := slices.Contains([]string{"continue", "abort", "skip"}, word)
	if !isOption || operationToName(f) == "" {
		return nil
	}
	return f.Replacing(word, "--"+word)
}
