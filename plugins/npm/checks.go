package npm

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"copsh/internal/copilot/rule"
	"copsh/internal/plaintext"
	"copsh/internal/sys/probe"
	"copsh/internal/sys/versions"
	"copsh/internal/sys/workdir"
)

func runsScript(c rule.Command) bool { return script(c) != "" }

func usesProject(c rule.Command) bool { return runsScript(c) || installs(c) }

var checks = []rule.Check{
	{Name: "package.json", Matters: usesProject, Required: true, Run: checkManifest},
	{Name: "node", Matters: usesProject, Required: true, Run: checkEngine},
	{Name: ".nvmrc", Matters: usesProject, Required: true, Run: checkNvmrc},
	{Name: "npm", Run: func(c rule.Command) rule.Finding {
		name := "npm"
		if c.Is(strings.Fields(managers)...) {
			name = filepath.Base(c.Args[0])
		}
		return rule.CheckInstalled(c, name, "install it", "--version")
	}},
	{Name: "lockfile", Matters: installs, Run: checkLockfile},
	{Name: "node_modules", Matters: runsScript, Required: true, Run: checkModules},
	{Name: "dependencies", Matters: runsScript, Run: checkFresh},
	{Name: "port", Matters: func(c rule.Command) bool { return runsScript(c) || c.Is("npx", "node", "vite", "next", "nodemon") }, Run: checkPort},
}

func checkManifest(c rule.Command) rule.Finding {
	switch p := governing(c); {
	case p.err != nil:
		return rule.Fail("package.json cannot be read", p.err.Error())
	case p.Dir != "":
		return rule.Pass("found " + c.Dir.Relative(filepath.Join(p.Dir, "package.json")))
	case installs(c) && len(c.Objects()) > 0:
		return rule.Finding{}
	}
	return rule.Fail("there is no package.json here or above", "change to the project's directory")
}

func nodeVersion(c rule.Command) string {
	if probe.IsShimmed(c, "node", ".node-version", ".nvmrc", "package.json") {
		return ""
	}
	return probe.Version(c, "node", "--version")
}

// satisfies compares the version of node with a range that a source asks for.
func satisfies(c rule.Command, wanted, source, hint string) rule.Finding {
	allowed, isRange := versions.ParseNPM(wanted)
	if !isRange {
		return rule.Fail(source+" is not a range of versions: "+wanted, "correct it")
	}
	has := nodeVersion(c)
	version, isKnown := versions.Parse(has)
	switch {
	case !isKnown:
		return rule.Pass("the version of node is not known; " + source + " asks for " + wanted)
	case !allowed.Allows(version):
		return rule.Fail("node is "+has+", and "+source+" asks for "+wanted, hint)
	}
	return rule.Pass("node " + has + " meets " + source + " (" + wanted + ")")
}

func checkEngine(c rule.Command) rule.Finding {
	wanted := strings.TrimSpace(table(governing(c).Engines)["node"])
	if wanted == "" || c.Which("node") == "" {
		return rule.CheckInstalled(c, "node", "install Node.js", "--version")
	}
	return satisfies(c, wanted, "engines.node", "switch to such a version")
}

// releases are the code names that nvm accepts after lts/.
var releases = [][2]string{{"fermium", "14"}, {"gallium", "16"}, {"hydrogen", "18"}, {"iron", "20"}, {"jod", "22"}, {"krypton", "24"}}

func checkNvmrc(c rule.Command) rule.Finding {
	dir := c.Dir.Above(".nvmrc")
	if dir == "" || c.Which("node") == "" {
		return rule.Finding{}
	}
	wanted := strings.ToLower(plaintext.FirstMatch(`(?m)^\s*([^\s#=]+)\s*(?:#.*)?$`, c.Dir.Read(dir, ".nvmrc")))
	for _, release := range releases {
		if wanted == "lts/"+release[0] {
			wanted = release[1]
		}
	}
	// An alias such as lts/* means what nvm has fetched.
	if plaintext.FirstMatch(`^v?(\d)`, wanted) == "" {
		return rule.Finding{}
	}
	return satisfies(c, wanted, ".nvmrc", "run nvm use")
}

func checkLockfile(c rule.Command) rule.Finding {
	typed, p := filepath.Base(c.Arg(0)), governing(c)
	switch path, manager := p.lock(typed); {
	case p.Dir == "":
		return rule.Finding{}
	case path == "" && c.Is("npm") && c.HasVerb("ci"):
		return rule.Fail("there is no package-lock.json", "run npm install")
	case path == "":
		return rule.Pass("there is none yet")
	case c.Is(strings.Fields(managers)...) && manager != typed:
		return rule.Fail("this project uses "+manager+" ("+filepath.Base(path)+")", "use "+manager+" in place of "+typed)
	default:
		return rule.Pass("found " + c.Dir.Relative(path))
	}
}

func checkModules(c rule.Command) rule.Finding {
	switch p := governing(c); {
	case !p.usable():
		return rule.Finding{}
	case p.locate("") != "":
		return rule.Pass("found " + c.Dir.Relative(p.locate("")))
	case len(p.absent()) == 0:
		return rule.Pass("none is needed")
	default:
		return rule.Fail("node_modules is missing", "run "+p.manager(c)+" install")
	}
}

func modified(path string) (t time.Time) {
	if info, err := os.Stat(path); err == nil {
		t = info.ModTime()
	}
	return t
}

func checkFresh(c rule.Command) rule.Finding {
	p := governing(c)
	if !p.usable() || p.locate("") == "" || len(p.dependencies()) == 0 {
		return rule.Finding{}
	}
	stale := func(why string) rule.Finding {
		return rule.Fail("the dependencies are stale: "+why, "run "+p.manager(c)+" install")
	}
	// An empty directory is a mount point, for a container that installs its own.
	if absent := p.absent(); len(absent) > 0 && len(c.Dir.List(p.locate(""))) > 0 {
		return stale(absent[0] + " is not installed")
	}
	// Each manager leaves a file when it installs, within a moment of the lockfile.
	const moment = 2 * time.Second
	installed := modified(
		cmp.Or(p.locate(".package-lock.json"), p.locate(".modules.yaml"), p.locate(".yarn-integrity"), p.locate(".yarn-state.yml"), p.locate("")),
	)
	if lock, _ := p.lock(p.manager(c)); modified(lock).After(installed.Add(moment)) && filepath.Base(lock) != "package.json" {
		return stale(filepath.Base(lock) + " has changed since they were installed")
	}
	if modified(filepath.Join(p.Dir, "package.json")).After(installed) {
		for name, wanted := range p.dependencies() {
			has, _ := read(c, p.locate(name)).Version.(string)
			version, isKnown := versions.Parse(has)
			allowed, isRange := versions.ParseNPM(wanted)
			if isRange && isKnown && p.locate(name) != "" && !version.IsPreRelease() && !allowed.Allows(version) {
				return stale("package.json asks for other versions")
			}
		}
	}
	return rule.Pass("they are installed")
}

func checkPort(c rule.Command) rule.Finding {
	p, name := governing(c), script(c)
	text, dir := strings.Join(c.Args, " "), c.Dir
	if name != "" {
		scripts := table(p.Scripts)
		if text, dir = scripts[name], workdir.Dir(p.Dir); text == "" {
			return rule.Finding{}
		}
		text = cmp.Or(scripts[plaintext.FirstMatch(`^(?:npm run|pnpm(?: run)?|yarn(?: run)?) (\S+)$`, text)], text)
		text = strings.Join(append([]string{text}, c.Args[slices.Index(c.Args, name)+1:]...), " ")
	}
	usual := probe.Usual(text)
	entry := plaintext.FirstMatch(`\b(?:node|nodemon|tsx|ts-node)\s(?:\S+\s)*?([\w./-]+\.[cm]?[jt]s)\b`, text)
	own := 0
	if entry != "" {
		own = probe.PortInSource(c, c.Dir.Read(string(dir), entry))
	} else if usual != 0 && strings.Contains(text, "vite") {
		own = probe.Number(plaintext.FirstMatch(`\bport:\s*(\d+)`, c.Dir.Read(string(dir), "vite.config.js")+c.Dir.Read(string(dir), "vite.config.ts")))
	}
	kind, _, _ := strings.Cut(name, ":")
	if usual == 0 && own == 0 && !slices.Contains([]string{"dev", "start", "serve", "server"}, kind) {
		return rule.Finding{}
	}
	// The servers whose usual port is this one obey PORT, and read it from .env too.
	const commonest = 3000
	if usual = cmp.Or(usual, commonest); usual == commonest && own == 0 {
		usual = cmp.Or(probe.Number(c.Getenv("PORT")), probe.Number(plaintext.FirstMatch(`(?m)^\s*(?:export )?PORT\s*=\s*["']?(\d+)`, c.Dir.Read(string(dir), ".env"))), usual)
	}
	return rule.CheckPorts(c, cmp.Or(probe.PortIn(" "+text), own, usual))
}
