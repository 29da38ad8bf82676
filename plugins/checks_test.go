package plugins_test

import (
	"encoding/json"
	"strconv"
	"strings"
	"testing"
	"time"

	"copsh/internal/copilot/plugin"
	"copsh/internal/copilot/rule"
	"copsh/internal/dev/harness"
	"copsh/internal/sys/probe"
)

// uninstalled sets up a Node project with a dependency that is not installed.
const uninstalled = `package '"scripts": {"build": "x"}, "dependencies": {"x": "^2"}'; `

// cargoIfUsed lists cargo as a needed tool if a script uses it. Perhaps only root can reach cargo, and the other cases
// should still run unprivileged.
func cargoIfUsed(script string) []string {
	if strings.Contains(strings.ToLower(script), "cargo") || strings.Contains(script, "crate") {
		return []string{"cargo"}
	}
	return nil
}

// countUnlessEmpty returns how many messages a case expects: one, or none if its message is empty.
func countUnlessEmpty(message string) int {
	if message == "" {
		return 0
	}
	return 1
}

// Each line gets the warning that starts with the given text, or none. %PORT is a port that is in use.
func TestWarnings(t *testing.T) {
	harness.Need(t, "git", "npm", "go", "python3", "docker", "yarn")
	const busy = "port %PORT is in use by "
	for i, c := range []struct{ setup, line, warning string }{
		{uninstalled, "npm run build", "node_modules is missing · run npm install"},
		{uninstalled + "put yarn.lock", "yarn build", "node_modules is missing · run yarn install"},
		{uninstalled + "put .pnp.cjs", "yarn build", ""},
		{uninstalled, "npm install", ""},
		{uninstalled, "npm run --help", ""},
		{uninstalled + "package '' other", "npm --prefix other test", ""},
		{uninstalled + "package '' node_modules/y", "npm test", "the dependencies are stale: x is not installed"},
		{uninstalled + "package '' node_modules/x; touch -d yesterday node_modules", "npm test",
			"the dependencies are stale: package.json asks"},
		{uninstalled + `put node_modules/x/package.json '{"version": "2.1.0"}'; touch -d yesterday node_modules`,
			"npm test", ""},
		{uninstalled + "mkdir -p node_modules/x; touch -d tomorrow package-lock.json", "npm test",
			"the dependencies are stale: package-lock.json has changed"},
		{`tool; package '"dependencies": {"stamper": "file:tool"}'; npm install -s`, "npm test", ""},
		{"package; put yarn.lock", "npm install", "this project uses yarn (yarn.lock) · use yarn in place of npm"},
		{"package; put yarn.lock; put package-lock.json", "npm install", ""},
		{"package; put yarn.lock", "npm install -g x", ""},
		{`package '"engines": {"node": "<4"}'`, "npm test", "node is "},
		{"", "npm test", "there is no package.json"},
		{"mkfifo package.json", "npm test", "package.json cannot be read · it is not a regular file"},

		{`package '"scripts": {"dev": "vite --port %PORT"}'`, "npm run dev", busy},
		{`package '"scripts": {"dev": "vite", "start": "npm run dev"}'`, "npm start -- --port=%PORT", busy},
		{`package '"scripts": {"dev": "next dev"}'`, "PORT=%PORT npm run dev", busy},
		{`package '"scripts": {"dev": "next dev"}'; put .env PORT=%PORT`, "npm run dev", busy},
		{`package '"scripts": {"build": "vite build"}'`, "PORT=%PORT npm run build", ""},
		{`put app.js 'app.listen(process.env.PORT || %PORT)'`, "node app.js", busy},
		{"", "python3 -m http.server %PORT", busy},
		{"", "python3 manage.py runserver 0.0.0.0:%PORT", busy},
		{"", "python3 client.py --port %PORT", ""},
		{`module; main_go . '// http.ListenAndServe(":%PORT", nil)'`, "go run .", busy},
		{"daemon 500 no", "docker run -dp 127.0.0.1:%PORT:80 alpine", busy},
		{"daemon 500 no", "docker run -p 1:%PORT alpine", ""},
		{"daemon 500 no; compose; echo '    ports: [\"${WEB:-1}:80\"]' >>compose.yaml; put .env WEB=%PORT; " +
			"stub docker-compose", "docker-compose up", busy},
		{"daemon 500 no; compose; echo '    ports: [{published: %PORT, target: 80}]' >>compose.yaml; " +
			"stub docker-compose", "docker-compose up -d", busy},
		{`daemon 500 no; put ~/containers '[{"Names": ["/old"], "Ports": [{"PublicPort": %PORT}]}]'`,
			"docker run -p %PORT:80 alpine", "port %PORT is in use by the container old"},
		{`daemon 500 no; compose; echo '    ports: ["%PORT:80"]' >>compose.yaml; stub docker-compose
			put ~/containers '[{"Names": ["/a"], "Ports": [{"PublicPort": %PORT}],
				"Labels": {"com.docker.compose.project.working_dir": "'$PWD'"}}]'`, "docker-compose up", ""},

		{"", "docker ps", "the Docker daemon is not running"},
		{"", "docker login", ""},
		{"", "DOCKER_HOST=ssh://elsewhere.invalid docker ps", ""},
		{"daemon 500 no", "docker build .", "there is no Dockerfile"},
		{"daemon 500 no; put web/Dockerfile", "docker build -t a web", ""},
		{"put compose.yaml 'services: ['; stub docker-compose", "docker-compose config",
			"compose.yaml cannot be read · line "},

		{"forked; ! git merge cart", "make", "there are merge conflicts in price"},
		{"forked; ! git merge cart; git update-index --index-version 4", "gcc a.c",
			"there are merge conflicts in price"},
		{"repo; sed -i '1s/.*/mine/' app.txt; git stash -q; top_changed; ! git stash pop", "make",
			"there are merge conflicts in app.txt"},
		{"forked; ! git merge cart", "git status", ""},
		{"forked; ! git merge cart; put price 15", "make", ""},
		{"", "git log", "this is not a git repository"},
		{"", "git clone x", ""},

		{"", "cargo build", "there is no Cargo.toml"},
		{"", "cargo new demo", ""},
		{"crate ''", "cargo build", ""},
		{"crate ''", "cargo build --locked", "Cargo.lock is missing"},
		{"", "go build", "there is no go.mod"},
		{"main_go .", "go run main.go", ""},

		{"venv", "python3 app.py", "the virtual environment .venv is not active · run source .venv/bin/activate"},
		{"venv", "pip install x", "the virtual environment .venv is not active"},
		{"venv", ".venv/bin/python app.py", ""},
		{"venv", "python3 -m venv other", ""},
		{"venv; setenv PATH=$PWD/.venv/bin:$PATH", "python3 app.py", ""},
		{"venv; setenv PATH=$PWD/.venv/bin:$PATH; put requirements.txt '# web' 'Shop.Kit>=1'", "python3 app.py",
			"the dependencies are stale: Shop.Kit"},
	} {
		t.Run(c.line, func(t *testing.T) {
			harness.Sample(t, i, 6)
			t.Parallel()
			held := holdPort(t)
			port := strings.NewReplacer("%PORT", held.number)
			h := project(t, port.Replace(c.setup), cargoIfUsed(c.setup+c.line)...)
			holder := held.passTo(t, h)
			var verdict struct{ Warnings []rule.Finding }
			r := inProject(h, "", "check", "--json", port.Replace(c.line))
			err := json.Unmarshal([]byte(r.Stdout), &verdict)
			if err != nil || len(verdict.Warnings) != countUnlessEmpty(c.warning) {
				t.Fatalf("after %s: %v", c.setup, r)
			}
			for _, w := range verdict.Warnings {
				harness.Contains(t, "\n"+w.Message+" · "+w.Hint, "\n"+port.Replace(c.warning))
				if c.warning == busy {
					harness.Contains(t, w.Message, "(pid "+strconv.Itoa(holder)+")")
				}
			}
		})
	}
}

func TestNobodyIsToldToInstallAPythonThatIsThere(t *testing.T) {
	harness.Need(t, "python3")
	inVenv := inProject(project(t, "venv; ln -s python .venv/bin/python3.99"), "", "check", "python3.99 app.py")
	harness.Contains(t, inVenv.Stdout, "the virtual environment .venv is not active")
	harness.Lacks(t, inVenv.Stdout, "install")

	otherName := inProject(project(t, ""), "", "check", "python3.99 app.py")
	harness.Contains(t, otherName.Stdout, "python3.99 is not installed · use python3, or install it")
}

func TestACheckThatHangsOrCrashesCostsOnlyItself(t *testing.T) {
	released := make(chan rule.Finding)
	defer close(released)
	run := func(within time.Duration, check func(rule.Command) rule.Finding) []plugin.Result {
		set := plugin.Set{{Checks: []rule.Check{{Name: "it", Run: check}}}}
		return set.Checks(rule.Command{Dir: "/"}, within, func(rule.Plugin, rule.Check) bool { return true })
	}
	harness.Equal(t, "results", len(run(time.Millisecond, func(rule.Command) rule.Finding { return <-released })), 0)
	harness.Contains(t, run(time.Minute, func(rule.Command) rule.Finding { panic("fault") })[0].Message, "has crashed")
}

func TestUsualPorts(t *testing.T) {
	for text, port := range map[string]int{
		"vite": 5173, "vite --host": 5173, "vite build": 0, "next dev": 3000, "next build": 0,
		"bundle exec jekyll serve": 4000, "flask --app shop run": 5000, "python3 -m uvicorn a:b": 8000,
		"webpack serve": 8080, "vitest": 0,
	} {
		harness.Equal(t, text, probe.DefaultPort(text), port)
	}
}

func TestValidate(t *testing.T) {
	harness.Need(t, "go", "docker")
	const (
		node   = "stub node 'echo v18.2.0'; "
		python = "stub python3 'echo Python 3.10.4'; "
		locked = "put Cargo.lock; stub rustc 'echo rustc 1.70.0'; "
	)
	for i, c := range []struct{ setup, problem string }{
		{node + `package '"engines": {"node": "^16.0.0 || >=18.1 <19"}'`, ""},
		{node + `package '"engines": {"node": "18.x"}'; put .nvmrc '# ours' v18`, ""},
		{node + `package '"engines": {"node": "14 - 17"}'`, "node is 18.2.0, and engines.node asks for 14 - 17"},
		{node + `package '"engines": {"node": "recent"}'`, "engines.node is not a range of versions: recent"},
		{node + `package '"engines": ["node"]'; put .nvmrc 'lts/*'`, ""},
		{node + "package; put .nvmrc $'\\xef\\xbb\\xbf18.3\\r'", "node is 18.2.0, and .nvmrc asks for 18.3"},
		{node + "package; put .nvmrc lts/Iron", ".nvmrc asks for 20"},
		{node + uninstalled, "node_modules is missing"},
		{node + "put package.json $'\\xef\\xbb\\xbf{}\\r'", ""},
		{python + `put pyproject.toml '[project]' 'requires-python = "~=3.9, !=3.10.3"'`, ""},
		{python + `put pyproject.toml '[project]' 'requires-python = ">=3.9,!=3.10.*"'`,
			"python is 3.10.4, and requires-python asks for >=3.9,!=3.10.*"},
		{python + `put pyproject.toml '[tool.poetry.dependencies]' 'python = "^3.11"'`, "asks for ^3.11"},
		{python + `put pyproject.toml '[project]' 'name = shop'`, "pyproject.toml cannot be read · line 2"},
		{python + `put setup.cfg '[options]' 'python_requires = <3.10'`, "python_requires asks for <3.10"},
		{python + `put setup.py 'setup(python_requires=">=3.12")'`, "python_requires asks for >=3.12"},
		{"module", ""},
		{"put go.mod 'module a' 'go 1.999'", "go.mod asks for 1.999"},
		{"put go.mod 'module a' 'go one'", "go.mod cannot be read"},
		{locked + `crate 'rust-version = "1.70"'`, ""},
		{locked + `crate 'rust-version = "1.100"'`, "rustc is 1.70.0, and rust-version asks for 1.100"},
		{locked + `crate $'rust-version.workspace = true\n[workspace.package]\nrust-version = "1.71"'`,
			"rust-version asks for 1.71"},
		{"crate ''", "Cargo.lock is missing"},
		{locked + "put Cargo.toml '[package'", "Cargo.toml cannot be read · line 1"},
		{"put Dockerfile", "the Docker daemon is not running"},
		{"compose; daemon 500 no", ""},
	} {
		t.Run("", func(t *testing.T) {
			harness.Sample(t, i, 6)
			t.Parallel()
			h := project(t, c.setup, cargoIfUsed(c.setup)...)
			r := inProject(h, "", "validate")
			harness.Contains(t, r.Stdout, c.problem)
			problems := countUnlessEmpty(c.problem)
			context := c.setup + "\n" + r.Stdout
			harness.Equal(t, context+"the status", r.Status, problems)
			harness.Equal(t, context+"the problems", strings.Count(r.Stdout, "✗"), problems)
			harness.Contains(t, inProject(h, "", "validate", "--json").Stdout,
				`],"ok":`+strconv.FormatBool(problems == 0))
		})
	}
}

func TestVersionsAreCachedUntilTheProgramChanges(t *testing.T) {
	h := project(t, "package")
	for _, version := range []string{"18.2.0", "20.11.1"} {
		h.Stub("node", "echo v"+version)
		for range 2 {
			harness.Contains(t, inProject(h, "", "validate").Stdout, "node "+version)
		}
	}
	harness.Equal(t, "what node was asked", h.Read("node.log"), "--version\n--version\n")
}

func TestChecksRunNoneOfAFoldersCode(t *testing.T) {
	harness.Slow(t)
	h := project(t, `repo; git config core.fsmonitor "$PWD/bin/node"
		for name in bin/{node,python3,go,rustc,cargo} .venv/bin/python3; do script $name 'touch ~/ran'; done
		put .venv/pyvenv.cfg 'version = 3.11.0'; put setup.py 'open("../ran", "w")'; put Makefile '$(shell touch ~/ran)'
		package '"engines": {"node": "1"}'; put .yarnrc 'yarn-path "./bin/node"'; module
		crate 'rust-version = "1.0"'; put rust-toolchain.toml '[toolchain]' "path = \"$PWD\""`,
		"git", "cargo", "yarn", "python3")
	for _, path := range []string{"$PATH", "bin:$PATH", "$PWD/bin:$PATH", "$PWD/.venv/bin:$PATH"} {
		inProject(h, "", "-c", "PATH="+path+`; copsh validate
			copsh check 'yarn test; cargo build; go build; python3 a.py; git status; make'
			copsh run 'true || yarn test || cargo build'
			echo "No rule to make target 'x'.  Stop" | copsh fix --status 2 --command 'make x'`)
		harness.Equal(t, "its code ran with "+path, h.Exists("ran"), false)
	}
}
