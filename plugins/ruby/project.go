package ruby

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"copsh/internal/copilot/rule"
	"copsh/internal/plaintext"
	"copsh/internal/sys/workdir"
)

// projectDir returns the directory of the project that a command runs in, or else the command's own.
func projectDir(c rule.Command) workdir.Dir {
	return c.Dir.In(c.Dir.Above("Gemfile", "gems.rb", "Rakefile"))
}

func hasGemfile(c rule.Command) bool { return c.Dir.Above("Gemfile", "gems.rb") != "" }

func isRails(c rule.Command) bool { return projectDir(c).IsFile("config/application.rb") }

// declaredGems returns the gems that the Gemfile names.
func declaredGems(c rule.Command) []string {
	dir := projectDir(c)
	return plaintext.AllMatches(`(?m)^[ \t]*gem[ (]+["']([\w.-]+)`, dir.Read("Gemfile")+dir.Read("gems.rb"))
}

// bundledGems returns the gems that the Gemfile names, and those that they depend on.
func bundledGems(c rule.Command) []string {
	locked := plaintext.AllMatches(`(?m)^    ([\w.-]+) \(`, projectDir(c).Read("Gemfile.lock"))
	return append(declaredGems(c), locked...)
}

// isBundled reports whether the bundle has the gem that a library or a program is likely to be from.
func isBundled(c rule.Command, name string) bool {
	simplify := strings.NewReplacer("_", "", "-", "", "/", "").Replace
	first, _, _ := strings.Cut(name, "/")
	return slices.ContainsFunc(bundledGems(c), func(gem string) bool {
		return simplify(gem) == simplify(first) || simplify(gem) == simplify(name) || gem == name+"-rails"
	})
}

// taskSources returns the text of the Rakefile and of the project's other files of tasks.
func taskSources(c rule.Command) []string {
	dir := projectDir(c)
	sources := []string{dir.Read("Rakefile")}
	for _, folder := range []string{"lib/tasks", "rakelib", "tasks"} {
		for _, path := range dir.In(folder).Below(func(path string) bool { return filepath.Ext(path) == ".rake" }) {
			sources = append(sources, dir.Read(folder, path))
		}
	}
	return sources
}

// task is one of Rake's, with the text of the desc on the line above it.
type task struct{ name, description string }

// tasks returns the names of a project's own tasks.
func tasks(c rule.Command) (names []string) {
	for _, found := range readTasks(c) {
		names = append(names, found.name)
	}
	return names
}

// readTasks returns a project's own tasks. A namespace is taken to hold what is indented below it.
func readTasks(c rule.Command) (found []task) {
	definition := regexp.MustCompile(`(?m)^(?:[ \t]*desc[ (]+["'](.*)["']\)?\s*\n)?` +
		`([ \t]*)(namespace|task|multitask)[ (]+(?::?["']([\w:-]+)|:?(\w+))`)
	type namespace struct {
		prefix string
		depth  int
	}
	for _, source := range taskSources(c) {
		open := []namespace{{depth: -1}}
		for _, match := range definition.FindAllStringSubmatch(source, -1) {
			depth := len(match[2])
			for open[len(open)-1].depth >= depth {
				open = open[:len(open)-1]
			}
			name := open[len(open)-1].prefix + match[4] + match[5]
			if match[3] == "namespace" {
				open = append(open, namespace{prefix: name + ":", depth: depth})
			} else {
				found = append(found, task{name: name, description: match[1]})
			}
		}
	}
	return found
}

// describe tells a model of the framework, the test runner and the tasks.
func describe(c rule.Command) []rule.Fact {
	found := rule.ProjectDir(c, "Gemfile", "gems.rb", "Rakefile")
	if found == "" {
		return nil
	}
	testRunner := ""
	switch {
	case c.Dir.IsDir(found, "spec"):
		testRunner = "rspec"
	case c.Dir.IsDir(found, "test"):
		testRunner = rule.Either(isRails(c), "bin/rails test", "rake test")
	}
	return []rule.Fact{
		rule.ProjectFact(c, rule.Either(isRails(c), "Ruby, Rails", "Ruby"), found),
		rule.NewFact("Package manager", rule.Either(hasGemfile(c), "bundler", "")),
		rule.NewFact("Tests are run by", testRunner),
		rule.NewFact("Rake tasks", tasks(c)...),
	}
}
