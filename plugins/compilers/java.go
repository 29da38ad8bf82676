package compilers

import (
	"path/filepath"
	"slices"
	"strings"

	"copsh/internal/copilot/rule"
	"copsh/internal/sys/workdir"
)

const noClass = `Could not find or load main class (\S+)`

var javaRules = []rule.Rule{
	{
		Name: "class given as a file", On: "java", Says: noClass, Cause: "java takes a class's name", Why: "write it so",
		Fix: func(f rule.Failure) rule.Lines {
			at := slices.IndexFunc(f.Args, func(arg string) bool { return strings.HasSuffix(arg, ".class") })
			return rule.When(
				f.Dir.IsFile(f.Arg(at)),
				f.Splicing(at, at+1, strings.ReplaceAll(strings.TrimSuffix(filepath.Clean(f.Arg(at)), ".class"), "/", ".")),
			)
		},
	},
	{
		Name: "jar without -jar", On: "java", Says: noClass, Cause: "an archive is run with -jar", Why: "add it",
		Fix: func(f rule.Failure) rule.Lines {
			return rule.When(filepath.Ext(f.Verb()) == ".jar" && !f.Has("-cp", "-classpath"), f.Inserting(f.VerbIndex(), "-jar"))
		},
	},
	{
		Name: "class elsewhere", On: "java", Says: noClass, Cause: "$1 is not on the class path", Why: "name its directory",
		Fix: func(f rule.Failure) rule.Lines {
			dirs := holding(f, strings.ReplaceAll(f.Match[1], ".", "/")+".class")
			if len(dirs) == 0 || dirs[0] == "." || f.Has("-cp", "-classpath") {
				return nil
			}
			return f.Inserting(1, "-cp", dirs[0])
		},
	},
	{
		Name: "class not compiled", On: "java", Says: noClass, Cause: "$1 has not been compiled", Why: "compile it first",
		Fix: func(f rule.Failure) rule.Lines {
			path := strings.ReplaceAll(f.Match[1], ".", "/")
			return rule.When(f.Dir.IsFile(path+".java") && !f.Dir.Exists(path+".class"), f.After("javac", workdir.Operand(path+".java")))
		},
	},
	{
		Name: "class for javac", On: "javac", Says: `Class names, '(\S+)', are only accepted`,
		Cause: "javac takes files", Why: "name the file",
		Fix: func(f rule.Failure) rule.Lines {
			path := strings.ReplaceAll(f.Match[1], ".", "/") + ".java"
			return rule.When(f.Dir.IsFile(path), f.Replacing(f.Match[1], path))
		},
	},
}
