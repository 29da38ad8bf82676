// Package npm knows Node projects, and npm, pnpm and yarn.
package npm

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"copsh/internal/copilot/rule"
	"copsh/internal/sys/probe"
	"copsh/internal/sys/workdir"
)

const managers = "npm pnpm yarn"

// Plugin returns what copsh knows of Node.
func Plugin() rule.Plugin {
	return rule.Plugin{
		Name: "npm", Programs: strings.Fields(managers + " npx node"),
		Subcommands: []rule.Subcommands{
			{After: "npm", Words: strings.Fields("install run test start ci init update uninstall publish pack audit outdated link list ls " +
				"exec view version config cache login whoami")},
			{After: "node --", Words: strings.Fields("--version --watch --test --inspect --eval --check --require --import --env-file")},
			{After: "pnpm", Words: strings.Fields("install add run test start update remove exec dlx init publish outdated list why")},
			{After: "yarn", Words: strings.Fields("install add run test start upgrade remove init publish outdated list why workspace workspaces")},
		},
		Projects: []rule.Project{{Kind: "Node", Markers: []string{"package.json"}}},
		Watched:  []string{"package.json", "package-lock.json", "pnpm-lock.yaml", "yarn.lock", ".nvmrc"},
		Version:  func(c rule.Command) string { return probe.Named("node", nodeVersion(c)) },
		Outline: func(c rule.Command) (scripts, dependencies []string) {
			p := governing(c)
			return p.scripts(), slices.Sorted(maps.Keys(p.dependencies()))
		},
		Checks: checks,
		Rules:  slices.Concat(scriptRules, installRules, nodeRules),
	}
}

// project is a package.json. Its fields may have any type, since npm forgives most.
type project struct {
	Dir                                                   string `json:"-"` // "" if there is none
	Name, Scripts, Dependencies, DevDependencies, Engines any
	PackageManager, Version                               any
	err                                                   error
}

// table returns the entries of an object whose values are text.
func table(field any) map[string]string {
	entries := map[string]string{}
	object, _ := field.(map[string]any)
	for key, value := range object {
		if text, ok := value.(string); ok {
			entries[key] = text
		}
	}
	return entries
}

func read(c rule.Command, dir string) (p project) {
	text, err := c.Dir.Load(dir, "package.json")
	if err == nil {
		err = json.Unmarshal([]byte(text), &p)
	}
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		err = fmt.Errorf("line %d: %w", strings.Count(text[:max(syntax.Offset-1, 0)], "\n")+1, err)
	} else if _, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		err = errors.New("it has to hold one object")
	}
	p.Dir, p.err = dir, err
	return p
}

// governing reads the package.json that a command obeys.
func governing(c rule.Command) project {
	if dir := c.Value("--prefix", "-C", "--dir", "--cwd"); dir != "" && c.Is(strings.Fields(managers)...) {
		c = c.In(dir)
	}
	if dir := c.Dir.Above("package.json"); dir != "" {
		return read(c, dir)
	}
	return project{}
}

func (p project) usable() bool { return p.Dir != "" && p.err == nil }

func (p project) scripts() []string { return slices.Sorted(maps.Keys(table(p.Scripts))) }

func (p project) dependencies() map[string]string {
	all := table(p.Dependencies)
	maps.Copy(all, table(p.DevDependencies))
	return all
}

// locate returns where Node would find a path under node_modules, or "". A workspace keeps them further up.
func (p project) locate(path string) string {
	if dir := (rule.Command{Dir: workdir.Dir(p.Dir)}).Dir.Above(filepath.Join("node_modules", path)); dir != "" {
		return filepath.Join(dir, "node_modules", path)
	}
	return ""
}

// isPlugAndPlay reports whether Yarn does without node_modules here.
func (p project) isPlugAndPlay() bool {
	return rule.Command{Dir: workdir.Dir(p.Dir)}.Dir.Above(".pnp.cjs", ".pnp.js") != ""
}

// absent returns the dependencies that are not installed.
func (p project) absent() []string {
	if !p.usable() || p.isPlugAndPlay() {
		return nil
	}
	return slices.DeleteFunc(slices.Sorted(maps.Keys(p.dependencies())), func(name string) bool { return p.locate(name) != "" })
}

// lockfiles pairs each with its manager.
var lockfiles = [][2]string{
	{
		"package-lock.json",
		"npm",
	},
	{"npm-shrinkwrap.json", "npm"},
	{"pnpm-lock.yaml", "pnpm"},
	{"yarn.lock", "yarn"},
	{"bun.lock", "bun"},
	{"bun.lockb", "bun"},
}

// lock returns the project's lockfile and its manager. Of several, that of a preferred manager counts.
func (p project) lock(preferred string) (path, manager string) {
	in := rule.Command{Dir: workdir.Dir(p.Dir)}
	for top := in.Dir.Above(".git", "pnpm-workspace.yaml"); p.Dir != ""; in = in.In("..") {
		for _, kind := range lockfiles {
			if in.Dir.IsFile(kind[0]) && (path == "" || kind[1] == preferred && manager != preferred) {
				path, manager = in.Dir.Path(kind[0]), kind[1]
			}
		}
		if path != "" || top == "" || string(in.Dir) == top {
			break
		}
	}
	if named, ok := p.PackageManager.(string); ok && path == "" {
		if manager, _, _ = strings.Cut(named, "@"); slices.Contains(strings.Fields(managers+" bun"), manager) {
			return in.Dir.Path(p.Dir, "package.json"), manager
		}
		return "", ""
	}
	return path, manager
}

// manager returns the package manager to install with.
func (p project) manager(c rule.Command) string {
	typed := "npm"
	if c.Is(strings.Fields(managers)...) {
		typed = filepath.Base(c.Args[0])
	}
	if _, manager := p.lock(typed); manager != "" && c.Which(manager) != "" {
		return manager
	}
	return typed
}

// script returns the name of the script that a command runs, or "".
func script(c rule.Command) string {
	switch verb := c.Verb(); {
	case !c.Is(strings.Fields(managers)...) || c.Has("-w", "--workspace", "--workspaces", "-ws", "--filter", "-r", "--recursive", "-g", "--global"):
		return ""
	case verb == "run" || verb == "run-script":
		return append(c.Objects(), "")[0]
	case verb == "test" || verb == "start" || !c.Is("npm") && !slices.Contains(strings.Fields(ownVerbs), verb):
		return verb
	}
	return ""
}

// ownVerbs are the subcommands of pnpm and yarn. They take any other word for a script.
const ownVerbs = "install i ci add remove rm uninstall un update up upgrade upgrade-interactive init create dlx exec link unlink publish pack " +
	"outdated list ls why info view audit config cache store global workspace workspaces version login logout bin import set dedupe " +
	"prune rebuild env setup patch fetch licenses root node plugin"

func installs(c rule.Command) bool {
	return !c.Has("-g", "--global") && (c.Is(strings.Fields(managers)...) && c.HasVerb("install", "i", "ci", "add", "remove", "rm", "uninstall", "update", "up", "upgrade") || c.Is("yarn") && len(c.Args) == 1)
}
