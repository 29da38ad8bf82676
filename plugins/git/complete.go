package git

import (
	_ "embed" // for the lists of subcommands
	"slices"
	"strings"

	"copsh/internal/copilot/rule"
	"copsh/internal/sys/cmdline"
	"copsh/plugins/internal/complete"
)

var (
	//go:embed subcommands.txt
	describedSubcommands string
	//go:embed plumbing.txt
	describedPlumbing string
)

func completions() complete.Table {
	subcommands := complete.Subcommands(describedSubcommands)
	commands := complete.UntilMatch(
		complete.All(subcommands, offerAliases, complete.Extensions("git")),
		complete.Subcommands(describedPlumbing),
	)
	revisions := inRange(complete.UntilMatch(
		complete.All(offerBranches, offerRemoteBranches, offerTags), offerHeads, offerCommits,
	))
	revisionsOrFiles := complete.UntilMatch(revisions, complete.Files)
	changesOrRevisions := complete.All(offerUnstaged, revisions)
	const (
		takeRevisions = "merge|rebase|cherry-pick|revert|describe|format-patch|range-diff|merge-base|cherry|archive"
		takeEither    = "log|show|shortlog|whatchanged|rev-list|rev-parse|ls-tree"
	)
	return complete.Table{
		{Option: "-m --message -F --file", After: "commit|tag|merge|stash|notes ..."},
		{Option: "-s --strategy -X --strategy-option -x --exec", After: "merge|rebase|pull ..."},
		{Option: "-n --max-count --author --since --until --grep -S -G -L", After: "log|show|shortlog ..."},
		{Option: "-o --push-option --depth", After: "push|fetch|pull ..."},
		{Option: "-b -B -c -C --create --orphan", After: "checkout|switch|worktree ...", Offer: offerBranches},
		{Option: "-u --set-upstream-to", After: "branch ...", Offer: offerRemoteBranches},
		{Option: "-s --source", After: "restore ...", Offer: revisions},
		{Option: "--onto --contains --no-contains --merged --no-merged --points-at", Offer: revisions},
		{Option: "--fixup --squash -c -C", After: "commit ...", Offer: complete.UntilMatch(offerCommits, revisions)},

		{Offer: commands},

		{After: "checkout|switch", With: "-t --track", Offer: offerRemoteBranches},
		{After: "checkout|switch", With: "-b -B -c -C --create -d --detach", Offer: revisions},
		{After: "switch", Offer: complete.All(offerBranches, offerBranchesToTrack)},
		{After: "checkout", Offer: complete.UntilMatch(
			complete.All(offerBranches, offerRemoteBranchesBothWays, offerTags),
			offerHeads, offerCommits, offerUnstaged, complete.Files,
		)},
		{After: "branch ...", With: "-r --remotes -dr -rd -Dr", Offer: offerRemoteBranches},
		{After: "branch ...", With: "-d -D --delete -m -M --move", Offer: offerBranches},
		{After: "branch", Offer: offerBranches},
		{After: "tag ...", With: "-d --delete -v --verify", Offer: offerTags},
		{After: "tag", Offer: offerTags},
		{After: "branch|tag *, worktree add *, bisect start|good|bad|new|old|skip|reset ...", Offer: revisions},
		{After: takeRevisions + " ..., reflog show", Offer: revisions},
		{After: takeEither + " ...", Offer: revisionsOrFiles},
		{After: "diff|difftool ...", With: "--no-index", Offer: complete.Files},
		{After: "diff|difftool ...", With: "--cached --staged", Offer: complete.UntilMatch(offerStaged, revisions)},
		{After: "diff ... -- ...", With: "--cached --staged", Offer: offerStaged},
		{After: "diff|difftool ...", Offer: complete.UntilMatch(changesOrRevisions, complete.Files)},
		{After: "reset", Offer: complete.UntilMatch(revisions, offerStaged, complete.Files)},

		{After: "push|pull|fetch|ls-remote", Offer: offerRemotes},
		{After: "remote remove|rm|rename|show|prune|update|set-url|get-url|set-head|set-branches", Offer: offerRemotes},
		{After: "push * ...", With: "-d --delete", Offer: complete.All(offerBranchesOfRemote, offerTags)},
		{After: "push * ...", Offer: complete.UntilMatch(complete.All(offerBranches, offerTags), offerHeads)},
		{After: "pull|fetch * ..., remote set-head|set-branches *", Offer: offerBranchesOfRemote},
		{After: "stash apply|pop|drop|show, stash branch *", Offer: offerStashes},

		{After: "add|stage ...", With: "-f --force", Offer: complete.Files},
		{After: "add|stage ..., add|stage ... -- ...", Offer: offerToAdd},
		{After: "restore ..., restore ... -- ...", With: "-s --source", Offer: complete.Files},
		{After: "restore ..., restore ... -- ...", With: "-S --staged", Offer: offerStaged},
		{After: "restore ..., restore|checkout|diff -- ...", Offer: offerUnstaged},
		{After: "reset ..., reset ... -- ...", Offer: offerStaged},
		{After: "commit ..., stash push ..., commit|stash ... -- ...", Offer: complete.All(offerStaged, offerUnstaged)},
		{After: "checkout ..., ... -- ...", Offer: complete.Files},
		{After: "...", Offer: subcommands},
	}
}

// completeCommand completes the arguments of an alias as those of the subcommand that it stands for.
func completeCommand(c rule.Command) cmdline.Choices {
	verb := c.VerbIndex()
	if verb > 0 && verb < len(c.Args)-1 && !slices.Contains(commonVerbs(), c.Verb()) {
		definition := aliases(c)[strings.ToLower(c.Verb())]
		// An alias that starts with ! is a line for the shell.
		if definition != "" && !strings.HasPrefix(definition, "!") {
			c.Args = slices.Concat(c.Args[:verb], strings.Fields(definition), c.Args[verb+1:])
		}
	}
	return completions().Complete(c)
}
