package gitstate

import (
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"copsh/internal/plaintext"
	"copsh/internal/sys/gitdir"
)

// How many items each list shows at most.
const (
	maxPathsShown   = 10
	maxActionsShown = 5
	maxOthersShown  = 3 // of commits, stashes, and branches that are gone
)

// path returns a path from the top of the tree as it would be typed in the current directory.
func (d *describer) path(fromTop string) string {
	path, err := filepath.Rel(d.Here, filepath.Join(d.Top, fromTop))
	if err != nil {
		path = fromTop
	}
	if strings.HasSuffix(fromTop, "/") {
		path += "/"
	}
	path = d.name(path)
	if strings.ContainsAny(path, " ,\t\"") {
		return strconv.Quote(path)
	}
	return path
}

func (d *describer) describeFiles() {
	isClean := func(changes gitdir.Changes) bool { return len(changes.List) == 0 && !changes.Partial }
	if isClean(d.Conflicts) && isClean(d.Staged) && isClean(d.Unstaged) && isClean(d.Untracked) {
		d.say("Git status: no changes")
		return
	}
	d.listChanges("Staged: ", d.Staged)
	d.listChanges("Changed, not staged: ", d.Unstaged)
	// That an untracked file is new goes without saying.
	untracked := gitdir.Changes{Partial: d.Untracked.Partial}
	for _, change := range d.Untracked.List {
		untracked.List = append(untracked.List, gitdir.Change{Path: change.Path})
	}
	d.listChanges("Untracked: ", untracked)
}

// listChanges lists the changes in the current directory, and then the others.
func (d *describer) listChanges(label string, changes gitdir.Changes) {
	switch {
	case len(changes.List) == 0 && changes.Partial:
		d.say(label + "unknown (not all files were checked)")
		return
	case len(changes.List) == 0:
		d.say(label + "nothing")
		return
	}
	var near, far []gitdir.Change
	for _, change := range changes.List {
		if strings.HasPrefix(d.Top+"/"+change.Path, d.Here+"/") {
			near = append(near, change)
		} else {
			far = append(far, change)
		}
	}
	// The items past those that can be shown are only counted.
	l := line{label: label, separator: ", ", items: make([]string, len(changes.List))}
	for i, change := range first(slices.Concat(near, far), maxPathsShown) {
		l.items[i] = d.path(change.Path)
		switch change.Kind {
		case gitdir.Modified, gitdir.Conflicted, "":
		case gitdir.Renamed:
			l.items[i] += " (renamed from " + d.path(change.From) + ")"
		default:
			l.items[i] += " (" + string(change.Kind) + ")"
		}
	}
	l.more = partialNote(changes.Partial)
	d.list(l)
}

func first[T any](list []T, n int) []T { return list[:min(len(list), n)] }

func partialNote(isPartial bool) string {
	if isPartial {
		return " (a partial list)"
	}
	return ""
}

func (d *describer) describeBranches() {
	others := line{label: "Recent branches: ", separator: ", ", more: partialNote(d.MoreOthers)}
	for _, branch := range d.Others {
		var notes []string
		if branch.Name == d.Previous {
			notes = append(notes, "previous")
		}
		if branch.IsMerged {
			notes = append(notes, "merged")
		} else if branch.IsUnmerged {
			notes = append(notes, "not merged")
		}
		if branch.Worktree != "" {
			notes = append(notes, "checked out in "+d.name(branch.Worktree))
		}
		item := d.name(branch.Name)
		if len(notes) > 0 {
			item += " (" + strings.Join(notes, ", ") + ")"
		}
		others.items = append(others.items, item)
	}
	d.list(others)

	gone := line{label: "Deleted or renamed branches: ", separator: ", ", isSample: true}
	for _, branch := range first(d.Gone, maxOthersShown) {
		gone.items = append(gone.items, d.name(branch.Name)+" (was at "+gitdir.Abbreviate(branch.Hash)+")")
	}
	d.list(gone)

	remoteOnly := line{label: "Branches only on a remote: ", separator: ", ", more: partialNote(d.MoreRemoteOnly)}
	for _, name := range d.RemoteOnly {
		remoteOnly.items = append(remoteOnly.items, d.name(name))
	}
	d.list(remoteOnly)
}

func (d *describer) describeHistory() {
	actions := line{label: "Latest git actions, newest first: ", separator: "; ", isSample: true}
	for i := range d.Actions {
		if text := d.action(i); text != "" && len(actions.items) < maxActionsShown {
			actions.items = append(actions.items, text)
		}
	}
	d.list(actions)

	commits := line{label: "Latest commits: ", separator: "; ", isSample: true}
	for _, commit := range first(d.Commits, maxOthersShown) {
		item := gitdir.Abbreviate(commit.Hash) + " " + d.clean(commit.Subject, maxTextChars)
		if len(commit.Parents) > 1 {
			item += " (a merge)"
		}
		commits.items = append(commits.items, item)
	}
	d.list(commits)

	stashes := line{label: fmt.Sprintf("Stashes (%d): ", len(d.Stashes)), separator: "; ", isSample: true}
	if d.MoreStashes {
		stashes.label = fmt.Sprintf("Stashes (at least %d): ", len(d.Stashes))
	}
	for i, message := range first(d.Stashes, maxOthersShown) {
		stashes.items = append(stashes.items, fmt.Sprintf("stash@{%d} %s", i, d.clean(message, maxTextChars)))
	}
	d.list(stashes)

	tag := d.name(d.Tag.Name)
	if d.Tag.Partial {
		tag += " (not all tags were checked)"
	}
	switch {
	case d.Tag.IsCurrent:
		d.say("Latest tag: " + tag + ", on the current commit")
	case d.Tag.IsRecent:
		d.say("Latest tag: " + tag)
	case d.Tag.Name != "":
		d.say("Highest tag: " + tag)
	}
}

// action shortens a message of the reflog, such as "checkout: moving from a to b" or "merge a: Fast-forward". It
// returns "" for one that says nothing of use.
func (d *describer) action(i int) string {
	action := d.Actions[i]
	command, detail, _ := strings.Cut(action.Message, ": ")
	before := " (HEAD was " + gitdir.Abbreviate(action.Before) + ")"
	const fullHash = `\b([0-9a-f]{40,64})\b`
	if len(detail) >= 40 && !strings.HasPrefix(command, "commit") {
		for _, hash := range plaintext.AllMatches(fullHash, detail) {
			detail = strings.ReplaceAll(detail, hash, gitdir.Abbreviate(hash))
		}
	}
	switch {
	case command == "checkout":
		return "checkout " + d.clean(strings.TrimPrefix(detail, "moving "), 2*maxNameChars)
	case command == "reset" && detail == "moving to HEAD":
		// git stash leaves this too, so it would mislead.
		return ""
	case command == "reset":
		return "reset " + d.name(strings.TrimPrefix(detail, "moving ")) + before
	case command == "clone":
		return command
	case strings.HasSuffix(command, "(start)"):
		return d.name(command) + " onto " + d.name(strings.TrimPrefix(detail, "checkout ")) + before
	case strings.HasSuffix(command, "(pick)"):
		return ""
	case strings.HasSuffix(command, "(finish)") || strings.HasSuffix(command, "(abort)"):
		return d.name(command)
	case strings.HasPrefix(command, "merge ") || strings.HasPrefix(command, "pull"):
		return d.name(command) + before
	case command == "commit (amend)":
		return `commit --amend "` + d.clean(detail, maxTextChars) + `"` + before
	case detail == "":
		return d.clean(command, maxTextChars)
	}
	return d.name(command) + ` "` + d.clean(detail, maxTextChars) + `"`
}
