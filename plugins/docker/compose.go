package docker

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"copsh/internal/config"
	"copsh/internal/copilot/rule"
)

var composeNames = []string{"compose.yaml", "compose.yml", "docker-compose.yaml", "docker-compose.yml"}

const composeVerbs = "up down build logs ps exec run pull restart start stop config version"

func composes(c rule.Command) bool {
	return c.Is("docker-compose") || c.Is("docker") && c.HasVerb("compose")
}

// composeIndex returns where Compose's own subcommand stands, or -1.
func composeIndex(c rule.Command) int {
	if !composes(c) {
		return -1
	}
	for i := max(c.Index("compose"), 0) + 1; i < len(c.Args); i++ {
		if slices.Contains([]string{"-f", "--file", "-p", "--project-name", "--profile", "--env-file", "--project-directory"}, c.Args[i]) {
			i++
		} else if !strings.HasPrefix(c.Args[i], "-") {
			return i
		}
	}
	return -1
}

func composeVerb(c rule.Command) string { return c.Arg(composeIndex(c)) }

type composeFile struct {
	Services map[string]struct {
		Ports    []any
		Profiles []string
	}
	path, dir string // "" if there is none
}

func readCompose(c rule.Command) (file composeFile, err error) {
	named, _, _ := strings.Cut(c.Getenv("COMPOSE_FILE"), ":")
	path := cmp.Or(rule.Command{Args: c.Args[:max(composeIndex(c), 0)]}.Value("-f", "--file"), named)
	if dir := c.Dir.Above(composeNames...); path == "" && dir != "" {
		path = filepath.Join(dir, c.In(dir).Dir.FirstOf(composeNames...))
	}
	if path == "" || path == "-" {
		return file, nil
	}
	text, err := c.Dir.Load(path)
	if err == nil {
		err = yaml.Unmarshal([]byte(text), &file)
	}
	if mismatch, ok := errors.AsType[*yaml.TypeError](err); ok {
		err = errors.New(mismatch.Errors[0])
	}
	file.path, file.dir = c.Dir.Relative(path), filepath.Dir(c.Dir.Path(path))
	return file, err
}

func (file composeFile) services() []string { return slices.Sorted(maps.Keys(file.Services)) }

// ports returns those that the services which a command starts would publish.
func (file composeFile) ports(c rule.Command) (ports []int) {
	dotEnv, _ := config.ReadDotEnv(filepath.Join(file.dir, ".env")) // Compose itself reports one that it cannot read
	some := slices.ContainsFunc(file.services(), func(word string) bool { return c.Has(word) })
	for _, name := range file.services() {
		service := file.Services[name]
		if some && !c.Has(name) || !some && len(service.Profiles) > 0 && !slices.Contains(service.Profiles, c.Value("--profile")) {
			continue
		}
		for _, entry := range service.Ports {
			mapping := fmt.Sprint(entry)
			if long, ok := entry.(map[string]any); ok {
				mapping = fmt.Sprint(long["published"], ":0/", long["protocol"])
			}
			ports = append(ports, published(os.Expand(mapping, func(reference string) string {
				variable, otherwise, _ := strings.Cut(strings.Replace(reference, ":-", "-", 1), "-")
				return cmp.Or(c.Getenv(variable), dotEnv[variable], otherwise)
			})))
		}
	}
	return ports
}

func checkComposeFile(c rule.Command) rule.Finding {
	switch file, err := readCompose(c); {
	case err != nil:
		return rule.Fail(file.path+" cannot be read", strings.TrimPrefix(err.Error(), "yaml: "))
	case file.path != "":
		return rule.Pass("found " + file.path + " (" + strings.Join(file.services(), ", ") + ")")
	case composes(c) && !c.Has("-f", "--file", "-p", "--project-name"):
		return rule.Fail("there is no compose file here or above", "change to the project's directory, or name one with -f")
	}
	return rule.Finding{}
}
