// Package makefile knows make, and the tools that write its files.
package makefile

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"copsh/internal/copilot/rule"
	"copsh/internal/plaintext"
)

// Plugin returns what copsh knows of make.
func Plugin() rule.Plugin {
	return rule.Plugin{
		Name:     "make",
		Programs: strings.Fields("make gmake cmake ninja ctest"),
		Watched:  append([]string{"CMakeLists.txt"}, names...),
		Outline:  func(c rule.Command) (scripts, _ []string) { return targets(c, c.Dir.FirstOf(names...)), nil },
		Rules:    rules,
	}
}

var names = []string{"GNUmakefile", "makefile", "Makefile"}

// place returns the command in the directory that make works in, and the makefile that it reads there, or "".
func place(c rule.Command) (in rule.Command, file string) {
	in = c.In(c.Value("-C", "--directory"))
	return in, cmp.Or(c.Value("-f", "--file"), in.Dir.FirstOf(names...))
}

// targets reads the names of the targets. Asking make would run the makefile's own commands.
func targets(in rule.Command, file string) (found []string) {
	text := in.Dir.Read(file)
	for _, included := range plaintext.AllMatches(`(?m)^-?include +(\S+)`, text) {
		text += "\n" + in.Dir.Read(included)
	}
	for _, list := range plaintext.AllMatches(`(?m)^(\w[^:=#$%\n]*)::?(?:[^=]|$)`, text) {
		found = append(found, strings.Fields(list)...)
	}
	return found
}

const (
	noMakefile = `no makefile found|No rule to make target`
	noTarget   = "No rule to make target [`']([^']+)'\\.  ?Stop"
)

// unconfigured returns a rule's Fix for a directory with no makefile.
func unconfigured(correct func(rule.Failure) rule.Lines) func(rule.Failure) rule.Lines {
	return func(f rule.Failure) rule.Lines {
		_, file := place(f.Command)
		return rule.When(file == "" && !f.Has("-C"), correct(f))
	}
}

// building returns the line that has cmake build what make was asked for.
func building(f rule.Failure, dir string) rule.Failure {
	args := []string{"cmake", "--build", dir}
	if goals := slices.DeleteFunc(f.Operands(), func(goal string) bool { return strings.Trim(goal, "0123456789") == "" }); len(goals) > 0 {
		args = append(append(args, "--target"), goals...)
	}
	return f.Changed(args...)
}

var rules = []rule.Rule{
	{
		Name: "misspelt make target", On: "make", Says: noTarget, Cause: "there is no target $1", Guess: true,
		Fix: func(f rule.Failure) rule.Lines {
			known := targets(place(f.Command))
			longer := slices.DeleteFunc(slices.Clone(known), func(other string) bool { return other != "build-"+f.Match[1] && other != "run-"+f.Match[1] })
			return f.Respelling(f.Match[1], append(rule.Nearest(f.Match[1], known), longer...))
		},
	},
	{
		Name: "build as a target", On: "make", Says: noTarget, Cause: "there is no target $1", Why: "the first target builds",
		Fix: func(f rule.Failure) rule.Lines {
			known := targets(place(f.Command))
			return rule.When(
				slices.Contains([]string{"build", "all", "compile"}, f.Match[1]) && len(known) > 0 && (slices.Contains([]string{"all", "build", "default"}, known[0]) || f.Match[1] == "all"),
				f.Replacing(f.Match[1]),
			)
		},
	},
	{
		Name: "check for test", On: "make", Says: noTarget, Cause: "there is no target $1", Why: "the target that does the same",
		Fix: func(f rule.Failure) rule.Lines {
			return f.Respelling(f.Match[1], slices.DeleteFunc(targets(place(f.Command)), func(other string) bool {
				return !slices.ContainsFunc(
					[]string{"test check", "fmt format"},
					func(kind string) bool {
						return slices.Contains(strings.Fields(kind), other) && slices.Contains(strings.Fields(kind), f.Match[1])
					},
				)
			}))
		},
	},
	{
		Name: "variable as an option", On: "make", Says: "unrecognized option [`']--([\\w-]+)=(.*)'",
		Cause: "make takes a variable as NAME=value", Why: "write it so",
		Fix: func(f rule.Failure) rule.Lines {
			in, file := place(f.Command)
			name := plaintext.FirstMatch(`(?i)\$[({](`+strings.ReplaceAll(f.Match[1], "-", "_")+`)[)}]`, in.Dir.Read(file))
			return rule.When(name != "", f.Replacing("--"+f.Match[1]+"="+f.Match[2], name+"="+f.Match[2]))
		},
	},
	{
		Name: "not configured", On: "make", Says: noMakefile, Cause: "the makefile has not been generated", Why: "configure first",
		Fix: unconfigured(func(f rule.Failure) rule.Lines {
			if f.Dir.IsProgram("configure") {
				return f.After("./configure")
			}
			return rule.When(f.Dir.IsFile("configure"), f.After("sh", "configure"))
		}),
	},
	{
		Name: "no configure script yet", On: "make configure", Says: noMakefile + `|configure: No such file`,
		Cause: "the configure script has not been generated", Why: "generate it first",
		Fix: unconfigured(func(f rule.Failure) rule.Lines {
			generate := []string{"autoreconf", "-i"}
			if script := f.Dir.FirstOf("./autogen.sh", "./bootstrap"); f.Dir.IsProgram(script) {
				generate = []string{script}
			} else if !f.Dir.Exists("configure.ac") {
				return nil
			}
			if f = f.Preceded(generate...); f.Is("make") {
				f = f.Preceded("./configure")
			}
			return rule.When(!f.Dir.Exists("configure"), f.Again())
		}),
	},
	{
		Name: "makefile with another name", On: "make", Says: noMakefile, Cause: "make does not know the makefile's name", Why: "name it",
		Fix: unconfigured(func(f rule.Failure) (lines rule.Lines) {
			for _, name := range f.Dir.List(".") {
				lower := strings.ToLower(name)
				if (strings.HasPrefix(lower, "makefile") || filepath.Ext(name) == ".mk") && !slices.Contains([]string{".in", ".am", ".pl", ".PL"}, filepath.Ext(name)) {
					lines = append(lines, f.Inserting(1, "-f", name)...)
				}
			}
			return lines
		}),
	},
	{
		Name: "makefile elsewhere", On: "make", Says: noMakefile,
		Cause: "the makefile for that is in another directory", Why: "run make there",
		Fix: func(f rule.Failure) (lines rule.Lines) {
			goal := plaintext.FirstMatch(noTarget, f.Output)
			if _, file := place(f.Command); f.Has("-C", "-f") || file != "" && !f.Has(goal) || f.Dir.Exists("configure") {
				return nil
			}
			for _, dir := range f.Dir.Nearby(names...) {
				if goal == "" || slices.Contains(targets(place(f.In(dir))), goal) {
					lines = append(lines, f.Inserting(1, "-C", dir)...)
				}
			}
			return lines
		},
	},
	{
		Name: "a CMake project", On: "make", Says: noMakefile,
		Cause: "CMake writes this project's makefile", Why: "configure and build with it",
		Fix: unconfigured(func(f rule.Failure) rule.Lines {
			if f.Dir.Exists("..", "CMakeLists.txt") && !f.Dir.Exists("CMakeLists.txt") {
				return f.After("cmake", "..")
			}
			return rule.When(f.Dir.Exists("CMakeLists.txt"), building(f, "build").After("cmake", "-B", "build"))
		}),
	},
	{
		Name: "spaces for a tab", On: "make", Says: `(?m)^(\S+):(\d+): \*\*\* missing separator`,
		Cause: "$1:$2 starts with spaces, where a recipe needs a tab", Why: "turn them into tabs, and keep a copy",
		Fix: func(f rule.Failure) rule.Lines {
			in, _ := place(f.Command)
			indented := plaintext.FirstMatch(`(?m)^[^\s#].*:.*\n( +)\S`, in.Dir.Read(f.Match[1])) != ""
			return rule.When(indented, f.After("perl", "-pi.bak", "-e", `s/^ +/\t/`, f.Dir.Relative(in.Dir.Path(f.Match[1]))))
		},
	},
	{
		Name: "bash in a recipe", On: "make",
		Says:  `/bin/sh: \d+: (?:(?:source|\[\[|pushd): not found|Bad substitution|Syntax error: "\(" unexpected|set: Illegal option -o pipefail)`,
		Cause: "a recipe is written for bash, and make runs sh", Why: "have it run bash",
		Fix: func(f rule.Failure) rule.Lines { return rule.When(!f.Has("SHELL"), f.Adding("SHELL=bash")) },
	},
	{
		Name: "compiler not installed", On: "make", Says: `make(?:\[\d+\])?: (\S+): (?:No such file|Command not found)`,
		Cause: "the makefile asks for $1, which is not installed", Why: "use the one that is",
		Fix: func(f rule.Failure) rule.Lines {
			in, file := place(f.Command)
			name := plaintext.FirstMatch(`(?m)^(CC|CXX|PYTHON) *[:?]?= *`+strings.ReplaceAll(plaintext.FirstMatch(`^([\w.+-]+)$`, f.Match[1]), "+", `\+`)+`\s*$`, in.Dir.Read(file))
			other := map[string]string{"CC": "cc", "CXX": "c++", "PYTHON": "python3"}[name]
			return rule.When(other != "" && f.Shell.IsCommandWord(other) && !f.Has(name), f.Adding(name+"="+other))
		},
	},
	{
		Name: "CMake sources elsewhere", On: "cmake", Says: `source directory "(.+)" does not appear to contain CMakeLists.txt`,
		Cause: "there is no CMakeLists.txt there", Why: "name the directory that has one",
		Fix: func(f rule.Failure) rule.Lines {
			dirs := f.Dir.Nearby("CMakeLists.txt")
			if f.Dir.Exists("CMakeLists.txt") {
				return f.Replacing("..", "-S", ".", "-B", "build")
			}
			if given := f.Index(".", ".."); given > 0 || len(dirs) == 0 {
				return f.Respelling(f.Arg(given), dirs)
			}
			return f.Inserting(1, "-S", dirs[0])
		},
	},
	{
		Name: "building before configuring", On: "cmake", Says: `is not a directory|could not load cache|not a CMake build directory`,
		Cause: "that directory has not been configured", Why: "configure it first",
		Fix: func(f rule.Failure) rule.Lines {
			dir := f.Value("--build")
			if dir == "." && f.Dir.Exists("build", "CMakeCache.txt") {
				return f.Replacing(".", "build")
			}
			return rule.When(
				dir != "" && f.Dir.Exists("CMakeLists.txt") && rule.NearPaths(f.Dir, filepath.Join(dir, "CMakeCache.txt")) == nil,
				f.After(f.Args[0], "-B", dir),
			)
		},
	},
	{
		Name: "ninja elsewhere", On: "ninja", Says: `loading 'build.ninja'`,
		Cause: "there is no build.ninja here", Why: "run ninja where there is one",
		Fix: func(f rule.Failure) (lines rule.Lines) {
			for _, dir := range f.Dir.Nearby("build.ninja") {
				lines = append(lines, f.Inserting(1, "-C", dir)...)
			}
			return lines
		},
	},
}
