package rust

import (
	"path/filepath"
	"slices"
	"strings"

	"copsh/internal/copilot/rule"
	"copsh/internal/sys/probe"
	"copsh/internal/sys/workdir"
)

// manifest is what copsh reads of a Cargo.toml.
type manifest struct {
	Package section
	// Workspace is nil unless this is the root of a workspace.
	Workspace *struct {
		Package          section
		Members, Exclude []string
	}
	Bin, Example, Test, Bench []target
	Features                  map[string]any
	Dependencies              map[string]any
	ForTests                  map[string]any `toml:"dev-dependencies"`
	ForBuilding               map[string]any `toml:"build-dependencies"`
}

// target is a program, an example, a test or a benchmark. Its path is from the crate's directory.
type target struct{ Name, Path string }

// section is a [package] or a [workspace.package]. A value that is inherited from the workspace is a table, so the
// fields may have any type.
type section struct {
	Name        any
	RustVersion any `toml:"rust-version"`
}

// packageName returns the name of the crate, or "".
func (m manifest) packageName() string {
	name, _ := m.Package.Name.(string)
	return name
}

// readManifest reads the Cargo.toml in a directory, whose path is taken from the command's.
func readManifest(c rule.Command, dir string) (manifest, error) {
	var m manifest
	err := probe.TOML(c.Dir.In(dir), "Cargo.toml", &m)
	return m, err
}

// manifestIn is like readManifest, but ignores an error. checkManifest and cargo itself report that.
func manifestIn(c rule.Command, dir string) manifest {
	m, _ := readManifest(c, dir)
	return m
}

// crateDir returns the nearest directory upwards that has a Cargo.toml, or "".
func crateDir(c rule.Command) string { return c.Dir.Above("Cargo.toml") }

// workspaceDir returns the root of the workspace that a command runs in. Outside of a workspace it returns the crate's
// own directory, and outside of a crate "".
func workspaceDir(c rule.Command) string {
	crate := crateDir(c)
	for dir := crate; dir != ""; dir = crateDir(c.In(filepath.Dir(dir))) {
		if manifestIn(c, dir).Workspace != nil {
			return dir
		}
		if dir == "/" {
			break
		}
	}
	return crate
}

// workspaceMembers returns the manifests in and below the root of the workspace.
func workspaceMembers(c rule.Command) []manifest {
	root := c.In(workspaceDir(c))
	isManifest := func(path string) bool { return filepath.Base(path) == "Cargo.toml" }
	var members []manifest
	for _, path := range root.Dir.Below(isManifest) {
		members = append(members, manifestIn(root, filepath.Dir(path)))
	}
	return members
}

// requiredVersion returns the crate's rust-version, or "". That of the workspace applies if the crate inherits it, or
// if the command runs at the root of a workspace that is not a crate itself.
func requiredVersion(c rule.Command) string {
	crate := manifestIn(c, crateDir(c))
	value := crate.Package.RustVersion
	_, isInherited := value.(map[string]any)
	isOnlyWorkspace := crate.Workspace != nil && crate.Package.Name == nil
	if isInherited || isOnlyWorkspace {
		if root := manifestIn(c, workspaceDir(c)); root.Workspace != nil {
			value = root.Workspace.Package.RustVersion
		}
	}
	version, _ := value.(string)
	return version
}

// targetDir returns the directory of a crate in which cargo looks for one kind of target.
func targetDir(kind string) string {
	switch kind {
	case "bin":
		return "src/bin"
	case "example":
		return "examples"
	case "test":
		return "tests"
	case "bench":
		return "benches"
	}
	return ""
}

// targetsIn returns a crate's targets of one kind, such as "bin": first those in that kind's directory, and then those
// that Cargo.toml declares. It leaves out a src/main.rs that is not declared.
func targetsIn(crate workdir.Dir, m manifest, kind string) []target {
	declared := map[string][]target{"bin": m.Bin, "example": m.Example, "test": m.Test, "bench": m.Bench}[kind]
	var targets []target
	for _, file := range crate.List(targetDir(kind)) {
		name, isSource := strings.CutSuffix(file, ".rs")
		path := filepath.Join(targetDir(kind), file, rule.Either(isSource, "", "main.rs"))
		isDeclared := slices.ContainsFunc(declared, func(t target) bool { return t.Path == path })
		if crate.IsFile(path) && !isDeclared {
			targets = append(targets, target{Name: name, Path: path})
		}
	}
	return append(targets, declared...)
}

// targetNames returns the names of one kind of target in the crate that a command runs in.
func targetNames(c rule.Command, kind string) (names []string) {
	dir := crateDir(c)
	for _, found := range targetsIn(c.Dir.In(dir), manifestIn(c, dir), kind) {
		names = append(names, found.Name)
	}
	return names
}
