package python

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"copsh/internal/copilot/rule"
	"copsh/plugins/internal/pyproject"
)

// activeVenv returns the virtual environment that a command's program belongs to, or "". For a command that is not
// Python's, it returns that of the Python on PATH.
func activeVenv(c rule.Command) string {
	program := c.Arg(0)
	if !isPythonTool(c) {
		program = interpreter(c)
	}
	path := c.Which(program)
	bin := filepath.Dir(path)
	if path == "" || !c.Dir.IsFile(bin, "..", "pyvenv.cfg") {
		return ""
	}
	return c.Dir.Path(bin, "..")
}

// projectVenv returns the project's own virtual environment, whether or not it is active, or "".
func projectVenv(c rule.Command) string {
	for _, dir := range []string{string(c.Dir), projectDir(c), c.Dir.Above(".git")} {
		for _, name := range []string{".venv", "venv", "env", ".env"} {
			if dir != "" && c.Dir.IsFile(dir, name, "pyvenv.cfg") {
				return c.Dir.Path(dir, name)
			}
		}
	}
	return ""
}

// activateCommand returns the command that activates a virtual environment.
func activateCommand(c rule.Command, venv string) []string {
	return []string{"source", c.Dir.Relative(filepath.Join(venv, "bin", "activate"))}
}

// installedNames returns the normalized names of the modules and the distributions in a virtual environment.
func installedNames(c rule.Command, venv string) []string {
	var names []string
	for _, python := range c.Dir.List(filepath.Join(venv, "lib")) {
		for _, entry := range c.Dir.List(filepath.Join(venv, "lib", python, "site-packages")) {
			// An entry is a module such as six.py, a package, or metadata such as six-1.16.0.dist-info.
			name, _, _ := strings.Cut(strings.TrimSuffix(entry, ".py"), "-")
			names = append(names, pyproject.Normalize(name))
		}
	}
	return names
}

// projectVenvHas reports whether the project has a virtual environment in which a module is installed.
func projectVenvHas(c rule.Command, module string) bool {
	venv := projectVenv(c)
	return venv != "" && slices.Contains(installedNames(c, venv), pyproject.Normalize(module))
}

// projectVenvWith returns the project's virtual environment if that has a program, or else "".
func projectVenvWith(c rule.Command, program string) string {
	venv := projectVenv(c)
	if venv == "" || !c.Dir.IsProgram(venv, "bin", program) {
		return ""
	}
	return venv
}

// lacksPip reports whether a command's virtual environment, or else the project's, is one that uv made without pip.
func lacksPip(c rule.Command) bool {
	venv := cmp.Or(projectVenv(c), activeVenv(c))
	isFromUV := venv != "" && strings.Contains(c.Dir.Read(venv, "pyvenv.cfg"), "\nuv = ")
	return isFromUV && !slices.Contains(installedNames(c, venv), "pip")
}
