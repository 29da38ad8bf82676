package npm

import (
	"path/filepath"
	"slices"
	"strings"

	"copsh/internal/copilot/rule"
)

// lacksScript returns the script that a command asked for in vain, or "".
func lacksScript(f rule.Failure) string {
	p, name := governing(f.Command), script(f.Command)
	said := f.Output == "" || f.Says(`(?i)missing script|command "?\S+"? not found|couldn't find a script|ERR_PNPM_NO_SCRIPT`) != nil
	if !said || !p.usable() || slices.Contains(p.scripts(), name) {
		return ""
	}
	return name
}

// running returns a line for each script, run in place of the one that was asked for.
func running(f rule.Failure, scripts []string) (lines rule.Lines) {
	at := slices.Index(f.Args, script(f.Command))
	for _, name := range scripts[:min(len(scripts), 3)] {
		args := []string{name}
		if f.Is("npm") && at == f.VerbIndex() {
			args = []string{"run", name}
		}
		lines = append(lines, f.Splicing(at, at+1, args...)...)
	}
	return lines
}

// holders returns the directories nearby whose package.json has a script, or for "" any.
func holders(f rule.Failure, name string) []string {
	return slices.DeleteFunc(f.Dir.Nearby("package.json"), func(dir string) bool {
		return name != "" && !slices.Contains(read(f.Command, dir).scripts(), name)
	})
}

var scriptRules = []rule.Rule{
	{
		Name: "script without run", On: "npm", Says: `Unknown command: "(.+)"`, Cause: "$1 is a script", Why: "npm runs scripts with run",
		Fix: func(f rule.Failure) rule.Lines {
			scripts := governing(f.Command).scripts()
			if slices.Contains(scripts, f.Match[1]) {
				return f.Replacing(f.Match[1], "run", f.Match[1])
			}
			if near := rule.Nearest(f.Match[1], append(f.Shell.Subcommands("npm"), scripts...)); len(near) > 0 && slices.Contains(scripts, near[0]) {
				return f.Replacing(f.Match[1], "run", near[0])
			}
			return nil
		},
	},
	{
		Name: "misspelt script", On: managers, Cause: "package.json has no script $word", Guess: true,
		Fix: func(f rule.Failure) rule.Lines {
			return running(f, rule.Nearest(lacksScript(f), governing(f.Command).scripts()))
		},
	},
	{
		Name: "script in two words", On: managers, Cause: "package.json has no script $word", Guess: true,
		Fix: func(f rule.Failure) rule.Lines {
			name := lacksScript(f)
			at := slices.Index(f.Args, name)
			if near := rule.Nearest(name+" "+f.Arg(at+1), governing(f.Command).scripts()); at > 0 && f.Arg(at+1) != "" && len(near) > 0 {
				return f.Splicing(at, at+2, near[0])
			}
			return nil
		},
	},
	{
		Name: "script in another package", On: managers, Cause: "another package has that script", Why: "run it there",
		Fix: func(f rule.Failure) rule.Lines {
			name := lacksScript(f)
			return rule.When(name != "", f.Inside(holders(f, name)))
		},
	},
	{
		Name: "script with another name", On: managers,
		Cause: "package.json has no script $word", Why: "the script that does the same", Guess: true,
		Fix: func(f rule.Failure) rule.Lines {
			name := lacksScript(f)
			kinds := []string{"start dev serve develop server", "build compile bundle", "format fmt prettier", "typecheck type-check tsc"}
			return rule.When(name != "", running(f, slices.DeleteFunc(governing(f.Command).scripts(), func(other string) bool {
				return !slices.Contains(strings.Split(other, ":"), name) &&
					!slices.ContainsFunc(kinds, func(kind string) bool {
						return slices.Contains(strings.Fields(kind), name) && slices.Contains(strings.Fields(kind), other)
					})
			})))
		},
	},
	{
		Name: "subcommand as a script", On: "npm", Verbs: "run", Cause: "that is a subcommand and no script", Why: "leave run out",
		Fix: func(f rule.Failure) rule.Lines {
			return rule.When(slices.Contains([]string{"install", "ci", "audit", "outdated", "pack"}, lacksScript(f)), f.Replacing("run"))
		},
	},
	{
		Name: "tool as a script", On: "npm", Verbs: "run", Cause: "that is a program of a package and no script", Why: "npx runs those",
		Fix: func(f rule.Failure) rule.Lines {
			name := lacksScript(f)
			return rule.When(name != "" && governing(f.Command).locate(".bin/"+name) != "", f.Splicing(0, f.VerbIndex()+1, "npx"))
		},
	},
	{
		Name: "npx for a script", On: "npx", Cause: "scripts are run by npm", Why: "use that",
		Fix: func(f rule.Failure) rule.Lines {
			name := f.Args[len(f.Args)-1]
			own := len(f.Args) == 2 || len(f.Args) == 3 && f.Args[1] == "run"
			p := governing(f.Command)
			return rule.When(own && slices.Contains(p.scripts(), name) && p.locate(".bin/"+name) == "", f.With("npm", "run", name))
		},
	},
	{
		Name: "misspelt package's program", On: "npx", Says: `could not determine executable|E404|ENOTCACHED|canceled`,
		Cause: "no package here has such a program", Guess: true,
		Fix: func(f rule.Failure) rule.Lines {
			bin := governing(f.Command).locate(".bin")
			return rule.When(bin != "", f.Correcting(f.Verb(), f.Dir.List(bin)))
		},
	},
	{
		Name: "package elsewhere", On: managers,
		Says:  `(?i)ENOENT.*package\.json|(?:no|couldn't find a) package\.json|ERR_PNPM_NO_(?:IMPORTER|PKG)|existing package-lock`,
		Cause: "there is no package.json here", Why: "run it where there is one",
		Fix: func(f rule.Failure) rule.Lines {
			return rule.When(governing(f.Command).Dir == "", f.Inside(holders(f, script(f.Command))))
		},
	},
	{
		Name: "misspelt workspace", On: "npm", Says: `No workspaces found:\s+(?:npm \S+\s+)?--workspace=(\S+)`,
		Cause: "there is no workspace $1", Guess: true,
		Fix: func(f rule.Failure) rule.Lines {
			var names, scoped []string
			for _, dir := range f.In(governing(f.Command).Dir).Dir.Nearby("package.json") {
				name, _ := read(f.In(governing(f.Command).Dir), dir).Name.(string)
				if names = append(names, name, dir); filepath.Base(name) == f.Match[1] || filepath.Base(dir) == f.Match[1] {
					scoped = append(scoped, name)
				}
			}
			return f.Respelling(f.Match[1], append(scoped, rule.Nearest(f.Match[1], names)...))
		},
	},
	{
		Name: "option taken by npm", On: "npm", Says: `(?i)Unknown cli config|missing|required|usage:`,
		Cause: "npm kept the options for itself", Why: "-- hands them to the script",
		Fix: func(f rule.Failure) rule.Lines {
			name := script(f.Command)
			at := slices.Index(f.Args, name) + 1
			theirs := slices.ContainsFunc(f.Args[at:], func(arg string) bool {
				return strings.HasPrefix(arg, "-") && !slices.Contains([]string{"-s", "--silent", "--if-present", "--verbose", "--prefix"}, arg)
			})
			return rule.When(theirs && !f.Has("--") && slices.Contains(governing(f.Command).scripts(), name), f.Inserting(at, "--"))
		},
	},
	{
		Name: "script as a file", On: "node", Says: `Cannot find module`,
		Cause: "that is a script of package.json", Why: "have the package manager run it",
		Fix: func(f rule.Failure) rule.Lines {
			p, words := governing(f.Command), f.Args[1:]
			if len(words) > 1 && words[0] == "run" {
				words = words[1:]
			}
			return rule.When(
				len(words) == 1 && slices.Contains(p.scripts(), words[0]) && rule.NearPaths(f.Dir, words[0]) == nil,
				f.With(p.manager(f.Command), "run", f.Arg(len(f.Args)-1)),
			)
		},
	},
	{
		Name: "script's file is not executable", On: managers, Says: `sh: (?:\d+: |line \d+: )?(\./\S+): Permission denied`,
		Cause: "$1 is not executable", Why: "allow it to run",
		Fix: func(f rule.Failure) rule.Lines {
			path := f.Dir.Relative(filepath.Join(governing(f.Command).Dir, f.Match[1]))
			return rule.When(f.Dir.IsFile(path), f.After("chmod", "+x", path))
		},
	},
	{
		Name: "version in a changed tree", On: "npm", Verbs: "version", Says: `Git working directory not clean`,
		Cause: "npm version commits, and there are other changes", Why: "change the version without a commit",
		Fix: rule.Flag("--no-git-tag-version"),
	},
}
