// Package golang has the checks and the repair rules for the go command.
//
// Start at [Plugin]. The checks are in checks.go. The rules are listed in rules.go, and their longer fixes are in
// fixes.go. words.go has those for a command that is written as for another tool, and environment.go those for go's
// variables. The ones that edit a source are in edits.go and imports.go.
package golang

import (
	"path/filepath"
	"slices"
	"strings"

	"copsh/internal/copilot/rule"
	"copsh/internal/plaintext"
	"copsh/internal/sys/probe"
)

// Plugin returns what copsh knows of Go.
func Plugin() rule.Plugin {
	const (
		verbs = "build run test mod get install fmt vet generate list env version doc work tool clean fix"
		flags = "-race -cover -coverprofile -count -run -bench -benchmem -timeout -tags -ldflags " +
			"-gcflags -trimpath -short -json -failfast"
	)
	return rule.Plugin{
		Name:     "go",
		Programs: []string{"go", "gofmt"},
		Subcommands: []rule.Subcommands{
			{After: "go", Words: strings.Fields(verbs)},
			{After: "go mod", Words: strings.Fields("tidy init download vendor edit graph verify why")},
			{After: "go work", Words: strings.Fields("init use sync edit vendor")},
			{After: "go -", Words: strings.Fields(flags)},
		},
		Projects: []rule.Project{{Kind: "Go", Markers: []string{"go.mod", "go.work"}}},
		Watched:  []string{"go.mod", "go.sum", "go.work"},
		Version:  func(c rule.Command) string { return probe.NameWithVersion("go", goVersion(c)) },
		Outline:  outline,
		Describe: describe,
		Checks:   checks(),
		Complete: completions().Complete,
		Rules:    slices.Concat(wordRules(), environmentRules(), rules()),
	}
}

func goVersion(c rule.Command) string { return probe.Version(c, "go", "version") }

// outline returns the modules that go.mod requires. It leaves out those with a comment, such as "// indirect".
func outline(c rule.Command) (scripts, dependencies []string) {
	text := c.Dir.Read(moduleDir(c), "go.mod")
	return nil, plaintext.AllMatches(`(?m)^(?:require)?[ \t]+(\S+) v\S+\s*$`, text)
}

// describe tells a model of the module and its programs.
func describe(c rule.Command) []rule.Fact {
	dir := rule.ProjectDir(c, "go.mod", "go.work")
	if dir == "" {
		return nil
	}
	var programs []string
	for _, name := range rule.NamesIn(c.Dir.In(dir).In("cmd"), "/") {
		programs = append(programs, "./cmd/"+name)
	}
	return []rule.Fact{
		rule.ProjectFact(c, "Go", dir),
		rule.NewFact("Module", plaintext.FirstMatch(`(?m)^module\s+(\S+)`, c.Dir.Read(dir, "go.mod"))),
		rule.NewFact("Programs", programs...),
	}
}

// moduleDir returns the nearest directory upwards that has a go.mod, or "".
func moduleDir(c rule.Command) string { return c.Dir.Above("go.mod") }

func isGoFile(path string) bool { return filepath.Ext(path) == ".go" }

// namedFiles returns the Go files among a command's arguments.
func namedFiles(c rule.Command) []string {
	var files []string
	for _, arg := range c.Objects() {
		if isGoFile(arg) {
			files = append(files, arg)
		}
	}
	return files
}

// firstTarget returns the first package or file that a command names, or "." if it names none.
func firstTarget(c rule.Command) string {
	targets := c.Objects()
	if len(targets) == 0 {
		return "."
	}
	return targets[0]
}
