package git

import (
	"fmt"
	"net/url"
	"path"
	"slices"
	"strings"
	"time"

	"copsh/internal/copilot/rule"
	"copsh/internal/sys/cmdline"
	"copsh/internal/sys/gitdir"
	"copsh/plugins/internal/complete"
	"copsh/plugins/internal/flags"
)

// This file has the sources of git's completions.

// listerFor returns the lister of the repository that a command's global options lead to.
func listerFor(c rule.Command) gitdir.Lister {
	if verb := c.VerbIndex(); verb > 0 {
		c.Args = c.Args[:verb]
	}
	for _, dir := range flags.Values(c, "-C") {
		c = c.In(dir)
	}
	for option, variable := range map[string]string{"--git-dir": "GIT_DIR", "--work-tree": "GIT_WORK_TREE"} {
		if value := flags.Value(c, option); value != "" {
			c.Env = append(slices.Clip(c.Env), variable+"="+value)
		}
	}
	return gitdir.NewLister(c)
}

// settingsBetween returns the values of the settings whose names have a start and an end, by what is between those.
func settingsBetween(c rule.Command, start, end string) map[string]string {
	found := map[string]string{}
	for name, value := range listerFor(c).Settings(c) {
		rest, hasStart := strings.CutPrefix(name, start)
		middle, hasEnd := strings.CutSuffix(rest, end)
		if hasStart && hasEnd {
			found[middle] = value
		}
	}
	return found
}

func aliases(c rule.Command) map[string]string { return settingsBetween(c, "alias.", "") }

func offerAliases(p complete.Place) complete.List {
	return complete.Labelled("alias for ", complete.Sorted(aliases(p.Command)))
}

func offerRemotes(p complete.Place) complete.List {
	remotes := complete.Sorted(settingsBetween(p.Command, "remote.", ".url"))
	for i, remote := range remotes {
		// A token may stand in the place of the user's name.
		if address, err := url.Parse(remote.Description); err == nil && address.User != nil {
			address.User = nil
			remotes[i].Description = address.String()
		}
	}
	return remotes
}

// describeTips describes each ref by its age and subject, after a label if there is one. A ref whose commit was not
// read is only called by a noun.
func describeTips(tips []gitdir.Tip, label, noun string) complete.List {
	list := make(complete.List, len(tips))
	for i, tip := range tips {
		list[i] = cmdline.Choice{Word: tip.Name, Description: noun}
		if !tip.Time.IsZero() {
			list[i].Description = label + age(time.Since(tip.Time)) + " · " + tip.Subject
		}
	}
	return list
}

// age words a time span as git log --relative-date does, in its largest unit of which there are two.
func age(span time.Duration) string {
	const day = 24 * time.Hour
	for _, unit := range []struct {
		name   string
		length time.Duration
	}{
		{"years", 365 * day}, {"months", 30 * day}, {"weeks", 7 * day}, {"days", day}, {"hours", time.Hour},
		{"minutes", time.Minute},
	} {
		if count := int(span / unit.length); count >= 2 {
			return fmt.Sprintf("%d %s ago", count, unit.name)
		}
	}
	return "just now"
}

func offerBranches(p complete.Place) complete.List {
	return describeTips(listerFor(p.Command).Tips("heads", p.Typed), "", "branch")
}

func offerTags(p complete.Place) complete.List {
	return describeTips(listerFor(p.Command).Tips("tags", p.Typed), "tag, ", "tag")
}

func offerRemoteBranches(p complete.Place) complete.List {
	tips := listerFor(p.Command).Tips("remotes", p.Typed)
	tips = slices.DeleteFunc(tips, func(tip gitdir.Tip) bool { return strings.HasSuffix(tip.Name, "/HEAD") })
	return describeTips(tips, "", "remote branch")
}

// offerBranchesToTrack finds topic for origin/topic, from which checkout and switch would make a local branch.
func offerBranchesToTrack(p complete.Place) complete.List {
	return withoutRemotes(offerRemoteBranches(p))
}

// offerRemoteBranchesBothWays finds both topic and origin/topic.
func offerRemoteBranchesBothWays(p complete.Place) complete.List {
	branches := offerRemoteBranches(p)
	return append(withoutRemotes(branches), branches...)
}

func withoutRemotes(branches complete.List) complete.List {
	list := make(complete.List, len(branches))
	for i, branch := range branches {
		remote, name, _ := strings.Cut(branch.Word, "/")
		list[i] = cmdline.Choice{Word: name, Description: "on " + remote + ", " + branch.Description}
	}
	return list
}

// offerBranchesOfRemote finds the branches of the remote that is the command's first operand, or that of git remote's.
func offerBranchesOfRemote(p complete.Place) (list complete.List) {
	remote := rule.Either(p.Word(0) == "remote", p.Word(2), p.Word(1))
	for _, branch := range offerRemoteBranches(p) {
		if name, isOfRemote := strings.CutPrefix(branch.Word, remote+"/"); isOfRemote {
			list = append(list, cmdline.Choice{Word: name, Description: branch.Description})
		}
	}
	return list
}

func offerHeads(p complete.Place) (list complete.List) {
	lister := listerFor(p.Command)
	for _, head := range (complete.List{
		{Word: "HEAD", Description: "the current commit"},
		{Word: "ORIG_HEAD", Description: "the commit before the last reset, merge or rebase"},
		{Word: "FETCH_HEAD", Description: "what was last fetched"},
		{Word: "MERGE_HEAD", Description: "what is being merged"},
	}) {
		if lister.Has(head.Word) {
			list = append(list, head)
		}
	}
	return list
}

// offerCommits finds the latest commits, unless what has been typed cannot be the start of a hash.
func offerCommits(p complete.Place) (list complete.List) {
	if strings.Trim(p.Typed, "0123456789abcdef") != "" {
		return nil
	}
	for _, commit := range listerFor(p.Command).Commits() {
		hash := gitdir.Abbreviate(commit.Hash)
		if len(p.Typed) > len(hash) {
			hash = commit.Hash
		}
		list = append(list, cmdline.Choice{Word: hash, Description: commit.Subject})
	}
	return list
}

// inRange lets a source complete the end of a range, such as main..topic.
func inRange(source complete.Source) complete.Source {
	return func(p complete.Place) complete.List {
		dots := strings.LastIndex(p.Typed, "..")
		// No name of a ref starts with a dot, or has one after a slash. Such a word is a path.
		if dots < 0 || p.Typed == ".." || strings.Contains(p.Typed, "./") || strings.Contains(p.Typed, "/.") {
			return source(p)
		}
		start := p.Typed[:dots+len("..")]
		p.Typed = p.Typed[len(start):]
		return complete.Prefixed(start, source(p))
	}
}

func offerStashes(p complete.Place) (list complete.List) {
	for i, message := range listerFor(p.Command).Stashes() {
		list = append(list, cmdline.Choice{Word: fmt.Sprintf("stash@{%d}", i), Description: message})
	}
	return list
}

func changedFiles(p complete.Place) gitdir.Files {
	return listerFor(p.Command).Files(path.Dir(p.Typed))
}

func offerStaged(p complete.Place) complete.List { return describeChanges(p, changedFiles(p).Staged) }

func offerUnstaged(p complete.Place) complete.List {
	files := changedFiles(p)
	return describeChanges(p, files.Conflicts, files.Unstaged)
}

func offerToAdd(p complete.Place) complete.List {
	files := changedFiles(p)
	return describeChanges(p, files.Conflicts, files.Unstaged, files.Untracked)
}

// describeChanges lists the changed files that the command does not name yet. Any file may be meant where the lists are
// not whole, inside an untracked directory, and where no changed file's path starts as the typed one does.
func describeChanges(p complete.Place, lists ...gitdir.Changes) (list complete.List) {
	isUnsure := false
	hasMatch := false
	for _, changes := range lists {
		isUnsure = isUnsure || changes.Partial
		for _, change := range changes.List {
			name := change.Path
			if strings.HasPrefix(p.Typed, "./") && !strings.HasPrefix(name, "./") {
				name = "./" + name
			}
			switch {
			case name == "./" || strings.HasSuffix(name, "/") && strings.HasPrefix(p.Typed, name):
				isUnsure = true
			case !slices.Contains(p.Words[1:], name):
				hasMatch = hasMatch || strings.HasPrefix(name, p.Typed)
				list = append(list, cmdline.Choice{Word: name, Description: string(change.Kind)})
			}
		}
	}
	if isUnsure || !hasMatch && p.Typed != "" {
		return append(list, complete.Files(p)...)
	}
	return list
}
