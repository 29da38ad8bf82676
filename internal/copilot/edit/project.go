package edit

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"copsh/internal/sys/cmdline"
	"copsh/internal/sys/gitdir"
	"copsh/internal/sys/workdir"
)

// Project is the folder inside which files may be edited.
type Project struct {
	// Root is the top of the project, and Dir the directory that relative paths start from. Their links are resolved.
	Root, Dir string
	// FindStandIn, if set, returns what a text has in the place of a secret, such as $API_TOKEN, or "". An edit that
	// would add that to a file is refused.
	FindStandIn func(text string) string
	// IsOffLimits, if set, reports whether a file holds secrets and is to be refused. It is given the path from Root.
	IsOffLimits func(path string) bool

	home string
}

// ProjectAt returns the project around a command: the git work tree, or else the outermost folder below the home
// directory that has a manifest, or else the command's own directory.
func ProjectAt(c cmdline.Command) Project {
	p := Project{Dir: resolved(string(c.Dir)), home: resolved(c.Getenv("HOME"))}
	p.Root = gitdir.Find(workdir.Dir(p.Dir)).Top
	// A home directory that is under git does not make one project of all that is in it.
	if p.Root == "" || p.holdsHome(p.Root) {
		p.Root = cmp.Or(p.outermostManifest(), p.Dir)
	}
	return p
}

func resolved(path string) string {
	target, err := filepath.EvalSymlinks(path)
	if err != nil {
		return path
	}
	return target
}

// outermostManifest returns the highest directory, from the current one upwards, that has a manifest, or "".
// It is the highest because a compiler names the files of a workspace from there.
func (p Project) outermostManifest() string {
	manifests := []string{
		"package.json", "Cargo.toml", "go.mod", "go.work", "pyproject.toml", "setup.py", "Gemfile", "composer.json",
		"pom.xml", "build.gradle", "CMakeLists.txt", "tsconfig.json", "Makefile",
	}
	found := ""
	for dir := p.Dir; !p.holdsHome(dir) && !isShared(dir); dir = filepath.Dir(dir) {
		if workdir.Dir(dir).FirstOf(manifests...) != "" {
			found = dir
		}
	}
	return found
}

// isShared reports whether everybody keeps files in a directory, as in /tmp.
func isShared(dir string) bool {
	info, err := os.Stat(dir)
	return err != nil || info.Mode()&fs.ModeSticky != 0
}

// holdsHome reports whether a directory is the home directory or is above it.
func (p Project) holdsHome(dir string) bool { return dir == "/" || workdir.IsInside(p.home, dir) }

// IsLoose reports whether the root is the home directory or is above it, and so holds far more than a project.
func (p Project) IsLoose() bool { return p.holdsHome(p.Root) }

// In returns the same project with another current directory.
func (p Project) In(dir string) Project {
	p.Dir = resolved(dir)
	return p
}

// Resolve returns the absolute path of a file that may be edited, with its links followed. The file need not exist.
func (p Project) Resolve(name string) (string, error) {
	if name == "" {
		return "", errors.New("no file is named")
	}
	path := name
	if !filepath.IsAbs(name) {
		// Join would take link/.. for the directory that holds the link.
		path = p.Dir + "/" + name
	}
	path, err := resolveExistingPart(path)
	if err != nil {
		return "", refuse("%s cannot be reached: %v", name, withoutPath(err))
	}
	if !p.contains(path) {
		return "", refuse("%s is outside the project", name)
	}
	if p.isInGitDir(path) {
		return "", refuse("%s is in git's own folder", name)
	}
	if p.IsOffLimits != nil && (p.IsOffLimits(p.relative(path)) || p.IsOffLimits(filepath.Base(name))) {
		return "", refuse("%s holds secrets", name)
	}
	return path, nil
}

// resolveExistingPart follows the links in a path whose last parts may not exist yet.
func resolveExistingPart(path string) (string, error) {
	target, err := filepath.EvalSymlinks(path)
	if !errors.Is(err, fs.ErrNotExist) {
		return target, err
	}
	if _, err := os.Lstat(path); err == nil {
		return "", errors.New("it is a link to nothing")
	}
	dir, name := filepath.Split(strings.TrimRight(path, "/"))
	if name == ".." {
		return "", err
	}
	dir, err = resolveExistingPart(dir)
	return filepath.Join(dir, name), err
}

// withoutPath returns the cause alone of an error such as "open /a/b: permission denied".
func withoutPath(err error) error { return cmp.Or(errors.Unwrap(err), err) }

// contains takes a path whose links have been resolved. In the home directory the hidden files and folders are no part
// of the project, and above it only the directory's own files are.
func (p Project) contains(path string) bool {
	if path == p.Root || !workdir.IsInside(path, p.Root) {
		return false
	}
	if !p.IsLoose() {
		return true
	}
	relative := p.relative(path)
	return !strings.HasPrefix(relative, ".") && (p.Root == p.home || !strings.Contains(relative, "/"))
}

// relative returns a path inside the project from its root.
func (p Project) relative(path string) string {
	return strings.TrimPrefix(strings.TrimPrefix(path, p.Root), "/")
}

// isInGitDir reports whether a path is named .git or lies in a repository's own folder, whatever that is called.
// Letter case does not count, as on the usual file system of macOS.
func (p Project) isInGitDir(path string) bool {
	for ; path != "/"; path = filepath.Dir(path) {
		dir := workdir.Dir(path)
		isRepository := dir.IsFile("HEAD") && dir.IsDir("objects") && dir.IsDir("refs")
		// A linked work tree may be kept inside a bare repository.
		isAboveProject := path != p.Root && workdir.IsInside(p.Root, path)
		if strings.EqualFold(filepath.Base(path), ".git") || isRepository && !isAboveProject {
			return true
		}
	}
	return false
}
