package docker

import (
	"cmp"
	"errors"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"copsh/internal/config"
	"copsh/internal/copilot/rule"
)

// composeFile is what copsh reads of a project's compose files, merged as Compose does. The zero value means that there
// is none.
type composeFile struct {
	services map[string]service
	// path is that of the first file, or of the one with an error. It is relative to the command's directory.
	path string
	dir  string // absolute
}

type service struct {
	ports    []any
	profiles []string
	// image is the one that it names, and buildDir the directory that it is built from. Each may be "".
	image, buildDir string
}

// findComposeFiles returns the files that Compose would read, in their order: those of -f or of COMPOSE_FILE, or else
// the nearest one upwards and its override.
func findComposeFiles(c rule.Command) []string {
	options := composeOptions(c)
	var paths []string
	for _, option := range options.All("-f", "--file") {
		paths = append(paths, option.Value.Text)
	}
	if paths != nil {
		return paths
	}
	start := c.Dir.In(cmp.Or(options.Value("--project-directory").Text, "."))
	dotEnv, _ := config.ReadDotEnv(start.Path(".env")) // Compose itself reports one that it cannot read
	if list := cmp.Or(c.Getenv("COMPOSE_FILE"), dotEnv["COMPOSE_FILE"]); list != "" {
		return strings.Split(list, cmp.Or(c.Getenv("COMPOSE_PATH_SEPARATOR"), dotEnv["COMPOSE_PATH_SEPARATOR"], ":"))
	}
	dir := start.Above(composeFileNames()...)
	if dir == "" {
		return nil
	}
	for _, names := range [][]string{composeFileNames(), overrideFileNames()} {
		if name := c.Dir.In(dir).FirstOf(names...); name != "" {
			paths = append(paths, filepath.Join(dir, name))
		}
	}
	return paths
}

// readComposeFile reads a command's compose files. With an error it still returns the path, and what it could decode.
func readComposeFile(c rule.Command) (composeFile, error) {
	paths := findComposeFiles(c)
	if len(paths) == 0 || slices.Contains(paths, "-") {
		return composeFile{}, nil
	}
	file := composeFile{
		services: map[string]service{},
		path:     c.Dir.Relative(paths[0]),
		dir:      filepath.Dir(c.Dir.Path(paths[0])),
	}
	for _, path := range paths {
		text, err := c.Dir.Load(path)
		if err == nil {
			err = file.merge(text)
		}
		if mismatch, ok := errors.AsType[*yaml.TypeError](err); ok {
			// A warning has room for only one line.
			err = errors.New(mismatch.Errors[0])
		}
		if err != nil {
			file.path = c.Dir.Relative(path)
			return file, err
		}
	}
	return file, nil
}

// merge adds the services of one file. Its lists are added to the earlier ones, unless a tag says to replace those.
func (file composeFile) merge(text string) error {
	var content struct{ Services map[string]yaml.Node }
	if err := yaml.Unmarshal([]byte(text), &content); err != nil {
		return err
	}
	for _, name := range slices.Sorted(maps.Keys(content.Services)) {
		node := content.Services[name]
		if node.Tag == "!reset" || node.Tag == "!override" {
			delete(file.services, name)
		}
		if node.Tag == "!reset" {
			continue
		}
		merged := file.services[name]
		var fields struct{ Ports, Profiles, Image, Build yaml.Node }
		err := node.Decode(&fields)
		merged.image = cmp.Or(fields.Image.Value, merged.image)
		merged.buildDir = cmp.Or(buildDirOf(fields.Build), merged.buildDir)
		err = cmp.Or(err, mergeList(&merged.ports, fields.Ports), mergeList(&merged.profiles, fields.Profiles))
		file.services[name] = merged
		if err != nil {
			return err
		}
	}
	return nil
}

// buildDirOf returns the directory of a service's build, which is a path or a table that may have one.
func buildDirOf(build yaml.Node) string {
	var table struct{ Context string }
	if build.Kind == yaml.MappingNode && build.Decode(&table) == nil {
		return cmp.Or(table.Context, ".")
	}
	return build.Value
}

func mergeList[T any](list *[]T, node yaml.Node) error {
	if node.Tag == "!reset" || node.Tag == "!override" {
		*list = nil
	}
	if node.IsZero() || node.Tag == "!reset" {
		return nil
	}
	var more []T
	err := node.Decode(&more)
	*list = append(*list, more...)
	return err
}

func (file composeFile) serviceNames() []string { return slices.Sorted(maps.Keys(file.services)) }
