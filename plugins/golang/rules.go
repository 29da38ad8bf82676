package golang

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"copsh/internal/copilot/rule"
	"copsh/internal/plaintext"
	"copsh/internal/sys/workdir"
)

const noModule = `go.mod file not found|cannot find main module|does not contain main module`

// packages returns the directories below that hold a Go file with some text, as go is given them.
func packages(f rule.Failure, text string) (dirs []string) {
	for _, path := range f.Dir.Below(func(path string) bool { return filepath.Ext(path) == ".go" }) {
		if dir := strings.TrimSuffix("./"+filepath.Dir(path), "/."); !slices.Contains(dirs, dir) && strings.Contains(f.Dir.Read(path), text) {
			dirs = append(dirs, dir)
		}
	}
	return dirs
}

// wholePackage names the directory of some files in their place.
func wholePackage(f rule.Failure) rule.Lines {
	files := sources(f.Command)
	if len(files) == 0 {
		return nil
	}
	dir, at := filepath.Dir(files[0]), slices.Index(f.Args, files[0])
	declared := regexp.MustCompile(`(?m)^(?:(?:func|var|type|const) |\t)` + f.Match[1] + `\b`)
	if dir != "." && !filepath.IsAbs(dir) {
		dir = "./" + dir
	}
	var others []string
	for _, name := range f.Dir.List(dir) {
		if path := filepath.Join(dir, name); filepath.Ext(name) == ".go" && !slices.Contains(files, path) && !strings.HasSuffix(name, "_test.go") {
			others = append(others, workdir.Operand(path))
		}
	}
	switch {
	case !slices.ContainsFunc(others, func(path string) bool { return declared.MatchString(f.Dir.Read(path)) }):
		return nil
	case f.Dir.Above("go.mod") == "":
		return f.Inserting(at+len(files), others...)
	}
	return f.Splicing(at, at+len(files), dir)
}

var rules = []rule.Rule{
	{
		Name: "version as an option", On: "go", Says: `flag provided but not defined: -(?:version|v|V)\b`,
		Cause: "go has a subcommand for that", Why: "use it",
		Fix: func(f rule.Failure) rule.Lines { return rule.When(len(f.Args) == 2, f.Splicing(1, 2, "version")) },
	},
	{
		Name: "mod left out", On: "go", Verbs: "tidy init vendor download", Says: `unknown command`,
		Cause: "that is a subcommand of go mod", Why: "add mod",
		Fix: rule.Option("mod"),
	},
	{
		Name: "run left out", On: "go", Says: `unknown command`, Cause: "go runs a file with run", Why: "add it",
		Fix: func(f rule.Failure) rule.Lines {
			return rule.When(filepath.Ext(f.Verb()) == ".go" && f.Dir.Exists(f.Verb()), f.Inserting(1, "run"))
		},
	},
	{
		Name: "two dots for three", On: "go", Cause: "every package below is ./...", Why: "add a dot",
		Fix: func(f rule.Failure) rule.Lines {
			return append(f.Replacing("./..", "./..."), f.Replacing("./....", "./...")...)
		},
	},
	{
		Name: "directory as an import path", On: "go",
		Says:  `package (\S+) is not in (?:std|GOROOT)|malformed import path "(.+?)"|"(\S+/\.\.\.)" matched no packages`,
		Cause: "without ./ a path is taken for an import path", Why: "add it",
		Fix: func(f rule.Failure) rule.Lines {
			word := strings.Join(f.Match[1:], "")
			for _, arg := range []string{word, word + "/"} {
				if f.Has(arg) && f.Dir.IsDir(strings.TrimSuffix(word, "...")) {
					return f.Replacing(arg, "./"+arg)
				}
			}
			if f.Dir.IsFile(word + ".go") {
				return f.Replacing(word, word+".go")
			}
			return rule.When(f.Dir.IsDir("cmd", word), f.Replacing(word, "./cmd/"+word))
		},
	},
	{
		Name: "module elsewhere", On: "go", Says: noModule, Cause: "there is no go.mod here", Why: "run it where there is one",
		Fix: func(f rule.Failure) rule.Lines {
			for _, arg := range f.Objects() {
				if dir := f.In(strings.TrimSuffix(arg, "...")).Dir.Above("go.mod"); dir != "" && f.Dir.IsDir(strings.TrimSuffix(arg, "...")) {
					inner := "./" + strings.TrimPrefix(strings.TrimPrefix(f.Dir.Path(arg), dir), "/")
					at := slices.Index(f.Args, arg)
					return f.Changed(slices.Replace(slices.Clone(f.Args), at, at+1, inner)...).After("cd", f.Dir.Relative(dir))
				}
			}
			return rule.When(f.Verb() != "get", f.Inside(f.Dir.Nearby("go.mod")))
		},
	},
	{
		Name: "get outside a module", On: "go", Verbs: "get", Says: `no longer supported outside a module`,
		Cause: "go get only changes a go.mod", Why: "install builds a program",
		Fix: func(f rule.Failure) rule.Lines {
			objects := f.Objects()
			if len(objects) != 1 || packages(f, "package ") != nil {
				return nil
			}
			path, version, _ := strings.Cut(objects[0]+"@latest", "@")
			return f.With(f.Args[0], "install", path+"@"+strings.TrimSuffix(version, "@latest"))
		},
	},
	{
		Name: "install without a version", On: "go", Verbs: "install", Says: `go install (\S+)@latest`,
		Cause: "outside a module, install needs a version", Why: "take the latest",
		Fix: func(f rule.Failure) rule.Lines { return f.Replacing(f.Match[1], f.Match[1]+"@latest") },
	},
	{
		Name: "no module", On: "go", Says: noModule, Cause: "there is no go.mod", Why: "start a module",
		Fix: func(f rule.Failure) rule.Lines {
			if f.Dir.Nearby("go.mod") != nil || packages(f, "package ") == nil {
				return nil
			}
			return f.After(f.Args[0], "mod", "init", moduleName(f))
		},
	},
	{
		Name: "module without a name", On: "go", Verbs: "mod", Says: `cannot determine module path`,
		Cause: "the module needs a name", Why: "take the directory's",
		Fix: func(f rule.Failure) rule.Lines { return f.Adding(moduleName(f)) },
	},
	{
		Name: "stale vendor directory", On: "go", Says: `inconsistent vendoring|import lookup disabled by -mod=vendor`,
		Cause: "the vendor directory does not match go.mod", Why: "fill it again", Fix: rule.First("mod", "vendor"),
	},
	{
		Name: "missing requirement", On: "go",
		Says:  `no required module provides package|replaced but not required|missing go.sum entry|updates to go.mod needed`,
		Cause: "go.mod or go.sum lacks what the code imports", Why: "bring them up to date",
		Fix: func(f rule.Failure) rule.Lines {
			return rule.When(f.Verb() != "mod" && f.Dir.Above("go.mod") != "", f.After(f.Args[0], "mod", "tidy"))
		},
	},
	{
		Name: "module outside the workspace",
		On:   "go",
		Says: `go work use|no modules were found in the current workspace|not one of the workspace modules|` +
			`does not contain modules listed in go.work|outside modules listed in go.work`,
		Cause: "go.work does not list this module",
		Why:   "add it",
		Fix: func(f rule.Failure) rule.Lines {
			dir := f.In(strings.TrimSuffix(append(f.Objects(), ".")[0], "...")).Dir.Above("go.mod")
			return rule.When(dir != "", f.After(f.Args[0], "work", "use", f.Dir.Relative(dir)))
		},
	},
	{
		Name: "packages below", On: "go", Verbs: "test build vet install generate list", Says: `no Go files in`,
		Cause: "this directory has no Go files", Why: "take every package below",
		Fix: func(f rule.Failure) rule.Lines {
			if packages(f, "package ") == nil || f.Has("-o") {
				return nil
			}
			if f.Has(".") {
				return f.Replacing(".", "./...")
			}
			return rule.When(!slices.ContainsFunc(f.Objects(), func(arg string) bool { return strings.ContainsAny(arg, "./") }), f.Adding("./..."))
		},
	},
	{
		Name: "main elsewhere", On: "go", Verbs: "run build", Says: `no Go files in|is not a main package|no go files listed`,
		Cause: "no main package was named", Why: "name it",
		Fix: func(f rule.Failure) rule.Lines {
			mains := packages(f, "package main")
			if len(f.Args) == 2 && len(mains) > 0 {
				return f.Adding(mains[0])
			}
			return f.Respelling(".", mains)
		},
	},
	{
		Name: "one file of a package", On: "go", Verbs: "run build test vet", Says: `undefined: (\w+)`,
		Cause: "$1 is in another file of the package", Why: "name all of it", Fix: wholePackage,
	},
	{
		Name: "running a test", On: "go", Verbs: "run", Says: `cannot run \*_test.go files`,
		Cause: "go run takes no test files", Why: "name the package",
		Fix: func(f rule.Failure) rule.Lines {
			files := sources(f.Command)
			if len(files) == 0 {
				return nil
			}
			at, dir := slices.Index(f.Args, files[0]), strings.TrimSuffix("./"+filepath.Dir(files[0]), "/.")
			if len(files) == 1 {
				return f.With(f.Args[0], "test", dir)
			}
			return f.Splicing(at, at+len(files), dir)
		},
	},
	{
		Name: "flag after the package", On: "go", Verbs: "build vet install",
		Says:  `malformed import path "(-\S+)": leading dash|named files must be .go files: (-\S+)`,
		Cause: "flags come before the packages", Why: "move them",
		Fix: func(f rule.Failure) rule.Lines {
			at := slices.Index(f.Args, f.Match[1]+f.Match[2])
			if at < 2 {
				return nil
			}
			return f.With(slices.Concat(f.Args[:2], f.Args[at:], f.Args[2:at])...)
		},
	},
	{
		Name: "output is a directory", On: "go", Verbs: "build", Says: `build output "(.+)" already exists and is a directory`,
		Cause: "the program would have the name of the directory $1", Why: "put it in bin", Fix: rule.Flag("-o", "bin/"),
	},
	{
		Name: "no version control status", On: "go", Says: `Use -buildvcs=false`,
		Cause: "go could not ask git about this directory", Why: "build without that stamp",
		Fix: rule.Flag("-buildvcs=false"),
	},
	{
		Name: "race without cgo", On: "go", Says: `-race requires cgo`, Cause: "the race detector needs cgo", Why: "turn it on",
		Fix: func(f rule.Failure) rule.Lines {
			return rule.When(!strings.Contains(f.Line, "CGO_ENABLED"), f.Setting("CGO_ENABLED", "1"))
		},
	},
	{
		Name: "build tag", On: "go", Says: `build constraints exclude all Go files in (.+)`,
		Cause: "each file there needs a build tag", Why: "give it",
		Fix: func(f rule.Failure) (lines rule.Lines) {
			for _, name := range f.Dir.List(f.Match[1]) {
				if tag := plaintext.FirstMatch(`(?m)^//go:build (\w+)$`, f.Dir.Head(f.Dir.Path(f.Match[1], name))); tag != "" && !slices.Contains([]string{"ignore", "windows", "darwin", "linux"}, tag) {
					lines = append(lines, f.Flagging("-tags", tag)...)
				}
			}
			return lines
		},
	},
	{Name: "source error", On: "go", Says: `(?m)^(\S+\.go:\d+):\d+: (.+)`, Cause: "$1: $2"},
}

func moduleName(f rule.Failure) string {
	// The sources may already import their own packages by it.
	for _, dir := range packages(f, "package ") {
		for _, path := range f.Dir.Below(func(path string) bool { return filepath.Ext(path) == ".go" }) {
			if name := plaintext.FirstMatch(`"([\w][\w./-]*)/`+regexp.QuoteMeta(strings.ToValidUTF8(strings.TrimPrefix(dir, "./"), ""))+`"`, f.Dir.Head(path)); name != "" {
				return name
			}
		}
	}
	return strings.Trim(regexp.MustCompile(`[^\w.-]+`).ReplaceAllString(filepath.Base(string(f.Dir)), "-"), ".-")
}
