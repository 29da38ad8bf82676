// Package pyproject has what the plugins for pip, uv and Poetry share. Start at [Read], which reads a project's
// pyproject.toml.
//
// distributions.go knows the packages behind well-known modules, and requirements.go corrects how a requirement is
// written. fixes.go and checks.go have the fixes and the checks that uv and Poetry have in common.
package pyproject

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"copsh/internal/copilot/rule"
	"copsh/internal/plaintext"
	"copsh/internal/sys/probe"
	"copsh/internal/sys/workdir"
)

// Manifest is the file that describes a project.
const Manifest = "pyproject.toml"

// Project is what a pyproject.toml says, in the standard tables or in those of uv and Poetry. The packages are
// given by their normalized names.
type Project struct {
	Dir          workdir.Dir // empty if there is no project
	Name         string
	Scripts      []string
	Dependencies []string
	// Extras and Groups have the packages of each extra and of each dependency group.
	Extras, Groups map[string][]string

	// entryPoints has the function that each script calls.
	entryPoints map[string]any
}

type manifest struct {
	Project struct {
		Name         string
		Scripts      map[string]any
		Dependencies []any
		Extras       map[string][]any `toml:"optional-dependencies"`
	}
	Groups map[string][]any `toml:"dependency-groups"`
	Tool   struct {
		UV struct {
			Dev []any `toml:"dev-dependencies"`
		}
		Poetry struct {
			Name                  string
			Scripts, Dependencies map[string]any
			Dev                   map[string]any `toml:"dev-dependencies"`
			Extras                map[string][]any
			Group                 map[string]struct{ Dependencies map[string]any }
		}
	}
}

// StartDir returns the directory from which a command looks for its project. uv and Poetry have options for that.
func StartDir(c rule.Command) workdir.Dir {
	if !c.Is("uv", "poetry") {
		return c.Dir
	}
	// What follows the program that they are to run is that program's.
	if tool := rule.ToolIndex(c.Args); tool > 0 {
		c.Args = c.Args[:tool]
	}
	if c.Is("poetry") {
		return c.Dir.In(c.Value("--directory", "-C")).In(c.Value("--project", "-P"))
	}
	dir := cmp.Or(c.Value("--directory"), c.Getenv("UV_WORKING_DIR"))
	return c.Dir.In(dir).In(cmp.Or(c.Value("--project"), c.Getenv("UV_PROJECT")))
}

// Read returns the project that a command runs in.
func Read(c rule.Command) Project {
	p := Project{Dir: workdir.Dir(StartDir(c).Above(Manifest))}
	var file manifest
	if p.Dir == "" || probe.TOML(p.Dir, Manifest, &file) != nil {
		return p
	}
	poetry := file.Tool.Poetry
	p.Name = Normalize(cmp.Or(file.Project.Name, poetry.Name))
	p.Scripts = slices.Concat(sortedKeys(file.Project.Scripts), sortedKeys(poetry.Scripts))
	p.entryPoints = map[string]any{}
	maps.Copy(p.entryPoints, poetry.Scripts)
	maps.Copy(p.entryPoints, file.Project.Scripts)
	p.Dependencies = slices.Concat(namesOf(file.Project.Dependencies), normalizedKeys(poetry.Dependencies))
	p.Extras = map[string][]string{}
	p.Groups = map[string][]string{}
	for _, extras := range []map[string][]any{file.Project.Extras, poetry.Extras} {
		for name, requirements := range extras {
			p.Extras[name] = namesOf(requirements)
		}
	}
	for name, requirements := range file.Groups {
		p.Groups[name] = namesOf(requirements)
	}
	for name, group := range poetry.Group {
		p.Groups[name] = append(p.Groups[name], normalizedKeys(group.Dependencies)...)
	}
	if dev := slices.Concat(namesOf(file.Tool.UV.Dev), normalizedKeys(poetry.Dev)); len(dev) > 0 {
		p.Groups["dev"] = append(p.Groups["dev"], dev...)
	}
	return p
}

func sortedKeys[V any](table map[string]V) []string { return slices.Sorted(maps.Keys(table)) }

func normalizedKeys(table map[string]any) []string {
	var names []string
	for _, name := range sortedKeys(table) {
		names = append(names, Normalize(name))
	}
	return names
}

// namesOf returns the packages of a list of requirements. It skips the tables that include another group.
func namesOf(requirements []any) []string {
	var lines []string
	for _, item := range requirements {
		if requirement, ok := item.(string); ok {
			lines = append(lines, requirement)
		}
	}
	return plaintext.AllMatches(`(?m)^\s*(\w+)`, Normalize(strings.Join(lines, "\n")))
}

// Normalize returns a package's name in the form that can be compared: Shop.Kit gives shop_kit.
func Normalize(name string) string {
	return strings.NewReplacer("-", "_", ".", "_").Replace(strings.ToLower(name))
}

// Place is where a project declares a package. With neither an extra nor a group, it is among the dependencies.
type Place struct{ Extra, Group string }

// Declares returns where a project declares a module or a package, if it does.
func (p Project) Declares(name string) (Place, bool) {
	has := func(packages []string) bool {
		return slices.ContainsFunc(packages, func(declared string) bool { return Provides(declared, name) })
	}
	if has(p.Dependencies) {
		return Place{}, true
	}
	// The group dev comes first, since it is installed without being asked for.
	for _, group := range append([]string{"dev"}, sortedKeys(p.Groups)...) {
		if has(p.Groups[group]) {
			return Place{Group: group}, true
		}
	}
	for _, extra := range sortedKeys(p.Extras) {
		if has(p.Extras[extra]) {
			return Place{Extra: extra}, true
		}
	}
	return Place{}, false
}

// Options returns the options with which uv or Poetry installs the packages of a place too.
func (p Place) Options(manager string) []string {
	switch {
	case p.Extra != "":
		return []string{rule.Either(manager == "poetry", "--extras", "--extra"), p.Extra}
	case p.Group != "" && p.Group != "dev":
		return []string{rule.Either(manager == "poetry", "--with", "--group"), p.Group}
	}
	return nil
}

// InstallCommand returns the command with which a manager installs a project's packages, with those of one place.
func (p Project) InstallCommand(manager string, place Place) []string {
	switch manager {
	case "uv":
		return append([]string{"uv", "sync"}, place.Options(manager)...)
	case "poetry":
		command := append([]string{"poetry", "install"}, place.Options(manager)...)
		// Poetry fails on a project that is no package, though it has installed the dependencies by then.
		hasCode := p.Dir.FirstOf(p.Name+"/__init__.py", p.Name+".py", "src") != ""
		if !hasCode && !strings.Contains(p.Dir.Read(Manifest), "package") {
			command = append(command, "--no-root")
		}
		return command
	}
	return []string{manager, "install"}
}

// Manager returns the tool that installs a command's packages: the one that the command runs, or else the one whose
// lockfile the project has. It is "" where that is left to pip.
func Manager(c rule.Command) string {
	for _, tool := range []string{"uv", "poetry", "pdm", "pipenv"} {
		if c.Is(tool) {
			return tool
		}
	}
	dir := rule.ProjectDir(c, "uv.lock", "poetry.lock", "pdm.lock", "Pipfile")
	if dir == "" {
		return ""
	}
	lockfile := c.Dir.In(dir).FirstOf("uv.lock", "poetry.lock", "pdm.lock")
	return cmp.Or(strings.TrimSuffix(lockfile, ".lock"), "pipenv")
}

// Outline returns the names of a project's scripts and of its dependencies.
func Outline(c rule.Command) (scripts, dependencies []string) {
	project := Read(c)
	return project.Scripts, project.Dependencies
}
