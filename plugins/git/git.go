// Package git is the plugin for git. It warns of a missing repository and of unresolved conflicts before a command
// runs, and offers fixes for git's error messages. It reads a repository through package gitdir, and never runs git
// in one.
//
// Start at [Plugin]. The checks are in checks.go. synonyms.go has what other tools call git's words. Most other
// files have a table of rules, followed by the functions that make their fixes. Every rule has examples in
// plugins/testdata/git.txt.
package git

import (
	"path/filepath"
	"slices"
	"strings"

	"copsh/internal/copilot/rule"
	"copsh/internal/sys/gitdir"
)

// repositoryVerbs are the subcommands that only work inside a repository.
func repositoryVerbs() []string {
	return []string{
		"status", "add", "commit", "push", "pull", "fetch", "checkout", "switch", "restore", "branch", "merge",
		"rebase", "log", "show", "stash", "tag", "remote", "reset", "revert", "cherry-pick", "blame", "bisect",
		"worktree", "submodule", "reflog", "mv", "rm", "clean", "describe",
	}
}

func commonVerbs() []string {
	return append(repositoryVerbs(), "diff", "clone", "init", "config", "grep")
}

func stashVerbs() []string { return strings.Fields("list show apply pop push save branch drop clear") }

// Plugin returns what copsh knows of git.
func Plugin() rule.Plugin {
	longOptions := []string{
		"--oneline", "--graph", "--stat", "--name-only", "--name-status", "--decorate", "--patch", "--cached",
		"--staged", "--author", "--since", "--until", "--pretty", "--format", "--reverse", "--follow", "--all",
		"--shortstat", "--no-merges", "--first-parent", "--word-diff", "--abbrev-commit",
	}
	return rule.Plugin{
		Name:     "git",
		Programs: []string{"git"},
		Subcommands: []rule.Subcommands{
			{After: "git", Words: commonVerbs()},
			{After: "git stash", Words: stashVerbs()},
			{After: "git remote", Words: strings.Fields("add rename set-url get-url show update prune remove")},
			{After: "git worktree", Words: strings.Fields("add list move lock unlock prune remove")},
			{After: "git submodule", Words: strings.Fields("add status init update sync foreach")},
			{After: "git bisect", Words: strings.Fields("start good bad skip reset log run")},
			{After: "git sparse-checkout", Words: strings.Fields("init list set add reapply disable")},
			{After: "git --", Words: longOptions},
		},
		Checks: []rule.Check{
			{Name: "git", Run: checkInstalled},
			{Name: "repository", Matters: needsRepository, Run: checkRepository},
			{Name: "conflicts", Matters: isBuild, Run: checkConflicts},
		},
		Complete: completeCommand,
		// Conflicts come early, since what other rules advise, such as git stash, cannot work until they are resolved.
		Rules: slices.Concat(wordRules(), conflictRules(), resolutionRules(), remoteRules(), refspecRules(),
			addressRules(), historyRules(), worktreeRules(), revisionRules(), branchRules(), commitRules(),
			repositoryRules()),
		Risks: risks(),
	}
}

// repository returns the repository that a command works on. For `git -C DIR ...` that is the one around DIR.
func repository(c rule.Command) gitdir.Repository {
	// After the subcommand, -C means something else, as in `git switch -C main`.
	at := c.Index("-C")
	if c.Is("git") && 0 < at && at < c.VerbIndex() {
		return gitdir.Find(c.Dir.In(c.Arg(at + 1)))
	}
	return gitdir.Find(c.Dir)
}

// gitArgs returns the arguments for another git command that has the failed one's global options. If
// `git -C src push` has failed, then "fetch" gives `git -C src fetch`.
func gitArgs(f rule.Failure, args ...string) []string {
	verb := f.VerbIndex()
	if verb < 0 {
		return slices.Concat(f.Args[:1], args)
	}
	return slices.Concat(f.Args[:verb], args)
}

// pathFromTop turns a path that git printed, which starts at the top of the working tree, into one that the command
// can be given. With -C it is absolute, because git and the shell would read a relative one differently.
func pathFromTop(f rule.Failure, path string) string {
	absolute := filepath.Join(repository(f.Command).Top, path)
	if f.Has("-C") {
		return absolute
	}
	return f.Dir.Relative(absolute)
}

// isPathOrTypo reports whether a word names a file, or is a likely typo for the name of one.
func isPathOrTypo(f rule.Failure, word string) bool {
	return f.Dir.Exists(word) || rule.NearPaths(f.Dir, word) != nil
}

// defaultRemote returns the remote that a branch most likely belongs to: origin, or else the first, or "".
func defaultRemote(f rule.Failure) string {
	remotes := repository(f.Command).Remotes()
	if len(remotes) == 0 {
		return ""
	}
	if slices.Contains(remotes, "origin") {
		return "origin"
	}
	return remotes[0]
}

// remoteBranches returns the branches that a remote had when it was last fetched, without the remote's name.
func remoteBranches(f rule.Failure, remote string) []string {
	var names []string
	for _, ref := range repository(f.Command).Refs("remotes") {
		if name, ok := strings.CutPrefix(ref, remote+"/"); ok && name != "HEAD" {
			names = append(names, name)
		}
	}
	return names
}

// objectAt returns one of the operands that follow the subcommand, or "" if there are too few.
func objectAt(f rule.Failure, i int) string {
	objects := f.Objects()
	if i >= len(objects) {
		return ""
	}
	return objects[i]
}

// without returns a copy of some arguments that lacks some words.
func without(args []string, words ...string) []string {
	return slices.DeleteFunc(slices.Clone(args), func(arg string) bool { return slices.Contains(words, arg) })
}
