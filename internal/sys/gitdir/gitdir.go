// Package gitdir reads a repository's files. It does not run git, which is slow and would obey the repository's
// own settings.
package gitdir

import (
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"copsh/internal/plaintext"
	"copsh/internal/sys/cmdline"
	"copsh/internal/sys/workdir"
)

// Repository is a working tree. The zero value is none, and has no branches.
type Repository struct {
	Top         string
	own, common cmdline.Command // the directories of this working tree's state, and of what all of them share
}

func firstLine(in cmdline.Command, name string) string {
	line, _, _ := strings.Cut(in.Dir.Head(name), "\n")
	return strings.TrimSpace(line)
}

// Find returns the repository that a directory is in.
func Find(dir string) Repository {
	for top := (cmdline.Command{Dir: workdir.Dir(dir)}); ; top = top.In("..") {
		own := top.In(".git")
		if linked, ok := strings.CutPrefix(firstLine(top, ".git"), "gitdir: "); ok {
			own = top.In(linked)
		}
		if own.Dir.IsFile("HEAD") {
			return Repository{string(top.Dir), own, own.In(firstLine(own, "commondir"))}
		}
		if string(top.Dir) == top.Dir.Path("..") || !filepath.IsAbs(dir) {
			return Repository{}
		}
	}
}

// Has reports whether there is a file of git's own, such as MERGE_HEAD.
func (r Repository) Has(name string) bool { return r.Top != "" && r.own.Dir.Exists(name) }

func (r Repository) head() string {
	if r.Top == "" {
		return ""
	}
	return firstLine(r.own, "HEAD")
}

// Branch returns the name of the current branch, or "" if there is none or it is kept in a reftable.
func (r Repository) Branch() string {
	if name, ok := strings.CutPrefix(r.head(), "ref: refs/heads/"); ok && name != ".invalid" {
		return name
	}
	return ""
}

// Commit returns the start of the current commit's hash, or "".
func (r Repository) Commit() string {
	const short = 7
	hash := r.head()
	if ref, ok := strings.CutPrefix(hash, "ref: "); ok {
		if hash = firstLine(r.common, ref); hash == "" {
			if before, _, packed := strings.Cut(r.common.Dir.Read("packed-refs"), " "+ref+"\n"); packed {
				hash = before[strings.LastIndexByte(before, '\n')+1:]
			}
		}
	}
	return hash[:min(len(hash), short)]
}

// Refs returns the sorted names of one kind: heads, tags or remotes.
func (r Repository) Refs(kind string) []string {
	if r.Top == "" {
		return nil
	}
	names := plaintext.AllMatches(`(?m) refs/`+kind+`/(\S+)$`, r.common.Dir.Read("packed-refs"))
	root := r.common.Dir.Path("refs", kind)
	_ = filepath.WalkDir(root, func(path string, entry fs.DirEntry, _ error) error { // what cannot be read has no names
		if name, ok := strings.CutPrefix(path, root+"/"); ok && entry != nil && !entry.IsDir() {
			names = append(names, name)
		}
		return nil
	})
	slices.Sort(names)
	return slices.DeleteFunc(slices.Compact(names), func(name string) bool { return strings.HasPrefix(name, "-") })
}

func (r Repository) config() string {
	if r.Top == "" {
		return ""
	}
	return r.common.Dir.Read("config")
}

// Remotes returns the names of the remotes.
func (r Repository) Remotes() []string {
	return plaintext.AllMatches(`(?m)^\s*\[remote "([^-].*)"\]`, r.config())
}

// Operation returns the subcommand that has stopped half way, or "".
func (r Repository) Operation() string {
	for _, state := range [][2]string{
		{"rebase-merge", "rebase"}, {"rebase-apply/applying", "am"}, {"rebase-apply", "rebase"},
		{"MERGE_HEAD", "merge"}, {"CHERRY_PICK_HEAD", "cherry-pick"}, {"REVERT_HEAD", "revert"},
	} {
		if r.Has(state[0]) {
			return state[1]
		}
	}
	return ""
}
