// Package npm knows Node projects, and npm, pnpm and yarn.
package npm

import (
	"bytes"
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"copsh/internal/fix"
)

// Checks and Rules are what the plugin offers.
var (
	Checks = []fix.Check{checkInstalled}
	Rules  = []fix.Rule{missingScript, notInstalled}
)

type manifest struct {
	Scripts         map[string]any
	Dependencies    map[string]any
	DevDependencies map[string]any
}

// project reads the package.json that governs a command. dir is "" if there is none.
func project(c fix.Command) (m manifest, dir string, err error) {
	if dir = c.Above("package.json"); dir == "" {
		return m, "", nil
	}
	content, err := os.ReadFile(filepath.Join(dir, "package.json"))
	if err == nil {
		err = json.Unmarshal(bytes.TrimPrefix(content, []byte("\ufeff")), &m)
	}
	return m, dir, err
}

// elsewhere are the options that point a package manager at another project.
var elsewhere = []string{"--prefix", "-C", "--dir", "--cwd", "-w", "--workspace", "--filter", "-g", "--global"}

// script returns the script that a command runs, or "".
func script(c fix.Command, m manifest) string {
	var words []string
	for _, arg := range c.Args[1:] {
		if option, _, _ := strings.Cut(arg, "="); slices.Contains(elsewhere, option) {
			return ""
		} else if !strings.HasPrefix(arg, "-") {
			words = append(words, arg)
		}
	}
	switch words = append(words, "", ""); {
	case words[0] == "run" || words[0] == "run-script":
		return words[1]
	case words[0] == "test" || words[0] == "start" || !c.Is("npm") && words[0] != "install" && m.Scripts[words[0]] != nil:
		return words[0]
	}
	return ""
}

func isManager(c fix.Command) bool { return c.Is("npm", "pnpm", "yarn") }

// lacksModules reports whether a project needs packages and has none. Node also looks in the directories above,
// where a workspace keeps them, and Yarn's Plug'n'Play needs no node_modules.
func lacksModules(m manifest, dir string) bool {
	in := fix.Command{Dir: dir}
	return len(m.Dependencies)+len(m.DevDependencies) > 0 && in.Above("node_modules") == "" && in.Above(".pnp.cjs") == ""
}

func checkInstalled(c fix.Command) []fix.Warning {
	if !isManager(c) {
		return nil
	}
	switch m, dir, err := project(c); {
	case script(c, m) == "":
		return nil
	case dir == "":
		return []fix.Warning{{Message: "there is no package.json here or above", Hint: "change to the project's directory"}}
	case err != nil:
		return []fix.Warning{{Message: "package.json cannot be read", Hint: err.Error()}}
	case lacksModules(m, dir):
		return []fix.Warning{{Message: "node_modules is missing", Hint: "run " + filepath.Base(c.Args[0]) + " install"}}
	}
	return nil
}

func missingScript(f fix.Failure) *fix.Diagnosis {
	if !isManager(f.Command) {
		return nil
	}
	m, _, _ := project(f.Command)
	if unknown := f.Says(`Unknown command: "(.+)"`); unknown != nil && m.Scripts[unknown[1]] != nil {
		return fix.Because(unknown[1]+" is a script", "npm runs scripts with run", f.Inserting(1, "run"))
	}
	name := script(f.Command, m)
	if name == "" || m.Scripts == nil || m.Scripts[name] != nil {
		return nil
	}
	var lines []string
	for _, near := range fix.Nearest(name, slices.Sorted(maps.Keys(m.Scripts))) {
		lines = append(lines, f.Replacing(name, near))
	}
	return fix.Because("package.json has no script "+name, "the script with the nearest name", lines...)
}

func notInstalled(f fix.Failure) *fix.Diagnosis {
	if !isManager(f.Command) {
		return nil
	}
	m, dir, _ := project(f.Command)
	missing := f.Status == 127 || f.Says(`not found|Cannot find (module|package)`) != nil
	if !missing || m.Scripts[script(f.Command, m)] == nil || !lacksModules(m, dir) {
		return nil
	}
	return fix.Because("the dependencies are not installed", "install them first", f.After(f.Args[0], "install"))
}
