package files

import (
	"path/filepath"
	"slices"
	"strings"

	"copsh/internal/fix"
)

func unquotedSpaces(f fix.Failure) fix.Lines {
	const mostWords = 8
	if f.Removes() || len(f.Args) > fix.MostWords {
		return nil
	}
	for from := 1; from < len(f.Args); from++ {
		for to := min(from+mostWords, len(f.Args)); to > from+1; to-- {
			words := f.Args[from:to]
			if name := strings.Join(words, " "); f.Exists(name) && slices.ContainsFunc(words, func(word string) bool { return !f.Exists(word) }) {
				return f.Splicing(from, to, name)
			}
		}
	}
	return nil
}

// fromExample copies the template that a project has for a file of settings.
func fromExample(f fix.Failure) fix.Lines {
	for _, example := range f.List(".") {
		for _, mark := range []string{".example", ".sample", ".template", ".dist"} {
			name := strings.Replace(example, mark, "", 1)
			if name != example && !f.Exists(name) && !f.Is("cat cp mv ls less rm") && fix.Mentions(f.Complaints(fix.Missing), name) {
				return f.After("cp", fix.Operand(example), fix.Operand(name))
			}
		}
	}
	return nil
}

const noPath = "there is no $word"

var pathRules = []fix.Rule{
	{
		Name: "redirection into no directory", Cause: "the directory for the output is missing", Why: "make it first",
		Fix: redirection(">", creating),
	},
	{
		Name: "misspelt redirection", Cause: "the file for the input is not there", Guess: true,
		Fix: redirection("<", func(f fix.Failure, path string, respell func(string) fix.Lines) (lines fix.Lines) {
			for _, near := range f.NearPaths(path) {
				lines = append(lines, respell(near)...)
			}
			return lines
		}),
	},
	{Name: "spaces in a name", Cause: "a name with spaces is not quoted", Why: "quote it", Fix: unquotedSpaces},
	{
		Name: "quoted tilde", Cause: "~ is not expanded inside quotes", Why: "write the directory out",
		Fix: forLost(func(f fix.Failure, path string) []string {
			return fix.When(strings.HasPrefix(path, "~/"), existing(f, f.Getenv("HOME")+path[1:]))
		}),
	},
	{
		Name: "quoted pattern", Cause: "a pattern is not expanded inside quotes", Why: "leave them out",
		Fix: func(f fix.Failure) fix.Lines {
			for _, path := range lost(f) {
				if matches, _ := filepath.Glob(f.Path(path)); matches != nil && !f.Removes() && fix.One(`^([\w./*?][\w./*?-]*)$`, path) != "" {
					return fix.Lines{strings.NewReplacer(`"`+path+`"`, path, "'"+path+"'", path).Replace(f.Line)}
				}
			}
			return nil
		},
	},
	{
		Name: "backslashes", Cause: "paths are written with / here", Why: "turn them round",
		Fix: func(f fix.Failure) fix.Lines {
			for _, word := range strings.Fields(f.Line) {
				if path := strings.ReplaceAll(word, `\`, "/"); path != word && f.Exists(path) && !f.Removes() {
					return fix.Lines{strings.Replace(f.Line, word, path, 1)}
				}
			}
			return nil
		},
	},
	{
		Name: "line number in a path", Cause: "a line number follows the name", Why: "leave it out",
		Fix: forLost(func(f fix.Failure, path string) []string {
			name := fix.One(`^(.+?)(?::\d+)+:?$`, path)
			return fix.When(name != "", existing(f, name))
		}),
	},
	{
		Name: "settings from an example", Cause: "a file of settings has not been made from its example", Why: "copy that first",
		Fix: fromExample,
	},
	{Name: "path in another directory", Cause: noPath, Why: "it is in another directory", Guess: true, Fix: forLost(elsewhere)},
	{
		Name: "misspelt path", Cause: noPath, Guess: true,
		Fix: forLost(func(f fix.Failure, path string) []string { return f.NearPaths(path) }),
	},
	{Name: "missing directory", Cause: "a parent directory is missing", Why: "make it too", Fix: missingParent},
	{
		Name: "output directory of a build", On: "make sh bash", Cause: "the directory for $1 is missing", Why: "make it first",
		Says: `(?:cannot (?:open output file|create|touch)|can't create|opening \w+ file) '?([\w][\w./-]*/[\w.-]+)'?: (?:No such file|Directory nonexistent)`,
		Fix: func(f fix.Failure) fix.Lines {
			dir := missingDirectory(f, f.Match[1])
			return fix.When(dir != "" && !f.Has("-C") && !strings.Contains(f.Output, "Entering directory"), f.After("mkdir", "-p", dir))
		},
	},
	{
		Name: "cd to a file", On: "cd pushd", Cause: "that is a file", Why: "go to its directory",
		Fix: func(f fix.Failure) fix.Lines {
			return fix.When(f.IsFile(f.Arg(1)) && strings.Contains(f.Arg(1), "/"), f.Splicing(1, 2, filepath.Dir(f.Arg(1))))
		},
	},
	{
		Name: "cd with more dots", On: "cd", Cause: "only two dots mean the directory above", Why: "write each step",
		Fix: func(f fix.Failure) fix.Lines {
			dots := f.Arg(1)
			if len(dots) < 3 || strings.Trim(dots, ".") != "" {
				return nil
			}
			return f.Splicing(1, 2, strings.Repeat("../", len(dots)-2)+"..")
		},
	},
	{
		Name: "cd to the start of a name", On: "cd", Cause: "there is no such directory", Why: "the one whose name starts so",
		Fix: forLost(func(f fix.Failure, path string) []string {
			return fix.When(f.NearPaths(path) == nil, startingWith(f, path))
		}),
	},
	{
		Name: "cd to a new directory", On: "cd", Cause: "there is no such directory", Why: "make it",
		Fix: func(f fix.Failure) fix.Lines {
			dir := f.Arg(1)
			fresh := len(f.Args) == 2 && lost(f) != nil && !filepath.IsAbs(dir) && strings.Trim(dir, "./") != "" && !strings.ContainsAny(dir, "~*") &&
				!strings.Contains(f.Line, `\`)
			// What follows would run in an empty directory.
			return fix.When(fresh && fix.Words(f.Line) != nil && elsewhere(f, dir) == nil, f.After("mkdir", "-p", dir))
		},
	},
}
