// Package docker has the checks and the repair rules for Docker and Compose.
//
// Start at [Plugin]. The checks are in checks.go. The rules are in rules.go, arguments.go, images.go, containers.go and
// services.go. They use daemon.go, which finds the daemon and asks it about containers, start.go, which knows how to
// start it, compose.go, which reads Compose's arguments, and composefile.go, which reads its files.
package docker

import (
	"slices"
	"strings"

	"copsh/internal/copilot/rule"
	"copsh/plugins/internal/connection"
)

// programs are Docker's commands, in the form that a rule's On takes.
const programs = "docker docker-compose"

// daemonVerbs are the subcommands of docker that need the daemon.
func daemonVerbs() []string {
	return []string{
		"run", "ps", "build", "images", "exec", "logs", "pull", "push", "start", "stop", "restart", "inspect", "tag",
		"cp", "stats", "info", "volume", "network", "container", "image", "system", "create", "attach", "commit",
		"load", "save", "top", "rm", "rmi", "kill",
	}
}

// Plugin returns what copsh knows of Docker.
func Plugin() rule.Plugin {
	return rule.Plugin{
		Name:        "docker",
		Programs:    strings.Fields(programs),
		Subcommands: subcommands(),
		Projects: []rule.Project{
			{Kind: "Docker", Markers: []string{"Dockerfile", "Containerfile"}},
			{Kind: "Compose", Markers: composeFileNames()},
		},
		Watched:  slices.Concat([]string{"Dockerfile"}, composeFileNames(), overrideFileNames()),
		Describe: describe,
		Checks:   checks(),
		Complete: completeCommand,
		Rules:    connection.Guard(rules(), argumentRules(), imageRules(), containerRules(), composeRules()),
		Risks:    risks(),
		Targets:  targets,
	}
}

// describe tells a model of the Dockerfile and of Compose's services.
func describe(c rule.Command) []rule.Fact {
	var facts []rule.Fact
	if dir := rule.ProjectDir(c, "Dockerfile", "Containerfile"); dir != "" {
		facts = append(facts, rule.ProjectFact(c, "Docker image", dir))
	}
	if dir := rule.ProjectDir(c, composeFileNames()...); dir != "" {
		file, _ := readComposeFile(c) // a file with a mistake may still name its services
		services := rule.NewFact("Services, for `docker compose`", file.serviceNames()...)
		facts = append(facts, rule.ProjectFact(c, "Docker Compose", dir), services)
	}
	return facts
}
