package sandbox

import (
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/sys/unix"
)

const (
	// builtDirs hold what a build downloads or makes, and what tests read. A key in one of them is not the user's.
	builtDirs = "node_modules site-packages __pycache__ vendor target testdata fixtures __fixtures__"
	// programFiles are parts of a program, whatever their names say: token.o is no token.
	programFiles = "*.o *.a *.so *.d *.class *.jar *.pyc *.map *.sh *.sql *.erb *.j2 *.snap *.svg *.png *.jpg"
	// bulkOfGit are the large directories in one of git's, which never have another repository in them.
	bulkOfGit = "objects refs logs lfs"
)

// survey is what a walk through a project finds.
type survey struct {
	// gitDirs are the directories in which git keeps a repository, or the state of a linked worktree.
	gitDirs []string
	// workTrees are the directories that have a .git.
	workTrees []string
	secrets   []string
	// closed are the directories that cannot be looked into.
	closed []string
}

// walk adds what is in and below a directory. It follows no links.
func (s *survey) walk(dir string, isSecret func(path string) bool) {
	entries, err := os.ReadDir(dir)
	if err != nil || unix.Access(dir, unix.X_OK) != nil {
		s.closed = append(s.closed, dir)
		return
	}
	has := func(name string) bool {
		return slices.ContainsFunc(entries, func(entry fs.DirEntry) bool { return entry.Name() == name })
	}
	isGitDir := filepath.Base(dir) == ".git" || has("HEAD") && (has("objects") && has("refs") || has("commondir"))
	if isGitDir {
		s.gitDirs = append(s.gitDirs, dir)
	}
	if has(".git") {
		s.workTrees = append(s.workTrees, dir)
	}
	for _, entry := range entries {
		path := dir + "/" + entry.Name()
		switch {
		case entry.IsDir() && isGitDir && isListed(bulkOfGit, entry.Name()):
		case entry.IsDir() && isListed(builtDirs, entry.Name()):
			s.walk(path, isNeverSecret)
		case entry.IsDir():
			s.walk(path, isSecret)
		case isSecret(path):
			s.secrets = append(s.secrets, path)
		}
	}
}

func isNeverSecret(string) bool { return false }

// isProjectSecret reports whether a file of the project holds credentials, going by its path.
func (s *Sandbox) isProjectSecret(path string) bool {
	// The names of the directories above the project say nothing about its files.
	below := strings.TrimPrefix(path, s.Project()+"/")
	if path == s.Project() || !s.config.IsCredentials(below) || isListed(programFiles, filepath.Base(below)) {
		return false
	}
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		return false
	}
	isBuilt := func(dir string) bool { return isListed(builtDirs, dir) }
	return !slices.ContainsFunc(strings.Split(filepath.Dir(below), "/"), isBuilt)
}

// openProject makes the project writable, also by the path that the user has taken to it.
func (b *builder) openProject() {
	b.closeTempDirAbove(b.Project())
	b.view[b.Project()] = mount{kind: writable}
	_, links := trace(string(b.config.Here.Dir))
	b.keepLinks(links)
}

// guardProject hides the project's credentials, and makes git's hooks and settings read-only.
func (b *builder) guardProject() {
	var found survey
	found.walk(b.Project(), b.isProjectSecret)
	if slices.Contains(found.closed, b.Project()) {
		b.errs = append(b.errs, fmt.Errorf("%s cannot be read", b.Project()))
	}
	b.secrets = append(b.secrets, found.secrets...)
	for _, path := range slices.Concat(found.closed, b.secrets) {
		b.hide(path)
	}
	for _, path := range slices.Sorted(maps.Keys(b.protected)) {
		if exists(filepath.Dir(path)) {
			b.protect(path, b.protected[path])
		}
	}
	b.guardGit(found)
}

// protect keeps a path from leading to anything other than it does now. If nothing is there, it makes a placeholder.
func (b *builder) protect(path string, missing placeholder) {
	b.protected[path] = missing
	target, links := trace(path)
	// Nothing can be mounted on a link, so the directory that it is in has to be read-only.
	for _, link := range links {
		b.makeReadOnly(filepath.Dir(link), path)
	}
	if b.view.at(target) != writable {
		return
	}
	for !exists(filepath.Dir(target)) {
		target = filepath.Dir(target)
		missing = emptyDir
	}
	// Where no placeholder can be made, a command might yet make the file after a chmod.
	if err := b.plan.holdPlace(target, missing); err != nil {
		target = filepath.Dir(target)
	}
	b.makeReadOnly(target, path)
}

// makeReadOnly does that to a file that is writable, for the sake of a path that leads through it.
func (b *builder) makeReadOnly(file, protected string) {
	switch {
	case b.view.at(file) != writable:
	case file == b.Project():
		b.errs = append(b.errs, fmt.Errorf("git relies on %s, which could be guarded only by making the whole project "+
			"read-only", protected))
	default:
		b.cover(file, mount{kind: readOnly})
	}
}
