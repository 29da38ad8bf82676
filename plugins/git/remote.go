package git

import (
	"slices"
	"strings"

	"copsh/internal/copilot/rule"
)

// home returns the remote that a branch most likely belongs to, or "".
func home(f rule.Failure) string {
	remotes := repository(f.Command).Remotes()
	if slices.Contains(remotes, "origin") {
		return "origin"
	}
	return append(remotes, "")[0]
}

// remoteBranches returns the branches that a remote is known to have.
func remoteBranches(f rule.Failure, remote string) (names []string) {
	for _, ref := range repository(f.Command).Refs("remotes") {
		if name, ok := strings.CutPrefix(ref, remote+"/"); ok && name != "HEAD" {
			names = append(names, name)
		}
	}
	return names
}

const noRemote = `'(.+)' does not appear to be a git repository`

var remoteRules = []rule.Rule{
	{
		Name: "no upstream", On: "git", Verbs: "push", Says: `git push --set-upstream ([^\s-]\S*) ([^\s-]\S*)`,
		Cause: "the branch has no upstream", Why: "push it and track it",
		Fix: func(f rule.Failure) rule.Lines {
			args := slices.DeleteFunc(slices.Clone(f.Args), func(arg string) bool { return arg == f.Match[1] || arg == "-u" || arg == "--set-upstream" })
			return f.With(append(args, "-u", f.Match[1], f.Match[2])...)
		},
	},
	{
		Name: "upstream with another name", On: "git", Verbs: "push",
		Says:  `(?s)upstream branch of your current branch does not match.*git push (\w\S*) HEAD\b`,
		Cause: "the branch tracks one with another name", Why: "push it under its own name",
		Fix: func(f rule.Failure) rule.Lines { return f.With(git(f, "push", "-u", f.Match[1], "HEAD")...) },
	},
	{
		Name: "remote without a default", On: "git", Verbs: "push", Says: `No configured push destination`,
		Cause: "no remote is called origin", Why: "name the one that there is",
		Fix: func(f rule.Failure) rule.Lines { return rule.When(home(f) != "", f.Adding("-u", home(f), "HEAD")) },
	},
	{
		Name: "behind the remote", On: "git", Verbs: "push", Says: `\[rejected\] +(\S+) -> (\S+) \((?:fetch first|non-fast-forward)\)`,
		Cause: "the remote has commits that you lack", Why: "put yours on top of them",
		Fix: func(f rule.Failure) rule.Lines {
			pull := git(f, "pull", "--rebase", "--autostash")
			if objects := f.Objects(); len(objects) > 0 {
				pull = append(pull, objects[0], f.Match[2])
			}
			return rule.When(f.Match[1] == "HEAD" || f.Match[1] == repository(f.Command).Branch(), f.After(pull...))
		},
	},
	{
		Name: "remote and branch confused", On: "git", Verbs: "push pull fetch", Says: noRemote + `|src refspec (\S+) does not match`,
		Cause: "the remote comes first, and then the branch", Why: "name them so",
		Fix: func(f rule.Failure) rule.Lines {
			r, objects := repository(f.Command), append(f.Objects(), "", "")
			at := slices.Index(f.Args, objects[0])
			remote, branch, _ := strings.Cut(objects[0], "/")
			switch {
			case slices.Contains(r.Remotes(), objects[1]) && f.Arg(at+1) == objects[1]:
				return f.Splicing(at, at+2, objects[1], objects[0])
			case objects[1] != "":
				return nil
			case branch != "" && slices.Contains(r.Remotes(), remote):
				return f.Splicing(at, at+1, remote, branch)
			}
			return rule.When(home(f) != "" && slices.Contains(append(r.Refs("heads"), remoteBranches(f, home(f))...), objects[0]), f.Inserting(at, home(f)))
		},
	},
	{
		Name: "misspelt remote", On: "git", Says: noRemote + `|No such remote:? '(.+)'`, Cause: "there is no remote $1$2", Guess: true,
		Fix: func(f rule.Failure) rule.Lines {
			name, remotes := f.Match[1]+f.Match[2], repository(f.Command).Remotes()
			if name == "origin" && len(remotes) == 1 && f.Verb() != "remote" {
				return f.Respelling(name, remotes)
			}
			return f.Correcting(name, remotes)
		},
	},
	{
		Name: "no such branch to push", On: "git", Verbs: "push", Says: `src refspec (\S+) does not match any`,
		Cause: "there is no branch $1", Guess: true,
		Fix: func(f rule.Failure) rule.Lines {
			r := repository(f.Command)
			return f.Respelling(f.Match[1], meant(f.Match[1], append(r.Refs("heads"), r.Refs("tags")...)))
		},
	},
	{
		Name: "first commit not made", On: "git", Verbs: "push", Says: `src refspec \S+ does not match any`,
		Cause: "files are staged, and there is no commit yet", Why: "commit them first",
		Fix: func(f rule.Failure) rule.Lines {
			r := repository(f.Command)
			return rule.When(r.Commit() == "" && r.Has("index"), f.After(git(f, "commit", "-m", "First commit")...))
		},
	},
	{
		Name: "nothing to push yet", On: "git", Verbs: "push", Says: `src refspec \S+ does not match any`,
		Explain: func(f rule.Failure) string {
			return rule.Either(repository(f.Command).Commit() == "", "there is no commit to push yet", "")
		},
	},
	{
		Name: "no such branch to fetch", On: "git", Verbs: "pull fetch", Says: `couldn't find remote ref (\S+)`,
		Cause: "the remote has no branch $1", Guess: true,
		Fix: func(f rule.Failure) rule.Lines {
			remote := append(f.Objects(), "")[0]
			if branch, ok := strings.CutPrefix(f.Match[1], remote+"/"); ok {
				return f.Replacing(f.Match[1], branch)
			}
			return f.Respelling(f.Match[1], meant(f.Match[1], append(remoteBranches(f, remote), repository(f.Command).Refs("heads")...)))
		},
	},
	{
		Name: "diverged", On: "git", Verbs: "pull", Says: `Need to specify how to reconcile|Not possible to fast-forward`,
		Cause: "you and the remote both have new commits", Why: "put yours on top, or merge",
		Fix: func(f rule.Failure) rule.Lines {
			f = f.Changed(slices.DeleteFunc(slices.Clone(f.Args), func(arg string) bool { return arg == "--ff-only" })...)
			return append(f.Flagging("--rebase", "--autostash"), f.Flagging("--no-rebase", "--ff")...)
		},
	},
	{
		Name: "nothing tracked", On: "git", Verbs: "pull", Says: `no tracking information for the current branch`,
		Cause: "the branch has no upstream", Why: "track the remote's branch of its name",
		Fix: func(f rule.Failure) rule.Lines {
			branch := repository(f.Command).Branch()
			if slices.Contains(remoteBranches(f, home(f)), branch) {
				return f.After(git(f, "branch", "--set-upstream-to="+home(f)+"/"+branch)...)
			}
			return nil
		},
	},
	{
		Name: "pull without a branch", On: "git", Verbs: "pull",
		Says:  `(?s)asked to pull from the remote '(.+?)', but did not specify\s+a branch`,
		Cause: "$1 is not the branch's upstream", Why: "name the branch",
		Fix: func(f rule.Failure) rule.Lines {
			branch := repository(f.Command).Branch()
			return rule.When(slices.Contains(remoteBranches(f, f.Match[1]), branch), f.Adding(branch))
		},
	},
	{
		Name: "unrelated histories", On: "git", Verbs: "pull merge", Says: `refusing to merge unrelated histories`,
		Cause: "the two histories have no commit in common", Why: "merge them all the same", Fix: rule.Flag("--allow-unrelated-histories"),
	},
	{
		Name: "remote exists", On: "git", Verbs: "remote", Says: `remote (\S+) already exists`,
		Cause: "there is a remote $1 already", Why: "change its address",
		Fix: func(f rule.Failure) rule.Lines { return f.Replacing("add", "set-url") },
	},
	{
		Name: "address for no remote", On: "git", Verbs: "remote", Says: `No such remote:? '(.+)'`,
		Cause: "there is no remote $1", Why: "add it",
		Fix: func(f rule.Failure) rule.Lines { return f.Replacing("set-url", "add") },
	},
	{
		Name: "remote without a name", On: "git", Verbs: "remote", Says: `usage: git remote (?:add|set-url)`,
		Cause: "the remote's name comes before its address", Why: "call it origin",
		Fix: func(f rule.Failure) rule.Lines {
			return rule.When(len(f.Objects()) == 2 && strings.ContainsAny(f.Objects()[1], "/:"), f.Inserting(len(f.Args)-1, "origin"))
		},
	},
	{
		Name: "upstream not pushed", On: "git", Verbs: "branch", Says: `requested upstream branch '(.+?)/(.+)' does not exist`,
		Cause: "$1 has no branch $2 yet", Why: "push it and track it",
		Fix: func(f rule.Failure) rule.Lines {
			r := repository(f.Command)
			return rule.When(r.Branch() == f.Match[2] && slices.Contains(r.Remotes(), f.Match[1]), f.With(git(f, "push", "-u", f.Match[1], f.Match[2])...))
		},
	},
	{
		Name: "push from no branch", On: "git", Verbs: "push pull", Says: `not currently on a branch`,
		Cause: "HEAD is detached; git switch -c NAME makes a branch here",
	},
	{Name: "refused by the remote", On: "git", Verbs: "push", Says: `\[remote rejected\].*\((.+)\)`, Cause: "the remote refused: $1"},
}
