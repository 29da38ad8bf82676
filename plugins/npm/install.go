package npm

import (
	"slices"
	"strings"

	"copsh/internal/copilot/rule"
	"copsh/internal/plaintext"
)

// installRules are for packages that are missing, and for failures to install them.
var installRules = []rule.Rule{
	{
		Name: "dependencies not installed", On: managers + " node npx",
		Says:  `(?:not found|Cannot find (?:module|package)|could not determine executable|ENOTCACHED)`,
		Cause: "the dependencies are not installed", Why: "install them first",
		Fix: installDependencies,
	},
	{
		Name: "undeclared package", On: managers + " node",
		Says:  `Cannot find (?:module|package) '([^'./][^']*)'`,
		Cause: "the package $1 is not a dependency", Why: "add it",
		Fix: addMissingPackage,
	},
	{
		Name:  "package's program",
		Cause: "$program belongs to this project", Why: "npx runs it",
		Fix: runWithNpx,
	},
	{
		Name: "manager not installed", On: "pnpm yarn",
		Cause: "$program is not installed", Why: "npm does the same here",
		Fix: fallBackToNpm,
	},
	{
		Name: "wrong manager", On: managers,
		Says:  `EUNSUPPORTEDPROTOCOL|existing package-lock|ERR_PNPM_NO_LOCKFILE|configured to use|"packageManager"`,
		Cause: "this project uses another package manager", Why: "use that",
		Fix: func(f rule.Failure) rule.Lines {
			manager := findProject(f.Command).manager(f.Command)
			return rule.When(!f.Is(manager), withManager(f, manager))
		},
	},
	{
		Name: "ci without a lockfile", On: "npm", Verbs: "ci",
		Says:  `existing package-lock`,
		Cause: "npm ci needs a lockfile", Why: "install makes one",
		Fix: func(f rule.Failure) rule.Lines {
			return rule.When(findProject(f.Command).isValid(), f.Replacing("ci", "install"))
		},
	},
	{
		Name: "lockfile behind", On: "npm", Verbs: "ci",
		Says:  `package-lock.json.* are in sync`,
		Cause: "the lockfile does not match package.json", Why: "install brings it up to date",
		Fix: func(f rule.Failure) rule.Lines { return f.Replacing("ci", "install") },
	},
	{
		Name: "frozen lockfile behind", On: "pnpm yarn",
		Says:  `ERR_PNPM_OUTDATED_LOCKFILE|lockfile needs to be updated`,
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
			last := f.Args[len(f.Args)-1]
			looksLikePath := strings.HasPrefix(last, ".") || strings.HasPrefix(last, "/")
			if last == f.Verb() || looksLikePath || !f.Dir.IsFile(last, "package.json") {
				return nil
			}
			return f.Replacing(last, "./"+last)
		},
	},
	{
		Name: "peer conflict", On: "npm",
		Says:  `ERESOLVE`,
		Cause: "two packages ask for different versions of a peer", Why: "install without checking peers",
		Fix: rule.Flag("--legacy-peer-deps"),
	},
	{
		Name: "yarn install of a package", On: "yarn",
		Says:  "`install` has been replaced with `add`",
		Cause: "yarn adds packages with add", Why: "use that",
		Fix: func(f rule.Failure) rule.Lines { return f.Replacing("install", "add") },
	},
	{
		Name: "adding to a workspace's root", On: "pnpm yarn",
		Says:  `ERR_PNPM_ADDING_TO_ROOT|add the dependency to the workspace root`,
		Cause: "this is the root of a workspace", Why: "say that you mean it",
		Fix: func(f rule.Failure) rule.Lines {
			if f.Is("yarn") {
				return f.Flagging("-W")
			}
			return f.Flagging("-w")
		},
	},
	{
		Name: "global install refused", On: "npm",
		Says:  `EACCES`,
		Cause: "the directory of global packages is not yours", Why: "install under your home",
		Fix: func(f rule.Failure) rule.Lines {
			if !f.Has("-g", "--global") || f.Has("--prefix") {
				return nil
			}
			return f.Adding("--prefix", f.Getenv("HOME")+"/.local")
		},
	},
	{
		Name: "broken package.json", On: managers,
		Explain: func(f rule.Failure) string {
			if err := findProject(f.Command).err; err != nil {
				return "package.json cannot be read: " + err.Error()
			}
			return ""
		},
	},
	{
		Name: "wrong engine", On: managers,
		Says:  `(?s)(?:error|ERR!) code EBADENGINE.*Required: +\{"node":"([^"]+)"`,
		Cause: "this needs node $1",
	},
}

// missingPackage returns the package that Node did not find, or "".
func missingPackage(f rule.Failure) string {
	return plaintext.FirstMatch(`Cannot find (?:module|package) '((?:@[\w.-]+/)?\w[\w.-]*)[/']`, f.Output)
}

// installDependencies installs the declared dependencies first, if what was not found may be among the missing ones.
func installDependencies(f rule.Failure) rule.Lines {
	p := findProject(f.Command)
	missing := p.missingDependencies()
	if installs(f.Command) || len(missing) == 0 {
		return nil
	}
	// A program's name need not be its package's, so any missing dependency may be the one that provides it.
	runsProgram := f.Is("npx") || p.hasScript(scriptName(f.Command))
	lacksProgram := runsProgram && f.Says(`(?m)sh: .*not found$|ENOTCACHED|executable`) != nil
	if !lacksProgram && !slices.Contains(missing, missingPackage(f)) {
		return nil
	}
	return f.After(p.manager(f.Command), "install")
}

// addMissingPackage adds a package that the source imports and package.json does not declare.
func addMissingPackage(f rule.Failure) rule.Lines {
	p := findProject(f.Command)
	name := missingPackage(f)
	_, isDeclared := p.dependencies()[name]
	if !p.isValid() || name == "" || isDeclared {
		return nil
	}
	// The import may only lack its ./, or be a typo for an installed package. A package of that name in the registry
	// could then be anyone's.
	isLocalFile := f.Dir.Exists(name) || f.Dir.Exists(name+".js")
	if isLocalFile || rule.Nearest(name, f.Dir.List(p.modulesDir())) != nil {
		return nil
	}
	manager := p.manager(f.Command)
	return f.After(manager, addVerb(manager), name)
}

// runWithNpx turns `vite` into `npx vite` if that is one of the project's dependencies, and installs them if needed.
func runWithNpx(f rule.Failure) rule.Lines {
	if !f.NotFound() || strings.Contains(f.Args[0], "/") {
		return nil
	}
	program := f.Args[0]
	p := findProject(f.Command)
	if p.dir != "" && p.hasProgram(program) {
		return f.Inserting(0, "npx")
	}
	packageName := program
	if program == "tsc" {
		packageName = "typescript"
	}
	if !slices.Contains(p.missingDependencies(), packageName) {
		return nil
	}
	withNpx := f.Changed(slices.Concat([]string{"npx"}, f.Args)...)
	return withNpx.After(p.manager(f.Command), "install")
}

// fallBackToNpm uses npm in place of a manager that is not installed. It does not install with npm in another
// manager's project, since npm would not follow that lockfile.
func fallBackToNpm(f rule.Failure) rule.Lines {
	if !f.NotFound() || !f.Shell.IsCommandWord("npm") {
		return nil
	}
	own := findProject(f.Command).findLockfile("npm").manager
	usesOtherManager := own != "" && own != "npm"
	if usesOtherManager && installs(f.Command) {
		return nil
	}
	return withManager(f, "npm")
}

// withManager returns the line with another package manager in place of the one that was typed, and with that
// manager's words: `yarn add x` becomes `npm install x`. It gives no fix unless the line installs or runs a script.
func withManager(f rule.Failure, manager string) rule.Lines {
	verb := f.Verb()
	isInstall := f.HasVerb("install", "i", "add")
	installsAll := verb == "" || verb == "ci" || isInstall && len(f.Objects()) == 0
	if installsAll {
		return f.With(manager, "install")
	}
	rest := f.Args[f.VerbIndex()+1:]
	switch {
	case isInstall:
		return f.With(slices.Concat([]string{manager, addVerb(manager)}, rest)...)
	case verb == scriptName(f.Command):
		return f.With(slices.Concat([]string{manager, "run", verb}, rest)...)
	case verb == "run":
		return f.Splicing(0, 1, manager)
	}
	return nil
}
