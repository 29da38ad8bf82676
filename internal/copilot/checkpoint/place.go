package checkpoint

import (
	"os"
	"path/filepath"
	"strings"

	"copsh/internal/sys/cmdline"
	"copsh/internal/sys/gitdir"
	"copsh/internal/sys/workdir"
)

// maxLinks is how many links in a row are followed, as by Linux.
const maxLinks = 40

// place is a directory, with what git makes of it.
type place struct {
	tree *gitdir.WorkTree // nil outside a work tree
	// isIgnored says that a rule ignores the directory or one above it. Tracked files in it count all the same.
	isIgnored bool
	// reason is set if nothing in it may be saved.
	reason Reason
}

// places finds out where paths lead and which work tree they are in. It remembers what it has seen.
type places struct {
	store    Store
	stateDir string // with links resolved
	resolved map[string]string
	byDir    map[string]place
	trees    map[string]*gitdir.WorkTree // by top
}

func newPlaces(store Store) *places {
	p := &places{
		store:    store,
		resolved: map[string]string{},
		byDir:    map[string]place{},
		trees:    map[string]*gitdir.WorkTree{},
	}
	p.stateDir = p.resolveDir(store.StateDir)
	return p
}

func (p *places) close() {
	for _, tree := range p.trees {
		tree.Close()
	}
}

// resolve returns a path without links, but for its last name. That name may not exist, nor those before it.
func (p *places) resolve(path string) string {
	// All that goes up from a path relies on ending at the root.
	if !filepath.IsAbs(path) {
		path = "/" + path
	}
	dir, name := filepath.Split(path)
	if name == "" || name == "." || name == ".." {
		return p.resolveDir(path)
	}
	return childOf(p.resolveDir(dir), name)
}

func (p *places) resolveDir(dir string) string {
	resolved, known := p.resolved[dir]
	if known {
		return resolved
	}
	resolved, err := filepath.EvalSymlinks(dir)
	if err != nil {
		parent, name := filepath.Split(strings.TrimRight(dir, "/"))
		resolved = "/"
		if parent != "" {
			resolved = filepath.Join(p.resolveDir(parent), name)
		}
	}
	p.resolved[dir] = resolved
	return resolved
}

// follow returns the path that a write to a resolved path would reach, even through a link that dangles.
func (p *places) follow(path string) string {
	for range maxLinks {
		target, err := os.Readlink(path)
		if err != nil {
			break
		}
		if !filepath.IsAbs(target) {
			target = childOf(parentOf(path), target)
		}
		path = p.resolve(target)
	}
	return path
}

// of returns the place of a resolved directory.
func (p *places) of(dir string) place {
	found, known := p.byDir[dir]
	if known {
		return found
	}
	var above place
	if dir != "/" {
		above = p.of(parentOf(dir))
	}
	dotGit, _ := look(childOf(dir, ".git"))
	return p.enter(above, dir, dotGit.exists())
}

// enter returns the place of a directory, given that of the one above it.
func (p *places) enter(above place, dir string, hasDotGit bool) place {
	own := above
	switch {
	case dir == p.stateDir:
		own.reason = Ignored
	case filepath.Base(dir) == ".git":
		own.reason = GitsOwn
	case hasDotGit && p.workTree(dir).Top == dir:
		own.tree = p.workTree(dir)
		own.isIgnored = false
	case own.tree != nil:
		own.isIgnored = above.isIgnored || own.tree.Ignores.Has(dir, true) || isInstalled(own.tree, dir)
	}
	p.byDir[dir] = own
	return own
}

// isInstalled reports whether a directory of a project that is not in git holds what a tool has put there.
func isInstalled(tree *gitdir.WorkTree, dir string) bool {
	if tree.Top != "" {
		return false
	}
	// Cargo and most caches mark their directories, and so does a virtual environment.
	isMarked := workdir.Dir(dir).FirstOf("CACHEDIR.TAG", "pyvenv.cfg") != ""
	return isMarked || workdir.IsDependencyDir(filepath.Base(dir))
}

// workTree returns the work tree whose top is a directory. If it is no such top, nothing is tracked in the result.
func (p *places) workTree(top string) *gitdir.WorkTree {
	tree := p.trees[top]
	if tree == nil {
		repository := gitdir.Find(workdir.Dir(top))
		if repository.Top != top {
			repository = gitdir.Repository{}
		}
		tree = gitdir.OpenWorkTree(repository, cmdline.Command{Dir: workdir.Dir(top), Env: p.store.Environ()})
		p.trees[top] = tree
	}
	return tree
}

// adopt makes a directory that is in no work tree count as the top of one, so that its .gitignore files apply.
func (p *places) adopt(dir string) place {
	own := p.of(dir)
	if own.tree == nil {
		own.tree = p.workTree(dir)
		p.byDir[dir] = own
	}
	return own
}

// around returns the place that decides about a path. The top of a work tree belongs to that tree.
func (p *places) around(path string, f file) place {
	if f.isDir() && p.of(path).top() == path {
		return p.of(path)
	}
	return p.of(parentOf(path))
}

func (p place) top() string {
	if p.tree == nil {
		return ""
	}
	return p.tree.Top
}

// exclusion returns why a path in a place is not to be saved, whatever its content.
func (p *places) exclusion(in place, path string, f file) Reason {
	switch {
	case in.reason != isSaved:
		return in.reason
	case path == p.stateDir:
		return Ignored
	case strings.HasSuffix(path, "/.git"):
		return GitsOwn
	case f.exists() && !f.isRegular() && !f.isDir() && !f.isLink():
		return Special
	case in.tree == nil || path == in.tree.Top:
		return isSaved
	}
	isIgnored := in.isIgnored || in.tree.Ignores.Has(path, f.isDir()) || f.isDir() && isInstalled(in.tree, path)
	if isIgnored && !in.tree.Tracks(path, f.isDir() || !f.exists()) {
		return Ignored
	}
	return isSaved
}
