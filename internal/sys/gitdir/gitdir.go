// Package gitdir reads a git repository's files. It does not run git, which is too slow for a prompt and would obey
// the repository's own settings, some of which run programs.
//
// Start at [Find], at [Inspect] for the whole state, or at [ReadStatus] for what a prompt shows.
package gitdir

import (
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"copsh/internal/plaintext"
	"copsh/internal/sys/workdir"
)

// Repository is a working tree. The zero value stands for no repository, and has no branches.
type Repository struct {
	Top string // the top directory of the working tree
	// gitDir holds this working tree's state, such as HEAD and the index, and commonDir what all working trees
	// share, such as refs and config. Both are Top/.git, unless the tree is a submodule or a linked worktree.
	gitDir, commonDir workdir.Dir
}

// Find returns the repository that a directory is in, or the zero Repository.
func Find(dir workdir.Dir) Repository {
	for top := dir; ; top = top.In("..") {
		gitDir := top.In(".git")
		// In a submodule or a linked worktree, .git is a file that names the real directory.
		if target, ok := strings.CutPrefix(firstLine(top, ".git"), "gitdir: "); ok {
			gitDir = top.In(target)
		}
		if gitDir.IsFile("HEAD") {
			return Repository{Top: string(top), gitDir: gitDir, commonDir: gitDir.In(firstLine(gitDir, "commondir"))}
		}
		if top == top.In("..") || !filepath.IsAbs(string(dir)) {
			return Repository{}
		}
	}
}

func firstLine(dir workdir.Dir, name string) string {
	line, _, _ := strings.Cut(dir.Head(name), "\n")
	return strings.TrimSpace(line)
}

// Has reports whether git's own directory holds a file, such as MERGE_HEAD.
func (r Repository) Has(name string) bool { return r.Top != "" && r.gitDir.Exists(name) }

// head returns what HEAD holds: "ref: refs/heads/main", or a hash if it is detached.
func (r Repository) head() string {
	if r.Top == "" {
		return ""
	}
	return firstLine(r.gitDir, "HEAD")
}

// Branch returns the name of the current branch, or "" if there is none.
func (r Repository) Branch() string {
	const reftablePlaceholder = "ref: refs/heads/.invalid"
	head := r.head()
	if head == reftablePlaceholder {
		tables := reftables{refs: map[string]ref{}}
		tables.readStack(r.gitDir.In("reftable"))
		head = tables.read("HEAD")
	}
	if name, ok := strings.CutPrefix(head, "ref: "+branchPrefix); ok {
		return name
	}
	return ""
}

// Commit returns the abbreviated hash of the current commit, or "" if there is none yet.
func (r Repository) Commit() string {
	if r.Top == "" {
		return ""
	}
	return Abbreviate(resolve(r.refStore(), "HEAD"))
}

// Abbreviate returns the start of a hash, as git shows it.
func Abbreviate(hash string) string {
	const shortLength = 7
	return hash[:min(len(hash), shortLength)]
}

// Refs returns the sorted names of the refs of one kind: "heads", "tags" or "remotes". It leaves out a name that
// starts with a dash, which would be an option if it were put in a command.
func (r Repository) Refs(kind string) []string {
	if r.Top == "" {
		return nil
	}
	names := r.refNames("refs/" + kind + "/")
	slices.Sort(names)
	names = slices.Compact(names)
	return slices.DeleteFunc(names, func(name string) bool { return strings.HasPrefix(name, "-") })
}

// refNames returns the names of the refs below a prefix, without it. Unlike a store's list it reads no values, and so
// can afford all the names.
func (r Repository) refNames(prefix string) (names []string) {
	if r.usesReftables() {
		refs, _ := readReftables(r).list(prefix, maxTags)
		for _, found := range refs {
			names = append(names, strings.TrimPrefix(found.name, prefix))
		}
		return names
	}
	names = plaintext.AllMatches(`(?m) `+prefix+`(\S+)$`, r.commonDir.Read("packed-refs"))
	root := r.commonDir.Path(prefix)
	// A directory that cannot be read only adds no names.
	_ = filepath.WalkDir(root, func(path string, entry fs.DirEntry, _ error) error {
		name, isBelow := strings.CutPrefix(path, root+"/")
		if isBelow && entry != nil && !entry.IsDir() && !strings.HasSuffix(name, ".lock") {
			names = append(names, name)
		}
		return nil
	})
	return names
}

// IsShallow reports whether the history has been cut off, as by git clone --depth.
func (r Repository) IsShallow() bool { return r.Top != "" && r.commonDir.IsFile("shallow") }

// hasRef reports whether there is a ref such as REVERT_HEAD, which is a file unless the repository uses reftables.
func (r Repository) hasRef(name string) bool {
	return r.Has(name) || (r.usesReftables() && readReftables(r).read(name) != "")
}

func (r Repository) config() string {
	if r.Top == "" {
		return ""
	}
	return r.commonDir.Read("config")
}

// Remotes returns the names of the remotes, from the config's lines such as [remote "origin"].
func (r Repository) Remotes() []string {
	return plaintext.AllMatches(`(?m)^\s*\[remote "([^-].*)"\]`, r.config())
}

// Operation returns the subcommand that has stopped half way and waits for --continue or --abort, or "".
func (r Repository) Operation() string {
	switch {
	case r.Has("rebase-merge"):
		return "rebase"
	case r.Has("rebase-apply/applying"):
		return "am"
	case r.Has("rebase-apply"):
		return "rebase"
	case r.Has("MERGE_HEAD"):
		return "merge"
	case r.hasRef("CHERRY_PICK_HEAD"):
		return "cherry-pick"
	case r.hasRef("REVERT_HEAD"):
		return "revert"
	}
	return ""
}
