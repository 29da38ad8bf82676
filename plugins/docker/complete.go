package docker

import (
	_ "embed" // for subcommands.txt
	"path/filepath"
	"slices"

	"go.yaml.in/yaml/v3"

	"copsh/internal/copilot/rule"
	"copsh/internal/sys/cmdline"
	"copsh/plugins/internal/complete"
)

//go:embed subcommands.txt
var describedSubcommands string

func completions() complete.Table {
	const (
		ownOptions  = "-f --file -p --project-name --env-file --project-directory --progress --ansi --parallel"
		verbOptions = "-e --env -u --user --workdir --index --name --entrypoint --tail --since --until --timeout " +
			"--scale --build-arg --pull --format --status --signal --wait-timeout --rmi"
		takeServices = "up|down|build|logs|ps|pull|push|restart|start|stop|config|top|images|create|pause|unpause|" +
			"watch|rm|kill|stats|events|wait"
	)
	return complete.Table{
		{Option: ownOptions, After: "compose"},
		{Option: "--profile", After: "compose ...", Offer: offerProfiles},
		{Option: "--attach --no-attach --exit-code-from", After: "compose up ...", Offer: offerServices},
		{Option: verbOptions, After: "compose * ..."},
		{Option: "-w -v --volume -p --publish -l --label", After: "compose run|exec ..."},
		{Option: "-n", After: "compose logs ..."},
		{Option: "-t", After: "compose up|down|stop|restart ..."},
		{After: "compose " + takeServices + " ..., compose run|exec|port|attach", Offer: offerServices},
		{After: "...", Offer: complete.Subcommands(describedSubcommands)},
	}
}

// completeCommand completes docker-compose as docker compose.
func completeCommand(c rule.Command) cmdline.Choices {
	if c.Is("docker-compose") {
		c.Args = slices.Concat([]string{"docker", "compose"}, c.Args[1:])
	}
	return completions().Complete(c)
}

// readWithIncludes reads a command's compose files, and the local ones that those include. It ignores errors, since a
// file with a mistake may still name its services.
func readWithIncludes(c rule.Command) composeFile {
	const maxFiles = 30
	file, _ := readComposeFile(c)
	paths := findComposeFiles(c)
	for i := 0; i < len(paths) && file.services != nil; i++ {
		for _, included := range includedFiles(c.Dir.Read(paths[i])) {
			path := c.Dir.In(filepath.Dir(paths[i])).Path(included)
			if len(paths) < maxFiles && !slices.Contains(paths, path) {
				paths = append(paths, path)
				_ = file.merge(c.Dir.Read(path))
			}
		}
	}
	return file
}

// includedFiles returns the paths that a compose file includes. Each is a string, or a table with one path or more.
func includedFiles(text string) (paths []string) {
	var content struct{ Include []any }
	if yaml.Unmarshal([]byte(text), &content) != nil {
		return nil
	}
	for _, item := range content.Include {
		if table, isTable := item.(map[string]any); isTable {
			item = table["path"]
		}
		paths = append(paths, complete.Strings(item)...)
	}
	return paths
}

func offerServices(p complete.Place) (list complete.List) {
	file := readWithIncludes(p.Command)
	for _, name := range file.serviceNames() {
		description := "service"
		if s := file.services[name]; s.image != "" {
			description = s.image
		} else if s.buildDir != "" {
			description = "built from " + s.buildDir
		}
		list = append(list, complete.Names(description, name)...)
	}
	return list
}

// offerProfiles finds the profiles, with the services of each.
func offerProfiles(p complete.Place) complete.List {
	file := readWithIncludes(p.Command)
	services := map[string]string{}
	for _, name := range file.serviceNames() {
		for _, profile := range file.services[name].profiles {
			services[profile] += " " + name
		}
	}
	return complete.Labelled("adds", complete.Sorted(services))
}
