package answer

import (
	"slices"
	"testing"

	"copsh/interp/parse"

	"copsh/internal/dev/harness"
)

func known(name string) bool {
	return slices.Contains([]string{"du", "ls", "cd", "make", "pwd", "cp", "git", "cat", "echo", "npm"}, name)
}

// answers has the commands that are to be found in each answer.
var answers = map[string][]string{
	"Use this.\n```sh\ndu -sh .\n```":                                {"du -sh ."},
	"Run du -sh . there, or `ls`.":                                   nil,
	"```python\nprint(1)\n```\n```Bash\r\nls\r\n```":                 {"ls"},
	"1. First:\n   ```\n   cd a\n   make\n   ```":                    {"cd a\nmake"},
	"```console\n$ pwd\n/home\n$ ls \\\n -l\n```\n```sh\nrm -rf ":    {"pwd\nls \\\n -l"},
	"Fix: ```bash\n#!/bin/sh\n# List them\nbrew install jq\n```":     {"brew install jq"},
	"````sh\ncat <<'E'\n```\n# a\nE\n````\n~~~sh\nls\n~~~":           {"cat <<'E'\n```\n# a\nE", "ls"},
	"```\nerror: no such file\n```\n```\nfoo bar\n```":               nil,
	"```sh\nInstall the package first\n```\n```sh\nif then (\n```":   nil,
	"```sh\nmake sure that the file is there\n```":                   nil,
	"```sh\ncp <source> <target> x\n```\n```sh\ngit add <file>\n```": nil,
	"```sh\ncp `<your file>` x\n```":                                 nil,
	"```sh\nmake\necho `make (all`\n```":                             nil,
	"```sh\necho `pwd`\n```":                                         {"echo `pwd`"},
	"```sh\n# nothing\n```\n```sh\n1. ls\n```":                       nil,
	`{"cause": "x", "fixes": [{"command": "npm ci", "why": "ls"}]}`:  {"npm ci"},
	"Here:\n```json\n{\"Commands\": [\"ls\", \"ls\", \"pwd\"]}\n```": {"ls", "pwd"},
	"Sure!\n{\"fix\": \"`git pull`\"}":                               {"git pull"},
	`{"fix": "Reinstall it, and try again"}`:                         nil,
	"{\"fix\": \"Run:\\n```sh\\nls\\n```\"}":                         {"ls"},
	"Add this:\n```js\n{\"command\": \"ls\"}\n```":                   nil,
}

func TestCommands(t *testing.T) {
	for answer, want := range answers {
		if got := Commands(answer, known); !slices.Equal(got, want) {
			t.Errorf("%q: got %q", answer, got)
		}
	}
}

func TestAnExplanationInJSON(t *testing.T) {
	const answer = `{"error": "No module", "cause": "It is not installed.",
		"fix": "Install it.", "commands": ["npm ci"]}`
	const prose = "**Error:** No module\n**Cause:** It is not installed.\n**Fix:** Install it.\n```sh\nnpm ci\n```"
	harness.Equal(t, "prose", Prose(answer), prose)
	for _, text := range []string{
		answer,
		"Error: a\nCause: It is not installed.\nFix: b",
		"## Cause\n\nIt is not installed",
	} {
		harness.Equal(t, "cause", Cause(text), "It is not installed")
	}
}

func FuzzCommands(f *testing.F) {
	for answer := range answers {
		f.Add(answer)
	}
	f.Fuzz(func(t *testing.T, answer string) {
		for _, command := range Commands(Prose(answer)+answer, known) {
			if parse.Tree(command) == nil {
				t.Errorf("%q does not parse", command)
			}
		}
		for _, object := range Objects(answer) {
			harness.Contains(t, answer, string(object))
		}
	})
}
