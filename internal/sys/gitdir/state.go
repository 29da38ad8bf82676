package gitdir

import (
	"cmp"
	"path/filepath"
	"strings"
	"time"

	"copsh/internal/sys/cmdline"
	"copsh/internal/sys/workdir"
)

// maxListed is the length of each list in a [State], other than those of files.
const maxListed = 10

// State is what git status, branch, log, reflog and stash list would say of a repository. Its texts are as the
// repository has them: they may hold secrets and control characters.
type State struct {
	Top string
	// Here is the command's directory, with its links resolved.
	Here string
	// Parent is the top of the repository of which this is a submodule, and MainTree that of which it is a linked
	// worktree. Each may be "".
	Parent, MainTree  string
	Shallow, IsSparse bool

	Branch string // "" if HEAD is detached
	Head   string // the hash of the current commit, or "" if there is none yet
	// Upstream is the zero value if the branch has none.
	Upstream      Upstream
	Remotes       []Remote
	DefaultBranch string // as the first remote that has one says
	Operation     Operation
	Bisect        Bisect

	Files
	Branches

	Actions []Action
	Commits []Commit
	// Stashes are the messages of all the stashes, or of the latest if MoreStashes is set.
	Stashes     []string
	MoreStashes bool
	Tag         Tag
}

// Files is how the working tree, the index and the current commit differ.
type Files struct {
	Conflicts, Staged, Unstaged, Untracked Changes
}

// Upstream is the branch that the current one tracks.
type Upstream struct {
	Name string // such as origin/main
	// IsGone says that no such branch is known, as when it has been deleted from the remote.
	IsGone bool
	Distance
}

// Remote is another repository. Its URL may hold credentials.
type Remote struct {
	Name, URL string
}

// Action is an entry of the reflog of HEAD.
type Action struct {
	Message string
	Before  string // the hash of the commit that was current until then
}

// inspection is one look at a repository, with what has been read so far.
type inspection struct {
	Repository
	command  cmdline.Command
	deadline time.Time
	budget   *walkBudget
	effort   effort

	settings *config
	hashSize int
	refs     refStore
	objects  *objectStore
	commits  map[string]Commit
	shallow  string // the hashes of the commits whose parents were not fetched
	head     string
}

// effort says how far an inspection goes, apart from its walkBudget.
type effort struct {
	maxTrees, maxCommits, maxDirEntries int
	// firstOnly ends the search for each kind of change at the first that is certain.
	firstOnly bool
	// cancelled is closed when the result is no longer wanted. It may be nil.
	cancelled <-chan struct{}
}

func (in *inspection) setEffort(e effort) {
	in.effort = e
	in.objects.cancelled = e.cancelled
}

func (r Repository) inspect(c cmdline.Command, deadline time.Time, budget *walkBudget) *inspection {
	in := &inspection{
		Repository: r,
		command:    c,
		deadline:   deadline,
		budget:     budget,
		effort:     effort{maxTrees: maxTreesRead, maxCommits: maxCompared, maxDirEntries: maxNames},
		settings:   r.settings(c),
		refs:       r.refStore(),
		objects:    openObjects(r.commonDir.In("objects"), deadline),
		commits:    map[string]Commit{},
	}
	in.hashSize = in.settings.hashSize()
	in.shallow, _ = readUpTo(r.commonDir.Path("shallow"), maxLogBytes)
	in.head = resolve(in.refs, "HEAD")
	return in
}

// Inspect returns the state of the repository in which a command would run, and reports false outside one. It writes
// nothing, and runs nothing. The work on each part is limited, and the result says which parts are incomplete. The
// deadline is only for a disk that is very slow.
func Inspect(c cmdline.Command, deadline time.Time) (State, bool) {
	c = withRealDir(c)
	r := findFor(c)
	if r.Top == "" {
		return State{}, false
	}
	in := r.inspect(c, deadline, &walkBudget{names: maxNames, bytes: maxBytesHashed})
	defer in.objects.close()

	s := State{
		Top:      r.Top,
		Here:     string(c.Dir),
		Parent:   r.parent(),
		Shallow:  in.shallow != "",
		IsSparse: in.settings.isOn("core.sparsecheckout", false),
		Head:     in.head,
	}
	if r.gitDir != r.commonDir {
		s.MainTree = strings.TrimSuffix(string(r.commonDir), "/.git")
	}
	if name, ok := strings.CutPrefix(in.refs.read("HEAD"), "ref: "+branchPrefix); ok {
		s.Branch = name
		s.Upstream = in.upstream(name)
	}
	for _, name := range in.settings.remotes {
		s.Remotes = append(s.Remotes, Remote{Name: name, URL: in.settings.values["remote."+name+".url"]})
		prefix := remotePrefix + name + "/"
		if branch, ok := strings.CutPrefix(in.refs.read(prefix+"HEAD"), "ref: "+prefix); ok {
			s.DefaultBranch = cmp.Or(s.DefaultBranch, branch)
		}
	}
	s.Operation = in.operation()
	s.Bisect = in.bisect()
	s.Files = in.files()

	log, _ := in.refs.log("HEAD")
	for _, entry := range log {
		if entry.message != "" && len(s.Actions) < maxListed {
			s.Actions = append(s.Actions, Action{Message: entry.message, Before: entry.old})
		}
	}
	ancestors, complete := in.ancestors(in.head)
	s.Commits = ancestors[:min(len(ancestors), maxListed)]
	s.Branches = in.branches(s.Branch, log, ancestors, complete)
	s.Tag = in.latestTag(ancestors)
	stashes, complete := in.refs.log("refs/stash")
	s.MoreStashes = !complete
	for _, entry := range stashes {
		s.Stashes = append(s.Stashes, entry.message)
	}
	return s, true
}

// withRealDir resolves the links in a command's directory, since git looks upwards from where that really is.
func withRealDir(c cmdline.Command) cmdline.Command {
	if resolved, err := filepath.EvalSymlinks(string(c.Dir)); err == nil {
		c.Dir = workdir.Dir(resolved)
	}
	return c
}

// findFor is [Find], but obeys GIT_DIR and GIT_WORK_TREE.
func findFor(c cmdline.Command) Repository {
	if c.Getenv("GIT_DIR") == "" {
		return Find(c.Dir)
	}
	gitDir := c.Dir.In(c.Getenv("GIT_DIR"))
	if !gitDir.IsFile("HEAD") {
		return Repository{}
	}
	top := c.Dir.Path(c.Getenv("GIT_WORK_TREE"))
	return Repository{Top: top, gitDir: gitDir, commonDir: gitDir.In(firstLine(gitDir, "commondir"))}
}

// parent returns the top of the repository that has this one as a submodule, or "".
func (r Repository) parent() string {
	outer := Find(workdir.Dir(r.Top).In(".."))
	if outer.Top == "" || outer.Top == r.Top {
		return ""
	}
	path := strings.TrimPrefix(r.Top, strings.TrimSuffix(outer.Top, "/")+"/")
	if outer.submodules().submoduleAt(path) != "" {
		return outer.Top
	}
	return ""
}

func (in *inspection) files() Files {
	x, ok := in.readIndex(in.hashSize)
	if !ok {
		unknown := Changes{Partial: true}
		return Files{Conflicts: unknown, Staged: unknown, Unstaged: unknown, Untracked: unknown}
	}
	files := Files{Conflicts: in.conflicts(x), Staged: in.staged(x)}
	w := in.newWalk(x)
	w.run()
	files.Unstaged, files.Untracked = w.unstaged, w.untracked
	return files
}

func (in *inspection) upstream(branch string) Upstream {
	name, hash := in.tracked(branch)
	upstream := Upstream{Name: name, IsGone: name != "" && hash == ""}
	if hash != "" && in.head != "" {
		upstream.Distance = in.distance(in.head, hash)
	}
	return upstream
}

// tracked returns the name of the branch that another tracks, and its commit unless it is gone.
func (in *inspection) tracked(branch string) (name, hash string) {
	remote := in.settings.values["branch."+branch+".remote"]
	name = strings.TrimPrefix(in.settings.values["branch."+branch+".merge"], branchPrefix)
	if remote == "" || name == "" {
		return "", ""
	}
	// The remote "." is the repository itself.
	if remote == "." {
		return name, resolve(in.refs, branchPrefix+name)
	}
	name = remote + "/" + name
	return name, resolve(in.refs, remotePrefix+name)
}
