// Package python knows Python projects, pip and virtual environments.
package python

import (
	"cmp"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"copsh/internal/copilot/rule"
	"copsh/internal/plaintext"
	"copsh/internal/sys/cmdline"
	"copsh/internal/sys/probe"
	"copsh/internal/sys/versions"
	"copsh/internal/sys/workdir"
)

// runners are the programs that run a project's code.
const runners = "python pytest flask uvicorn gunicorn django-admin fastapi streamlit mkdocs mypy"

var markers = []string{"pyproject.toml", "requirements.txt", "setup.py", "setup.cfg", "Pipfile"}

// Plugin returns what copsh knows of Python.
func Plugin() rule.Plugin {
	return rule.Plugin{
		Name: "python", Programs: strings.Fields(runners + " pip"),
		Subcommands: []rule.Subcommands{{After: "pip", Words: strings.Fields("install list show freeze download check")}},
		Projects:    []rule.Project{{Kind: "Python", Markers: markers}},
		Watched:     append([]string{"poetry.lock", "uv.lock"}, markers...),
		Version:     func(c rule.Command) string { return probe.Named("python", version(c)) },
		Outline:     outline,
		Checks: []rule.Check{
			{Name: "python", Matters: usesProject, Required: true, Run: checkVersion},
			{Name: "virtual environment", Matters: usesProject, Run: checkEnvironment},
			{
				Name:    "dependencies",
				Matters: func(c rule.Command) bool { return usesProject(c) && !isPip(c) },
				Run:     checkRequirements,
			},
			{Name: "port", Matters: func(c rule.Command) bool { return c.Is(strings.Fields(runners)...) }, Run: checkPort},
		},
		Rules: slices.Concat(runRules, packageRules),
	}
}

func usesProject(c rule.Command) bool {
	return c.Is(strings.Fields(runners+" pip")...) && !c.Has("-V") && !slices.Contains([]string{"venv", "virtualenv", "http.server", "json.tool"}, c.Value("-m"))
}

func isPip(c rule.Command) bool { return c.Is("pip") || c.Is("python") && c.Value("-m") == "pip" }

// root returns the project's directory, or else the command's.
func root(c rule.Command) string { return string(cmp.Or(workdir.Dir(c.Dir.Above(markers...)), c.Dir)) }

// interpreter returns the name of the Python that a command uses.
func interpreter(c rule.Command) string {
	if c.Is("python") {
		return c.Args[0]
	}
	if c.Which("python3") == "" && c.Which("python") != "" {
		return "python"
	}
	return "python3"
}

// inUse returns the virtual environment that a command's program belongs to, or "".
func inUse(c rule.Command) string {
	program := c.Arg(0)
	if !c.Is(strings.Fields(runners + " pip")...) {
		program = interpreter(c)
	}
	if path := c.Which(program); path != "" && c.Dir.IsFile(filepath.Dir(path), "..", "pyvenv.cfg") {
		return c.Dir.Path(filepath.Dir(path), "..")
	}
	return ""
}

// environment returns the project's own virtual environment, or "".
func environment(c rule.Command) string {
	for _, dir := range []string{string(c.Dir), root(c), c.Dir.Above(".git")} {
		for _, name := range []string{".venv", "venv", "env", ".env"} {
			if dir != "" && c.Dir.IsFile(dir, name, "pyvenv.cfg") {
				return c.Dir.Path(dir, name)
			}
		}
	}
	return ""
}

func activation(c rule.Command, environment string) []string {
	return []string{"source", c.Dir.Relative(filepath.Join(environment, "bin", "activate"))}
}

// version returns that of the Python that would run, or "". A virtual environment's is read and not asked.
func version(c rule.Command) string {
	if dir := inUse(c); dir != "" {
		return plaintext.FirstMatch(`(?m)^version(?:_info)? *= *(\d+\.\d+(?:\.\d+)?)`, c.Dir.Read(dir, "pyvenv.cfg"))
	}
	if probe.IsShimmed(c, interpreter(c), ".python-version") && c.Getenv("PYENV_VERSION") == "" {
		return plaintext.FirstMatch(`^\s*(\d+\.\d+\.\d+)`, c.Dir.Read(c.Dir.Above(".python-version"), ".python-version"))
	}
	return probe.Version(c, interpreter(c), "--version")
}

// requirement returns the versions of Python that a project asks for, and the key that says so.
func requirement(c rule.Command) (wanted, key string, err error) {
	dir := root(c)
	if c.Dir.Exists(dir, "pyproject.toml") {
		var file struct {
			Project struct {
				Requires string `toml:"requires-python"`
			}
			Tool struct {
				Poetry struct{ Dependencies struct{ Python string } }
			}
		}
		err := probe.TOML(c.Dir.In(dir), "pyproject.toml", &file)
		if poetry := file.Tool.Poetry.Dependencies.Python; err == nil && file.Project.Requires == "" && poetry != "" {
			return poetry, poetryKey, nil
		}
		if err != nil || file.Project.Requires != "" {
			return file.Project.Requires, "requires-python", err
		}
	}
	return strings.TrimSpace(cmp.Or(plaintext.FirstMatch(`(?im)^[ \t]*python[_-]requires[ \t]*[=:]\s*([^#\r\n]+)`, c.Dir.Read(dir, "setup.cfg")),
		plaintext.FirstMatch(`(?m)^[^#\n]*\bpython_requires\s*=\s*["']([^"']+)`, c.Dir.Read(dir, "setup.py")))), "python_requires", nil
}

const poetryKey = "tool.poetry.dependencies.python"

// parseRequirement reads a range of versions in the notation of the key that gave it.
func parseRequirement(wanted, key string) (versions.Range, bool) {
	if key == poetryKey {
		return versions.ParsePoetry(wanted)
	}
	return versions.ParsePEP440(wanted)
}

func checkVersion(c rule.Command) rule.Finding {
	if c.Which(interpreter(c)) == "" {
		return rule.Fail(interpreter(c)+" is not installed", "install Python")
	}
	wanted, key, err := requirement(c)
	if err != nil {
		return rule.Fail("pyproject.toml cannot be read", err.Error())
	}
	has := version(c)
	if wanted == "" {
		return rule.Pass("python " + cmp.Or(has, "is installed"))
	}
	allowed, isRange := parseRequirement(wanted, key)
	installed, isKnown := versions.Parse(has)
	switch {
	case !isRange:
		return rule.Fail(key+" is not a range of versions: "+wanted, "correct it")
	case !isKnown:
		return rule.Pass("the version of python is not known; " + key + " asks for " + wanted)
	case !allowed.Allows(installed):
		return rule.Fail("python is "+has+", and "+key+" asks for "+wanted, "switch to such a version")
	}
	return rule.Pass("python " + has + " meets " + key + " (" + wanted + ")")
}

func checkEnvironment(c rule.Command) rule.Finding {
	switch own, used := environment(c), inUse(c); {
	case own != "" && used != own && !strings.Contains(c.Arg(0), "/"):
		return rule.Fail("the virtual environment "+c.Dir.Relative(own)+" is not active", "run "+cmdline.Join(activation(c, own)...))
	case used != "":
		return rule.Pass(c.Dir.Relative(used) + " is active")
	}
	return rule.Pass("there is none")
}

// normal returns a distribution's name as its directory of metadata has it.
func normal(name string) string {
	return strings.NewReplacer("-", "_", ".", "_").Replace(strings.ToLower(name))
}

// requirements returns the names in requirements.txt that hold on every platform.
func requirements(c rule.Command) []string {
	return plaintext.AllMatches(`(?m)^([A-Za-z0-9][\w.-]*)(?:[ \t]*[\[=<>~!#][^;\n]*)?\s*$`, c.Dir.Read(root(c), "requirements.txt"))
}

// installed returns the names in a virtual environment's site-packages.
func outline(c rule.Command) (scripts, dependencies []string) {
	var file struct {
		Project struct {
			Scripts      map[string]any
			Dependencies []string
		}
	}
	_ = probe.TOML(c.Dir.In(root(c)), "pyproject.toml", &file) // there may be none
	named := plaintext.AllMatches(`(?m)^([\w.-]+)`, strings.Join(file.Project.Dependencies, "\n"))
	return slices.Sorted(maps.Keys(file.Project.Scripts)), append(requirements(c), named...)
}

func installed(c rule.Command, environment string) (names []string) {
	for _, python := range c.Dir.List(filepath.Join(environment, "lib")) {
		for _, name := range c.Dir.List(filepath.Join(environment, "lib", python, "site-packages")) {
			name, _, _ = strings.Cut(strings.TrimSuffix(name, ".py"), "-")
			names = append(names, normal(name))
		}
	}
	return names
}

func checkRequirements(c rule.Command) rule.Finding {
	dir, wanted := inUse(c), requirements(c)
	if dir == "" || wanted == nil || strings.Contains(c.Dir.Read(dir, "pyvenv.cfg"), "site-packages = true") {
		return rule.Finding{}
	}
	have := installed(c, dir)
	if i := slices.IndexFunc(wanted, func(name string) bool { return !slices.Contains(have, normal(name)) }); i >= 0 {
		return rule.Fail(
			"the dependencies are stale: "+wanted[i]+" is not installed",
			"run pip install -r "+cmdline.Quote(c.Dir.Relative(root(c)+"/requirements.txt")),
		)
	}
	return rule.Pass("they are installed")
}

func checkPort(c rule.Command) rule.Finding {
	text := strings.Join(c.Args, " ")
	if usual := probe.Usual(text); usual != 0 {
		if strings.Contains(text, "flask") {
			usual = cmp.Or(probe.Number(c.Getenv("FLASK_RUN_PORT")), usual)
		}
		return rule.CheckPorts(c, cmp.Or(probe.PortIn(text), usual))
	}
	if !c.Is("python") || filepath.Ext(c.Verb()) != ".py" {
		return rule.Finding{}
	}
	source, usual := c.Dir.Read(c.Verb()), 0
	if strings.Contains(source, "Flask(") && strings.Contains(source, ".run(") {
		usual = probe.Usual("flask run")
	}
	return rule.CheckPorts(c, cmp.Or(probe.PortOf(c, source), usual))
}
