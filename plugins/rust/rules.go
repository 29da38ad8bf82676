package rust

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"copsh/internal/copilot/rule"
	"copsh/internal/plaintext"
)

// targets returns the names of a crate's targets of one kind, from its files.
func targets(f rule.Failure, kind string) (names []string) {
	dir := map[string]string{"bin": "src/bin", "example": "examples", "test": "tests", "bench": "benches"}[kind]
	for _, name := range f.Dir.List(f.Dir.Path(f.Dir.Above("Cargo.toml"), dir)) {
		names = append(names, strings.TrimSuffix(name, ".rs"))
	}
	return append(names, plaintext.AllMatches(`\[\[`+kind+`\]\]\s+name\s*=\s*"(.+)"`, f.Dir.Read(f.Dir.Above("Cargo.toml"), "Cargo.toml"))...)
}

// members returns the manifests of a workspace's crates.
func members(f rule.Failure) (all []manifest) {
	root := f.In(workspace(f.Command))
	for _, path := range root.Dir.Below(func(path string) bool { return filepath.Base(path) == "Cargo.toml" }) {
		m, _ := read(root, filepath.Dir(path))
		all = append(all, m)
	}
	return all
}

// forEach returns a line for each of the first few values of an option.
func forEach(f rule.Failure, option string, values []string) (lines rule.Lines) {
	for _, value := range values[:min(len(values), 4)] {
		lines = append(lines, f.Flagging(option, value)...)
	}
	return lines
}

func forTheProgram(f rule.Failure) rule.Lines {
	at := slices.IndexFunc(f.Args, func(arg string) bool { return arg == f.Match[1] || strings.HasPrefix(arg, f.Match[1]+"=") })
	// What is near one of cargo's own options is a slip for that.
	similar := plaintext.FirstMatch(`similar argument exists: '(.+)'`, f.Output)
	return rule.When(at > 0 && !f.Has("--") && !rule.IsNear(f.Match[1], similar), f.Inserting(at, "--"))
}

// extensions are subcommands that are installed apart, each as the crate cargo-NAME.
const extensions = "watch nextest audit expand outdated deny udeps tarpaulin llvm-cov flamegraph generate make fuzz bloat"

var rules = []rule.Rule{
	{
		Name: "crate elsewhere", On: "cargo", Says: "could not find `Cargo.toml`",
		Cause: "there is no Cargo.toml here", Why: "run it where there is one",
		Fix: rule.Elsewhere("Cargo.toml"),
	},
	{
		Name: "no crate yet", On: "cargo", Says: "could not find `Cargo.toml`",
		Cause: "there is no Cargo.toml here", Why: "make one for these sources",
		Fix: func(f rule.Failure) rule.Lines {
			return rule.When(f.Dir.FirstOf("src/main.rs", "src/lib.rs", "main.rs") != "", f.After(f.Args[0], "init"))
		},
	},
	{
		Name: "manifest path is a directory", On: "cargo", Says: `manifest.path.* (?:must be a path to a Cargo.toml|is a directory)`,
		Cause: "--manifest-path takes the file", Why: "name it",
		Fix: func(f rule.Failure) rule.Lines {
			dir := f.Value("--manifest-path")
			return rule.When(f.Dir.IsFile(dir, "Cargo.toml"), f.Respelling(dir, []string{filepath.Join(dir, "Cargo.toml")}))
		},
	},
	{
		Name: "misspelt target", On: "cargo", Says: "no (bin|example|test|bench) target named `(.+?)`",
		Cause: "there is no $1 target $2", Guess: true,
		Fix: func(f rule.Failure) rule.Lines {
			if stem := strings.TrimSuffix(filepath.Base(f.Match[2]), ".rs"); slices.Contains(targets(f, f.Match[1]), stem) {
				return f.Respelling(f.Match[2], []string{stem})
			}
			return f.Correcting(f.Match[2], targets(f, f.Match[1]))
		},
	},
	{
		Name: "target of another kind", On: "cargo", Says: "no (bin|example) target named `(.+?)`",
		Cause: "$2 is another kind of target", Why: "name that kind",
		Fix: func(f rule.Failure) rule.Lines {
			other := map[string]string{"bin": "example", "example": "bin"}[f.Match[1]]
			return rule.When(slices.Contains(targets(f, other), f.Match[2]), f.Replacing("--"+f.Match[1], "--"+other))
		},
	},
	{
		Name: "which binary", On: "cargo", Says: `(?s)could not determine which binary to run.*available binaries: ([^\n]+)`,
		Cause: "there is more than one binary", Why: "name one",
		Fix: func(f rule.Failure) rule.Lines {
			names, word := strings.Split(f.Match[1], ", "), f.Arg(f.VerbIndex()+1)
			if slices.Contains(names, word) {
				return f.Flagging("--bin")
			}
			// The crate's own main.rs comes first.
			m, _ := read(f.Command, f.Dir.Above("Cargo.toml"))
			if own, _ := m.Package.Name.(string); slices.Contains(names, own) {
				names = append([]string{own}, names...)
			}
			return forEach(f, "--bin", names)
		},
	},
	{
		Name: "running a library", On: "cargo", Says: `a bin target must be available`,
		Cause: "this crate is a library", Why: "run an example",
		Fix: func(f rule.Failure) rule.Lines { return forEach(f, "--example", targets(f, "example")) },
	},
	{
		Name: "argument for the program", On: "cargo", Verbs: "run r test t bench", Says: `unexpected argument '(-.+?)' found`,
		Cause: "cargo took $1 for its own", Why: "-- hands it on",
		Fix: forTheProgram,
	},
	{
		Name: "misspelt feature", On: "cargo",
		Says:  "(?:does not|none of the selected packages) (?:contains?|have) (?:this|these|the) features?:? `?([\\w-]+)",
		Cause: "there is no feature $1", Guess: true,
		Fix: func(f rule.Failure) rule.Lines {
			var features []string
			for _, m := range members(f) {
				features = append(features, slices.Sorted(maps.Keys(m.Features))...)
			}
			return f.Correcting(f.Match[1], features)
		},
	},
	{
		Name: "misspelt profile", On: "cargo", Says: "profile `(.+?)` is not defined|profile name `(debug)` is reserved",
		Cause: "there is no profile $1$2", Guess: true,
		Fix: func(f rule.Failure) rule.Lines {
			own := plaintext.AllMatches(`\[profile\.([\w-]+)`, f.Dir.Read(workspace(f.Command), "Cargo.toml"))
			return append(
				f.Correcting(f.Match[1], append(own, "release", "dev", "test", "bench")),
				rule.When(f.Match[2] != "", f.Respelling("debug", []string{"dev"}))...)
		},
	},
	{
		Name: "required features", On: "cargo", Says: `(?s)requires the features: .*--features="([\w /-]+)"`,
		Cause: "the target needs the features $1", Why: "turn them on",
		Fix: func(f rule.Failure) rule.Lines {
			return f.Flagging("--features", strings.ReplaceAll(f.Match[1], " ", ","))
		},
	},
	{
		Name: "misspelt package", On: "cargo", Says: "package(?:\\(s\\)| ID specification)? `(.+?)` (?:not found|did not match)",
		Cause: "there is no package $1", Guess: true,
		Fix: func(f rule.Failure) rule.Lines {
			var names []string
			for _, m := range members(f) {
				name, _ := m.Package.Name.(string)
				names = append(names, name)
			}
			// A crate's directory often has only the end of its name.
			return f.Respelling(f.Match[1], append(rule.Nearest(f.Match[1], names), slices.DeleteFunc(names, func(name string) bool {
				return !strings.HasSuffix(name, "-"+f.Match[1])
			})...))
		},
	},
	{
		Name: "missing crate", On: "cargo", Says: "use `cargo add (\\w[\\w-]*)`", Cause: "the crate $1 is not a dependency", Why: "add it",
		Fix: func(f rule.Failure) rule.Lines {
			name, root := f.Match[1], f.In(workspace(f.Command))
			for _, dir := range root.Dir.Nearby("Cargo.toml") {
				if m, _ := read(root, dir); m.Package.Name == name || m.Package.Name == strings.ReplaceAll(name, "_", "-") {
					return f.After(f.Args[0], "add", "--path", f.Dir.Relative(root.Dir.Path(dir)))
				}
			}
			// A file of that name only lacks its mod line.
			return rule.When(!f.Dir.Exists(f.Dir.Above("Cargo.toml"), "src", name+".rs"), f.After(f.Args[0], "add", name))
		},
	},
	{
		Name: "locked and behind", On: "cargo", Says: `lock file .* (--locked|--frozen) was passed`,
		Cause: "Cargo.lock does not match Cargo.toml", Why: "let it be brought up to date",
		Fix: func(f rule.Failure) rule.Lines { return f.Replacing(f.Match[1]) },
	},
	{
		Name: "new in a directory that exists", On: "cargo", Verbs: "new", Says: "destination `(.+)` already exists",
		Cause: "that directory exists", Why: "init makes a crate of it",
		Fix: func(f rule.Failure) rule.Lines {
			return rule.When(!f.Dir.Exists(f.Match[1], "Cargo.toml"), f.Replacing("new", "init"))
		},
	},
	{
		Name: "install without a path", On: "cargo", Verbs: "install",
		Says:  "(?i)use `cargo install --path \\.`|invalid (?:package|crate) name `?\\.|To install the binaries for the package in current",
		Cause: "a local crate is installed with --path", Why: "add it",
		Fix: func(f rule.Failure) rule.Lines {
			return rule.When(
				f.Dir.Exists("Cargo.toml"),
				f.Changed(slices.DeleteFunc(slices.Clone(f.Args), func(arg string) bool { return arg == "." })...).Flagging("--path", "."),
			)
		},
	},
	{
		Name: "extension not installed", On: "cargo", Says: "no such (?:sub)?command: `(.+)`",
		Explain: func(f rule.Failure) string {
			if !slices.Contains(strings.Fields(extensions), f.Match[1]) {
				return ""
			}
			return "cargo " + f.Match[1] + " is not installed: cargo install cargo-" + f.Match[1]
		},
	},
	{
		Name: "cargo's word for it", On: "cargo", Verbs: "create compile start lint format", Says: `no such (?:sub)?command`,
		Cause: "cargo has another word for $word", Why: "use that",
		Fix: func(f rule.Failure) rule.Lines {
			words := map[string]string{"create": "new", "compile": "build", "start": "run", "lint": "clippy", "format": "fmt"}
			return f.Replacing(f.Verb(), words[f.Verb()])
		},
	},
	{
		Name: "toolchain not installed", On: "cargo rustc", Says: `toolchain '(\w[\w.-]*)' is not installed`,
		Cause: "the toolchain $1 is not installed", Why: "install it",
		Fix: func(f rule.Failure) rule.Lines { return f.After("rustup", "toolchain", "install", f.Match[1]) },
	},
	{
		Name: "old edition", On: "rustc", Says: "pass `--edition (\\d+)`|in Rust 2015|edition 2018 or later|Rust 2018",
		Cause: "rustc alone takes the 2015 edition", Why: "ask for a newer one", Fix: rule.Option("--edition", "2021"),
	},
	{
		Name: "library for rustc", On: "rustc", Says: "`main` function not found in crate",
		Cause: "the file has no main function", Why: "build it as a library",
		Fix: func(f rule.Failure) rule.Lines {
			return rule.When(f.Has("lib.rs", "src/lib.rs"), f.Inserting(1, "--crate-type", "lib"))
		},
	},
	{Name: "compile error", On: "cargo rustc", Says: `(?m)^error(?:\[E\d+\])?: (.+)\n +--> (\S+?:\d+)`, Cause: "$2: $1"},
}
