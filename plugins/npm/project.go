package npm

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"copsh/internal/copilot/rule"
	"copsh/internal/sys/workdir"
)

// project is a package.json and its directory. The zero value means that there is none.
type project struct {
	dir string
	// err says why package.json could not be read.
	err error

	// These come from package.json. They may have any type, since npm accepts most.
	Name            any
	Version         any
	Scripts         any
	Dependencies    any
	DevDependencies any
	Engines         any
	PackageManager  any
}

// findProject reads the package.json that applies to a command: the nearest one upwards from its directory, or from
// the directory that an option such as --prefix names.
func findProject(c rule.Command) project {
	named := c.Value("--prefix", "-C", "--dir", "--cwd")
	if named != "" && isManager(c) {
		c = c.In(named)
	}
	dir := c.Dir.Above("package.json")
	if dir == "" {
		return project{}
	}
	return readProject(c, dir)
}

// readProject reads the package.json in a directory, whose path is taken from the command's.
func readProject(c rule.Command, dir string) project {
	p := project{dir: dir}
	text, err := c.Dir.Load(dir, "package.json")
	if err != nil {
		p.err = err
		return p
	}
	err = json.Unmarshal([]byte(text), &p)
	p.err = describeJSONError(err, text)
	return p
}

// describeJSONError words an error from decoding some text for the user. It returns nil for nil.
func describeJSONError(err error, text string) error {
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		before := text[:max(syntax.Offset-1, 0)]
		return fmt.Errorf("line %d: %w", strings.Count(before, "\n")+1, err)
	}
	// The fields take any type, so only the whole can have the wrong one.
	if _, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return errors.New("it has to hold one object")
	}
	return err
}

// stringMap returns the entries of a JSON object whose values are strings. Anything but an object has none.
func stringMap(field any) map[string]string {
	entries := map[string]string{}
	object, _ := field.(map[string]any)
	for key, value := range object {
		if text, ok := value.(string); ok {
			entries[key] = text
		}
	}
	return entries
}

// isValid reports whether there is a package.json, and it could be read.
func (p project) isValid() bool { return p.dir != "" && p.err == nil }

func (p project) scriptNames() []string { return slices.Sorted(maps.Keys(stringMap(p.Scripts))) }

func (p project) hasScript(name string) bool {
	_, ok := stringMap(p.Scripts)[name]
	return ok
}

// dependencies returns the range of versions that is asked of each dependency, including those for development.
func (p project) dependencies() map[string]string {
	all := stringMap(p.Dependencies)
	maps.Copy(all, stringMap(p.DevDependencies))
	return all
}

func (p project) dependencyNames() []string { return slices.Sorted(maps.Keys(p.dependencies())) }

// findInModules returns where Node would find a path under node_modules, or "". Like Node, it also looks in the
// directories above, where a workspace keeps its packages.
func (p project) findInModules(path string) string {
	dir := workdir.Dir(p.dir).Above(filepath.Join("node_modules", path))
	if dir == "" {
		return ""
	}
	return filepath.Join(dir, "node_modules", path)
}

// modulesDir returns the nearest node_modules, or "".
func (p project) modulesDir() string { return p.findInModules("") }

// hasProgram reports whether an installed package provides a program, which npx could run.
func (p project) hasProgram(name string) bool { return p.findInModules(".bin/"+name) != "" }

// isPlugAndPlay reports whether Yarn does without node_modules here.
func (p project) isPlugAndPlay() bool {
	return workdir.Dir(p.dir).Above(".pnp.cjs", ".pnp.js") != ""
}

// missingDependencies returns the sorted names of the dependencies that are not installed.
func (p project) missingDependencies() []string {
	if !p.isValid() || p.isPlugAndPlay() {
		return nil
	}
	isInstalled := func(name string) bool { return p.findInModules(name) != "" }
	return slices.DeleteFunc(p.dependencyNames(), isInstalled)
}

// lockfile is a file that shows which package manager a project uses. The zero value means that there is none.
type lockfile struct {
	path    string
	manager string
}

var knownLockfiles = []lockfile{
	{path: "package-lock.json", manager: "npm"},
	{path: "npm-shrinkwrap.json", manager: "npm"},
	{path: "pnpm-lock.yaml", manager: "pnpm"},
	{path: "yarn.lock", manager: "yarn"},
	{path: "bun.lock", manager: "bun"},
	{path: "bun.lockb", manager: "bun"},
}

// findLockfile returns the nearest lockfile, looking as far up as the top of the repository or the workspace. If there
// is none, a package.json that names its packageManager takes that role.
func (p project) findLockfile(preferredManager string) lockfile {
	if p.dir == "" {
		return lockfile{}
	}
	start := workdir.Dir(p.dir)
	top := start.Above(".git", "pnpm-workspace.yaml")
	for dir := start; ; dir = dir.In("..") {
		if lock := lockfileIn(dir, preferredManager); lock.path != "" {
			return lock
		}
		if top == "" || string(dir) == top {
			break
		}
	}

	nameAndVersion, _ := p.PackageManager.(string)
	manager, _, _ := strings.Cut(nameAndVersion, "@")
	if !slices.Contains(strings.Fields(managers+" bun"), manager) {
		return lockfile{}
	}
	return lockfile{path: start.Path("package.json"), manager: manager}
}

// lockfileIn returns the preferred manager's lockfile in a directory, or else the first of any other's.
func lockfileIn(dir workdir.Dir, preferredManager string) lockfile {
	var first lockfile
	for _, known := range knownLockfiles {
		if !dir.IsFile(known.path) {
			continue
		}
		found := lockfile{path: dir.Path(known.path), manager: known.manager}
		if found.manager == preferredManager {
			return found
		}
		if first.path == "" {
			first = found
		}
	}
	return first
}

// manager returns the package manager that a fix should use: the project's if that is installed, or else the one that
// was typed.
func (p project) manager(c rule.Command) string {
	typed := typedManager(c)
	own := p.findLockfile(typed).manager
	if own != "" && c.Which(own) != "" {
		return own
	}
	return typed
}
