package python

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"copsh/internal/copilot/rule"
	"copsh/internal/sys/cmdline"
	"copsh/internal/sys/probe"
	"copsh/internal/sys/versions"
	"copsh/plugins/internal/pyproject"
)

func checks() []rule.Check {
	return []rule.Check{
		{Name: "python", Matters: usesProject, Required: true, Run: checkVersion},
		{Name: "virtual environment", Matters: usesProject, Run: checkVenv},
		{Name: "dependencies", Matters: needsDependencies, Run: checkDependencies},
		{Name: "port", Matters: isRunner, Run: checkPort},
	}
}

// standaloneModules are run with -m, and need nothing of the project around them.
var standaloneModules = []string{"venv", "virtualenv", "http.server", "json.tool"}

func usesProject(c rule.Command) bool {
	return isPythonTool(c) && !c.Has("-V") && !slices.Contains(standaloneModules, c.Value("-m"))
}

func needsDependencies(c rule.Command) bool { return usesProject(c) && !isPip(c) }

// checkVersion checks that Python is installed, in a version that the project allows.
func checkVersion(c rule.Command) rule.Finding {
	if c.Which(interpreter(c)) == "" {
		return explainMissing(c, interpreter(c))
	}
	required, err := readPythonRequirement(c)
	if err != nil {
		return rule.Fail("pyproject.toml cannot be read", err.Error())
	}
	actual := pythonVersion(c)
	if required.wanted == "" {
		return rule.Pass("python " + cmp.Or(actual, "is installed"))
	}
	allowed, isRange := required.parse()
	version, isKnown := versions.Parse(actual)
	asks := required.key + " asks for " + required.wanted
	switch {
	case !isRange:
		return rule.Fail(required.key+" is not a range of versions: "+required.wanted, "correct it")
	case !isKnown:
		return rule.Pass("the version of python is not known; " + asks)
	case !allowed.Allows(version):
		return rule.Fail("python is "+actual+", and "+asks, "switch to such a version")
	}
	return rule.Pass("python " + actual + " meets " + required.key + " (" + required.wanted + ")")
}

// explainMissing returns the finding for an interpreter that is not in PATH.
func explainMissing(c rule.Command, name string) rule.Finding {
	if venv := projectVenvWith(c, name); venv != "" {
		// checkVenv tells the user to activate it.
		return rule.Pass(name + " is in " + c.Dir.Relative(venv))
	}
	if c.Which("python3") != "" {
		return rule.Fail(name+" is not installed", "use python3, or install it")
	}
	return rule.Fail(name+" is not installed", "install Python")
}

// checkVenv checks that the project's virtual environment is active.
func checkVenv(c rule.Command) rule.Finding {
	own := projectVenv(c)
	active := activeVenv(c)
	// Someone who types a program's path has chosen that Python on purpose.
	isRunByPath := strings.Contains(c.Arg(0), "/")
	switch {
	case own != "" && active != own && !isRunByPath:
		hint := "run " + cmdline.Join(activateCommand(c, own)...)
		return rule.Fail("the virtual environment "+c.Dir.Relative(own)+" is not active", hint)
	case active != "":
		return rule.Pass(c.Dir.Relative(active) + " is active")
	}
	return rule.Pass("there is none")
}

// checkDependencies checks that the active virtual environment has each package in requirements.txt.
func checkDependencies(c rule.Command) rule.Finding {
	venv := activeVenv(c)
	required := requiredPackages(c)
	if venv == "" || required == nil {
		return rule.Finding{}
	}
	// With include-system-site-packages, a package may be installed outside of the environment.
	if strings.Contains(c.Dir.Read(venv, "pyvenv.cfg"), "site-packages = true") {
		return rule.Finding{}
	}
	installed := installedNames(c, venv)
	for _, name := range required {
		if !slices.Contains(installed, pyproject.Normalize(name)) {
			hint := "run pip install -r " + cmdline.Quote(requirementsFile(c))
			return rule.Fail("the dependencies are stale: "+name+" is not installed", hint)
		}
	}
	return rule.Pass("they are installed")
}

// checkPort checks that the port is free on which a known server, or a script that starts one, would listen.
func checkPort(c rule.Command) rule.Finding {
	line := strings.Join(c.Args, " ")
	if usual := probe.DefaultPort(line); usual != 0 {
		inEnvironment := 0
		if strings.Contains(line, "flask") {
			inEnvironment = probe.PortNumber(c.Getenv("FLASK_RUN_PORT"))
		}
		return rule.CheckPorts(c, cmp.Or(probe.PortIn(line), inEnvironment, usual))
	}

	script := c.Verb()
	if !c.Is("python") || filepath.Ext(script) != ".py" {
		return rule.Finding{}
	}
	source := c.Dir.Read(script)
	port := probe.PortOf(c, source)
	runsFlask := strings.Contains(source, "Flask(") && strings.Contains(source, ".run(")
	if port == 0 && runsFlask {
		port = probe.DefaultPort("flask run")
	}
	return rule.CheckPorts(c, port)
}
