package gitdir

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"golang.org/x/sys/unix"

	"copsh/internal/sys/cmdline"
	"copsh/internal/sys/workdir"
)

const (
	// maxTipsRead is how many refs of one kind have their commits read.
	maxTipsRead = 250
	// maxTipsListed is about how many refs of one kind are listed.
	maxTipsListed = 50_000
	// slowDiskTimeout ends the reading of objects and of the working tree, whose work has its own limits.
	slowDiskTimeout = 2 * time.Second
)

// Tip is a branch or a tag, with its commit.
type Tip struct {
	Name string
	// Subject and Time are zero if the commit was not read.
	Subject string
	Time    time.Time
}

// Lister lists what the arguments of a git command may name.
type Lister struct {
	Repository
	command cmdline.Command
}

// NewLister returns the lister for the repository in which a command would run. Outside one, its lists are empty.
func NewLister(c cmdline.Command) Lister {
	// Git looks upwards from where the directory really is.
	if resolved, err := filepath.EvalSymlinks(string(c.Dir)); err == nil {
		c.Dir = workdir.Dir(resolved)
	}
	return Lister{Repository: findFor(c), command: c}
}

func (l Lister) open() *inspection {
	return l.inspect(l.command, time.Now().Add(slowDiskTimeout), &walkBudget{names: maxNames, bytes: maxBytesHashed})
}

// Tips returns the refs of one kind, which is "heads", "tags" or "remotes", with the latest commit first. Of hundreds,
// only some have their commits read: those that have a wanted text in their names, and then those that moved last. The
// others follow.
func (l Lister) Tips(kind, wanted string) []Tip {
	if l.Top == "" {
		return nil
	}
	in := l.open()
	defer in.objects.close()
	prefix := "refs/" + kind + "/"
	refs := in.allRefs(prefix)
	if len(refs) > maxTipsRead {
		refs = in.likeliestFirst(refs, prefix, wanted)
	}
	tips := make([]Tip, len(refs))
	for i, found := range refs {
		tips[i].Name = found.name[len(prefix):]
		if i >= maxTipsRead {
			continue
		}
		if commit := in.commitOf(found); commit.tree != "" {
			tips[i].Subject = commit.Subject
			tips[i].Time = time.Unix(commit.time, 0)
		}
	}
	slices.SortFunc(tips[:min(len(tips), maxTipsRead)], func(a, b Tip) int {
		return cmp.Or(b.Time.Compare(a.Time), strings.Compare(a.Name, b.Name))
	})
	return tips
}

// allRefs returns the refs below a prefix. Some may have no value yet.
func (in *inspection) allRefs(prefix string) (refs []ref) {
	if files, isFiles := in.refs.(refFiles); isFiles {
		refs, _ = files.listUnread(prefix, maxTipsListed, maxTipsListed)
	} else {
		refs, _ = in.refs.list(prefix, maxTipsListed)
	}
	return refs
}

// likeliestFirst puts first the refs that have a wanted text in their names. Among those, and among the others, it
// starts with the branches that were checked out of late, and goes on by when a ref's own file was written.
func (in *inspection) likeliestFirst(refs []ref, prefix, wanted string) []ref {
	// Asking for thousands of files by their names in an open directory is quicker than by their paths.
	dir, err := unix.Open(in.commonDir.Path(prefix), unix.O_RDONLY|unix.O_DIRECTORY|unix.O_CLOEXEC, 0)
	if err == nil {
		defer unix.Close(dir)
	}
	wasCheckedOut := in.branchesCheckedOut()
	type candidate struct {
		index, rank int
		written     int64
	}
	candidates := make([]candidate, len(refs))
	for i, found := range refs {
		name := found.name[len(prefix):]
		c := candidate{index: i}
		if strings.Contains(name, wanted) {
			c.rank += 2
		}
		if wasCheckedOut[name] {
			c.rank++
		}
		var stat unix.Stat_t
		if found.value == "" && c.rank > 0 && unix.Fstatat(dir, name, &stat, 0) == nil {
			c.written = stat.Mtim.Nano()
		}
		candidates[i] = c
	}
	slices.SortFunc(candidates, func(a, b candidate) int {
		return cmp.Or(b.rank-a.rank, cmp.Compare(b.written, a.written), a.index-b.index)
	})
	sorted := make([]ref, len(refs))
	for i, c := range candidates {
		sorted[i] = refs[c.index]
	}
	return sorted
}

// branchesCheckedOut returns the names in the recent messages such as "checkout: moving from a to b".
func (in *inspection) branchesCheckedOut() map[string]bool {
	names := map[string]bool{}
	log, _ := in.refs.log("HEAD")
	for _, entry := range log {
		if move, ok := strings.CutPrefix(entry.message, "checkout: moving from "); ok {
			from, to, _ := strings.Cut(move, " to ")
			names[from] = true
			names[to] = true
		}
	}
	return names
}

// commitOf returns the commit that a ref leads to.
func (in *inspection) commitOf(found ref) Commit {
	hash := cmp.Or(found.peeled, found.value)
	if !isHash(hash) {
		hash = resolve(in.refs, found.name)
	}
	if commit := in.commit(hash); commit.tree != "" {
		return commit
	}
	// An annotated tag is an object whose first line names the commit.
	line, _, _ := strings.Cut(in.objects.read(hash).data, "\n")
	return in.commit(strings.TrimPrefix(line, "object "))
}

// Stashes returns the messages of the stashes, the latest first.
func (l Lister) Stashes() (messages []string) {
	if l.Top == "" {
		return nil
	}
	entries, _ := l.refStore().log("refs/stash")
	for _, entry := range entries {
		messages = append(messages, entry.message)
	}
	return messages
}

// Commits returns the current commit and its latest ancestors.
func (l Lister) Commits() []Commit {
	if l.Top == "" {
		return nil
	}
	in := l.open()
	defer in.objects.close()
	commits, _ := in.ancestors(in.head)
	return commits
}

// Files returns what has changed, with paths from the command's directory. In a tree that is too large to compare
// whole, it looks first in the directory at a path.
func (l Lister) Files(near string) Files {
	if l.Top == "" {
		return Files{}
	}
	here := l.command.Dir
	l.command = l.command.In(near)
	in := l.open()
	defer in.objects.close()
	files := in.files()
	for _, changes := range []Changes{files.Conflicts, files.Staged, files.Unstaged, files.Untracked} {
		for i, change := range changes.List {
			changes.List[i].Path = here.Relative(filepath.Join(l.Top, change.Path))
			if strings.HasSuffix(change.Path, "/") {
				changes.List[i].Path += "/"
			}
		}
	}
	return files
}
