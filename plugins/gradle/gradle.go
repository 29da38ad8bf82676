// Package gradle has the checks and the repair rules for Gradle and its wrapper script.
//
// Start at [Plugin]. Gradle's files are programs, so project.go reads only what they plainly declare. checks.go has
// the checks. The rules for tasks and subprojects are in tasks.go, those for options in options.go, and the rest in
// build.go.
package gradle

import (
	"slices"
	"strings"

	"copsh/internal/copilot/rule"
	"copsh/plugins/internal/jvm"
)

// programs are Gradle's commands, in the form that a rule's On takes.
const programs = "gradle gradlew"

// Plugin returns what copsh knows of Gradle.
func Plugin() rule.Plugin {
	tool := jvm.Gradle()
	tasks := strings.Fields(commonTasks)
	settings := []string{"gradle.properties", "gradle/libs.versions.toml", wrapperSettings}
	return rule.Plugin{
		Name:        "gradle",
		Programs:    strings.Fields(programs),
		Subcommands: []rule.Subcommands{{After: "gradle", Words: tasks}, {After: "gradlew", Words: tasks}},
		Projects:    []rule.Project{{Kind: "Gradle", Markers: tool.Files}},
		Watched:     slices.Concat(tool.Files, settings),
		Version:     jvm.Version,
		Outline:     outline,
		Describe:    describe,
		Checks:      checks(),
		Complete:    completions().Complete,
		Rules:       slices.Concat(tool.Rules(), taskRules(), optionRules(), buildRules()),
		Risks:       risks(),
	}
}

func outline(c rule.Command) (tasks, dependencies []string) {
	b := findBuild(c)
	return b.tasksOf(""), b.dependencies()
}

func describe(c rule.Command) []rule.Fact {
	facts := jvm.Gradle().Describe(c)
	if facts == nil {
		return nil
	}
	b := findBuild(c)
	return append(facts,
		rule.NewFact("Subprojects", b.subprojects()...),
		rule.NewFact("Its own tasks", b.tasksOf("")...),
	)
}
