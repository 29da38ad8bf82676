package shell_test

import (
	"testing"

	"copsh/internal/dev/harness"
)

// brokenProject is a project whose function add subtracts, so that its test fails.
type brokenProject struct {
	tool, test string
	// source is the file with the fault, and failure a part of what the test prints.
	source, failure string
	files           map[string]string
}

var brokenProjects = []brokenProject{
	{
		tool: "pytest", test: "pytest -q", source: "calc.py", failure: "assert -1 == 5",
		files: map[string]string{
			"calc.py":      "def add(a, b):\n    return a - b\n",
			"test_calc.py": "from calc import add\n\ndef test_add():\n    assert add(2, 3) == 5\n",
		},
	},
	{
		tool: "npm", test: "npm test", source: "calc.js", failure: "-1 !== 5",
		files: map[string]string{
			"package.json": `{"scripts": {"test": "node --test"}}`,
			"calc.js":      "exports.add = (a, b) => a - b;\n",
			"calc.test.js": "require('node:test')('add', () => " +
				"require('node:assert').strictEqual(require('./calc').add(2, 3), 5));\n",
		},
	},
	{
		tool: "cargo", test: "cargo test -q --lib", source: "src/lib.rs", failure: "left: -1",
		files: map[string]string{
			"Cargo.toml": "[package]\nname = \"calc\"\nversion = \"0.1.0\"\nedition = \"2021\"\n",
			"src/lib.rs": "pub fn add(a: i32, b: i32) -> i32 { a - b }\n" +
				"#[test]\nfn adds() { assert_eq!(add(2, 3), 5); }\n",
		},
	},
	{
		tool: "go", test: "go test -vet=off", source: "calc.go", failure: "got -1",
		files: map[string]string{
			"go.mod":  "module calc\n",
			"calc.go": "package calc\n\nfunc add(a, b int) int { return a - b }\n",
			"calc_test.go": "package calc\n\nimport \"testing\"\n\n" +
				"func TestAdd(t *testing.T) {\n\tif n := add(2, 3); n != 5 {\n\t\tt.Error(\"got\", n)\n\t}\n}\n",
		},
	},
}

func TestTheAgentMendsAFailingTestInTheSandbox(t *testing.T) {
	harness.Slow(t)
	for _, project := range brokenProjects {
		t.Run(project.tool, func(t *testing.T) {
			h := sandboxHome(t)
			h.AsRootIfOnlyRootHas(project.tool)
			// Go compiles its standard library into the sandbox's empty cache.
			h.Timeout *= 3
			h.Setenv("PYTHONDONTWRITEBYTECODE=1", "COPSH_MAX_AGENT_STEPS=100")
			for name, content := range project.files {
				h.Write("app/"+name, content)
			}
			h.Prepare("cd app && git add . && git commit -qm broken")
			told := script(t, h,
				run(project.test),
				act("read", "path", project.source),
				act("edit", "path", project.source, "old", "a - b", "new", "a + b"),
				run(project.test),
				run("git commit -qam mended"),
				done)

			r := sandboxed(h)
			harness.Equal(t, r.String(), r.Status, 0)
			harness.Contains(t, told(3), project.failure, "a - b")
			harness.Lacks(t, told(3), "→ exit status 0")
			harness.Contains(t, r.Stdout, project.test+" → exit status 0", "mended → exit status 0")
			harness.Contains(t, h.Prepare("git -C app show HEAD:"+project.source), "a + b")
		})
	}
}

func TestTheAgentsOwnActionsStayInTheSandbox(t *testing.T) {
	h := sandboxHome(t)
	h.Write("notes", "made-up-content\n")
	h.Write("app/cluster", "made-up-content\n")
	h.Write("app/hooks/pre-commit", "")
	h.Setenv("KUBECONFIG=" + h.Dir + "/app/cluster")
	h.Prepare("git -C app config core.hooksPath hooks")
	write := func(path string) string { return act("write", "path", path, "text", "new") }
	told := script(t, h, run("ln -s ../notes link"), act("read", "path", "link"), act("read", "path", "cluster"),
		write("link"), write("hooks/pre-commit"), write(".git/hooks/pre-push"), write("b.txt"), done)
	harness.Equal(t, "the status", sandboxed(h).Status, 0)
	harness.Lacks(t, told(8), "made-up-content")
	harness.Equal(t, "the files", h.Prepare("grep -rlx new ."), "./app/b.txt\n")
}
