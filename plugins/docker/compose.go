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

// composeFileNames are the files that Compose looks for, in its order of preference.
var composeFileNames = []string{"compose.yaml", "compose.yml", "docker-compose.yaml", "docker-compose.yml"}

// composeValueOptions are the options before Compose's subcommand that have their value in the next argument.
var composeValueOptions = []string{
	"-f", "--file", "-p", "--project-name", "--profile", "--env-file", "--project-directory",
}

// systemConfigDirs are where the docker command looks for cli-plugins, besides the user's own directory.
var systemConfigDirs = []string{
	"/usr/local/lib/docker", "/usr/local/libexec/docker", "/usr/lib/docker", "/usr/libexec/docker",
}

func usesComposePlugin(c rule.Command) bool { return c.Is("docker") && c.HasVerb("compose") }

// isCompose reports whether a command is `docker compose` or `docker-compose`.
func isCompose(c rule.Command) bool { return c.Is("docker-compose") || usesComposePlugin(c) }

// hasComposePlugin reports whether `docker compose` is installed. If config.json names more directories of plugins,
// it is assumed to be in one of them.
func hasComposePlugin(c rule.Command) bool {
	holdsPlugin := func(dir string) bool { return c.Dir.IsProgram(dir, "cli-plugins", "docker-compose") }
	if slices.ContainsFunc(systemConfigDirs, holdsPlugin) || holdsPlugin(configDir(c)) {
		return true
	}
	return strings.Contains(c.Dir.Read(configDir(c), "config.json"), "cliPluginsExtraDirs")
}

// composeVerbIndex returns the index of Compose's own subcommand, or -1. It is that of "up" in
// `docker compose -f dev.yaml up`.
func composeVerbIndex(c rule.Command) int {
	if !isCompose(c) {
		return -1
	}
	first := max(c.Index("compose"), 0) + 1
	for i := first; i < len(c.Args); i++ {
		if slices.Contains(composeValueOptions, c.Args[i]) {
			i++
		} else if !strings.HasPrefix(c.Args[i], "-") {
			return i
		}
	}
	return -1
}

// composeVerb returns Compose's own subcommand, or "" if there is none or the command is not Compose.
func composeVerb(c rule.Command) string { return c.Arg(composeVerbIndex(c)) }

// composeFile is what copsh reads of a compose file. The zero value means that there is none.
type composeFile struct {
	// The type of a service has no name, because the decoder would put that in the errors that the user sees.
	Services map[string]struct {
		Ports    []any
		Profiles []string
	}
	path string // relative to the command's directory
	dir  string // absolute
}

// findComposeFile returns the file that Compose would read first: that of -f or of COMPOSE_FILE, or else the nearest
// one upwards. It returns "" if there is none.
func findComposeFile(c rule.Command) string {
	// After the subcommand, -f means something else, as in `docker compose logs -f`.
	options := rule.Command{Args: c.Args[:max(composeVerbIndex(c), 0)]}
	inEnvironment, _, _ := strings.Cut(c.Getenv("COMPOSE_FILE"), ":")
	if named := cmp.Or(options.Value("-f", "--file"), inEnvironment); named != "" {
		return named
	}
	dir := c.Dir.Above(composeFileNames...)
	if dir == "" {
		return ""
	}
	return filepath.Join(dir, c.Dir.In(dir).FirstOf(composeFileNames...))
}

// readComposeFile reads a command's compose file. With an error it still returns the path, and what it could decode.
func readComposeFile(c rule.Command) (composeFile, error) {
	path := findComposeFile(c)
	if path == "" || path == "-" {
		return composeFile{}, nil
	}
	file := composeFile{path: c.Dir.Relative(path), dir: filepath.Dir(c.Dir.Path(path))}
	text, err := c.Dir.Load(path)
	if err != nil {
		return file, err
	}
	err = yaml.Unmarshal([]byte(text), &file)
	if mismatch, ok := errors.AsType[*yaml.TypeError](err); ok {
		// A warning has room for only one line.
		return file, errors.New(mismatch.Errors[0])
	}
	return file, err
}

func (file composeFile) serviceNames() []string { return slices.Sorted(maps.Keys(file.Services)) }

// servicesToStart returns the services that a command names. If it names none, they are those that have no profile or
// the one of --profile.
func (file composeFile) servicesToStart(c rule.Command) []string {
	var named, enabled []string
	for _, name := range file.serviceNames() {
		if c.Has(name) {
			named = append(named, name)
		}
		profiles := file.Services[name].Profiles
		if len(profiles) == 0 || slices.Contains(profiles, c.Value("--profile")) {
			enabled = append(enabled, name)
		}
	}
	if len(named) > 0 {
		return named
	}
	return enabled
}

// hostPorts returns the ports of this machine that the services which a command starts would publish. It has a 0 for
// each entry that names no such port.
func (file composeFile) hostPorts(c rule.Command) []int {
	dotEnv, _ := config.ReadDotEnv(filepath.Join(file.dir, ".env")) // Compose itself reports one that it cannot read
	// A reference is NAME, NAME-DEFAULT or NAME:-DEFAULT.
	lookUp := func(reference string) string {
		name, fallback, _ := strings.Cut(strings.Replace(reference, ":-", "-", 1), "-")
		return cmp.Or(c.Getenv(name), dotEnv[name], fallback)
	}
	var ports []int
	for _, name := range file.servicesToStart(c) {
		for _, entry := range file.Services[name].Ports {
			mapping := os.Expand(shortMapping(entry), lookUp)
			ports = append(ports, hostPort(mapping))
		}
	}
	return ports
}

// shortMapping returns an entry of a service's ports in the form that -p takes. For one in the long form, such as
// {published: 8080, target: 80}, it leaves the container's port as 0.
func shortMapping(entry any) string {
	if long, ok := entry.(map[string]any); ok {
		return fmt.Sprint(long["published"], ":0/", long["protocol"])
	}
	return fmt.Sprint(entry)
}
