package config

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"copsh/internal/sys/cmdline"
	"copsh/internal/sys/workdir"

	"github.com/joho/godotenv"
)

const envNames = ".env .env.local .env.development .env.development.local .env.test .env.staging .env.production .env.production.local"

// EnvFiles are the entries of a project's .env files, the one that counts first. They are never exported.
type EnvFiles []map[string]string

// DotEnv reads the .env files from a directory up to the top of its repository or project, and then their kin,
// such as .env.local. With an error, it returns what it could read.
func DotEnv(dir string) (files EnvFiles, err error) {
	here := cmdline.Command{Dir: workdir.Dir(dir)}
	top := here.Dir.Above(".git")
	if top == "" {
		top = here.Dir.Above("package.json", "pyproject.toml", "Cargo.toml", "go.mod")
	}
	dirs := []string{dir}
	for top != "" && dirs[len(dirs)-1] != top {
		dirs = append(dirs, filepath.Dir(dirs[len(dirs)-1]))
	}
	for _, name := range strings.Fields(envNames) {
		for _, dir := range dirs {
			// A virtual environment is often a directory of this name.
			if path := filepath.Join(dir, name); here.Dir.IsFile(path) {
				values, unreadable := ReadDotEnv(path)
				files, err = append(files, values), errors.Join(err, unreadable)
			}
		}
	}
	return files, err
}

// ReadDotEnv reads one such file.
func ReadDotEnv(path string) (map[string]string, error) {
	content, err := cmdline.Command{}.Dir.Load(path)
	if errors.Is(err, os.ErrPermission) {
		// Then no command of this user's can print it either.
		return nil, nil
	} else if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	values, err := godotenv.Unmarshal(content)
	if err == nil {
		return values, nil
	}
	// The secrets after a stray line still have to be masked. The library's message would quote them.
	for line := range strings.Lines(content) {
		entry, _ := godotenv.Unmarshal(line)
		for name, value := range entry {
			values[name] = cmp.Or(values[name], value)
		}
	}
	return values, fmt.Errorf("%s has a line that is not NAME=value", path)
}

// Values returns each value that a name is given.
func (files EnvFiles) Values(name string) (values []string) {
	for _, file := range files {
		if value := file[name]; value != "" && !slices.Contains(values, value) {
			values = append(values, value)
		}
	}
	return values
}

// Get returns the value that counts, or "".
func (files EnvFiles) Get(name string) string { return append(files.Values(name), "")[0] }
