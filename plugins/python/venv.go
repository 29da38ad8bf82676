package python

import (
	"path/filepath"
	"slices"
	"strings"

	"copsh/internal/copilot/rule"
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

// normalizeName returns a distribution's name in the form that can be compared: Shop.Kit gives shop_kit.
func normalizeName(name string) string {
	return strings.NewReplacer("-", "_", ".", "_").Replace(strings.ToLower(name))
}

// installedNames returns the normalized names of the modules and the distributions in a virtual environment.
func installedNames(c rule.Command, venv string) []string {
	var names []string
	for _, python := range c.Dir.List(filepath.Join(venv, "lib")) {
		for _, entry := range c.Dir.List(filepath.Join(venv, "lib", python, "site-packages")) {
			// An entry is a module such as six.py, a package, or metadata such as six-1.16.0.dist-info.
			name, _, _ := strings.Cut(strings.TrimSuffix(entry, ".py"), "-")
			names = append(names, normalizeName(name))
		}
	}
	return names
}

// projectVenvHas reports whether the project has a virtual environment in which a module is installed.
func projectVenvHas(c rule.Command, module string) bool {
	venv := projectVenv(c)
	return venv != "" && slices.Contains(installedNames(c, venv), normalizeName(module))
}
