package git

import (
	"path/filepath"
	"slices"
	"strings"

	"copsh/internal/copilot/rule"
	"copsh/internal/plaintext"
	"copsh/internal/sys/workdir"
)

// otherVerbs are what other version control systems, and common aliases, call git's subcommands.
const otherVerbs = "st=status co=checkout ci=commit br=branch sw=switch update=pull rename=mv move=mv history=log branches=branch tags=tag " +
	"remotes=remote unstash=stash,pop unstage=restore,--staged amend=commit,--amend"

var repositoryRules = []rule.Rule{
	{
		Name: "repository elsewhere", On: "git", Says: `not a git repository \(or any`,
		Cause: "this is not a git repository", Why: "run it in the one below",
		Fix: rule.Elsewhere(".git"),
	},
	{
		Name: "no repository", On: "git", Verbs: "add remote", Says: `not a git repository \(or any`,
		Cause: "this is not a git repository", Why: "start one",
		Fix: func(f rule.Failure) rule.Lines {
			return rule.When(f.Has("add") && string(f.Dir) != f.Getenv("HOME") && f.Dir.Nearby(".git") == nil, f.After(git(f, "init")...))
		},
	},
	{
		Name: "subcommand from elsewhere", On: "git", Says: `git: '(.+)' is not a git command`,
		Cause: "git has another word for $1", Why: "use that",
		Fix: func(f rule.Failure) rule.Lines {
			for entry := range strings.FieldsSeq(otherVerbs) {
				if words, ok := strings.CutPrefix(entry, f.Match[1]+"="); ok {
					return f.Replacing(f.Match[1], strings.Split(words, ",")...)
				}
			}
			return nil
		},
	},
	{
		Name: "cloned already", On: "git", Verbs: "clone", Says: `destination path '(.+)' already exists`,
		Cause: "$1 has been cloned already", Why: "bring it up to date",
		Fix: func(f rule.Failure) rule.Lines {
			config := f.Dir.Read(f.Match[1], ".git", "config")
			same := slices.ContainsFunc(f.Objects(), func(url string) bool {
				return strings.Contains(config, "url = "+url+"\n") || strings.Contains(config, "url = "+f.Dir.Path(url)+"\n")
			})
			return rule.When(same, f.With("git", "-C", workdir.Operand(f.Match[1]), "pull"))
		},
	},
	{
		Name: "lock left behind", On: "git", Says: `Unable to create '(.+\.lock)': File exists`,
		Cause: "another git is running, or one that crashed has left its lock", Why: "if none is running, remove the lock",
		Fix: func(f rule.Failure) rule.Lines {
			return rule.When(f.Dir.IsFile(f.Match[1]) && strings.Contains(f.Match[1], "/.git/"), f.After("rm", f.Dir.Relative(f.Match[1])))
		},
	},
	{
		Name: "another user's repository", On: "git", Says: `dubious ownership in repository at '(.+)'`,
		Cause: "the repository belongs to another user, whose settings could run programs", Why: "trust it",
		Fix: func(f rule.Failure) rule.Lines {
			return rule.When(filepath.IsAbs(f.Match[1]), f.After("git", "config", "--global", "--add", "safe.directory", f.Match[1]))
		},
	},
	{
		Name: "clean without force", On: "git", Verbs: "clean", Says: `requireForce`,
		Cause: "git clean only deletes when forced", Why: "list what it would delete", Fix: rule.Flag("-n"),
	},
	{
		Name:  "submodule not fetched",
		Says:  `(?i)no such file|not found|cannot find|does not exist|could not|failed to read|no module named|no rule`,
		Cause: "a submodule has not been fetched", Why: "fetch it first",
		Fix: func(f rule.Failure) rule.Lines {
			top := repository(f.Command).Top
			return rule.When(top != "" && slices.ContainsFunc(plaintext.AllMatches(`(?m)^\s*path = (.+)$`, f.Dir.Read(top, ".gitmodules")), func(path string) bool {
				return len(f.Dir.List(f.Dir.Path(top, path))) == 0 && plaintext.Mentions(f.Output, filepath.Base(path))
			}), f.After("git", "submodule", "update", "--init", "--recursive"))
		},
	},
}
