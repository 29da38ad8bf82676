package python

import (
	"path/filepath"
	"slices"
	"strings"

	"copsh/internal/copilot/rule"
	"copsh/internal/sys/workdir"
)

// asModule returns the name that -m takes for a path.
func asModule(path string) string {
	return strings.ReplaceAll(strings.TrimSuffix(filepath.Clean(path), ".py"), "/", ".")
}

// runnable are the modules that people run with -m.
const runnable = "venv pip unittest pytest http.server json.tool doctest pdb timeit cProfile compileall zipfile tarfile pydoc ensurepip py_compile"

// modules returns the names that -m could be given here.
func modules(f rule.Failure) (names []string) {
	for _, path := range f.Dir.Below(func(path string) bool { return filepath.Ext(path) == ".py" }) {
		names = append(names, strings.TrimSuffix(strings.TrimSuffix(asModule(path), ".__main__"), ".__init__"))
	}
	return append(names, strings.Fields(runnable)...)
}

func isImportable(f rule.Failure, dir, name string) bool {
	return f.Dir.IsFile(dir, name+".py") || slices.ContainsFunc(f.Dir.List(f.Dir.Path(dir, name)), func(file string) bool { return filepath.Ext(file) == ".py" })
}

// runAsModule runs the script with -m, from the directory above its outermost package.
func runAsModule(f rule.Failure) rule.Lines {
	script := f.Verb()
	if !f.Dir.IsFile(script) || f.Has("-m") {
		return nil
	}
	top := filepath.Dir(f.Dir.Path(script))
	for f.Dir.IsFile(top, "..", "__init__.py") && top != "/" {
		top = filepath.Dir(top)
	}
	top = filepath.Dir(top)
	if !f.Dir.IsFile(filepath.Dir(script), "__init__.py") && strings.Contains(script, "/") && !strings.HasPrefix(script, "..") &&
		!filepath.IsAbs(script) {
		top = string(f.Dir)
	}
	at := f.VerbIndex()
	changed := f.Changed(slices.Replace(slices.Clone(f.Args), at, at+1, "-m", asModule(f.In(top).Dir.Relative(f.Dir.Path(script))))...)
	if top == string(f.Dir) {
		return changed.Again()
	}
	return changed.Setting("PYTHONPATH", f.Dir.Relative(top))
}

// missingModule matches an import that failed. Its group is the name's first part.
const missingModule = `ModuleNotFoundError: No module named '(\w+)[.']|: No module named (\w+)\n`

func lacking(f rule.Failure) string { return f.Match[1] + f.Match[2] }

var runRules = []rule.Rule{
	{
		Name: "relative import in a script", On: "python", Says: `attempted relative import with no known parent`,
		Cause: "a script has no package to import from", Why: "run it as a module", Fix: runAsModule,
	},
	{
		Name: "module given as a path", On: "python", Says: `No module named|Error while finding module|Relative module names`,
		Cause: "-m takes a module's name and no path", Why: "write it with dots",
		Fix: func(f rule.Failure) rule.Lines {
			path := f.Value("-m")
			return rule.When(f.Dir.Exists(path) || f.Dir.Exists(path+".py"), f.Replacing(path, asModule(path)))
		},
	},
	{
		Name: "module without -m", On: "python", Says: `can't open file`, Cause: "that is a module and no file", Why: "-m runs it",
		Fix: func(f rule.Failure) rule.Lines {
			name := f.Verb()
			return rule.When(slices.Contains(modules(f), name) && !f.Dir.Exists(name+".py"), f.Inserting(f.VerbIndex(), "-m"))
		},
	},
	{
		Name: "Python 2's module", On: "python", Says: `No module named (SimpleHTTPServer|CGIHTTPServer|virtualenv)`,
		Cause: "Python 3 has another module for $1", Why: "use that",
		Fix: func(f rule.Failure) rule.Lines {
			return f.Replacing(f.Match[1], rule.Either(f.Match[1] == "virtualenv", "venv", "http.server"))
		},
	},
	{
		Name: "misspelt module", On: "python", Says: `No module named|Error while finding module|has no attribute`,
		Cause: "there is no module $word", Guess: true,
		Fix: func(f rule.Failure) rule.Lines {
			known := modules(f)
			name := f.Value("-m")
			if name == "unittest" {
				name = append(f.Objects(), "")[0]
			}
			inner := slices.DeleteFunc(slices.Clone(known), func(other string) bool {
				return !strings.HasSuffix(other, "."+name) || strings.HasPrefix(other, "src.")
			})
			return rule.When(!slices.Contains(known, name) && name != "", f.Respelling(name, append(rule.Nearest(name, known), inner...)))
		},
	},
	{
		Name: "script below its package", On: "python", Says: missingModule,
		Cause: "Python looks for imports beside the script, and not here", Why: "run it as a module",
		Fix: func(f rule.Failure) rule.Lines {
			script := f.Verb()
			inside := f.Dir.IsFile(script) && !f.Has("-m") && strings.Contains(script, "/") &&
				!strings.ContainsAny(strings.TrimPrefix(strings.TrimSuffix(script, ".py"), "./"), ".") &&
				!filepath.IsAbs(script)
			return rule.When(inside && isImportable(f, ".", lacking(f)), f.Replacing(script, "-m", asModule(script)))
		},
	},
	{
		Name: "pytest without this directory", On: "pytest", Says: missingModule,
		Cause: "pytest does not look for imports here", Why: "python -m does",
		Fix: func(f rule.Failure) rule.Lines {
			return rule.When(isImportable(f, ".", lacking(f)), f.Splicing(0, 1, interpreter(f.Command), "-m", "pytest"))
		},
	},
	{
		Name: "package in another directory", On: runners, Says: missingModule,
		Cause: "the package $1$2 is not on Python's path", Why: "put its directory there",
		Fix: func(f rule.Failure) rule.Lines {
			for _, dir := range []string{"src", "lib", f.Dir.Relative(root(f.Command)), f.Dir.Relative(root(f.Command) + "/src"), ".."} {
				if dir != "." && isImportable(f, dir, lacking(f)) && !strings.Contains(f.Line, "PYTHONPATH") {
					return f.Setting("PYTHONPATH", dir)
				}
			}
			return nil
		},
	},
	{
		Name: "directory without a main", On: "python", Says: `can't find '__main__' module|No module named \S+\.__main__`,
		Cause: "that directory has no __main__.py", Why: "name the file to run",
		Fix: func(f rule.Failure) rule.Lines {
			dir := f.Verb()
			for _, name := range []string{"main", "app", "cli", "run", filepath.Base(dir)} {
				if path := filepath.Join(dir, name+".py"); f.Dir.IsFile(path) {
					return f.Replacing(dir, rule.Either(f.Has("-m"), asModule(path), path))
				}
			}
			return nil
		},
	},
	{
		Name: "Python for the shell", Says: `(?m)\b(?:import|from): (?:command )?not found|[Ss]yntax error`,
		Cause: "the shell ran a Python file as its own", Why: "have Python run it",
		Fix: func(f rule.Failure) rule.Lines {
			if f.Is("sh", "bash", "source", ".") && filepath.Ext(f.Arg(1)) == ".py" {
				return f.Splicing(0, 1, interpreter(f.Command))
			}
			return rule.When(filepath.Ext(f.Arg(0)) == ".py", f.Inserting(0, interpreter(f.Command)))
		},
	},
	{
		Name: "another language for Python", On: "python", Says: `SyntaxError|NameError`,
		Cause: "that file is not Python", Why: "give it to its own interpreter",
		Fix: func(f rule.Failure) rule.Lines {
			other := map[string]string{".sh": "bash", ".js": "node"}[filepath.Ext(f.Verb())]
			return rule.When(other != "", f.Splicing(0, 1, other))
		},
	},
	{
		Name: "interpreter's option", On: "python", Says: `[Uu]nknown option:? -`,
		Cause: "python has no such option", Why: "ask for its version",
		Fix: func(f rule.Failure) rule.Lines {
			return rule.When(len(f.Args) == 2, f.Replacing("-version", "--version"))
		},
	},
	{
		Name: "tests as a directory", On: "python", Says: `Start directory is not importable|NO TESTS RAN|unrecognized arguments`,
		Cause: "unittest did not find the tests", Why: "say where they are",
		Fix: func(f rule.Failure) rule.Lines {
			dir := f.Dir.FirstOf("tests", "test")
			return rule.When(f.Value("-m") == "unittest" && dir != "" && len(f.Args) <= 5, f.With(f.Args[0], "-m", "unittest", "discover", "-s", dir))
		},
	},
	{
		Name: "file beside the script", On: "python node",
		Says:  `(?:FileNotFoundError: .*|ENOENT: no such file or directory, open) '([^/'][^']*)'`,
		Cause: "the script looks for $1 in the current directory", Why: "run it from its own",
		Fix: func(f rule.Failure) rule.Lines {
			dir, name := filepath.Split(f.Verb())
			if dir == "" || !f.Dir.Exists(dir, f.Match[1]) || len(f.Args) != 2 {
				return nil
			}
			return f.Changed(f.Args[0], workdir.Operand(name)).After("cd", filepath.Clean(dir))
		},
	},
	{
		Name: "shadowed module", On: runners, Says: `partially initialized module '(\w+)'`,
		Explain: func(f rule.Failure) string {
			return rule.Either(strings.Contains(f.Dir.Read(f.Match[1]+".py"), "import "+f.Match[1]), f.Match[1]+".py here hides the module of that name; rename it", "")
		},
	},
}
