// Package rust knows cargo and rustc.
package rust

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"copsh/internal/copilot/rule"
	"copsh/internal/plaintext"
	"copsh/internal/sys/probe"
	"copsh/internal/sys/versions"
)

// Plugin returns what copsh knows of Rust.
func Plugin() rule.Plugin {
	return rule.Plugin{
		Name: "rust", Programs: strings.Fields("cargo rustc rustup"),
		Subcommands: []rule.Subcommands{
			{After: "cargo", Words: strings.Fields("build run test check bench doc clippy fmt new init add update install tree clean " +
				"publish search")},
			{After: "cargo --", Words: strings.Fields("--release --workspace --all-features --all-targets --features --bin --lib --example " +
				"--offline --locked --verbose --quiet --version")},
		},
		Projects: []rule.Project{{Kind: "Rust", Markers: []string{"Cargo.toml"}}},
		Watched:  []string{"Cargo.toml", "Cargo.lock", "rust-toolchain.toml"},
		Version:  func(c rule.Command) string { return probe.Named("rustc", version(c)) },
		Outline: func(c rule.Command) (_, dependencies []string) {
			m, _ := read(c, c.Dir.Above("Cargo.toml")) // the failure's output says what is wrong with it
			return nil, slices.Sorted(maps.Keys(m.Dependencies))
		},
		Checks: []rule.Check{
			{Name: "rustc", Matters: builds, Required: true, Run: checkCompiler},
			{
				Name: "cargo", Required: true,
				Run: func(c rule.Command) rule.Finding {
					return rule.CheckInstalled(c, "cargo", "see rustup.rs", "--version")
				},
			},
			{Name: "Cargo.toml", Matters: builds, Required: true, Run: checkManifest},
			{
				Name:     "Cargo.lock",
				Matters:  func(c rule.Command) bool { return builds(c) && c.Has("--locked", "--frozen") },
				Required: true,
				Run:      checkLock,
			},
			{Name: "port", Matters: func(c rule.Command) bool { return c.Is("cargo") && c.HasVerb("run", "r") },
				Run: func(c rule.Command) rule.Finding {
					source := c.Dir.Read(c.Dir.Above("Cargo.toml"), "src", "main.rs")
					return rule.CheckPorts(c, probe.PortOf(c, source))
				}},
		},
		Rules: rules,
	}
}

func builds(c rule.Command) bool {
	return c.Is("cargo") && c.HasVerb("build", "b", "check", "c", "run", "r", "test", "t", "bench", "doc", "clippy") && !c.Has("--manifest-path", "-C")
}

type section struct {
	Name        any
	RustVersion any `toml:"rust-version"` // a table where it is inherited
	Edition     any
}

type manifest struct {
	Package                section
	Workspace              *struct{ Package section }
	Features, Dependencies map[string]any
}

func read(c rule.Command, dir string) (m manifest, err error) {
	err = probe.TOML(c.Dir.In(dir), "Cargo.toml", &m)
	return m, err
}

// workspace returns the directory of the workspace that a crate is in, or else its own.
func workspace(c rule.Command) string {
	own := c.Dir.Above("Cargo.toml")
	for dir := own; dir != ""; dir = c.In(dir).In("..").Dir.Above("Cargo.toml") {
		if m, _ := read(c, dir); m.Workspace != nil {
			return dir
		}
		if dir == "/" {
			break
		}
	}
	return own
}

// version returns that of the rustc that would run, or "". rustup's choice for a directory is only known
// where its file names a number.
func version(c rule.Command) string {
	if len(c.Arg(1)) > 0 && c.Arg(1)[0] == '+' {
		return ""
	}
	if dir := c.Dir.Above("rust-toolchain.toml", "rust-toolchain"); dir != "" && c.Getenv("RUSTUP_TOOLCHAIN") == "" && c.Which("rustup") != "" {
		return plaintext.FirstMatch(`(?m)^\s*(?:channel\s*=\s*["'])?(\d+\.\d+\.\d+)`, c.Dir.Read(dir, "rust-toolchain.toml")+c.Dir.Read(dir, "rust-toolchain"))
	}
	return probe.Version(c, "rustc", "--version")
}

func checkCompiler(c rule.Command) rule.Finding {
	m, _ := read(c, c.Dir.Above("Cargo.toml"))
	if _, inherits := m.Package.RustVersion.(map[string]any); inherits || m.Workspace != nil && m.Package.Name == nil {
		if root, _ := read(c, workspace(c)); root.Workspace != nil {
			m.Package = root.Workspace.Package
		}
	}
	wanted, _ := m.Package.RustVersion.(string)
	if wanted == "" || c.Which("rustc") == "" {
		return rule.CheckInstalled(c, "rustc", "see rustup.rs", "--version")
	}
	least, isVersion := versions.Parse(wanted)
	if !isVersion {
		return rule.Fail("rust-version is not a version: "+wanted, "correct it")
	}
	has := version(c)
	installed, isKnown := versions.Parse(has)
	switch {
	case !isKnown:
		return rule.Pass("the version of rustc is not known; rust-version asks for " + wanted)
	case installed.Compare(least) < 0:
		return rule.Fail("rustc is "+has+", and rust-version asks for "+wanted, "run rustup update")
	default:
		return rule.Pass("rustc " + has + " meets rust-version (" + wanted + ")")
	}
}

func checkManifest(c rule.Command) rule.Finding {
	dir := c.Dir.Above("Cargo.toml")
	if dir == "" {
		return rule.Fail("there is no Cargo.toml here or above", "change to the crate's directory, or run cargo init")
	}
	switch m, err := read(c, dir); {
	case err != nil:
		return rule.Fail("Cargo.toml cannot be read", err.Error())
	case m.Package.Name == nil && m.Workspace == nil:
		return rule.Fail("Cargo.toml names no package and no workspace", "add a [package] with a name")
	}
	return rule.Pass("found " + c.Dir.Relative(filepath.Join(dir, "Cargo.toml")))
}

func checkLock(c rule.Command) rule.Finding {
	switch dir := workspace(c); {
	case dir == "":
		return rule.Finding{}
	case c.Dir.IsFile(dir, "Cargo.lock"):
		return rule.Pass("found " + c.Dir.Relative(filepath.Join(dir, "Cargo.lock")))
	}
	return rule.Fail("Cargo.lock is missing", "run cargo generate-lockfile")
}
