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
	"copsh/internal/fix"
)

var composeNames = []string{"compose.yaml", "compose.yml", "docker-compose.yaml", "docker-compose.yml"}

const composeVerbs = "up down build logs ps exec run pull restart start stop config version"

func composes(c fix.Command) bool { return c.Is("docker-compose") || c.Does("docker", "compose") }

// composeIndex returns where Compose's own subcommand stands, or -1.
func composeIndex(c fix.Command) int {
	if !composes(c) {
		return -1
	}
	for i := max(c.Index("compose"), 0) + 1; i < len(c.Args); i++ {
		if fix.Among(c.Args[i], "-f --file -p --project-name --profile --env-file --project-directory") {
			i++
		} else if !strings.HasPrefix(c.Args[i], "-") {
			return i
		}
	}
	return -1
}

func composeVerb(c fix.Command) string { return c.Arg(composeIndex(c)) }

type composeFile struct {
	Services map[string]struct {
		Ports    []any
		Profiles []string
	}
	path, dir string // "" if there is none
}

func readCompose(c fix.Command) (file composeFile, err error) {
	named, _, _ := strings.Cut(c.Getenv("COMPOSE_FILE"), ":")
	path := cmp.Or(fix.Command{Args: c.Args[:max(composeIndex(c), 0)]}.Value("-f --file"), named)
	if dir := c.Above(composeNames...); path == "" && dir != "" {
		path = filepath.Join(dir, c.In(dir).FirstOf(composeNames...))
	}
	if path == "" || path == "-" {
		return file, nil
	}
	text, err := c.Load(path)
	if err == nil {
		err = yaml.Unmarshal([]byte(text), &file)
	}
	if mismatch, ok := errors.AsType[*yaml.TypeError](err); ok {
		err = errors.New(mismatch.Errors[0])
	}
	file.path, file.dir = c.Relative(path), filepath.Dir(c.Path(path))
	return file, err
}

func (file composeFile) services() []string { return slices.Sorted(maps.Keys(file.Services)) }

// ports returns those that the services which a command starts would publish.
func (file composeFile) ports(c fix.Command) (ports []int) {
	dotEnv, _ := config.ReadDotEnv(filepath.Join(file.dir, ".env")) // Compose itself reports one that it cannot read
	some := slices.ContainsFunc(file.services(), c.Has)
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

func checkComposeFile(c fix.Command) fix.Finding {
	switch file, err := readCompose(c); {
	case err != nil:
		return fix.Fail(file.path+" cannot be read", strings.TrimPrefix(err.Error(), "yaml: "))
	case file.path != "":
		return fix.Pass("found " + file.path + " (" + strings.Join(file.services(), ", ") + ")")
	case composes(c) && !c.Has("-f --file -p --project-name"):
		return fix.Fail("there is no compose file here or above", "change to the project's directory, or name one with -f")
	}
	return fix.Finding{}
}
