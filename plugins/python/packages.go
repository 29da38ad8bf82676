package python

import (
	"path/filepath"
	"slices"
	"strings"

	"copsh/internal/copilot/rule"
	"copsh/internal/plaintext"
)

// packageRules are for packages that are missing, for virtual environments, and for pip.
var packageRules = []rule.Rule{
	{
		Name: "environment not active", On: runners,
		Says:  importFailed,
		Cause: "$1$2 is in the virtual environment, which is not active", Why: "activate it",
		Fix: func(f rule.Failure) rule.Lines {
			return rule.When(projectVenvHas(f.Command, missingModule(f)), withVenvActive(f).Again())
		},
	},
	{
		Name:  "environment's program",
		Cause: "$program is in the virtual environment, which is not active", Why: "activate it",
		Fix: func(f rule.Failure) rule.Lines {
			if !f.NotFound() {
				return nil
			}
			venv := projectVenv(f.Command)
			if venv == "" || !f.Dir.IsProgram(venv, "bin", f.Args[0]) {
				return nil
			}
			return f.After(activateCommand(f.Command, venv)...)
		},
	},
	{
		Name: "requirements not installed", On: runners,
		Says:  importFailed,
		Cause: "the requirements are not installed", Why: "install them first",
		Fix: installRequirements,
	},
	{
		Name: "module not installed", On: runners,
		Says:  importFailed,
		Cause: "$1$2 is not installed", Why: "install it",
		Fix: func(f rule.Failure) rule.Lines {
			module := missingModule(f)
			distribution := distributionOf(module)
			if distribution == "" || isImportable(f, ".", module) {
				return nil
			}
			return afterPipInstall(f, distribution)
		},
	},
	{
		Name:  "activate run as a program",
		Cause: "activate has to be read by this shell", Why: "source it",
		Fix: func(f rule.Failure) rule.Lines {
			if !f.Is("activate") || len(f.Args) != 1 || !f.Dir.IsFile(f.Args[0]) {
				return nil
			}
			return f.Inserting(0, "source")
		},
	},
	{
		Name: "activate elsewhere", On: "source . activate",
		Cause: "the virtual environment is not there", Why: "take the project's",
		Fix: activateProjectVenv,
	},
	{
		Name: "no environment yet", On: "source .",
		Cause: "there is no virtual environment yet", Why: "make it first",
		Fix: createVenvFirst,
	},
	{
		Name:  "system's Python",
		Says:  `externally-managed-environment|Could not find an activated virtualenv`,
		Cause: "pip may only install into a virtual environment here", Why: "use one",
		Fix: forPip(installIntoVenv),
	},
	{
		Name:  "requirements without -r",
		Says:  `(?:No matching distribution found for|Invalid requirement:) '?([^\s']+\.txt)`,
		Cause: "a file of requirements needs -r", Why: "add it",
		Fix: forPip(func(f rule.Failure) rule.Lines {
			file := f.Match[1]
			return rule.When(f.Dir.IsFile(file), f.Inserting(slices.Index(f.Args, file), "-r"))
		}),
	},
	{
		Name:  "one equals sign",
		Says:  `= is not a valid operator`,
		Cause: "a version is pinned with ==", Why: "add one",
		Fix: forPip(func(f rule.Failure) rule.Lines {
			wrong := plaintext.FirstMatch(`Invalid requirement: '([\w.-]+=\d[^']*)'`, f.Output)
			return f.Replacing(wrong, strings.Replace(wrong, "=", "==", 1))
		}),
	},
	{
		Name:  "module for its distribution",
		Says:  `No matching distribution found for (\w+)`,
		Cause: "$1 is installed under another name", Why: "use that",
		Fix: forPip(func(f rule.Failure) rule.Lines {
			distribution := distributionOf(f.Match[1])
			return rule.When(distribution != "", f.Replacing(f.Match[1], distribution))
		}),
	},
	{
		Name:  "pip's word for it",
		Says:  `unknown command "(\w+)"`,
		Cause: "pip has another word for $1", Why: "use that",
		Fix: forPip(usePipVerb),
	},
	{
		Name:  "project to install elsewhere",
		Says:  `(?i)neither 'setup.py' nor 'pyproject.toml' found`,
		Cause: "there is no project to install here", Why: "run it where there is one",
		Fix: forPip(rule.Elsewhere("pyproject.toml", "setup.py")),
	},
}

// forPip limits a rule's Fix to pip. On cannot do that, since `python -m pip` counts too.
func forPip(fix func(rule.Failure) rule.Lines) func(rule.Failure) rule.Lines {
	return func(f rule.Failure) rule.Lines {
		if !isPip(f.Command) {
			return nil
		}
		return fix(f)
	}
}

// sameNameModules are well-known modules that pip installs under their own name.
var sameNameModules = []string{
	"requests", "numpy", "pandas", "scipy", "matplotlib", "flask", "django", "fastapi", "uvicorn", "pydantic",
	"sqlalchemy", "pytest", "click", "rich", "tqdm", "httpx", "aiohttp", "boto3", "redis", "jinja2", "lxml", "openpyxl",
	"torch", "seaborn", "setuptools", "wheel", "build", "black", "mypy", "ruff", "toml", "tabulate", "typer", "psutil",
}

// otherNameModules are well-known modules that pip installs under another name.
var otherNameModules = []struct{ module, distribution string }{
	{module: "yaml", distribution: "PyYAML"},
	{module: "cv2", distribution: "opencv-python"},
	{module: "PIL", distribution: "Pillow"},
	{module: "sklearn", distribution: "scikit-learn"},
	{module: "bs4", distribution: "beautifulsoup4"},
	{module: "dotenv", distribution: "python-dotenv"},
	{module: "dateutil", distribution: "python-dateutil"},
	{module: "jwt", distribution: "PyJWT"},
	{module: "psycopg2", distribution: "psycopg2-binary"},
	{module: "serial", distribution: "pyserial"},
	{module: "pkg_resources", distribution: "setuptools"},
}

// distributionOf returns the name under which pip installs a well-known module. For any other it returns "", because
// a package of that name in the registry could be anyone's.
func distributionOf(module string) string {
	if slices.Contains(sameNameModules, module) {
		return module
	}
	for _, known := range otherNameModules {
		if known.module == module {
			return known.distribution
		}
	}
	return ""
}

// withVenvActive returns the failure with the project's virtual environment activated before its step. If there is
// none, or it is already active, the failure is returned as it is.
func withVenvActive(f rule.Failure) rule.Failure {
	venv := projectVenv(f.Command)
	if venv == "" || activeVenv(f.Command) == venv {
		return f
	}
	return f.Preceded(activateCommand(f.Command, venv)...)
}

// afterPipInstall returns the line with `pip install ARGS` before its step, in the project's virtual environment if
// there is one.
func afterPipInstall(f rule.Failure, args ...string) rule.Lines {
	install := slices.Concat([]string{interpreter(f.Command), "-m", "pip", "install"}, args)
	return withVenvActive(f).After(install...)
}

// installRequirements installs requirements.txt first, if that mentions the missing module or its distribution.
func installRequirements(f rule.Failure) rule.Lines {
	file := requirementsFile(f.Command)
	text := normalizeName(f.Dir.Read(file))
	module := missingModule(f)
	distribution := distributionOf(module)
	listsModule := strings.Contains(text, normalizeName(module))
	listsDistribution := distribution != "" && strings.Contains(text, normalizeName(distribution))
	isListed := listsModule || listsDistribution
	if !isListed || projectVenvHas(f.Command, module) {
		return nil
	}
	return afterPipInstall(f, "-r", file)
}

// activateProjectVenv corrects the path in `source venv/bin/activate` or `source .venv` to the project's own script.
func activateProjectVenv(f rule.Failure) rule.Lines {
	venv := projectVenv(f.Command)
	if venv == "" {
		return nil
	}
	path := f.Args[len(f.Args)-1]
	isMissingScript := strings.Contains(path, "activate") && !f.Dir.Exists(path)
	isVenvItself := f.Dir.Path(path) == venv
	return rule.When(isMissingScript || isVenvItself, f.With(activateCommand(f.Command, venv)...))
}

// createVenvFirst makes the virtual environment that was to be activated, unless the project has another or the path
// looks like a typo.
func createVenvFirst(f rule.Failure) rule.Lines {
	script := f.Arg(1)
	dir, isActivate := strings.CutSuffix(script, "/bin/activate")
	if !isActivate || f.Dir.Exists(dir) {
		return nil
	}
	if projectVenv(f.Command) != "" || rule.NearPaths(f.Dir, script) != nil {
		return nil
	}
	return f.After(interpreter(f.Command), "-m", "venv", dir)
}

// installIntoVenv runs pip in the project's virtual environment, and first makes one if there is none.
func installIntoVenv(f rule.Failure) rule.Lines {
	// A path such as /usr/bin/pip would still name the system's pip after the activation.
	if strings.Contains(f.Args[0], "/") {
		args := slices.Clone(f.Args)
		args[0] = filepath.Base(args[0])
		f = f.Changed(args...)
	}
	if projectVenv(f.Command) != "" {
		return withVenvActive(f).Again()
	}
	withNewVenv := f.Preceded(interpreter(f.Command), "-m", "venv", ".venv")
	return withNewVenv.After(activateCommand(f.Command, ".venv")...)
}

// usePipVerb replaces a subcommand of other package managers with pip's own.
func usePipVerb(f rule.Failure) rule.Lines {
	verb := f.Match[1]
	switch verb {
	case "add", "i":
		return f.Replacing(verb, "install")
	case "upgrade", "update":
		return f.Replacing(verb, "install", "--upgrade")
	case "ls":
		return f.Replacing(verb, "list")
	case "info":
		return f.Replacing(verb, "show")
	case "version":
		return f.Replacing(verb, "--version")
	}
	return nil
}
