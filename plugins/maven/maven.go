// Package maven has the checks and the repair rules for Maven and its wrapper script.
//
// Start at [Plugin]. pom.go reads pom.xml and its modules, with xml.go, and checks.go has the checks. The rules for
// phases and goals are in goals.go, with options.go. Those for modules, profiles and tests are in modules.go, and the
// rest in build.go.
package maven

import (
	"slices"
	"strings"

	"copsh/internal/copilot/rule"
	"copsh/plugins/internal/jvm"
)

// programs are Maven's commands, in the form that a rule's On takes.
const programs = "mvn mvnw"

// Plugin returns what copsh knows of Maven.
func Plugin() rule.Plugin {
	words := strings.Fields(commonPhases + " " + commonGoals)
	return rule.Plugin{
		Name:        "maven",
		Programs:    strings.Fields(programs),
		Subcommands: []rule.Subcommands{{After: "mvn", Words: words}, {After: "mvnw", Words: words}},
		Projects:    []rule.Project{{Kind: "Maven", Markers: []string{"pom.xml"}}},
		Watched:     []string{"pom.xml", ".mvn/maven.config", ".mvn/wrapper/maven-wrapper.properties"},
		Version:     jvm.Version,
		Outline:     outline,
		Describe:    describe,
		Checks:      checks(),
		Complete:    completions().Complete,
		Rules:       slices.Concat(jvm.Maven().Rules(), goalRules(), moduleRules(), buildRules()),
		Risks:       risks(),
	}
}

func nearestPOM(c rule.Command) pom {
	dir := rule.ProjectDir(c, "pom.xml")
	if dir == "" {
		return pom{}
	}
	return readPOM(c.Dir.Path(dir, "pom.xml"))
}

func outline(c rule.Command) (scripts, dependencies []string) {
	return nil, nearestPOM(c).elements["dependencies/dependency/artifactId"]
}

func describe(c rule.Command) []rule.Fact {
	facts := jvm.Maven().Describe(c)
	if facts == nil {
		return nil
	}
	p := nearestPOM(c)
	return append(facts,
		rule.NewFact("Modules", p.allModules()...),
		rule.NewFact("Profiles, for -P", p.profileNames()...),
		rule.NewFact("Maven plugins", p.pluginNames()...),
	)
}
