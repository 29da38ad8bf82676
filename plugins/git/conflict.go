package git

import (
	"slices"

	"copsh/internal/copilot/rule"
)

// conflictRules are for a merge, a rebase, a cherry-pick or a revert that has stopped half way.
var conflictRules = []rule.Rule{
	{
		Name: "resolved but not added", On: "git", Verbs: "commit rebase merge cherry-pick revert",
		Says:  `needs merge|unmerged files|must edit all merge conflicts`,
		Cause: "the resolved files have not been added", Why: "add them",
		Fix: addResolvedFiles,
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
		Says:  `previous cherry-pick is now empty`,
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
		Name: "conflict", On: "git",
		Says:  `(?m)^CONFLICT |have unmerged files|needs merge|resolve your current index`,
		Cause: "there are conflicts to resolve; git status lists them",
	},
}

// addResolvedFiles adds the unmerged files before a commit or a --continue, once none of them has conflict markers.
func addResolvedFiles(f rule.Failure) rule.Lines {
	if f.Verb() != "commit" && !f.Has("--continue") {
		return nil
	}
	open, edited := repository(f.Command).Conflicts()
	if len(open) > 0 || len(edited) == 0 {
		return nil
	}
	add := gitArgs(f, "add")
	for _, path := range edited {
		add = append(add, pathFromTop(f, path))
	}
	return f.After(add...)
}

// nameStoppedOperation turns `git rebase --abort` into `git merge --abort`, if it is a merge that has stopped.
func nameStoppedOperation(f rule.Failure) rule.Lines {
	operation := repository(f.Command).Operation()
	if operation == "" {
		return nil
	}
	return f.Replacing(f.Verb(), operation)
}

// addDashes turns `git rebase abort` into `git rebase --abort`, if something has stopped.
func addDashes(f rule.Failure) rule.Lines {
	word := f.Arg(f.VerbIndex() + 1)
	isOption := slices.Contains([]string{"continue", "abort", "skip"}, word)
	if !isOption || repository(f.Command).Operation() == "" {
		return nil
	}
	return f.Replacing(word, "--"+word)
}
