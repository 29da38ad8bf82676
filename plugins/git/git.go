// Package git knows repositories, and git's complaints.
package git

import (
	"slices"
	"strings"

	"copsh/internal/copilot/rule"
	"copsh/internal/sys/gitdir"
)

// inRepository are the subcommands that need one.
const inRepository = "status add commit push pull fetch checkout switch restore branch merge rebase log show stash tag remote reset " +
	"revert cherry-pick blame bisect worktree submodule reflog mv rm clean describe"

// Plugin returns what copsh knows of git.
func Plugin() rule.Plugin {
	return rule.Plugin{
		Name: "git", Programs: strings.Fields("git"),
		Subcommands: []rule.Subcommands{
			{After: "git", Words: strings.Fields(inRepository + " diff clone init config grep")},
			{After: "git stash", Words: strings.Fields("list show apply pop push save branch drop clear")},
			{After: "git remote", Words: strings.Fields("add rename set-url get-url show update prune remove")},
			{After: "git worktree", Words: strings.Fields("add list move lock unlock prune remove")},
			{After: "git submodule", Words: strings.Fields("add status init update sync foreach")},
			{After: "git bisect", Words: strings.Fields("start good bad skip reset log run")},
			{After: "git --", Words: strings.Fields("--oneline --graph --stat --name-only --name-status --decorate --patch --cached " +
				"--staged --author --since --until --pretty --format --reverse --follow --all " +
				"--shortstat --no-merges --first-parent --word-diff --abbrev-commit")},
		},
		Checks: []rule.Check{
			{
				Name: "git",
				Run:  func(c rule.Command) rule.Finding { return rule.CheckInstalled(c, "git", "install it", "--version") },
			},
			{
				Name:    "repository",
				Matters: func(c rule.Command) bool { return c.Is("git") && c.HasVerb(strings.Fields(inRepository)...) },
				Run:     checkRepository,
			},
			{Name: "conflicts", Matters: builds, Run: checkConflicts},
		},
		Rules: slices.Concat(remoteRules, branchRules, commitRules, repositoryRules),
	}
}

func repository(c rule.Command) gitdir.Repository {
	if at := c.Index("-C"); c.Is("git") && 0 < at && at < c.VerbIndex() {
		c = c.In(c.Arg(at + 1))
	}
	return gitdir.Find(c.Dir)
}

// git returns the arguments of another subcommand, with the options that the failed one had before its own.
func git(f rule.Failure, args ...string) []string {
	return slices.Concat(f.Args[:max(f.VerbIndex(), 1)], args)
}

func checkRepository(c rule.Command) rule.Finding {
	switch r := repository(c); {
	case r.Top != "":
		return rule.Pass("in the repository " + r.Top)
	case c.Has("--git-dir", "-C") || c.Getenv("GIT_DIR") != "" || c.Dir.Above("HEAD") != "": // a bare one has its files at the top
		return rule.Finding{}
	}
	return rule.Fail("this is not a git repository", "change to one, or run git init")
}

func builds(c rule.Command) bool {
	return c.Is("make", "ninja", "cmake", "gcc", "g++", "cc", "clang", "rustc", "javac", "tsc", "mvn", "gradle", "pytest") || c.Is("cargo", "go") && c.HasVerb("build", "run", "test", "check", "install", "vet") ||
		c.Is("npm", "pnpm", "yarn") && c.HasVerb("run", "build", "test", "start", "dev") || c.Is("docker", "docker-compose") && c.Has("build", "--build")
}

func checkConflicts(c rule.Command) rule.Finding {
	open, _ := repository(c).Conflicts()
	if len(open) == 0 {
		return rule.Finding{}
	}
	const named = 3
	if len(open) > named {
		open = append(open[:named], "more")
	}
	return rule.Fail("there are merge conflicts in "+strings.Join(open, ", "), "resolve them, and git add the files")
}
