package files

import (
	"path/filepath"
	"slices"
	"strings"

	"copsh/internal/copilot/rule"
	"copsh/internal/plaintext"
	"copsh/internal/sys/workdir"
)

// script returns the file that a command runs, by its path or through a shell.
func script(f rule.Failure) string {
	if f.Is("sh", "bash", "dash", "source", ".") {
		return f.Verb()
	}
	if strings.Contains(f.Arg(0), "/") {
		return f.Args[0]
	}
	return ""
}

func otherInterpreter(f rule.Failure) rule.Lines {
	wanted := plaintext.FirstMatch(`^#! *(?:\S*/env +)?(\S+)`, f.Dir.Head(script(f)))
	if wanted == "" || script(f) != f.Args[0] || f.Which(wanted) != "" || f.Status < 126 {
		return nil
	}
	name := filepath.Base(wanted)
	for _, other := range []string{name, strings.TrimRight(name, "0123456789.") + "3", strings.TrimSuffix(name, "js")} {
		if f.Shell.IsCommandWord(other) {
			return f.Inserting(0, other)
		}
	}
	return nil
}

var programRules = []rule.Rule{
	{
		Name: "CRLF in a script", Cause: "the script has Windows line ends", Why: "remove the carriage returns",
		Fix: func(f rule.Failure) rule.Lines {
			first, _, _ := strings.Cut(f.Dir.Head(script(f)), "\n")
			return rule.When(strings.HasSuffix(first, "\r") && !strings.Contains(first, "\x00"), f.After("perl", "-pi", "-e", `s/\r$//`, script(f)))
		},
	},
	{
		Name: "not executable", Cause: "the file is not executable", Why: "allow it to run",
		Fix: func(f rule.Failure) rule.Lines {
			path := script(f)
			if f.Status != 126 || path != f.Arg(0) || !f.Dir.IsFile(path) || f.Dir.IsProgram(path) {
				return nil
			}
			// Without a first line that names one, the shell would be its interpreter.
			if other := map[string]string{".py": "python3", ".js": "node", ".rb": "ruby"}[filepath.Ext(path)]; other != "" &&
				!strings.HasPrefix(f.Dir.Head(path), "#!") {
				return f.Inserting(0, other)
			}
			return rule.When(
				slices.Contains([]string{".sh", ".bash", ".run", ".AppImage"}, filepath.Ext(path)) || filepath.Ext(path) == "" || strings.HasPrefix(f.Dir.Head(path), "#!"),
				f.After("chmod", "+x", path),
			)
		},
	},
	{
		Name: "interpreter elsewhere", Cause: "the interpreter in the script's first line is not there", Why: "use the one that is",
		Fix: otherInterpreter,
	},
	{
		Name: "bash script for sh",
		Says: `\d+: (?:(?:\[\[|source|declare|shopt|function|pushd): not found|Bad substitution|` +
			`Syntax error: (?:"\(" unexpected|redirection unexpected|Bad for loop)|set: Illegal option -o pipefail)`,
		Cause: "the script is written for bash, and sh ran it",
		Why:   "have bash run it",
		Fix: func(f rule.Failure) rule.Lines {
			if f.Is("sh", "dash") {
				return f.Splicing(0, 1, "bash")
			}
			return rule.When(strings.HasPrefix(f.Dir.Head(script(f)), "#!/bin/sh"), f.Inserting(0, "bash"))
		},
	},
	{
		Name: "misspelt program's path", Cause: "there is no such program", Guess: true,
		Fix: func(f rule.Failure) (lines rule.Lines) {
			if f.Status != 127 || script(f) != f.Arg(0) || f.Arg(0) == "" || f.Dir.Exists(f.Args[0]) {
				return nil
			}
			for _, path := range append(rule.NearPaths(f.Dir, f.Args[0]), elsewhere(f, f.Args[0])...) {
				if !strings.Contains(path, "/") {
					path = "./" + path
				}
				if f.Dir.IsProgram(path) {
					lines = append(lines, f.Splicing(0, 1, path)...)
				}
			}
			return lines
		},
	},
	{
		Name: "run before a script", On: "python node bash ruby", Verbs: "run", Cause: "$program takes the file alone", Why: "leave run out",
		Fix: func(f rule.Failure) rule.Lines {
			return rule.When(!f.Dir.Exists("run") && f.Dir.IsFile(f.Arg(f.VerbIndex()+1)), f.Replacing("run"))
		},
	},
	{
		Name: "key open to others", Says: `Permissions \d+ for '(.+)' are too open`,
		Cause: "others may read the key $1", Why: "make it yours alone",
		Fix: func(f rule.Failure) rule.Lines {
			return rule.When(f.Dir.IsFile(f.Match[1]), f.After("chmod", "600", workdir.Operand(f.Match[1])))
		},
	},
}
