package docker

import (
	"path/filepath"
	"slices"
	"strings"

	"copsh/internal/copilot/rule"
)

// beforeVerb returns the line with options for Compose itself.
func beforeVerb(f rule.Failure, options ...string) rule.Lines {
	return f.Inserting(composeIndex(f.Command), options...)
}

func otherDockerfile(f rule.Failure) (lines rule.Lines) {
	if f.Has("-f", "--file") {
		return nil
	}
	for _, path := range f.Dir.Below(func(path string) bool { return strings.Contains(strings.ToLower(filepath.Base(path)), "dockerfile") }) {
		if filepath.Base(path) == "Dockerfile" && filepath.Base(filepath.Dir(path)) != "docker" {
			lines = append(lines, f.Replacing(".", filepath.Dir(path))...)
		}
		lines = append(lines, f.Flagging("-f", path)...)
	}
	return lines
}

var rules = []rule.Rule{
	{
		Name: "daemon down", On: programs, Says: `Cannot connect to the Docker daemon|failed to connect to the docker API`,
		Cause: "the Docker daemon is not running", Why: "start it",
		Fix: func(f rule.Failure) rule.Lines {
			if start := starting(f.Command); start != nil && f.Which("dockerd")+f.Which("colima")+f.Dir.FirstOf("/Applications/Docker.app") != "" {
				return f.After(start...)
			}
			return nil
		},
	},
	{
		Name: "no daemon there", On: programs,
		Says:  `(?:Cannot connect to the Docker daemon|failed to connect to the docker API) at (\S+?)[.;] `,
		Cause: "no Docker daemon answers at $1",
	},
	{
		Name: "socket closed to the user", On: programs, Says: `permission denied while trying to connect to the [dD]ocker`,
		Cause: "you are not in the group docker", Why: "run it as root",
		Fix: func(f rule.Failure) rule.Lines {
			return rule.When(f.Shell.IsCommandWord("sudo"), f.Inserting(0, "sudo"))
		},
	},
	{
		Name: "compose as a plugin", On: "docker-compose", Cause: "Compose is a subcommand of docker now", Why: "write it so",
		Fix: func(f rule.Failure) rule.Lines {
			return rule.When(f.NotFound() && hasComposePlugin(f.Command), f.Splicing(0, 1, "docker", "compose"))
		},
	},
	{
		Name: "compose as a program", On: "docker", Verbs: "compose",
		Says:  `unknown command: docker compose|'compose' is not a docker command|unknown (?:shorthand )?flag`,
		Cause: "the compose plugin is not installed", Why: "use the program",
		Fix: func(f rule.Failure) rule.Lines {
			return rule.When(f.Arg(1) == "compose" && !hasComposePlugin(f.Command) && f.Shell.IsCommandWord("docker-compose"), f.Splicing(0, 2, "docker-compose"))
		},
	},
	{
		Name: "compose left out", On: "docker", Verbs: "up down", Says: `unknown|not a docker command`,
		Cause: "that is a subcommand of docker compose", Why: "add compose",
		Fix: func(f rule.Failure) rule.Lines {
			return rule.When(f.Dir.Above(composeNames...) != "", f.Inserting(1, "compose"))
		},
	},
	{
		Name: "docker's word for it", On: "docker", Says: `unknown command|not a docker command`,
		Cause: "docker has another word for that", Why: "use it",
		Fix: func(f rule.Failure) rule.Lines {
			words := map[string]string{"ls": "ps", "list": "ps", "containers": "ps", "volumes": "volume ls", "networks": "network ls"}[f.Verb()]
			return rule.When(words != "", f.Replacing(f.Verb(), strings.Fields(words)...))
		},
	},
	{
		Name: "build without a context", On: "docker", Says: `build['"] requires (?:exactly )?1 argument`,
		Cause: "build needs a directory", Why: "take this one",
		Fix: func(f rule.Failure) rule.Lines {
			return rule.When(!f.Has(".") && (f.Dir.Exists("Dockerfile") || f.Has("-f", "--file")), f.Adding("."))
		},
	},
	{
		Name: "Dockerfile as the context", On: "docker", Verbs: "build",
		Says:  `context must be a directory|not a directory|path "\S+" not found`,
		Cause: "build takes a directory, and the file with -f", Why: "give both",
		Fix: func(f rule.Failure) rule.Lines {
			last := f.Args[len(f.Args)-1]
			return rule.When(f.Dir.IsFile(last), f.Splicing(len(f.Args)-1, len(f.Args), "-f", last, filepath.Dir(last)))
		},
	},
	{
		Name: "Dockerfile elsewhere", On: "docker", Verbs: "build", Says: `Dockerfile: no such file|Cannot locate specified Dockerfile`,
		Cause: "there is no Dockerfile here", Why: "name the one that there is", Fix: otherDockerfile,
	},
	{
		Name: "capitals in an image's name", On: "docker", Says: `repository name (?:\(\S+\) )?must be lowercase`,
		Cause: "an image's name has to be in lower case", Why: "write it so",
		Fix: func(f rule.Failure) rule.Lines {
			for _, arg := range f.Objects() {
				name, tag, tagged := strings.Cut(arg, ":")
				if name != strings.ToLower(name) && !strings.Contains(name, "=") && !f.Dir.Exists(name) &&
					strings.Contains(f.Output, name) {
					return f.Replacing(arg, strings.ToLower(name)+rule.Either(tagged, ":", "")+tag)
				}
			}
			return nil
		},
	},
	{
		Name: "exec without a command", On: "docker", Says: `exec['"] requires at least 2 arguments`,
		Cause: "exec needs a command to run", Why: "start a shell",
		Fix: func(f rule.Failure) rule.Lines {
			return rule.When(len(f.Objects()) == 1, f.With(f.Args[0], "exec", "-it", f.Args[len(f.Args)-1], "sh"))
		},
	},
	{
		Name: "no terminal", On: "docker", Says: `input device is not a TTY|stdin is not a terminal`,
		Cause: "-t needs a terminal, and the input is none", Why: "do without",
		Fix: func(f rule.Failure) rule.Lines {
			return slices.Concat(f.Replacing("-it", "-i"), f.Replacing("-ti", "-i"), f.Replacing("-t"))
		},
	},
	{
		Name: "container's name taken", On: "docker", Verbs: "run", Says: `container name "/?(\w[\w.-]*)" is already in use`,
		Cause: "there is a container $1 already", Why: "start that one, or replace it",
		Fix: func(f rule.Failure) rule.Lines {
			return append(f.With(f.Args[0], "start", f.Match[1]), f.After(f.Args[0], "rm", "-f", f.Match[1])...)
		},
	},
	{
		Name: "container stopped", On: "docker", Verbs: "exec", Says: `(?i)container \S+ is not running`,
		Cause: "the container is not running", Why: "start it first",
		Fix: func(f rule.Failure) rule.Lines {
			return rule.When(!f.Has("-e", "-u", "-w", "--env", "--user", "--workdir"), f.After(f.Args[0], "start", append(f.Objects(), "")[0]))
		},
	},
	{
		Name: "misspelt container", On: "docker", Says: `No such container: (\S+)`, Cause: "there is no container $1", Guess: true,
		Fix: func(f rule.Failure) rule.Lines {
			var names []string
			for _, one := range running(f.Command) {
				names = append(names, strings.TrimPrefix(append(one.Names, "")[0], "/"))
			}
			return f.Correcting(f.Match[1], names)
		},
	},
	{
		Name: "compose file with another name", On: programs, Says: `no configuration file provided`,
		Cause: "Compose does not know the file's name", Why: "name it",
		Fix: func(f rule.Failure) (lines rule.Lines) {
			for _, name := range f.Dir.List(".") {
				if strings.Contains(name, "compose") && slices.Contains([]string{".yml", ".yaml"}, filepath.Ext(name)) {
					lines = append(lines, beforeVerb(f, "-f", name)...)
				}
			}
			return lines
		},
	},
	{
		Name: "compose file elsewhere", On: programs, Says: `no configuration file provided`,
		Cause: "there is no compose file here", Why: "run it where there is one",
		Fix: rule.Elsewhere(composeNames...),
	},
	{
		Name: "file after the subcommand", On: programs, Says: `unknown shorthand flag: 'f'|unknown flag: --file`,
		Cause: "-f comes before Compose's subcommand", Why: "move it",
		Fix: func(f rule.Failure) rule.Lines {
			verb, at := composeIndex(f.Command), f.Index("-f", "--file")
			if verb < 0 || at < verb || !f.Dir.IsFile(f.Arg(at+1)) {
				return nil
			}
			return f.With(slices.Concat(f.Args[:verb], f.Args[at:at+2], f.Args[verb:at], f.Args[at+2:])...)
		},
	},
	{
		Name: "misspelt service", On: programs, Says: `(?i)no such service: "?([\w.-]+)`, Cause: "there is no service $1", Guess: true,
		Fix: func(f rule.Failure) rule.Lines {
			file, _ := readCompose(f.Command)
			return f.Correcting(f.Match[1], file.services())
		},
	},
}
