package git

import (
	"slices"
	"strings"

	"copsh/internal/copilot/risk"
)

func risks() []risk.Rule {
	return []risk.Rule{
		{On: "git", When: "push|prune|rm -n, worktree prune|remove -n"},
		{On: "git", When: "push -f|--force*|-d|--delete|--mirror|--prune", Kind: risk.RewritesRemote},
		{On: "git", When: "push", Of: forcesByRefspec},
		{On: "git", When: "reset --hard|--merge, read-tree -u --reset", Kind: risk.DiscardsWork},
		// An abort loses the conflicts that have been resolved so far.
		{On: "git", When: "merge|rebase|cherry-pick|revert|am --abort", Kind: risk.DiscardsWork},
		{On: "git", When: "clean -f|--force", Of: cleansForReal},
		{On: "git", When: "checkout|switch -f|--force|--discard-changes", Kind: risk.DiscardsWork},
		{On: "git", When: "rm -f|--force !--cached, checkout-index -f|--force", Kind: risk.DiscardsWork},
		{On: "git", When: "restore !-S|--staged, restore -W|--worktree", Kind: risk.DiscardsWork},
		{On: "git", When: "checkout", Of: checksOutFiles},
		{On: "git", When: "stash drop|clear", Kind: risk.DiscardsWork},
		{On: "git", When: "worktree remove -f|--force, submodule deinit|update -f|--force", Kind: risk.DiscardsWork},
		{On: "git", When: "branch -D, branch -d|--delete -f|--force", Kind: risk.DeletesBranch},
		{On: "git", When: "reflog expire|delete|drop, update-ref -d, prune, lfs prune", Kind: risk.DiscardsCommits},
		{On: "git", When: "gc --prune=now|--prune=all, tag -d|--delete", Kind: risk.DiscardsCommits},
		{On: "git", When: "filter-repo --analyze"},
		{On: "git", When: "filter-branch|filter-repo, lfs migrate import|export", Kind: risk.RewritesHistory},
		{On: "git"},
		{On: "git-filter-repo bfg", When: "!--analyze", Kind: risk.RewritesHistory},
	}
}

// forcesByRefspec finds a refspec such as +main, which forces, or :main, which deletes.
func forcesByRefspec(push risk.Command) risk.Kind {
	forces := func(refspec string) bool { return strings.HasPrefix(refspec, "+") || strings.HasPrefix(refspec, ":") }
	return risk.If(slices.ContainsFunc(push.Objects(), forces), risk.RewritesRemote)
}

func checksOutFiles(checkout risk.Command) risk.Kind {
	isFile := func(path string) bool { return checkout.Dir.IsFile(path) }
	return risk.If(checkout.Has("--", ".") || slices.ContainsFunc(checkout.Objects(), isFile), risk.DiscardsWork)
}

// cleansForReal looks for the -n of a dry run. In a group, what follows -e is a pattern, as in -fevenv.
func cleansForReal(clean risk.Command) risk.Kind {
	isDry := func(arg string) bool {
		letters, _, _ := strings.Cut(arg, "e")
		return strings.HasPrefix(arg, "-") && !strings.HasPrefix(arg, "--") && strings.Contains(letters, "n")
	}
	return risk.If(!slices.ContainsFunc(clean.Args, isDry), risk.DiscardsWork)
}
