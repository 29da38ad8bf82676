package files

import (
	"path/filepath"
	"strings"

	"copsh/internal/fix"
)

// script returns the file that a command runs, by its path or through a shell.
func script(f fix.Failure) string {
	if f.Is("sh bash dash source .") {
		return f.Verb()
	}
	if strings.Contains(f.Arg(0), "/") {
		return f.Args[0]
	}
	return ""
}

func otherInterpreter(f fix.Failure) fix.Lines {
	wanted := fix.One(`^#! *(?:\S*/env +)?(\S+)`, f.Head(script(f)))
	if wanted == "" || script(f) != f.Args[0] || f.Which(wanted) != "" || f.Status < 126 {
		return nil
	}
	name := filepath.Base(wanted)
	for _, other := range []string{name, strings.TrimRight(name, "0123456789.") + "3", strings.TrimSuffix(name, "js")} {
		if f.Shell.Knows(other) {
			return f.Inserting(0, other)
		}
	}
	return nil
}

var programRules = []fix.Rule{
	{
		Name: "CRLF in a script", Cause: "the script has Windows line ends", Why: "remove the carriage returns",
		Fix: func(f fix.Failure) fix.Lines {
			first, _, _ := strings.Cut(f.Head(script(f)), "\n")
			return fix.When(strings.HasSuffix(first, "\r") && !strings.Contains(first, "\x00"), f.After("perl", "-pi", "-e", `s/\r$//`, script(f)))
		},
	},
	{
		Name: "not executable", Cause: "the file is not executable", Why: "allow it to run",
		Fix: func(f fix.Failure) fix.Lines {
			path := script(f)
			if f.Status != 126 || path != f.Arg(0) || !f.IsFile(path) || f.IsProgram(path) {
				return nil
			}
			// Without a first line that names one, the shell would be its interpreter.
			if other := map[string]string{".py": "python3", ".js": "node", ".rb": "ruby"}[filepath.Ext(path)]; other != "" &&
				!strings.HasPrefix(f.Head(path), "#!") {
				return f.Inserting(0, other)
			}
			return fix.When(
				fix.Among(filepath.Ext(path), ".sh .bash .run .AppImage") || filepath.Ext(path) == "" || strings.HasPrefix(f.Head(path), "#!"),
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
		Fix: func(f fix.Failure) fix.Lines {
			if f.Is("sh dash") {
				return f.Splicing(0, 1, "bash")
			}
			return fix.When(strings.HasPrefix(f.Head(script(f)), "#!/bin/sh"), f.Inserting(0, "bash"))
		},
	},
	{
		Name: "misspelt program's path", Cause: "there is no such program", Guess: true,
		Fix: func(f fix.Failure) (lines fix.Lines) {
			if f.Status != 127 || script(f) != f.Arg(0) || f.Arg(0) == "" || f.Exists(f.Args[0]) {
				return nil
			}
			for _, path := range append(f.NearPaths(f.Args[0]), elsewhere(f, f.Args[0])...) {
				if !strings.Contains(path, "/") {
					path = "./" + path
				}
				if f.IsProgram(path) {
					lines = append(lines, f.Splicing(0, 1, path)...)
				}
			}
			return lines
		},
	},
	{
		Name: "run before a script", On: "python node bash ruby", Verbs: "run", Cause: "$program takes the file alone", Why: "leave run out",
		Fix: func(f fix.Failure) fix.Lines {
			return fix.When(!f.Exists("run") && f.IsFile(f.Arg(f.VerbIndex()+1)), f.Replacing("run"))
		},
	},
	{
		Name: "key open to others", Says: `Permissions \d+ for '(.+)' are too open`,
		Cause: "others may read the key $1", Why: "make it yours alone",
		Fix: func(f fix.Failure) fix.Lines {
			return fix.When(f.IsFile(f.Match[1]), f.After("chmod", "600", fix.Operand(f.Match[1])))
		},
	},
}
