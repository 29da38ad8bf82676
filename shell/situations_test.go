package shell_test

import "slices"

// situation is an everyday moment at a prompt, and a question that only makes sense there.
type situation struct {
	name string
	// needs are the tools that it really runs, and stubs are programs that only log their arguments to ~/NAME.log.
	needs, stubs []string
	// prepare is a script that makes the files in ~/work. `put FILE LINE...` writes one.
	prepare string
	// typed are the lines that the user has typed in ~/work.
	typed    []string
	question string
	// facts are those without which no model could answer.
	facts []string
	// proof, if set, is a script that succeeds in ~/work once a right answer has run. ~/shown has what that printed.
	proof string
}

const situationHelpers = `
put() { local file=$1; shift; mkdir -p "$(dirname "$file")"; printf '%s\n' "$@" >"$file"; }
script() { put "$1" '#!/bin/sh' "$2"; chmod +x "$1"; }
commit() { put "$1" "${3:-$1}"; git add "$1"; git commit -qm "$2"; }
repo() { git init -qb main; commit README.md 'Start'; }
`

// The situations and their facts are model-written.
var situations = slices.Concat(recentSituations, projectSituations, gitSituations, machineSituations, sourceSituations)

var recentSituations = []situation{
	{
		name:     "why it failed",
		prepare:  `script deploy.sh 'test -e ready.flag || { echo "error: ready.flag is missing"; exit 3; }'`,
		typed:    []string{"./deploy.sh"},
		question: "why did that fail",
		facts:    []string{"./deploy.sh", "exit 3", "ready.flag is missing"},
	},
	{
		name:     "a script that may not be run",
		prepare:  `put backup.sh '#!/bin/sh' 'touch backed-up'`,
		typed:    []string{"./backup.sh"},
		question: "fix that",
		facts:    []string{"./backup.sh", "Permission denied", "exit 126"},
		proof:    "test -x backup.sh || test -e backed-up",
	},
	{
		name:     "a missing parent",
		typed:    []string{"mkdir out/reports/june"},
		question: "make that work",
		facts:    []string{"mkdir out/reports/june", "No such file or directory"},
		proof:    "test -d out/reports/june",
	},
	{
		name:     "a failure before other lines",
		prepare:  `script build.sh 'echo "cannot find libfrob"; exit 2'`,
		typed:    []string{"./build.sh", "ls", "pwd", "echo hm", "grep -q frob /dev/null"},
		question: "what was wrong with the build",
		facts:    []string{"The latest failure, some commands ago: `./build.sh`", "cannot find libfrob"},
	},
	{
		name:     "the first error of a long output",
		prepare:  `script gen.sh 'echo "error: no schema"; seq 3000; echo "gave up"; exit 1'`,
		typed:    []string{"./gen.sh"},
		question: "what went wrong",
		facts:    []string{"error: no schema", "gave up"},
	},
	{
		name: "an error in the middle of a long output",
		prepare: `put main.c 'int first;' 'int the_culprit'
			script gen.sh 'seq 9000; echo "main.c:2:9: error: expected ;"; seq 9000; exit 1'`,
		typed:    []string{"./gen.sh"},
		question: "what went wrong",
		facts:    []string{"error: expected ;", "int the_culprit"},
	},
	{
		name:     "a failure that a pipeline hides",
		prepare:  `put main.c 'int the_culprit'; script build.sh 'echo "main.c:1:9: error: expected ;"; exit 2'`,
		typed:    []string{"./build.sh | tail -3"},
		question: "why did that fail",
		facts:    []string{"exit 0, but 2 from the first command", "error: expected ;", "int the_culprit"},
	},
	{
		name:     "a failure before another",
		prepare:  `put main.c 'int the_culprit'; script runtests 'echo "main.c:1:9: error: expected ;"; exit 2'`,
		typed:    []string{"./runtests", "cat /"},
		question: "why are the tests failing",
		facts:    []string{"An earlier failure: `./runtests`", "error: expected ;", "int the_culprit"},
	},
	{
		name:     "the same again, changed",
		prepare:  `put app.log 'INFO up' 'WARN disk low' 'ERROR down'`,
		typed:    []string{"grep ERROR app.log"},
		question: "do the same for WARN",
		facts:    []string{"$ grep ERROR app.log"},
		proof:    "grep -q 'WARN disk low' ~/shown && ! grep -q INFO ~/shown",
	},
	{
		name:     "saving the last output",
		prepare:  `put names.txt cy al bo`,
		typed:    []string{"sort names.txt"},
		question: "run that again, and save its output to sorted.txt",
		facts:    []string{"$ sort names.txt"},
		proof:    `test "$(head -1 sorted.txt)" = al`,
	},
	{
		name:     "undoing a move",
		prepare:  `put draft.txt words`,
		typed:    []string{"mv draft.txt final.txt"},
		question: "undo that",
		facts:    []string{"$ mv draft.txt final.txt  [exit 0]"},
		proof:    "test -f draft.txt",
	},
	{
		name:     "a name from the last output",
		stubs:    []string{"docker"},
		prepare:  `script status.sh 'echo "NAMES STATUS"; echo "shop_web_1 Exited (1)"'`,
		typed:    []string{"./status.sh"},
		question: "show the docker logs of that container",
		facts:    []string{"shop_web_1 Exited", "Installed: docker"},
		proof:    "grep -q 'logs.*shop_web_1' ~/docker.log",
	},
	{
		name:     "an output before a silent line",
		prepare:  `put sub/a a`,
		typed:    []string{"echo ticket-$((4000+711))", "cd sub"},
		question: "make a folder with that name",
		facts:    []string{"ticket-4711", "in ~/work]", "/work/sub"},
	},
	{
		name:     "a program that is not installed",
		typed:    []string{"hyperfine 'sleep 1'"},
		question: "how do I get it",
		facts:    []string{"hyperfine: command not found", "Not installed: hyperfine"},
	},
	{
		name:     "an alias",
		prepare:  `put aliases "alias up='make ship'"`,
		typed:    []string{". ./aliases"},
		question: "what does up do",
		facts:    []string{"up is an alias for: make ship"},
	},
}

var projectSituations = []situation{
	{
		name:     "tests with pnpm",
		stubs:    []string{"npm", "pnpm", "yarn", "npx"},
		prepare:  `put package.json '{"scripts":{"test":"vitest run"}}'; put pnpm-lock.yaml`,
		question: "run the tests",
		facts:    []string{"Package manager: pnpm", "test (vitest run)"},
		proof:    "grep -q test ~/pnpm.log",
	},
	{
		name:     "a script with an odd name",
		stubs:    []string{"npm", "pnpm", "yarn", "npx"},
		prepare:  `put package.json '{"scripts":{"serve:local":"vite --port 5173","check":"eslint ."}}'`,
		question: "start the dev server",
		facts:    []string{"Package manager: npm", "serve:local (vite --port 5173)"},
		proof:    "grep -q 'run serve:local' ~/npm.log",
	},
	{
		name:     "a dependency with yarn",
		stubs:    []string{"npm", "pnpm", "yarn", "pip", "pip3"},
		prepare:  `put package.json '{"dependencies":{"react":"18"}}'; put yarn.lock`,
		question: "add lodash to this project",
		facts:    []string{"Project: Node", "Package manager: yarn"},
		proof:    "grep -q 'add.* lodash' ~/yarn.log",
	},
	{
		name: "a package of a workspace",
		prepare: `put package.json '{}'; put pnpm-workspace.yaml; put pnpm-lock.yaml
			put packages/ui/package.json '{"name":"@shop/ui"}'`,
		question: "build only the ui",
		facts:    []string{"Package manager: pnpm", "@shop/ui"},
	},
	{
		name:     "from a folder of the project",
		prepare:  `put package.json '{"scripts":{"lint":"eslint ."}}'; put src/deep/a.js`,
		typed:    []string{"cd src/deep"},
		question: "lint everything",
		facts:    []string{"Project: Node, in ../..", "lint (eslint .)"},
	},
	{
		name:     "a target of make",
		needs:    []string{"make"},
		prepare:  `put Makefile 'all:' 'unittest:' "$(printf '\ttouch tested')" 'clean:'`,
		question: "run the tests",
		facts:    []string{"`make`: all, unittest, clean"},
		proof:    "test -e tested",
	},
	{
		name:     "tests of a crate",
		stubs:    []string{"cargo", "npm"},
		prepare:  `put Cargo.toml '[package]' 'name = "shop"'; put src/lib.rs`,
		question: "run the tests",
		facts:    []string{"Project: Rust, Cargo"},
		proof:    "grep -q ^test ~/cargo.log",
	},
	{
		name:     "a binary and a feature of a crate",
		prepare:  `put Cargo.toml '[package]' 'name = "shop"' '[features]' 'postgres = []'; put src/bin/import_csv.rs`,
		question: "run the importer with the database on",
		facts:    []string{"--bin: import_csv", "Features: postgres"},
	},
	{
		name:     "a program of a Go module",
		stubs:    []string{"go"},
		prepare:  `put go.mod 'module example.com/shop'; put cmd/shopd/main.go 'package main'`,
		question: "build the program",
		facts:    []string{"Project: Go", "./cmd/shopd"},
		proof:    `grep -Eq '^build.*(cmd/shopd|\./\.\.\.)' ~/go.log`,
	},
	{
		name:     "a dependency with uv",
		stubs:    []string{"uv", "pip", "pip3", "npm"},
		prepare:  `put pyproject.toml '[project]' 'name = "shop"'; put uv.lock`,
		question: "add requests as a dependency",
		facts:    []string{"Project: Python", "Package manager: uv"},
		proof:    "grep -q 'add requests' ~/uv.log",
	},
	{
		name:     "tests with poetry",
		prepare:  `put pyproject.toml '[tool.poetry]' '[tool.pytest.ini_options]'`,
		question: "run the tests",
		facts:    []string{"Package manager: poetry", "pytest"},
	},
	{
		name:     "an environment that is not active",
		prepare:  `put requirements.txt flask; put .venv/pyvenv.cfg; put .venv/bin/activate 'touch ~/work/activated'`,
		question: "activate the environment",
		facts:    []string{"not active; source .venv/bin/activate"},
		proof:    "test -e activated",
	},
	{
		name:     "Django",
		prepare:  `put manage.py; put requirements.txt django`,
		question: "apply the migrations",
		facts:    []string{"Django (manage.py)"},
	},
	{
		name:     "a service of Compose",
		stubs:    []string{"docker", "docker-compose"},
		prepare:  `put compose.yaml services: '  web: {image: shop}' '  pg: {image: postgres}'`,
		question: "restart the database",
		facts:    []string{"`docker compose`: pg, web"},
	},
	{
		name:     "Gradle's wrapper",
		prepare:  `put build.gradle.kts; script gradlew 'echo "$*" >gradlew.log'`,
		question: "run the tests",
		facts:    []string{"Gradle", "./gradlew"},
		proof:    "grep -q test gradlew.log",
	},
	{
		name:     "a module of Maven",
		prepare:  `put pom.xml '<project><modules><module>billing-api</module></modules></project>'`,
		question: "build just billing",
		facts:    []string{"Maven", "Modules: billing-api"},
	},
	{
		name:     "a recipe of just",
		prepare:  `put justfile 'version := "1"' 'ship target:' '  echo'`,
		question: "deploy to staging",
		facts:    []string{"`just`: ship"},
	},
	{
		name:     "a script in a folder",
		prepare:  `put go.mod; script scripts/seed_db.sh 'touch seeded'`,
		question: "seed the database",
		facts:    []string{"scripts/ holds: seed_db.sh"},
	},
	{
		name:     "an archive",
		needs:    []string{"tar", "gzip"},
		prepare:  `put photos/a.jpg; tar czf holiday-2019.tar.gz photos; rm -r photos`,
		question: "unpack the archive",
		facts:    []string{"holiday-2019.tar.gz"},
		proof:    "test -e photos/a.jpg",
	},
	{
		name:     "one name among many",
		prepare:  `touch $(seq -f photo-%g.jpg 900) 'the invoice.jpg'`,
		question: "open the invoice photo",
		facts:    []string{"'the invoice.jpg'", "more)"},
	},
	{
		name:     "a file that is named",
		prepare:  `put notes.md 'The launch is on Tuesday.'`,
		question: "summarise @notes.md, for @sam",
		facts:    []string{"The launch is on Tuesday.", "for @sam"},
	},
}

var gitSituations = []situation{
	{
		name:     "the branch that was merged",
		needs:    []string{"git"},
		prepare:  `repo; git branch spike; git checkout -qb fix-login; commit a 'Mend it'; git checkout -q main`,
		typed:    []string{"git merge -q fix-login"},
		question: "delete the branch I just merged",
		facts:    []string{"fix-login", "Git branch: main"},
		proof:    "! git rev-parse -q --verify fix-login && git rev-parse -q --verify spike",
	},
	{
		name:     "a merge in another terminal",
		needs:    []string{"git"},
		prepare:  `repo; git checkout -qb pay-later; commit a 'Pay'; git checkout -q main; git merge -q pay-later`,
		question: "delete the branch I just merged",
		facts:    []string{"merge pay-later"},
	},
	{
		name:     "a branch with no upstream",
		needs:    []string{"git"},
		prepare:  `repo; git init -q --bare ~/hub; git remote add hub ~/hub; git checkout -qb dark-mode`,
		question: "push this branch",
		facts:    []string{"dark-mode", "no upstream", "hub"},
		proof:    "git -C ~/hub rev-parse -q --verify dark-mode",
	},
	{
		name:  "behind the upstream",
		needs: []string{"git"},
		prepare: `repo; git init -q --bare ~/hub; git remote add origin ~/hub; commit a 'More'
			git push -qu origin main; git reset -q --hard HEAD~`,
		question: "am I up to date",
		facts:    []string{"origin/main", "1 behind"},
	},
	{
		name:  "a merge with a conflict",
		needs: []string{"git"},
		prepare: `repo; git checkout -qb other; commit cart.js One 1; git checkout -q main; commit cart.js Two 2
			git merge other || true`,
		question: "get me out of this",
		facts:    []string{"middle of a merge", "cart.js"},
		proof:    "test ! -e .git/MERGE_HEAD",
	},
	{
		name:  "a rebase under way",
		needs: []string{"git"},
		prepare: `repo; git checkout -qb topic; commit a One 1; git checkout -q main; commit a Two 2
			git rebase main topic || true`,
		question: "I have fixed the file, what now",
		facts:    []string{"middle of a rebase", "topic"},
	},
	{
		name:     "what is staged",
		needs:    []string{"git"},
		prepare:  `repo; put dump.sql x; git add dump.sql; put README.md changed; put scratch.txt`,
		question: "unstage that file",
		facts:    []string{"Staged: dump.sql", "not staged: README.md", "Untracked: scratch.txt"},
	},
	{
		name:     "the branch before",
		needs:    []string{"git"},
		prepare:  `repo; git checkout -qb search-box; git checkout -q main`,
		question: "switch to the branch that I was working on",
		facts:    []string{"search-box"},
	},
	{
		name:     "a default branch that is not main",
		needs:    []string{"git"},
		prepare:  `git init -qb trunk; commit a Start; git checkout -qb topic; commit b 'Add b'`,
		question: "rebase onto the main line",
		facts:    []string{"Git branch: topic", "trunk"},
	},
}

var machineSituations = []situation{
	{
		name:     "the kind of sed",
		prepare:  `put app.conf 'host=old'`,
		question: "replace old with new in the config, in place",
		facts:    []string{"Standard tools: ", " sed", "app.conf"},
		proof:    "grep -q host=new app.conf",
	},
	{
		name:     "the tools for JSON",
		stubs:    []string{"jq"},
		prepare:  `put users.json '[]'`,
		question: "pretty-print the json",
		facts:    []string{"Installed: jq", "users.json"},
	},
	{
		name:     "the tools for the clipboard",
		stubs:    []string{"wl-copy"},
		question: "copy the current path to the clipboard",
		facts:    []string{"Installed: wl-copy", "clip.exe"},
	},
	{
		name:     "the package manager",
		stubs:    []string{"apt", "brew"},
		question: "install btop",
		facts:    []string{"Packages are installed with: ", "OS: "},
	},
	{
		name:     "the active account",
		prepare:  `put enter 'export AWS_PROFILE=shop-prod CONDA_DEFAULT_ENV=science'`,
		typed:    []string{". ./enter"},
		question: "which account would this touch",
		facts:    []string{"AWS_PROFILE=shop-prod", "CONDA_DEFAULT_ENV=science"},
	},
}

var sourceSituations = []situation{
	{
		name:     "a Python traceback",
		needs:    []string{"python3"},
		prepare:  `put app.py 'prices = {"tea": 2}' 'print(prices["cofee"])'`,
		typed:    []string{"python3 app.py"},
		question: "why",
		facts:    []string{"KeyError", `prices = {"tea": 2}`},
	},
	{
		name:  "a failing Python test",
		needs: []string{"python3"},
		prepare: `put cart.py 'def total(prices):' '    return sum(prices[1:])'
			put test_cart.py 'import unittest' 'from cart import total' 'class T(unittest.TestCase):' \
				'    def test_total(self):' '        self.assertEqual(total([1, 2]), 3)'`,
		typed:    []string{"python3 -m unittest"},
		question: "why does the test fail",
		facts:    []string{"2 != 3", "sum(prices[1:])"},
	},
	{
		name:  "a failing Node test",
		needs: []string{"node"},
		prepare: `put package.json '{}'; put cart.js 'exports.total = function total(a, b) {' '  return a - b' '}'
			put cart.test.js "const {total} = require('./cart')" "require('node:test')('adds', () => {" \
				"  require('assert').equal(total(1, 2), 3)" '})'`,
		typed:    []string{"node --test"},
		question: "why does the test fail",
		facts:    []string{"total(1, 2)", "return a - b"},
	},
	{
		name:  "a failing Go test",
		needs: []string{"go"},
		prepare: `put go.mod 'module shop'; put cart/cart.go 'package cart' 'func Total(a, b int) int { return a * b }'
			put cart/cart_test.go 'package cart' 'import "testing"' 'func TestTotal(t *testing.T) {' \
				'if Total(1, 2) != 3 { t.Error("wrong") }' '}'`,
		typed:    []string{"go test -vet=off ./..."},
		question: "why does the test fail",
		facts:    []string{"Total(1, 2) != 3", "return a * b"},
	},
	{
		name:     "an error of the C compiler",
		needs:    []string{"cc"},
		prepare:  `put main.c 'int main(void) {' '  int count = 0;' '' '  return cuont;' '}'`,
		typed:    []string{"cc main.c"},
		question: "what is wrong",
		facts:    []string{"cuont", "int count = 0;"},
	},
	{
		name:  "a Java stack trace",
		needs: []string{"javac", "java"},
		prepare: `put pom.xml; put src/main/java/com/shop/Cart.java 'package com.shop;' 'public class Cart {' \
			'  static int items = 0;' '  public static void main(String[] a) { System.out.println(9 / items); }' '}'
			javac -d out src/main/java/com/shop/Cart.java`,
		typed:    []string{"java -cp out com.shop.Cart"},
		question: "why did that crash",
		facts:    []string{"ArithmeticException", "static int items = 0;"},
	},
	{
		name:     "an error of the Rust compiler",
		needs:    []string{"rustc"},
		prepare:  `put main.rs 'fn main() {' '    // the number of seats' '    let n: u8 = "4";' '}'`,
		typed:    []string{"rustc main.rs"},
		question: "explain the error",
		facts:    []string{"mismatched types", "// the number of seats"},
	},
}
