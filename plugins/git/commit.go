package git

import (
	"path/filepath"
	"slices"
	"strings"

	"copsh/internal/copilot/rule"
	"copsh/internal/plaintext"
	"copsh/internal/sys/workdir"
)

// fromTop turns a path that git printed from the top of the tree into one that the command could be given.
func fromTop(f rule.Failure, path string) string {
	if f.Has("-C") {
		return filepath.Join(repository(f.Command).Top, path)
	}
	return f.Dir.Relative(filepath.Join(repository(f.Command).Top, path))
}

// isSecret reports whether a file's name says that it should stay out of a repository.
func isSecret(path string) bool {
	name := strings.ToLower(filepath.Base(path))
	return strings.HasPrefix(name, ".env") || strings.HasPrefix(name, "id_") || slices.Contains([]string{".pem", ".key", ".p12", ".env"}, filepath.Ext(name)) ||
		strings.Contains(name, "secret") || strings.Contains(name, "credential")
}

func messageIndex(f rule.Failure) int {
	return slices.IndexFunc(f.Args, func(arg string) bool { return slices.Contains([]string{"-m", "-am", "-sm", "--message"}, arg) })
}

func unquotedMessage(f rule.Failure) rule.Lines {
	from := messageIndex(f) + 1
	to := from
	for to < len(f.Args) && !strings.HasPrefix(f.Args[to], "-") {
		to++
	}
	// A whole message with one word after it is more likely a slip in a path.
	if from == 0 || to-from < 2 || strings.Contains(f.Args[from], " ") ||
		to-from == 2 && (f.Dir.Exists(f.Args[to-1]) || rule.NearPaths(f.Dir, f.Args[to-1]) != nil) {
		return nil
	}
	return f.Splicing(from, to, strings.Join(f.Args[from:to], " "))
}

func resolvedButNotAdded(f rule.Failure) rule.Lines {
	open, edited := repository(f.Command).Conflicts()
	if len(open) > 0 || len(edited) == 0 || f.Verb() != "commit" && !f.Has("--continue") {
		return nil
	}
	add := git(f, "add")
	for _, path := range edited {
		add = append(add, fromTop(f, path))
	}
	return f.After(add...)
}

var commitRules = []rule.Rule{
	{
		Name: "resolved but not added", On: "git", Verbs: "commit rebase merge cherry-pick revert",
		Says:  `needs merge|unmerged files|must edit all merge conflicts`,
		Cause: "the resolved files have not been added", Why: "add them", Fix: resolvedButNotAdded,
	},
	{
		Name: "another operation is under way", On: "git", Verbs: "rebase merge cherry-pick revert",
		Says:  `(?i)no (?:rebase|merge|cherry-pick).* (?:in progress|to abort)`,
		Cause: "what has stopped is another kind of operation", Why: "name that",
		Fix: func(f rule.Failure) rule.Lines {
			operation := repository(f.Command).Operation()
			return rule.When(operation != "", f.Replacing(f.Verb(), operation))
		},
	},
	{
		Name: "continue without dashes", On: "git", Verbs: "rebase merge cherry-pick revert",
		Cause: "that word is an option", Why: "give it its dashes",
		Fix: func(f rule.Failure) rule.Lines {
			word := f.Arg(f.VerbIndex() + 1)
			return rule.When(slices.Contains([]string{"continue", "abort", "skip"}, word) && repository(f.Command).Operation() != "", f.Replacing(word, "--"+word))
		},
	},
	{
		Name: "empty pick", On: "git", Verbs: "cherry-pick rebase", Says: `previous cherry-pick is now empty`,
		Cause: "that commit's changes are here already", Why: "skip it",
		Fix: func(f rule.Failure) rule.Lines { return f.With(git(f, f.Verb(), "--skip")...) },
	},
	{
		Name: "merge without a parent", On: "git", Verbs: "cherry-pick revert", Says: `is a merge but no -m option`,
		Cause: "that commit is a merge", Why: "take its changes against the first parent", Fix: rule.Flag("-m", "1"),
	},
	{
		Name: "conflict", On: "git", Says: `(?m)^CONFLICT |have unmerged files|needs merge|resolve your current index`,
		Cause: "there are conflicts to resolve; git status lists them",
	},
	{
		Name: "nothing staged", On: "git", Verbs: "commit", Says: `no changes added to commit`,
		Cause: "nothing is staged", Why: "commit the changes to tracked files",
		Fix: func(f rule.Failure) rule.Lines {
			if f.Has("-m") {
				return f.Replacing("-m", "-am")
			}
			return f.Flagging("-a")
		},
	},
	{
		Name: "only untracked files", On: "git", Verbs: "commit", Says: `(?s)Untracked files:(.*)nothing added to commit but untracked`,
		Cause: "the new files have not been added", Why: "add them",
		Fix: func(f rule.Failure) rule.Lines {
			const most = 8
			files := slices.DeleteFunc(
				plaintext.AllMatches(`\n\t(.+)`, f.Match[1]),
				func(path string) bool { return isSecret(path) || !f.Dir.Exists(path) || path[0] == '-' },
			)
			return rule.When(0 < len(files) && len(files) <= most, f.After(git(f, append([]string{"add"}, files...)...)...))
		},
	},
	{
		Name: "unquoted message", On: "git", Verbs: "commit stash tag",
		Says:  `pathspec '.+' did not match|paths '.+' with -a|too many (?:params|arguments)|Failed to resolve`,
		Cause: "the message is not quoted", Why: "quote it", Fix: unquotedMessage,
	},
	{
		Name: "message without -m", On: "git", Verbs: "commit tag",
		Says:  `(?:pathspec|Failed to resolve) '(.+ .+)' (?:did not match|as a valid)|paths '(.+ .+) \.\.\.' with -a`,
		Cause: "a message needs -m", Why: "add it",
		Fix: func(f rule.Failure) rule.Lines {
			return rule.When(messageIndex(f) < 0, f.Inserting(slices.Index(f.Args, f.Match[1]+f.Match[2]), "-m"))
		},
	},
	{
		Name: "options in the wrong order", On: "git", Verbs: "commit", Says: `pathspec '.+' did not match`,
		Cause: "-m took the next letter for the message", Why: "put it last",
		Fix: func(f rule.Failure) rule.Lines { return f.Replacing("-ma", "-am") },
	},
	{
		Name: "untracked path", On: "git", Verbs: "commit stash", Says: `pathspec '(?::\([^)]*\))?(.+)' did not match any file`,
		Cause: "git does not track $1 yet", Why: "add it first",
		Fix: func(f rule.Failure) rule.Lines {
			return rule.When(f.Dir.Exists(f.Match[1]), f.After(git(f, "add", workdir.Operand(f.Match[1]))...))
		},
	},
	{
		Name: "moving an untracked file", On: "git", Verbs: "mv", Says: `not under version control, source=(.+), destination`,
		Cause: "git does not track $1", Why: "a plain mv does",
		Fix: func(f rule.Failure) rule.Lines { return rule.When(len(f.Args) == 4, f.Splicing(0, 1)) },
	},
	{
		Name: "ignored file", On: "git", Verbs: "add", Says: `paths are ignored by one of your .gitignore files:\n(.+)`,
		Cause: ".gitignore excludes $1", Why: "add it all the same",
		Fix: func(f rule.Failure) rule.Lines {
			return rule.When(!slices.ContainsFunc(f.Objects(), func(path string) bool { return isSecret(path) || f.Dir.IsDir(path) }), f.Flagging("-f"))
		},
	},
	{
		Name: "removing a directory", On: "git", Verbs: "rm", Says: `not removing '(.+)' recursively without -r`,
		Cause: "$1 is a directory", Why: "remove what is inside too", Fix: rule.Flag("-r"),
	},
	{
		Name: "removing a changed file", On: "git", Verbs: "rm", Says: `use --cached to keep the file`,
		Cause: "the file has changes that are not committed", Why: "stop tracking it, and keep it", Fix: rule.Flag("--cached"),
	},
	{
		Name: "option after a path", On: "git", Says: `(?:option|bad flag) '(.+)' (?:must come before|used after)`,
		Cause: "$1 has to come before the paths", Why: "move it",
		Fix: func(f rule.Failure) rule.Lines {
			from, to := slices.Index(f.Args, f.Match[1]), len(f.Args)
			if from < 0 {
				return nil
			}
			if i := slices.IndexFunc(f.Args[from+1:], func(arg string) bool { return f.Dir.Exists(arg) }); i >= 0 {
				to = from + 1 + i
			}
			at := f.VerbIndex() + 1
			return f.With(slices.Concat(f.Args[:at], f.Args[from:to], f.Args[at:from], f.Args[to:])...)
		},
	},
	{
		Name: "deleted path", On: "git", Verbs: "log diff show",
		Says:  `ambiguous argument '(.+)': (?:unknown revision or path not|both revision and)`,
		Cause: "git cannot tell that $1 is a path", Why: "-- says so",
		Fix: func(f rule.Failure) rule.Lines {
			name := f.Match[1]
			isFile := f.Dir.Exists(name) || f.Verb() == "log" && plaintext.FirstMatch(`\w\.([a-z]{1,4})$`, name) != "" && !strings.Contains(name, "..") &&
				rule.NearPaths(f.Dir, name) == nil && f.Dir.Below(func(path string) bool { return filepath.Base(path) == name }) == nil
			return rule.When(isFile, f.Inserting(slices.Index(f.Args, name), "--"))
		},
	},
	{
		Name: "changes in the way of the stash", On: "git", Verbs: "stash",
		Says:  `Your local changes to the following files would be overwritten`,
		Cause: "the stash changes files that you have changed too", Why: "once yours are staged, git merges the two",
		Fix: func(f rule.Failure) rule.Lines { return f.After(git(f, "add", "-u")...) },
	},
	{
		Name: "stash by number", On: "git", Verbs: "stash", Says: `(?:^|\s)'?(stash\W*(\d+)\W*?)'? is not a (?:valid|stash)`,
		Cause: "a stash is written stash@{$2}", Why: "its number is enough",
		Fix: func(f rule.Failure) rule.Lines { return f.Replacing(f.Match[1], f.Match[2]) },
	},
	{
		Name: "no identity", On: "git", Says: `Please tell me who you are|empty ident name`,
		Cause: "git does not know you; set user.name and user.email with git config --global",
	},
	{Name: "nothing to commit", On: "git", Verbs: "commit", Says: `nothing to commit`, Cause: "there is nothing to commit"},
}
