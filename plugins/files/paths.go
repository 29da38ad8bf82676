package files

import (
	"path/filepath"
	"slices"
	"strings"

	"copsh/internal/copilot/rule"
	"copsh/internal/plaintext"
	"copsh/internal/sys/cmdline"
	"copsh/internal/sys/workdir"
)

func unquotedSpaces(f rule.Failure) rule.Lines {
	const mostWords = 8
	if f.Removes() || len(f.Args) > rule.MaxLineWords {
		return nil
	}
	for from := 1; from < len(f.Args); from++ {
		for to := min(from+mostWords, len(f.Args)); to > from+1; to-- {
			words := f.Args[from:to]
			if name := strings.Join(words, " "); f.Dir.Exists(name) && slices.ContainsFunc(words, func(word string) bool { return !f.Dir.Exists(word) }) {
				return f.Splicing(from, to, name)
			}
		}
	}
	return nil
}

// fromExample copies the template that a project has for a file of settings.
func fromExample(f rule.Failure) rule.Lines {
	for _, example := range f.Dir.List(".") {
		for _, mark := range []string{".example", ".sample", ".template", ".dist"} {
			name := strings.Replace(example, mark, "", 1)
			if name != example && !f.Dir.Exists(name) && !f.Is("cat", "cp", "mv", "ls", "less", "rm") && plaintext.Mentions(f.Complaints(rule.Missing), name) {
				return f.After("cp", workdir.Operand(example), workdir.Operand(name))
			}
		}
	}
	return nil
}

const noPath = "there is no $word"

var pathRules = []rule.Rule{
	{
		Name: "redirection into no directory", Cause: "the directory for the output is missing", Why: "make it first",
		Fix: redirection(">", creating),
	},
	{
		Name: "misspelt redirection", Cause: "the file for the input is not there", Guess: true,
		Fix: redirection("<", func(f rule.Failure, path string, respell func(string) rule.Lines) (lines rule.Lines) {
			for _, near := range rule.NearPaths(f.Dir, path) {
				lines = append(lines, respell(near)...)
			}
			return lines
		}),
	},
	{Name: "spaces in a name", Cause: "a name with spaces is not quoted", Why: "quote it", Fix: unquotedSpaces},
	{
		Name: "quoted tilde", Cause: "~ is not expanded inside quotes", Why: "write the directory out",
		Fix: forLost(func(f rule.Failure, path string) []string {
			return rule.When(strings.HasPrefix(path, "~/"), existing(f, f.Getenv("HOME")+path[1:]))
		}),
	},
	{
		Name: "quoted pattern", Cause: "a pattern is not expanded inside quotes", Why: "leave them out",
		Fix: func(f rule.Failure) rule.Lines {
			for _, path := range lost(f) {
				if matches, _ := filepath.Glob(f.Dir.Path(path)); matches != nil && !f.Removes() && plaintext.FirstMatch(`^([\w./*?][\w./*?-]*)$`, path) != "" {
					return rule.Lines{strings.NewReplacer(`"`+path+`"`, path, "'"+path+"'", path).Replace(f.Line)}
				}
			}
			return nil
		},
	},
	{
		Name: "backslashes", Cause: "paths are written with / here", Why: "turn them round",
		Fix: func(f rule.Failure) rule.Lines {
			for _, word := range strings.Fields(f.Line) {
				if path := strings.ReplaceAll(word, `\`, "/"); path != word && f.Dir.Exists(path) && !f.Removes() {
					return rule.Lines{strings.Replace(f.Line, word, path, 1)}
				}
			}
			return nil
		},
	},
	{
		Name: "line number in a path", Cause: "a line number follows the name", Why: "leave it out",
		Fix: forLost(func(f rule.Failure, path string) []string {
			name := plaintext.FirstMatch(`^(.+?)(?::\d+)+:?$`, path)
			return rule.When(name != "", existing(f, name))
		}),
	},
	{
		Name: "settings from an example", Cause: "a file of settings has not been made from its example", Why: "copy that first",
		Fix: fromExample,
	},
	{Name: "path in another directory", Cause: noPath, Why: "it is in another directory", Guess: true, Fix: forLost(elsewhere)},
	{
		Name: "misspelt path", Cause: noPath, Guess: true,
		Fix: forLost(func(f rule.Failure, path string) []string { return rule.NearPaths(f.Dir, path) }),
	},
	{Name: "missing directory", Cause: "a parent directory is missing", Why: "make it too", Fix: missingParent},
	{
		Name: "output directory of a build", On: "make sh bash", Cause: "the directory for $1 is missing", Why: "make it first",
		Says: `(?:cannot (?:open output file|create|touch)|can't create|opening \w+ file) '?([\w][\w./-]*/[\w.-]+)'?: (?:No such file|Directory nonexistent)`,
		Fix: func(f rule.Failure) rule.Lines {
			dir := missingDirectory(f, f.Match[1])
			return rule.When(dir != "" && !f.Has("-C") && !strings.Contains(f.Output, "Entering directory"), f.After("mkdir", "-p", dir))
		},
	},
	{
		Name: "cd to a file", On: "cd pushd", Cause: "that is a file", Why: "go to its directory",
		Fix: func(f rule.Failure) rule.Lines {
			return rule.When(f.Dir.IsFile(f.Arg(1)) && strings.Contains(f.Arg(1), "/"), f.Splicing(1, 2, filepath.Dir(f.Arg(1))))
		},
	},
	{
		Name: "cd with more dots", On: "cd", Cause: "only two dots mean the directory above", Why: "write each step",
		Fix: func(f rule.Failure) rule.Lines {
			dots := f.Arg(1)
			if len(dots) < 3 || strings.Trim(dots, ".") != "" {
				return nil
			}
			return f.Splicing(1, 2, strings.Repeat("../", len(dots)-2)+"..")
		},
	},
	{
		Name: "cd to the start of a name", On: "cd", Cause: "there is no such directory", Why: "the one whose name starts so",
		Fix: forLost(func(f rule.Failure, path string) []string {
			return rule.When(rule.NearPaths(f.Dir, path) == nil, startingWith(f, path))
		}),
	},
	{
		Name: "cd to a new directory", On: "cd", Cause: "there is no such directory", Why: "make it",
		Fix: func(f rule.Failure) rule.Lines {
			dir := f.Arg(1)
			fresh := len(f.Args) == 2 && lost(f) != nil && !filepath.IsAbs(dir) && strings.Trim(dir, "./") != "" && !strings.ContainsAny(dir, "~*") &&
				!strings.Contains(f.Line, `\`)
			// What follows would run in an empty directory.
			return rule.When(fresh && cmdline.Words(f.Line) != nil && elsewhere(f, dir) == nil, f.After("mkdir", "-p", dir))
		},
	},
}
