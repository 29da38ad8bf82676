package npm

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"
	"time"

	"copsh/internal/copilot/rule"
	"copsh/internal/plaintext"
	"copsh/internal/sys/probe"
	"copsh/internal/sys/versions"
)

var checks = []rule.Check{
	{Name: "package.json", Matters: usesProject, Required: true, Run: checkManifest},
	{Name: "node", Matters: usesProject, Required: true, Run: checkEngine},
	{Name: ".nvmrc", Matters: usesProject, Required: true, Run: checkNvmrc},
	{Name: "npm", Run: checkManager},
	{Name: "lockfile", Matters: installs, Run: checkLockfile},
	{Name: "node_modules", Matters: runsScript, Required: true, Run: checkModules},
	{Name: "dependencies", Matters: runsScript, Run: checkDependencies},
	{Name: "port", Matters: mayStartServer, Run: checkPort},
}

func usesProject(c rule.Command) bool { return runsScript(c) || installs(c) }

func checkManifest(c rule.Command) rule.Finding {
	p := findProject(c)
	switch {
	case p.err != nil:
		return rule.Fail("package.json cannot be read", p.err.Error())
	case p.dir != "":
		return rule.Pass("found " + c.Dir.Relative(filepath.Join(p.dir, "package.json")))
	case installs(c) && len(c.Objects()) > 0:
		// Installing a named package makes a package.json.
		return rule.Finding{}
	}
	return rule.Fail("there is no package.json here or above", "change to the project's directory")
}

// nodeVersion returns the version of the node that would run, or "". It is not known where a version manager chooses
// one for the directory.
func nodeVersion(c rule.Command) string {
	if probe.IsShimmed(c, "node", ".node-version", ".nvmrc", "package.json") {
		return ""
	}
	return probe.Version(c, "node", "--version")
}

// checkNodeVersion compares the version of node with a range. The source says who asks for that, such as ".nvmrc".
func checkNodeVersion(c rule.Command, wanted, source, hint string) rule.Finding {
	allowed, isRange := versions.ParseNPM(wanted)
	if !isRange {
		return rule.Fail(source+" is not a range of versions: "+wanted, "correct it")
	}
	actual := nodeVersion(c)
	version, isKnown := versions.Parse(actual)
	switch {
	case !isKnown:
		return rule.Pass("the version of node is not known; " + source + " asks for " + wanted)
	case !allowed.Allows(version):
		return rule.Fail("node is "+actual+", and "+source+" asks for "+wanted, hint)
	}
	return rule.Pass("node " + actual + " meets " + source + " (" + wanted + ")")
}

// checkEngine checks that node is installed, in a version that package.json allows.
func checkEngine(c rule.Command) rule.Finding {
	engines := stringMap(findProject(c).Engines)
	wanted := strings.TrimSpace(engines["node"])
	if wanted == "" || c.Which("node") == "" {
		return rule.CheckInstalled(c, "node", "install Node.js", "--version")
	}
	return checkNodeVersion(c, wanted, "engines.node", "switch to such a version")
}

// ltsReleases are the code names that nvm accepts after lts/.
var ltsReleases = []struct{ name, version string }{
	{name: "fermium", version: "14"},
	{name: "gallium", version: "16"},
	{name: "hydrogen", version: "18"},
	{name: "iron", version: "20"},
	{name: "jod", version: "22"},
	{name: "krypton", version: "24"},
}

func checkNvmrc(c rule.Command) rule.Finding {
	dir := c.Dir.Above(".nvmrc")
	if dir == "" || c.Which("node") == "" {
		return rule.Finding{}
	}
	const wordOnItsLine = `(?m)^\s*([^\s#=]+)\s*(?:#.*)?$`
	wanted := strings.ToLower(plaintext.FirstMatch(wordOnItsLine, c.Dir.Read(dir, ".nvmrc")))
	for _, release := range ltsReleases {
		if wanted == "lts/"+release.name {
			wanted = release.version
		}
	}
	// Any other alias, such as lts/*, depends on what nvm has downloaded, and so cannot be checked.
	if plaintext.FirstMatch(`^v?(\d)`, wanted) == "" {
		return rule.Finding{}
	}
	return checkNodeVersion(c, wanted, ".nvmrc", "run nvm use")
}

func checkManager(c rule.Command) rule.Finding {
	return rule.CheckInstalled(c, typedManager(c), "install it", "--version")
}

// checkLockfile checks that the project belongs to the package manager that was typed, and that npm ci has a lockfile.
func checkLockfile(c rule.Command) rule.Finding {
	p := findProject(c)
	if p.dir == "" {
		return rule.Finding{}
	}
	typed := filepath.Base(c.Arg(0))
	lock := p.findLockfile(typed)
	switch {
	case lock.path == "" && c.Is("npm") && c.HasVerb("ci"):
		return rule.Fail("there is no package-lock.json", "run npm install")
	case lock.path == "":
		return rule.Pass("there is none yet")
	case isManager(c) && lock.manager != typed:
		message := "this project uses " + lock.manager + " (" + filepath.Base(lock.path) + ")"
		return rule.Fail(message, "use "+lock.manager+" in place of "+typed)
	}
	return rule.Pass("found " + c.Dir.Relative(lock.path))
}

func checkModules(c rule.Command) rule.Finding {
	p := findProject(c)
	if !p.isValid() {
		return rule.Finding{}
	}
	if dir := p.modulesDir(); dir != "" {
		return rule.Pass("found " + c.Dir.Relative(dir))
	}
	if len(p.missingDependencies()) == 0 {
		return rule.Pass("none is needed")
	}
	return rule.Fail("node_modules is missing", "run "+p.manager(c)+" install")
}

// checkDependencies checks that an existing node_modules is up to date.
func checkDependencies(c rule.Command) rule.Finding {
	p := findProject(c)
	if !p.isValid() || p.modulesDir() == "" || len(p.dependencies()) == 0 {
		return rule.Finding{}
	}
	if reason := whyStale(c, p); reason != "" {
		return rule.Fail("the dependencies are stale: "+reason, "run "+p.manager(c)+" install")
	}
	return rule.Pass("they are installed")
}

// whyStale returns the reason why the dependencies have to be installed again, or "".
func whyStale(c rule.Command, p project) string {
	// An empty node_modules is taken for a mount point, where a container installs its own.
	missing := p.missingDependencies()
	if len(missing) > 0 && len(c.Dir.List(p.modulesDir())) > 0 {
		return missing[0] + " is not installed"
	}

	// An installation may write the lockfile a little after node_modules.
	const tolerance = 2 * time.Second
	installed := installTime(p)
	lock := p.findLockfile(p.manager(c))
	lockName := filepath.Base(lock.path)
	if lockName != "package.json" && modTime(lock.path).After(installed.Add(tolerance)) {
		return lockName + " has changed since they were installed"
	}

	manifestIsNewer := modTime(filepath.Join(p.dir, "package.json")).After(installed)
	if manifestIsNewer && hasWrongVersion(c, p) {
		return "package.json asks for other versions"
	}
	return ""
}

// installTime returns when the dependencies were last installed. Each manager leaves a file in node_modules then.
func installTime(p project) time.Time {
	return modTime(cmp.Or(
		p.findInModules(".package-lock.json"),
		p.findInModules(".modules.yaml"),
		p.findInModules(".yarn-integrity"),
		p.findInModules(".yarn-state.yml"),
		p.modulesDir(),
	))
}

// modTime returns when a file was last changed, or the zero time if there is no such file.
func modTime(path string) time.Time {
	info, err := os.Stat(path)
	if err != nil {
		return time.Time{}
	}
	return info.ModTime()
}

// hasWrongVersion reports whether an installed dependency is outside the range that package.json asks for.
// Pre-releases are not judged, nor are dependencies given as a path or a URL.
func hasWrongVersion(c rule.Command, p project) bool {
	for name, wanted := range p.dependencies() {
		dir := p.findInModules(name)
		if dir == "" {
			continue
		}
		actual, _ := readProject(c, dir).Version.(string)
		version, isKnown := versions.Parse(actual)
		allowed, isRange := versions.ParseNPM(wanted)
		if isRange && isKnown && !version.IsPreRelease() && !allowed.Allows(version) {
			return true
		}
	}
	return false
}
