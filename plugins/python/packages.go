package python

import (
	"path/filepath"
	"slices"
	"strings"

	"copsh/internal/copilot/rule"
	"copsh/internal/plaintext"
)

// distributions are well-known modules, each with its distribution after an equals sign where that has another name.
// No other is offered: an unknown name in a registry could be anyone's.
const distributions = "requests numpy pandas scipy matplotlib flask django fastapi uvicorn pydantic sqlalchemy pytest click rich tqdm httpx " +
	"aiohttp boto3 redis jinja2 lxml openpyxl torch seaborn setuptools wheel build black mypy ruff toml tabulate typer psutil yaml=PyYAML " +
	"cv2=opencv-python PIL=Pillow sklearn=scikit-learn bs4=beautifulsoup4 dotenv=python-dotenv dateutil=python-dateutil jwt=PyJWT " +
	"psycopg2=psycopg2-binary serial=pyserial pkg_resources=setuptools"

func distribution(module string) string {
	for entry := range strings.FieldsSeq(distributions) {
		if name, other, renamed := strings.Cut(entry, "="); name == module {
			return rule.Either(renamed, other, name)
		}
	}
	return ""
}

func pip(f rule.Failure, args ...string) []string {
	return append([]string{interpreter(f.Command), "-m", "pip"}, args...)
}

// activated returns the failure with the project's environment made active before its step, if it is not.
func activated(f rule.Failure) rule.Failure {
	if own := environment(f.Command); own != "" && inUse(f.Command) != own {
		return f.Preceded(activation(f.Command, own)...)
	}
	return f
}

func forPip(correct func(rule.Failure) rule.Lines) func(rule.Failure) rule.Lines {
	return func(f rule.Failure) rule.Lines { return rule.When(isPip(f.Command), correct(f)) }
}

var packageRules = []rule.Rule{
	{
		Name: "environment not active", On: runners, Says: missingModule,
		Cause: "$1$2 is in the virtual environment, which is not active", Why: "activate it",
		Fix: func(f rule.Failure) rule.Lines {
			own := environment(f.Command)
			return rule.When(own != "" && slices.Contains(installed(f.Command, own), normal(lacking(f))), activated(f).Again())
		},
	},
	{
		Name: "environment's program", Cause: "$program is in the virtual environment, which is not active", Why: "activate it",
		Fix: func(f rule.Failure) rule.Lines {
			if !f.NotFound() {
				return nil
			}
			own := environment(f.Command)
			return rule.When(own != "" && f.Dir.IsProgram(own, "bin", f.Args[0]), f.After(activation(f.Command, own)...))
		},
	},
	{
		Name: "requirements not installed", On: runners, Says: missingModule,
		Cause: "the requirements are not installed", Why: "install them first",
		Fix: func(f rule.Failure) rule.Lines {
			file, own := f.Dir.Relative(root(f.Command)+"/requirements.txt"), environment(f.Command)
			text := normal(f.Dir.Read(file))
			listed := strings.Contains(text, normal(lacking(f))) ||
				distribution(lacking(f)) != "" && strings.Contains(text, normal(distribution(lacking(f))))
			return rule.When(
				listed && (own == "" || !slices.Contains(installed(f.Command, own), normal(lacking(f)))),
				activated(f).After(pip(f, "install", "-r", file)...),
			)
		},
	},
	{
		Name: "module not installed", On: runners, Says: missingModule, Cause: "$1$2 is not installed", Why: "install it",
		Fix: func(f rule.Failure) rule.Lines {
			name := distribution(lacking(f))
			return rule.When(name != "" && !isImportable(f, ".", lacking(f)), activated(f).After(pip(f, "install", name)...))
		},
	},
	{
		Name: "activate run as a program", Cause: "activate has to be read by this shell", Why: "source it",
		Fix: func(f rule.Failure) rule.Lines {
			return rule.When(f.Is("activate") && f.Dir.IsFile(f.Args[0]) && len(f.Args) == 1, f.Inserting(0, "source"))
		},
	},
	{
		Name: "activate elsewhere", On: "source . activate", Cause: "the virtual environment is not there", Why: "take the project's",
		Fix: func(f rule.Failure) rule.Lines {
			path, own := f.Args[len(f.Args)-1], environment(f.Command)
			return rule.When(
				own != "" && (strings.Contains(path, "activate") && !f.Dir.Exists(path) || f.Dir.Path(path) == own),
				f.With(activation(f.Command, own)...),
			)
		},
	},
	{
		Name: "no environment yet", On: "source .", Cause: "there is no virtual environment yet", Why: "make it first",
		Fix: func(f rule.Failure) rule.Lines {
			dir, ok := strings.CutSuffix(f.Arg(1), "/bin/activate")
			return rule.When(
				ok && !f.Dir.Exists(dir) && environment(f.Command) == "" && rule.NearPaths(f.Dir, f.Arg(1)) == nil,
				f.After(interpreter(f.Command), "-m", "venv", dir),
			)
		},
	},
	{
		Name: "system's Python", Says: `externally-managed-environment|Could not find an activated virtualenv`,
		Cause: "pip may only install into a virtual environment here", Why: "use one",
		Fix: forPip(func(f rule.Failure) rule.Lines {
			if strings.Contains(f.Args[0], "/") {
				f = f.Changed(append([]string{filepath.Base(f.Args[0])}, f.Args[1:]...)...)
			}
			if environment(f.Command) != "" {
				return activated(f).Again()
			}
			return f.Preceded(interpreter(f.Command), "-m", "venv", ".venv").After(activation(f.Command, ".venv")...)
		}),
	},
	{
		Name: "requirements without -r", Says: `(?:No matching distribution found for|Invalid requirement:) '?([^\s']+\.txt)`,
		Cause: "a file of requirements needs -r", Why: "add it",
		Fix: forPip(func(f rule.Failure) rule.Lines {
			return rule.When(f.Dir.IsFile(f.Match[1]), f.Inserting(slices.Index(f.Args, f.Match[1]), "-r"))
		}),
	},
	{
		Name: "one equals sign", Says: `= is not a valid operator`, Cause: "a version is pinned with ==", Why: "add one",
		Fix: forPip(func(f rule.Failure) rule.Lines {
			wrong := plaintext.FirstMatch(`Invalid requirement: '([\w.-]+=\d[^']*)'`, f.Output)
			return f.Replacing(wrong, strings.Replace(wrong, "=", "==", 1))
		}),
	},
	{
		Name: "module for its distribution", Says: `No matching distribution found for (\w+)`,
		Cause: "$1 is installed under another name", Why: "use that",
		Fix: forPip(func(f rule.Failure) rule.Lines {
			return rule.When(distribution(f.Match[1]) != "", f.Replacing(f.Match[1], distribution(f.Match[1])))
		}),
	},
	{
		Name: "pip's word for it", Says: `unknown command "(\w+)"`, Cause: "pip has another word for $1", Why: "use that",
		Fix: forPip(func(f rule.Failure) rule.Lines {
			words := map[string]string{
				"add": "install", "i": "install", "upgrade": "install --upgrade", "update": "install --upgrade",
				"ls": "list", "info": "show", "version": "--version",
			}[f.Match[1]]
			return rule.When(words != "", f.Replacing(f.Match[1], strings.Fields(words)...))
		}),
	},
	{
		Name: "project to install elsewhere", Says: `(?i)neither 'setup.py' nor 'pyproject.toml' found`,
		Cause: "there is no project to install here", Why: "run it where there is one",
		Fix: forPip(rule.Elsewhere("pyproject.toml", "setup.py")),
	},
}
