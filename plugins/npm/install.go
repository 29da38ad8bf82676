package npm

import (
	"slices"
	"strings"

	"copsh/internal/copilot/rule"
	"copsh/internal/plaintext"
)

// translated returns the line with another package manager in place of the one that was typed.
func translated(f rule.Failure, manager string) rule.Lines {
	verb, rest := f.Verb(), f.Args[min(max(f.VerbIndex(), 0)+1, len(f.Args)):]
	switch {
	case f.Verb() == "" || verb == "ci" || slices.Contains([]string{"install", "i", "add"}, verb) && len(f.Objects()) == 0:
		return f.With(manager, "install")
	case slices.Contains([]string{"install", "i", "add"}, verb):
		return f.With(slices.Concat([]string{manager, rule.Either(manager == "npm", "install", "add")}, rest)...)
	case verb == script(f.Command):
		return f.With(slices.Concat([]string{manager, "run", verb}, rest)...)
	}
	return rule.When(verb == "run", f.Splicing(0, 1, manager))
}

var installRules = []rule.Rule{
	{
		Name: "dependencies not installed",
		Says: `(?:not found|Cannot find (?:module|package)|could not determine executable|ENOTCACHED)`, On: managers + " node npx",
		Cause: "the dependencies are not installed", Why: "install them first",
		Fix: func(f rule.Failure) rule.Lines {
			p := governing(f.Command)
			absent := p.absent()
			// A program's name need not be its package's.
			lacksTool := (f.Is("npx") || slices.Contains(p.scripts(), script(f.Command))) && f.Says(`(?m)sh: .*not found$|ENOTCACHED|executable`) != nil
			return rule.When(
				!installs(f.Command) && len(absent) > 0 && (lacksTool || slices.Contains(absent, missingPackage(f))),
				f.After(p.manager(f.Command), "install"),
			)
		},
	},
	{
		Name: "undeclared package", On: managers + " node", Says: `Cannot find (?:module|package) '([^'./][^']*)'`,
		Cause: "the package $1 is not a dependency", Why: "add it",
		Fix: func(f rule.Failure) rule.Lines {
			p, name := governing(f.Command), missingPackage(f)
			// A near name is more likely a slip in the source than another package, which could be anyone's.
			if _, declared := p.dependencies()[name]; declared || !p.usable() || name == "" || f.Dir.Exists(name) || f.Dir.Exists(name+".js") ||
				rule.Nearest(name, f.Dir.List(p.locate(""))) != nil {
				return nil
			}
			manager := p.manager(f.Command)
			return f.After(manager, rule.Either(manager == "npm", "install", "add"), name)
		},
	},
	{
		Name: "package's program", Cause: "$program belongs to this project", Why: "npx runs it",
		Fix: func(f rule.Failure) rule.Lines {
			if !f.NotFound() || strings.Contains(f.Args[0], "/") {
				return nil
			}
			p := governing(f.Command)
			if p.Dir != "" && p.locate(".bin/"+f.Args[0]) != "" {
				return f.Inserting(0, "npx")
			}
			name := strings.Replace(f.Args[0], "tsc", "typescript", 1)
			return rule.When(slices.Contains(p.absent(), name), f.Changed(append([]string{"npx"}, f.Args...)...).After(p.manager(f.Command), "install"))
		},
	},
	{
		Name: "manager not installed", On: "pnpm yarn", Cause: "$program is not installed", Why: "npm does the same here",
		Fix: func(f rule.Failure) rule.Lines {
			_, manager := governing(f.Command).lock("npm")
			return rule.When(f.NotFound() && f.Shell.IsCommandWord("npm") && (manager == "npm" || manager == "" || !installs(f.Command)), translated(f, "npm"))
		},
	},
	{
		Name: "wrong manager", On: managers,
		Says:  `EUNSUPPORTEDPROTOCOL|existing package-lock|ERR_PNPM_NO_LOCKFILE|configured to use|"packageManager"`,
		Cause: "this project uses another package manager", Why: "use that",
		Fix: func(f rule.Failure) rule.Lines {
			manager := governing(f.Command).manager(f.Command)
			return rule.When(!f.Is(manager), translated(f, manager))
		},
	},
	{
		Name: "ci without a lockfile", On: "npm", Verbs: "ci", Says: `existing package-lock`,
		Cause: "npm ci needs a lockfile", Why: "install makes one",
		Fix: func(f rule.Failure) rule.Lines {
			return rule.When(governing(f.Command).usable(), f.Replacing("ci", "install"))
		},
	},
	{
		Name: "lockfile behind", On: "npm", Verbs: "ci", Says: `package-lock.json.* are in sync`,
		Cause: "the lockfile does not match package.json", Why: "install brings it up to date",
		Fix: func(f rule.Failure) rule.Lines { return f.Replacing("ci", "install") },
	},
	{
		Name: "frozen lockfile behind", On: "pnpm yarn", Says: `ERR_PNPM_OUTDATED_LOCKFILE|lockfile needs to be updated`,
		Cause: "the lockfile does not match package.json", Why: "let it be brought up to date",
		Fix: func(f rule.Failure) rule.Lines {
			if f.Has("--frozen-lockfile") {
				return f.Replacing("--frozen-lockfile")
			}
			return f.Adding("--no-frozen-lockfile")
		},
	},
	{
		Name: "local package without ./", On: managers, Verbs: "install i add",
		Cause: "without ./ a name is looked for in the registry, or on GitHub", Why: "add it",
		Fix: func(f rule.Failure) rule.Lines {
			path := f.Args[len(f.Args)-1]
			return rule.When(path != f.Verb() && strings.IndexAny(path, "./") != 0 && f.Dir.IsFile(path, "package.json"), f.Replacing(path, "./"+path))
		},
	},
	{
		Name: "peer conflict", On: "npm", Says: `ERESOLVE`, Cause: "two packages ask for different versions of a peer",
		Why: "install without checking peers", Fix: rule.Flag("--legacy-peer-deps"),
	},
	{
		Name: "yarn install of a package", On: "yarn", Says: "`install` has been replaced with `add`",
		Cause: "yarn adds packages with add", Why: "use that",
		Fix: func(f rule.Failure) rule.Lines { return f.Replacing("install", "add") },
	},
	{
		Name: "adding to a workspace's root", On: "pnpm yarn", Says: `ERR_PNPM_ADDING_TO_ROOT|add the dependency to the workspace root`,
		Cause: "this is the root of a workspace", Why: "say that you mean it",
		Fix: func(f rule.Failure) rule.Lines {
			return f.Flagging(rule.Either(f.Is("yarn"), "-W", "-w"))
		},
	},
	{
		Name: "global install refused", On: "npm", Says: `EACCES`,
		Cause: "the directory of global packages is not yours", Why: "install under your home",
		Fix: func(f rule.Failure) rule.Lines {
			return rule.When(f.Has("-g", "--global") && !f.Has("--prefix"), f.Adding("--prefix", f.Getenv("HOME")+"/.local"))
		},
	},
	{
		Name: "broken package.json", On: managers, Explain: func(f rule.Failure) string {
			if err := governing(f.Command).err; err != nil {
				return "package.json cannot be read: " + err.Error()
			}
			return ""
		},
	},
	{
		Name: "wrong engine", On: managers, Says: `(?s)(?:error|ERR!) code EBADENGINE.*Required: +\{"node":"([^"]+)"`,
		Cause: "this needs node $1",
	},
}

// missingPackage returns the package that Node did not find, or "".
func missingPackage(f rule.Failure) string {
	return plaintext.FirstMatch(`Cannot find (?:module|package) '((?:@[\w.-]+/)?\w[\w.-]*)[/']`, f.Output)
}
