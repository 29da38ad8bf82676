// Package docker knows Docker and Compose.
package docker

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"copsh/internal/copilot/rule"
)

const programs = "docker docker-compose"

// Plugin returns what copsh knows of Docker.
func Plugin() rule.Plugin {
	return rule.Plugin{
		Name: "docker", Programs: strings.Fields(programs),
		Subcommands: []rule.Subcommands{
			{After: "docker", Words: strings.Fields(needDaemon + " compose login logout version context buildx")},
			{After: "docker compose", Words: strings.Fields(composeVerbs)}, {After: "docker-compose", Words: strings.Fields(composeVerbs)},
			{After: "docker container", Words: strings.Fields("ls run start stop restart exec logs inspect cp")},
			{After: "docker image", Words: strings.Fields("ls build pull push tag inspect history")},
			{After: "docker volume", Words: strings.Fields("ls create inspect")},
			{After: "docker network", Words: strings.Fields("ls create inspect connect")},
			{After: "docker system", Words: strings.Fields("df info events")},
			{After: "docker context", Words: strings.Fields("ls list use show create inspect")},
			{After: "docker --", Words: strings.Fields("--name --detach --interactive --tty --publish --volume --env --env-file --network " +
				"--entrypoint --workdir --user --rm --restart --platform --tag --file --build-arg " +
				"--no-cache --target --all --quiet --filter --format --follow --tail --build " +
				"--version")},
		},
		Projects: []rule.Project{
			{Kind: "Docker", Markers: []string{"Dockerfile", "Containerfile"}},
			{Kind: "Compose", Markers: composeNames},
		},
		Watched: append([]string{"Dockerfile"}, composeNames...),
		Checks: []rule.Check{
			{Name: "docker", Required: true, Run: func(c rule.Command) rule.Finding {
				return rule.CheckInstalled(c, "docker", "see docs.docker.com/get-docker", "--version")
			}},
			{Name: "daemon", Required: true, Run: checkDaemon, Matters: func(c rule.Command) bool {
				return c.Is("docker") && c.HasVerb(strings.Fields(needDaemon)...) ||
					composes(c) && !slices.Contains([]string{"config", "version", "convert"}, composeVerb(c))
			}},
			{
				Name:    "Dockerfile",
				Matters: func(c rule.Command) bool { return c.Is("docker") && c.HasVerb("build") },
				Run:     checkDockerfile,
			},
			{
				Name:    "compose plugin",
				Matters: func(c rule.Command) bool { return c.Is("docker") && c.HasVerb("compose") },
				Run:     checkComposePlugin,
			},
			{Name: "compose file", Required: true, Run: checkComposeFile, Matters: func(c rule.Command) bool {
				return composes(c) && slices.Contains([]string{"up", "build", "run", "config", "pull"}, composeVerb(c))
			}},
			{
				Name:    "port",
				Matters: func(c rule.Command) bool { return c.Is("docker") && c.HasVerb("run") || composeVerb(c) == "up" },
				Run:     checkPorts,
			},
		},
		Rules: rules,
	}
}

const needDaemon = "run ps build images exec logs pull push start stop restart inspect tag cp stats info volume network container image system " +
	"create attach commit load save top rm rmi kill"

func configDir(c rule.Command) string {
	return cmp.Or(c.Getenv("DOCKER_CONFIG"), c.Getenv("HOME")+"/.docker")
}

func checkDockerfile(c rule.Command) rule.Finding {
	context := "."
	if last := c.Arg(len(c.Args) - 1); c.Is("docker") && c.HasVerb("build") && (c.Dir.IsDir(last) || last == "-" || strings.Contains(last, "://")) {
		context = last
	}
	path := cmp.Or(c.Value("-f", "--file"), filepath.Join(context, cmp.Or(c.In(context).Dir.FirstOf("Dockerfile", "dockerfile"), "Dockerfile")))
	switch {
	case !(c.Is("docker") && c.HasVerb("build")) && !c.Dir.IsFile("Dockerfile"):
		return rule.Pass("there is none here")
	case !(c.Is("docker") && c.HasVerb("build")):
		return rule.Pass("found Dockerfile")
	case path == "-" || !c.Dir.IsDir(context):
		return rule.Finding{}
	case !c.Dir.IsFile(path):
		return rule.Fail("there is no "+path, "name one with -f")
	}
	return rule.Pass("found " + path)
}

// hasComposePlugin looks where the docker command does.
func hasComposePlugin(c rule.Command) bool {
	dirs := append(strings.Fields("/usr/local/lib/docker /usr/local/libexec/docker /usr/lib/docker /usr/libexec/docker"), configDir(c))
	return slices.ContainsFunc(dirs, func(dir string) bool { return c.Dir.IsProgram(dir, "cli-plugins", "docker-compose") }) ||
		strings.Contains(c.Dir.Read(configDir(c), "config.json"), "cliPluginsExtraDirs")
}

func checkComposePlugin(c rule.Command) rule.Finding {
	switch {
	case hasComposePlugin(c):
		return rule.Pass("it is installed")
	case c.Which("docker-compose") != "":
		return rule.Fail("the compose plugin is not installed", "use docker-compose")
	}
	return rule.Fail("the compose plugin is not installed", "see docs.docker.com/compose/install")
}
