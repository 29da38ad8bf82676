package rust

import (
	"cmp"
	_ "embed" // for subcommands.txt
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"copsh/internal/copilot/rule"
	"copsh/internal/sys/probe"
	"copsh/internal/sys/workdir"
	"copsh/plugins/internal/complete"
	"copsh/plugins/internal/flags"
)

//go:embed subcommands.txt
var describedSubcommands string

func completions() complete.Table {
	commands := complete.All(complete.Subcommands(describedSubcommands), offerAliases, complete.Extensions("cargo"))
	return complete.Table{
		{On: "cargo", Option: "--manifest-path --target --target-dir --profile --color -j --jobs -Z"},
		{On: "cargo", Option: "--bin", After: "new|init ..."},
		{On: "cargo", Option: "--bin", Offer: offerTargets("bin")},
		{On: "cargo", Option: "--example", Offer: offerTargets("example")},
		{On: "cargo", Option: "--test", Offer: offerTargets("test")},
		{On: "cargo", Option: "--bench", Offer: offerTargets("bench")},
		{On: "cargo", Option: "-p --package --exclude", Offer: offerPackages},
		{On: "cargo", Option: "-F --features", After: "add|install ..."},
		{On: "cargo", Option: "-F --features", Offer: offerFeatures, IsList: true},
		{On: "cargo", After: "remove|rm|update ...", Offer: offerDependencies},
		{On: "cargo", Offer: complete.UntilMatch(commands, offerToolchainOptions)},
		{On: "rustup", After: "run, toolchain uninstall ...", Offer: offerToolchains},
	}
}

// crate is a manifest with its directory.
type crate struct {
	manifest
	dir workdir.Dir
}

// inManifestDir returns a command in the directory of its --manifest-path.
func inManifestDir(p complete.Place) rule.Command {
	return p.In(filepath.Dir(flags.Value(p.Command, "--manifest-path")))
}

// workspaceCrates returns the packages that the root of a command's workspace is, and lists as its members.
func workspaceCrates(c rule.Command) []crate {
	const maxCrates = 500
	root := workdir.Dir(workspaceDir(c))
	if root == "" {
		return nil
	}
	crates := []crate{{manifest: manifestIn(c, string(root)), dir: root}}
	if workspace := crates[0].Workspace; workspace != nil {
		for _, pattern := range workspace.Members {
			dirs, _ := fs.Glob(os.DirFS(string(root)), filepath.Clean(pattern)) // a bad pattern names no member
			for _, dir := range dirs {
				if len(crates) < maxCrates && !slices.Contains(workspace.Exclude, dir) {
					crates = append(crates, crate{manifest: manifestIn(c, root.Path(dir)), dir: root.In(dir)})
				}
			}
		}
	}
	return slices.DeleteFunc(crates, func(found crate) bool { return found.packageName() == "" })
}

// chosenCrates returns the packages that a command works on: those of -p, or the one around it, or else all.
func chosenCrates(p complete.Place) []crate {
	c := inManifestDir(p)
	if names := flags.Values(c, "-p", "--package"); names != nil {
		isOther := func(found crate) bool { return !slices.Contains(names, found.packageName()) }
		return slices.DeleteFunc(workspaceCrates(c), isOther)
	}
	nearest := crate{manifest: manifestIn(c, crateDir(c)), dir: c.Dir.In(crateDir(c))}
	if nearest.packageName() == "" || c.Has("--workspace") {
		return workspaceCrates(c)
	}
	return []crate{nearest}
}

func offerPackages(p complete.Place) (list complete.List) {
	for _, found := range workspaceCrates(inManifestDir(p)) {
		list = append(list, complete.Names(p.Dir.Relative(found.dir.Path("Cargo.toml")), found.packageName())...)
	}
	return list
}

// offerTargets returns the source of one kind of target, which describes each by its file.
func offerTargets(kind string) complete.Source {
	return func(p complete.Place) (list complete.List) {
		const main = "src/main.rs"
		for _, found := range chosenCrates(p) {
			targets := targetsIn(found.dir, found.manifest, kind)
			hasMain := slices.ContainsFunc(targets, func(t target) bool { return t.Path == main })
			if kind == "bin" && !hasMain && found.dir.IsFile(main) {
				targets = slices.Insert(targets, 0, target{Name: found.packageName(), Path: main})
			}
			for _, t := range targets {
				list = append(list, complete.Names(cmp.Or(t.Path, kind), t.Name)...)
			}
		}
		return list
	}
}

// offerFeatures finds the features, with what each turns on. An optional dependency is a feature too, unless one of
// the features names it with dep: before it.
func offerFeatures(p complete.Place) (list complete.List) {
	for _, found := range chosenCrates(p) {
		var allEnabled []string
		for _, name := range slices.Sorted(maps.Keys(found.Features)) {
			enabled := complete.Strings(found.Features[name])
			allEnabled = append(allEnabled, enabled...)
			description := rule.Either(len(enabled) == 0, "feature", "turns on "+strings.Join(enabled, ", "))
			list = append(list, complete.Names(description, name)...)
		}
		for _, name := range slices.Sorted(maps.Keys(found.Dependencies)) {
			table, _ := found.Dependencies[name].(map[string]any)
			if table["optional"] == true && !slices.Contains(allEnabled, "dep:"+name) {
				list = append(list, complete.Names("optional dependency", name)...)
			}
		}
	}
	return list
}

func offerDependencies(p complete.Place) (list complete.List) {
	for _, found := range chosenCrates(p) {
		list = slices.Concat(list,
			complete.Names("dependency", slices.Sorted(maps.Keys(found.Dependencies))...),
			complete.Names("dev dependency", slices.Sorted(maps.Keys(found.ForTests))...),
			complete.Names("build dependency", slices.Sorted(maps.Keys(found.ForBuilding))...),
		)
	}
	return list
}

// offerAliases finds the aliases in cargo's settings: those of each directory upwards, and then the user's.
func offerAliases(p complete.Place) (list complete.List) {
	var dirs []workdir.Dir
	for dir := p.Dir; !slices.Contains(dirs, dir.In(".cargo")); dir = dir.In("..") {
		dirs = append(dirs, dir.In(".cargo"))
	}
	dirs = append(dirs, p.Dir.In(cmp.Or(p.Getenv("CARGO_HOME"), p.Getenv("HOME")+"/.cargo")))
	for _, dir := range dirs {
		var settings struct{ Alias map[string]any }
		if probe.TOML(dir, dir.FirstOf("config", "config.toml"), &settings) != nil {
			continue
		}
		for _, name := range slices.Sorted(maps.Keys(settings.Alias)) {
			definition := strings.Join(complete.Strings(settings.Alias[name]), " ")
			list = append(list, complete.Names("alias for "+definition, name)...)
		}
	}
	return list
}

func offerToolchains(p complete.Place) complete.List {
	home := p.Dir.In(cmp.Or(p.Getenv("RUSTUP_HOME"), p.Getenv("HOME")+"/.rustup"))
	return complete.Names("installed toolchain", home.List("toolchains")...)
}

// offerToolchainOptions finds words such as +nightly, once their plus sign has been typed.
func offerToolchainOptions(p complete.Place) complete.List {
	if !strings.HasPrefix(p.Typed, "+") {
		return nil
	}
	return complete.Prefixed("+", offerToolchains(p))
}
