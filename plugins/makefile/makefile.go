// Package makefile is the plugin for make, and for the tools around it: configure, CMake and ninja. It reads a
// makefile as text and never runs make, because even `make -n` may run a makefile's commands.
//
// Start at [Plugin]. The rules for make are in arguments.go, targets.go, missing.go and recipes.go, and those for CMake
// in cmake.go and cmakewords.go. Each has examples in plugins/testdata/make.txt. reader.go finds a makefile's targets,
// and complete.go offers them, and those of just and Task, for Tab.
package makefile

import (
	"cmp"
	"slices"

	"copsh/internal/copilot/rule"
	"copsh/internal/sys/workdir"
)

// Plugin returns what copsh knows of make.
func Plugin() rule.Plugin {
	return rule.Plugin{
		Name:          "make",
		Programs:      []string{"make", "gmake", "cmake", "ninja", "ctest"},
		Watched:       append([]string{"CMakeLists.txt"}, makefileNames()...),
		Outline:       outline,
		Describe:      describe,
		Complete:      completions().Complete,
		AlsoCompletes: []string{"just", "task"},
		Rules: slices.Concat(argumentRules(), targetRules(), missingMakefileRules(), recipeRules(), cmakeWordRules(),
			cmakeRules()),
	}
}

// makefileNames are the files that make looks for, in its own order.
func makefileNames() []string {
	return []string{"GNUmakefile", "makefile", "Makefile"}
}

// outline gives the targets of the makefile in a command's directory as the project's scripts. The command may be any
// program, so its -C and -f do not count.
func outline(c rule.Command) (scripts, dependencies []string) {
	m := makefile{dir: c.Dir, name: c.Dir.FirstOf(makefileNames()...)}
	return m.targets(), nil
}

// makefile is the file that a make command reads.
type makefile struct {
	dir  workdir.Dir // the directory that make works in
	name string      // the file's path from there, or "" if there is none
}

// findMakefile returns the makefile of a make command, following its options -C and -f.
func findMakefile(c rule.Command) makefile {
	dir := c.Dir.In(c.Value("-C", "--directory"))
	name := cmp.Or(c.Value("-f", "--file"), dir.FirstOf(makefileNames()...))
	return makefile{dir: dir, name: name}
}

func (m makefile) exists() bool { return m.name != "" }

func (m makefile) text() string { return m.dir.Read(m.name) }

// targets returns the names of the targets of the makefile and of the files that it includes, in their order.
func (m makefile) targets() (names []string) {
	for _, found := range readTargets(m.dir, m.name) {
		names = append(names, found.name)
	}
	return names
}
