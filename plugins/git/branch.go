package git

import (
	"path"
	"slices"
	"strings"

	"copsh/internal/copilot/rule"
	"copsh/internal/plaintext"
	"copsh/internal/sys/cmdline"
)

// meant returns the names that one may stand for: a near one, the other name of the main branch, or one that
// only has a prefix such as feature/ more.
func meant(name string, names []string) []string {
	const main = "main master trunk"
	return append(rule.Nearest(name, names), slices.DeleteFunc(slices.Clone(names), func(other string) bool {
		synonym := path.Dir(name) == path.Dir(other) && slices.Contains(strings.Fields(main), path.Base(name)) && slices.Contains(strings.Fields(main), path.Base(other))
		synonym = synonym || other == name+".0" || other == "v"+name || name == "dev" && strings.HasPrefix(other, "develop")
		return other == name || !synonym && !strings.HasSuffix(other, "/"+name)
	})...)
}

// revisions returns the names that a command could be given.
func revisions(f rule.Failure) []string {
	r := repository(f.Command)
	names := r.Refs("heads")
	if f.Is("git") && f.HasVerb("checkout", "switch") {
		for _, remote := range r.Remotes() {
			names = append(names, remoteBranches(f, remote)...)
		}
		return append(names, r.Refs("tags")...)
	}
	return slices.Concat(names, r.Refs("tags"), r.Refs("remotes"), []string{"HEAD"})
}

const noRevision = `pathspec '(.+)' did not match|invalid reference: (.+)|merge: (.+) - not something|invalid upstream '(.+)'|` +
	`ambiguous argument '(.+)': unknown|` +
	`[Nn]ot a valid object name:? '?([^'\s]+)|bad revision '(.+)'|'(.+)' is not a commit|` +
	`Failed to resolve '(.+)' as|malformed object name '?([^'\s]+)|` +
	`refname refs/heads/(\S+) not found|[Nn]o branch named '(.+)'`

// unknownRevision returns the first group of noRevision that is not empty.
func unknownRevision(f rule.Failure) string { return strings.Join(f.Match[1:], "") }

func misspeltRevision(f rule.Failure) rule.Lines {
	word, known := unknownRevision(f), revisions(f)
	if f.Is("git") && f.HasVerb("add", "commit", "rm", "mv", "restore") && !f.Has("--source") {
		return nil
	}
	if lines := f.Respelling(word, meant(word, known)); lines != nil && !strings.ContainsAny(word, "~^") {
		return lines
	}
	// One side of a range, or the name before ~ or ^.
	for _, name := range plaintext.AllMatches(`((?:[^.~^:@]|\.[^.~^:@])+)`, strings.NewReplacer("...", "^", "..", "^").Replace(word)) {
		if near := meant(name, known); len(near) > 0 && !slices.Contains(known, name) {
			return f.Replacing(word, strings.Replace(word, name, near[0], 1))
		}
	}
	return nil
}

func newBranch(f rule.Failure) rule.Lines {
	name := unknownRevision(f)
	isPath := f.Verb() == "checkout" && (f.Has("--") || f.Dir.Exists(name) || rule.NearPaths(f.Dir, name) != nil || plaintext.FirstMatch(`\.([a-z]{1,4})$`, name) != "")
	remote, _, _ := strings.Cut(name, "/")
	isHash := len(name) > 6 && strings.Trim(name, "0123456789abcdef") == ""
	if isPath || isHash || slices.Contains(repository(f.Command).Remotes(), remote) || len(f.Args) != f.VerbIndex()+2 ||
		strings.ContainsAny(name, " ~^:*") {
		return nil
	}
	create := f.Flagging(map[string]string{"checkout": "-b", "switch": "-c"}[f.Verb()])
	fetch := rule.When(home(f) != "", f.After(git(f, "fetch")...))
	// A new branch of the name would part from one that a colleague has pushed, so that is looked for first.
	if fetch != nil && create != nil && cmdline.Words(f.Line) != nil {
		return rule.Lines{fetch[0] + " || " + create[0], create[0]}
	}
	return append(create, fetch...)
}

func creates(f rule.Failure) bool { return f.Has("-b", "-c", "--create") }

var branchRules = []rule.Rule{
	{Name: "misspelt revision", On: "git", Says: noRevision, Cause: "there is no branch or tag $word", Guess: true, Fix: misspeltRevision},
	{
		Name: "remote apart from its branch", On: "git", Verbs: "merge rebase reset diff log", Says: noRevision,
		Cause: "a remote's branch is written remote/branch", Why: "join them",
		Fix: func(f rule.Failure) rule.Lines {
			at := slices.Index(f.Args, unknownRevision(f))
			joined := f.Arg(at) + "/" + f.Arg(at+1)
			return rule.When(slices.Contains(revisions(f), joined), f.Splicing(at, at+2, joined))
		},
	},
	{
		Name: "remote branch not fetched", On: "git", Says: noRevision,
		Cause: "that branch of the remote is not known here", Why: "fetch first",
		Fix: func(f rule.Failure) rule.Lines {
			remote, branch, _ := strings.Cut(unknownRevision(f), "/")
			known := branch != "" && slices.Contains(repository(f.Command).Remotes(), remote) && meant(unknownRevision(f), revisions(f)) == nil
			return rule.When(known && !creates(f), f.After(git(f, "fetch", remote)...))
		},
	},
	{
		Name: "new branch", On: "git", Verbs: "checkout switch", Says: noRevision,
		Cause: "there is no such branch", Why: "fetch it, or create it", Fix: newBranch,
	},
	{
		Name: "branch exists", On: "git", Verbs: "checkout switch branch", Says: `[Aa] branch named '(.+)' already exists`,
		Cause: "the branch $1 exists already", Why: "switch to it",
		Fix: func(f rule.Failure) rule.Lines {
			return rule.When(!f.Has("-m", "--move"), f.With(git(f, strings.Replace(f.Verb(), "branch", "switch", 1), f.Match[1])...))
		},
	},
	{
		Name: "checkout's option for switch", On: "git", Verbs: "checkout switch", Says: "unknown switch `([bc])'",
		Cause: "checkout creates a branch with -b, and switch with -c", Why: "use the other",
		Fix: func(f rule.Failure) rule.Lines {
			return f.Replacing("-"+f.Match[1], map[string]string{"b": "-c", "c": "-b"}[f.Match[1]])
		},
	},
	{
		Name: "switch to a remote branch", On: "git", Verbs: "switch", Says: `a branch is expected, got remote branch '[^/]+/(.+)'`,
		Cause: "switch takes a local branch", Why: "one that tracks it is made if need be",
		Fix: func(f rule.Failure) rule.Lines { return f.With(git(f, "switch", f.Match[1])...) },
	},
	{
		Name: "switch to a commit", On: "git", Verbs: "switch", Says: `a branch is expected, got (tag|commit)`,
		Cause: "that is a $1 and no branch", Why: "go there without a branch", Fix: rule.Flag("--detach"),
	},
	{
		Name: "spaces in a branch's name", On: "git", Verbs: "checkout switch branch",
		Says:  `is not a valid branch name|is not a commit and a branch|only one reference expected|invalid reference|Cannot update paths and switch`,
		Cause: "a branch's name cannot have spaces", Why: "use hyphens",
		Fix: func(f rule.Failure) rule.Lines {
			words := strings.Fields(strings.Join(f.Objects(), " "))
			if len(words) < 2 || !creates(f) && len(f.Objects()) > 1 ||
				len(f.Objects()) == 2 && (strings.ContainsAny(words[1], "/.") || meant(words[1], revisions(f)) != nil) {
				return nil
			}
			return f.Splicing(slices.Index(f.Args, f.Objects()[0]), len(f.Args), strings.Join(words, "-"))
		},
	},
	{
		Name: "changes in the way of a switch", On: "git", Verbs: "checkout switch cherry-pick revert",
		Says:  `(?i)your local changes (?:to the following files )?would be overwritten`,
		Cause: "your changes are in the way", Why: "put them aside, and bring them back",
		Fix: func(f rule.Failure) rule.Lines { return f.Preceded(git(f, "stash")...).Then(git(f, "stash", "pop")...) },
	},
	{
		Name: "changes in the way of a merge", On: "git", Verbs: "pull merge",
		Says:  `Your local changes to the following files would be overwritten`,
		Cause: "your changes are in the way", Why: "put them aside, and bring them back", Fix: rule.Flag("--autostash"),
	},
	{
		Name: "changes in the way of a rebase", On: "git", Verbs: "pull rebase",
		Says:  `(?i)cannot (?:pull with )?rebase: (?:You have unstaged|Your index contains)`,
		Cause: "a rebase needs a clean tree", Why: "put your changes aside, and bring them back", Fix: rule.Flag("--autostash"),
	},
	{
		Name: "untracked files in the way", On: "git", Verbs: "checkout switch pull merge rebase",
		Says:  `untracked working tree files would be overwritten by \w+:\n((?:\t.+\n)+)`,
		Cause: "untracked files are in the way", Why: "keep them in the stash",
		Fix: func(f rule.Failure) rule.Lines {
			stash := git(f, "stash", "push", "--include-untracked", "--")
			for _, file := range plaintext.AllMatches(`\t(.+)`, f.Match[1]) {
				stash = append(stash, fromTop(f, file))
			}
			return f.After(stash...)
		},
	},
	{
		Name: "deleting the current branch", On: "git", Verbs: "branch",
		Says:  `(?i)cannot delete branch '(.+)' (?:checked out|used by worktree)`,
		Cause: "you are on $1", Why: "leave it first",
		Fix: func(f rule.Failure) rule.Lines {
			r := repository(f.Command)
			i := slices.IndexFunc(r.Refs("heads"), func(name string) bool {
				return name != f.Match[1] && slices.Contains([]string{"main", "master", "trunk", "develop"}, name)
			})
			if i < 0 || r.Branch() != f.Match[1] {
				return nil
			}
			return f.After(git(f, "switch", r.Refs("heads")[i])...)
		},
	},
	{
		Name: "deleting an unmerged branch", On: "git", Verbs: "branch", Says: `(?i)the branch '(.+)' is not fully merged`,
		Cause: "$1 has commits that no other branch has", Why: "delete it all the same",
		Fix: func(f rule.Failure) rule.Lines { return f.With(git(f, "branch", "-D", f.Match[1])...) },
	},
	{
		Name: "branch in another worktree", On: "git", Verbs: "checkout switch",
		Says:  `'(.+)' is already (?:checked out|used by worktree) at '(.+)'`,
		Cause: "$1 is checked out in another worktree", Why: "go there",
		Fix: func(f rule.Failure) rule.Lines { return rule.When(f.Dir.IsDir(f.Match[2]), f.With("cd", f.Match[2])) },
	},
}
