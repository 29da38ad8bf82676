package python

import (
	"slices"
	"strings"

	"copsh/internal/copilot/rule"
	"copsh/internal/sys/workdir"
)

// describe tells a model of the package manager, the virtual environment and the test runner.
func describe(c rule.Command) []rule.Fact {
	found := rule.ProjectDir(c, slices.Concat(markers, []string{"manage.py", "environment.yml"})...)
	if found == "" {
		return describeVenv(c)
	}
	dir := workdir.Dir(found)
	kind := "Python"
	if dir.IsFile("manage.py") {
		kind = "Python, Django (manage.py)"
	}
	scripts, _ := outline(c)
	facts := []rule.Fact{
		rule.ProjectFact(c, kind, found),
		rule.NewFact("Package manager", packageManager(dir)),
		rule.NewFact("Tests are run by", testRunners(dir)...),
		rule.NewFact("Scripts that it installs", scripts...),
	}
	return append(facts, describeVenv(c)...)
}

func describeVenv(c rule.Command) []rule.Fact {
	venv := projectVenv(c)
	if venv == "" {
		return nil
	}
	state := "active"
	if activeVenv(c) != venv {
		state = "not active; " + strings.Join(activateCommand(c, venv), " ")
	}
	return []rule.Fact{rule.NewFact("Virtual environment "+c.Dir.Relative(venv), state)}
}

// packageManager returns the tool that a project's lockfile or settings belong to.
func packageManager(dir workdir.Dir) string {
	tools := []string{"uv", "poetry", "pdm"}
	for _, tool := range tools {
		if dir.IsFile(tool + ".lock") {
			return tool
		}
	}
	settings := dir.Read("pyproject.toml")
	for _, tool := range tools {
		if strings.Contains(settings, "[tool."+tool) {
			return tool
		}
	}
	switch {
	case dir.IsFile("Pipfile"):
		return "pipenv"
	case dir.IsFile("environment.yml"):
		return "conda"
	}
	return "pip"
}

// testRunners returns the test runners that a project has settings for, or depends on.
func testRunners(dir workdir.Dir) []string {
	var runners []string
	manifests := ""
	for _, name := range []string{"pyproject.toml", "setup.cfg", "requirements.txt", "requirements-dev.txt"} {
		manifests += dir.Read(name)
	}
	if strings.Contains(manifests, "pytest") || dir.FirstOf("pytest.ini", "conftest.py", "tests/conftest.py") != "" {
		runners = append(runners, "pytest")
	}
	if dir.IsFile("tox.ini") {
		runners = append(runners, "tox")
	}
	if dir.IsFile("noxfile.py") {
		runners = append(runners, "nox")
	}
	return runners
}
