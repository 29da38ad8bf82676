package npm

import (
	"path/filepath"
	"slices"
	"strings"

	"copsh/internal/copilot/rule"
)

// scriptRules are for failures to find or start a script of package.json.
var scriptRules = []rule.Rule{
	{
		Name: "script without run", On: "npm",
		Says:  `Unknown command: "(.+)"`,
		Cause: "$1 is a script", Why: "npm runs scripts with run",
		Fix: insertRun,
	},
	{
		Name: "misspelt script", On: managers,
		Cause: "package.json has no script $word", Guess: true,
		Fix: func(f rule.Failure) rule.Lines {
			scripts := findProject(f.Command).scriptNames()
			return runInstead(f, rule.Nearest(missingScript(f), scripts))
		},
	},
	{
		Name: "script in two words", On: managers,
		Cause: "package.json has no script $word", Guess: true,
		Fix: joinScriptName,
	},
	{
		Name: "script in another package", On: managers,
		Cause: "another package has that script", Why: "run it there",
		Fix: func(f rule.Failure) rule.Lines {
			name := missingScript(f)
			if name == "" {
				return nil
			}
			return f.Inside(packagesWithScript(f, name))
		},
	},
	{
		Name: "script with another name", On: managers,
		Cause: "package.json has no script $word", Why: "the script that does the same", Guess: true,
		Fix: runSimilarScript,
	},
	{
		Name: "subcommand as a script", On: "npm", Verbs: "run",
		Cause: "that is a subcommand and no script", Why: "leave run out",
		Fix: func(f rule.Failure) rule.Lines {
			isSubcommand := slices.Contains([]string{"install", "ci", "audit", "outdated", "pack"}, missingScript(f))
			return rule.When(isSubcommand, f.Replacing("run"))
		},
	},
	{
		Name: "tool as a script", On: "npm", Verbs: "run",
		Cause: "that is a program of a package and no script", Why: "npx runs those",
		Fix: func(f rule.Failure) rule.Lines {
			name := missingScript(f)
			if name == "" || !findProject(f.Command).hasProgram(name) {
				return nil
			}
			return f.Splicing(0, f.VerbIndex()+1, "npx")
		},
	},
	{
		Name: "npx for a script", On: "npx",
		Cause: "scripts are run by npm", Why: "use that",
		Fix: func(f rule.Failure) rule.Lines {
			p := findProject(f.Command)
			name, ok := soleArgument(f)
			if !ok || !p.hasScript(name) || p.hasProgram(name) {
				return nil
			}
			return f.With("npm", "run", name)
		},
	},
	{
		Name: "misspelt package's program", On: "npx",
		Says:  `could not determine executable|E404|ENOTCACHED|canceled`,
		Cause: "no package here has such a program", Guess: true,
		Fix: func(f rule.Failure) rule.Lines {
			bin := findProject(f.Command).findInModules(".bin")
			if bin == "" {
				return nil
			}
			return f.Correcting(f.Verb(), f.Dir.List(bin))
		},
	},
	{
		Name: "package elsewhere", On: managers,
		Says: `(?i)ENOENT.*package\.json|(?:no|couldn't find a) package\.json|ERR_PNPM_NO_(?:IMPORTER|PKG)|` +
			`existing package-lock`,
		Cause: "there is no package.json here", Why: "run it where there is one",
		Fix: func(f rule.Failure) rule.Lines {
			if findProject(f.Command).dir != "" {
				return nil
			}
			return f.Inside(packagesWithScript(f, scriptName(f.Command)))
		},
	},
	{
		Name: "misspelt workspace", On: "npm",
		Says:  `No workspaces found:\s+(?:npm \S+\s+)?--workspace=(\S+)`,
		Cause: "there is no workspace $1", Guess: true,
		Fix: correctWorkspace,
	},
	{
		Name: "option taken by npm", On: "npm",
		Says:  `(?i)Unknown cli config|missing|required|usage:`,
		Cause: "npm kept the options for itself", Why: "-- hands them to the script",
		Fix: passOptionsToScript,
	},
	{
		Name: "script as a file", On: "node",
		Says:  `Cannot find module`,
		Cause: "that is a script of package.json", Why: "have the package manager run it",
		Fix: func(f rule.Failure) rule.Lines {
			p := findProject(f.Command)
			name, ok := soleArgument(f)
			if !ok || !p.hasScript(name) {
				return nil
			}
			mayBeMisspeltPath := rule.NearPaths(f.Dir, name) != nil
			return rule.When(!mayBeMisspeltPath, f.With(p.manager(f.Command), "run", name))
		},
	},
	{
		Name: "script's file is not executable", On: managers,
		Says:  `sh: (?:\d+: |line \d+: )?(\./\S+): Permission denied`,
		Cause: "$1 is not executable", Why: "allow it to run",
		Fix: func(f rule.Failure) rule.Lines {
			// A script runs in the project's directory, which may be above the command's.
			path := f.Dir.Relative(filepath.Join(findProject(f.Command).dir, f.Match[1]))
			return rule.When(f.Dir.IsFile(path), f.After("chmod", "+x", path))
		},
	},
	{
		Name: "version in a changed tree", On: "npm", Verbs: "version",
		Says:  `Git working directory not clean`,
		Cause: "npm version commits, and there are other changes", Why: "change the version without a commit",
		Fix: rule.Flag("--no-git-tag-version"),
	},
}

// missingScript returns the script that a command asked for and package.json lacks, or "". If any output was
// captured, it has to say so too.
func missingScript(f rule.Failure) string {
	const noSuchScript = `(?i)missing script|command "?\S+"? not found|couldn't find a script|ERR_PNPM_NO_SCRIPT`
	if f.Output != "" && f.Says(noSuchScript) == nil {
		return ""
	}
	p := findProject(f.Command)
	name := scriptName(f.Command)
	if !p.isValid() || p.hasScript(name) {
		return ""
	}
	return name
}

// soleArgument returns NAME if the command is `PROGRAM NAME` or `PROGRAM run NAME`.
func soleArgument(f rule.Failure) (name string, ok bool) {
	switch {
	case len(f.Args) == 2:
		return f.Args[1], true
	case len(f.Args) == 3 && f.Args[1] == "run":
		return f.Args[2], true
	}
	return "", false
}

// runInstead returns a line for each of the first few scripts, which runs it in place of the one that was asked for.
func runInstead(f rule.Failure, scripts []string) rule.Lines {
	const maxScripts = 3
	at := slices.Index(f.Args, scriptName(f.Command))
	// `npm test` and `npm start` do without run, but the script that replaces them needs it.
	needsRun := f.Is("npm") && at == f.VerbIndex()
	var lines rule.Lines
	for _, name := range scripts[:min(len(scripts), maxScripts)] {
		args := []string{name}
		if needsRun {
			args = []string{"run", name}
		}
		lines = append(lines, f.Splicing(at, at+1, args...)...)
	}
	return lines
}

// packagesWithScript returns the directories nearby whose package.json has a script. For "" it returns all that have
// a package.json.
func packagesWithScript(f rule.Failure, name string) []string {
	var dirs []string
	for _, dir := range f.Dir.Nearby("package.json") {
		if name == "" || readProject(f.Command, dir).hasScript(name) {
			dirs = append(dirs, dir)
		}
	}
	return dirs
}

// insertRun turns `npm build` into `npm run build`. It also corrects a typo, unless a subcommand is nearer to it.
func insertRun(f rule.Failure) rule.Lines {
	typed := f.Match[1]
	p := findProject(f.Command)
	if p.hasScript(typed) {
		return f.Replacing(typed, "run", typed)
	}
	near := rule.Nearest(typed, slices.Concat(f.Shell.Subcommands("npm"), p.scriptNames()))
	if len(near) == 0 || !p.hasScript(near[0]) {
		return nil
	}
	return f.Replacing(typed, "run", near[0])
}

// joinScriptName turns `npm run test unit` into `npm run test:unit`.
func joinScriptName(f rule.Failure) rule.Lines {
	name := missingScript(f)
	at := slices.Index(f.Args, name)
	next := f.Arg(at + 1)
	if at <= 0 || next == "" {
		return nil
	}
	near := rule.Nearest(name+" "+next, findProject(f.Command).scriptNames())
	if len(near) == 0 {
		return nil
	}
	return f.Splicing(at, at+2, near[0])
}

// scriptSynonyms has groups of names that projects give to the same script.
var scriptSynonyms = [][]string{
	{"start", "dev", "serve", "develop", "server"},
	{"build", "compile", "bundle"},
	{"format", "fmt", "prettier"},
	{"typecheck", "type-check", "tsc"},
}

func areSynonyms(a, b string) bool {
	return slices.ContainsFunc(scriptSynonyms, func(group []string) bool {
		return slices.Contains(group, a) && slices.Contains(group, b)
	})
}

// runSimilarScript offers the scripts whose name is a synonym of the missing one, or has it as a part: dev for start,
// or test:unit for unit.
func runSimilarScript(f rule.Failure) rule.Lines {
	missing := missingScript(f)
	if missing == "" {
		return nil
	}
	var similar []string
	for _, name := range findProject(f.Command).scriptNames() {
		if slices.Contains(strings.Split(name, ":"), missing) || areSynonyms(name, missing) {
			similar = append(similar, name)
		}
	}
	return runInstead(f, similar)
}

// correctWorkspace first offers the workspaces whose name or directory ends in what was typed, such as @shop/web for
// web, and then those that it may be a typo for.
func correctWorkspace(f rule.Failure) rule.Lines {
	typed := f.Match[1]
	root := f.In(findProject(f.Command).dir)
	var known, sameEnding []string
	for _, dir := range root.Dir.Nearby("package.json") {
		name, _ := readProject(root, dir).Name.(string)
		known = append(known, name, dir)
		if filepath.Base(name) == typed || filepath.Base(dir) == typed {
			sameEnding = append(sameEnding, name)
		}
	}
	return f.Respelling(typed, slices.Concat(sameEnding, rule.Nearest(typed, known)))
}

// passOptionsToScript turns `npm test --watch` into `npm test -- --watch`.
func passOptionsToScript(f rule.Failure) rule.Lines {
	name := scriptName(f.Command)
	if f.Has("--") || !findProject(f.Command).hasScript(name) {
		return nil
	}
	afterName := slices.Index(f.Args, name) + 1
	return rule.When(slices.ContainsFunc(f.Args[afterName:], isScriptOption), f.Inserting(afterName, "--"))
}

// isScriptOption reports whether an argument is an option, and not one of those that people mean for npm itself.
func isScriptOption(arg string) bool {
	npmOptions := []string{"-s", "--silent", "--if-present", "--verbose", "--prefix"}
	return strings.HasPrefix(arg, "-") && !slices.Contains(npmOptions, arg)
}
