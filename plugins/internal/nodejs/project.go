// Package nodejs has what the plugins for npm, Bun, Deno and TypeScript share.
//
// Start at [Project], which is a package.json. managers.go finds its package manager, workspace.go the packages of its
// workspace, and tests.go its tests. missing.go has the fixes for a package or a program that is not installed, and
// imports.go those for the path of an import.
package nodejs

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

// Project is a package.json and its directory. The zero value means that there is none.
type Project struct {
	Dir string
	// Err says why package.json could not be read.
	Err error

	// These come from package.json. They may have any type, since npm accepts most.
	Name           any
	Version        any
	Scripts        any
	ForRunning     any `json:"dependencies"`
	ForDevelopment any `json:"devDependencies"`
	Optional       any `json:"optionalDependencies"`
	Peers          any `json:"peerDependencies"`
	Engines        any
	PackageManager any
	Workspaces     any
	Type           any
}

// Find reads the package.json that applies to a command: the nearest one upwards from its directory, or from
// the directory that an option such as --prefix names.
func Find(c rule.Command) Project {
	named := c.Value("--prefix", "-C", "--dir", "--cwd")
	if named != "" && c.Is(managers()...) {
		c = c.In(named)
	}
	dir := c.Dir.Above("package.json")
	if dir == "" {
		return Project{}
	}
	return Read(c, dir)
}

// Read reads the package.json in a directory, whose path is taken from the command's.
func Read(c rule.Command, dir string) Project {
	p := Project{Dir: dir}
	text, err := c.Dir.Load(dir, "package.json")
	if err != nil {
		p.Err = err
		return p
	}
	err = json.Unmarshal([]byte(text), &p)
	p.Err = describeJSONError(err, text)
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

// StringMap returns the entries of a JSON object whose values are strings. Anything but an object has none.
func StringMap(field any) map[string]string {
	entries := map[string]string{}
	object, _ := field.(map[string]any)
	for key, value := range object {
		if text, ok := value.(string); ok {
			entries[key] = text
		}
	}
	return entries
}

// IsValid reports whether there is a package.json, and it could be read.
func (p Project) IsValid() bool { return p.Dir != "" && p.Err == nil }

// ScriptNames returns the sorted names of the scripts.
func (p Project) ScriptNames() []string { return slices.Sorted(maps.Keys(StringMap(p.Scripts))) }

// HasScript reports whether there is a script of some name.
func (p Project) HasScript(name string) bool {
	_, ok := StringMap(p.Scripts)[name]
	return ok
}

// Dependencies returns the range of versions that is asked of each dependency, including those for development.
func (p Project) Dependencies() map[string]string {
	all := StringMap(p.ForRunning)
	maps.Copy(all, StringMap(p.ForDevelopment))
	return all
}

// DependencyNames returns the sorted names of the dependencies.
func (p Project) DependencyNames() []string { return slices.Sorted(maps.Keys(p.Dependencies())) }

// FindInModules returns where Node would find a path under node_modules, or "". Like Node, it also looks in the
// directories above, where a workspace keeps its packages.
func (p Project) FindInModules(path string) string {
	dir := workdir.Dir(p.Dir).Above(filepath.Join("node_modules", path))
	if dir == "" {
		return ""
	}
	return filepath.Join(dir, "node_modules", path)
}

// ModulesDir returns the nearest node_modules, or "".
func (p Project) ModulesDir() string { return p.FindInModules("") }

// HasProgram reports whether an installed package provides a program, which npx could run.
func (p Project) HasProgram(name string) bool { return p.FindInModules(".bin/"+name) != "" }

// IsPlugAndPlay reports whether Yarn does without node_modules here.
func (p Project) IsPlugAndPlay() bool {
	return workdir.Dir(p.Dir).Above(".pnp.cjs", ".pnp.js") != ""
}

// MissingDependencies returns the sorted names of the dependencies that are not installed.
func (p Project) MissingDependencies() []string {
	if !p.IsValid() || p.IsPlugAndPlay() {
		return nil
	}
	isInstalled := func(name string) bool { return p.FindInModules(name) != "" }
	return slices.DeleteFunc(p.DependencyNames(), isInstalled)
}
