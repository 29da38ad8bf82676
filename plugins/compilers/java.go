package compilers

import (
	"path/filepath"
	"slices"
	"strings"

	"copsh/internal/copilot/rule"
	"copsh/internal/sys/workdir"
)

// classNotFound matches java's error for the class that it was told to run. Its group is that class.
const classNotFound = `Could not find or load main class (\S+)`

var javaRules = []rule.Rule{
	{
		Name: "class given as a file", On: "java",
		Says:  classNotFound,
		Cause: "java takes a class's name", Why: "write it so",
		Fix: func(f rule.Failure) rule.Lines {
			at := slices.IndexFunc(f.Args, func(arg string) bool { return strings.HasSuffix(arg, ".class") })
			file := f.Arg(at)
			return rule.When(f.Dir.IsFile(file), f.Splicing(at, at+1, className(file)))
		},
	},
	{
		Name: "jar without -jar", On: "java",
		Says:  classNotFound,
		Cause: "an archive is run with -jar", Why: "add it",
		Fix: func(f rule.Failure) rule.Lines {
			if filepath.Ext(f.Verb()) != ".jar" || hasClassPath(f) {
				return nil
			}
			return f.Inserting(f.VerbIndex(), "-jar")
		},
	},
	{
		Name: "class elsewhere", On: "java",
		Says:  classNotFound,
		Cause: "$1 is not on the class path", Why: "name its directory",
		Fix: func(f rule.Failure) rule.Lines {
			dirs := dirsContaining(f, classFile(f.Match[1], ".class"))
			// The current directory is the default class path, so naming it would change nothing.
			if len(dirs) == 0 || dirs[0] == "." || hasClassPath(f) {
				return nil
			}
			return f.Inserting(1, "-cp", dirs[0])
		},
	},
	{
		Name: "class not compiled", On: "java",
		Says:  classNotFound,
		Cause: "$1 has not been compiled", Why: "compile it first",
		Fix: func(f rule.Failure) rule.Lines {
			source := classFile(f.Match[1], ".java")
			compiled := classFile(f.Match[1], ".class")
			if !f.Dir.IsFile(source) || f.Dir.Exists(compiled) {
				return nil
			}
			return f.After("javac", workdir.Operand(source))
		},
	},
	{
		Name: "class for javac", On: "javac",
		Says:  `Class names, '(\S+)', are only accepted`,
		Cause: "javac takes files", Why: "name the file",
		Fix: func(f rule.Failure) rule.Lines {
			source := classFile(f.Match[1], ".java")
			return rule.When(f.Dir.IsFile(source), f.Replacing(f.Match[1], source))
		},
	},
}

func hasClassPath(f rule.Failure) bool { return f.Has("-cp", "-classpath") }

// classFile returns the path of a class's file with some extension: shop/Main.java for shop.Main.
func classFile(class, extension string) string {
	return strings.ReplaceAll(class, ".", "/") + extension
}

// className returns the class that a compiled file holds: shop.Main for ./shop/Main.class.
func className(file string) string {
	return strings.ReplaceAll(strings.TrimSuffix(filepath.Clean(file), ".class"), "/", ".")
}
