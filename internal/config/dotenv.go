package config

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/joho/godotenv"

	"copsh/internal/sys/workdir"
)

// envFileNames are the files that are read. An earlier one takes precedence.
var envFileNames = []string{
	".env", ".env.local", ".env.development", ".env.development.local", ".env.test", ".env.staging",
	".env.production", ".env.production.local",
}

// EnvFiles holds the entries of a project's .env files, in order of precedence. Copsh reads them to find API keys
// and the secrets that it must mask. It never exports them.
type EnvFiles []map[string]string

// DotEnv reads each .env from a directory up to the top of its repository or project, and then the related files,
// such as .env.local. With an error, it still returns what it could read.
func DotEnv(dir string) (EnvFiles, error) {
	var files EnvFiles
	var problems []error
	dirs := dirsUpToProject(dir)
	for _, name := range envFileNames {
		for _, candidate := range dirs {
			path := filepath.Join(candidate, name)
			// A virtual environment of Python's is often a directory named .env.
			if !workdir.Dir(dir).IsFile(path) {
				continue
			}
			values, err := ReadDotEnv(path)
			files = append(files, values)
			problems = append(problems, err)
		}
	}
	return files, errors.Join(problems...)
}

// dirsUpToProject returns a directory and its parents, as far as they belong to its repository or project.
func dirsUpToProject(dir string) []string {
	top := workdir.Dir(dir).Above(".git")
	if top == "" {
		top = workdir.Dir(dir).Above("package.json", "pyproject.toml", "Cargo.toml", "go.mod")
	}
	dirs := []string{dir}
	for top != "" && dir != top {
		dir = filepath.Dir(dir)
		dirs = append(dirs, dir)
	}
	return dirs
}

// ReadDotEnv reads one .env file. If a line is malformed, it returns the other entries with the error.
func ReadDotEnv(path string) (map[string]string, error) {
	content, err := workdir.Dir("").Load(path)
	if errors.Is(err, os.ErrPermission) {
		// No command of this user's can print the file either, so there is nothing to mask.
		return nil, nil
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	values, err := godotenv.Unmarshal(content)
	if err == nil {
		return values, nil
	}
	// The library stops at a stray line, but the secrets after it still have to be masked.
	for line := range strings.Lines(content) {
		entry, _ := godotenv.Unmarshal(line)
		for name, value := range entry {
			values[name] = cmp.Or(values[name], value)
		}
	}
	// The library's own message would quote those secrets.
	return values, fmt.Errorf("%s has a line that is not NAME=value", path)
}

// Values returns the different values that the files give a name, in order of precedence.
func (files EnvFiles) Values(name string) []string {
	var values []string
	for _, file := range files {
		value := file[name]
		if value != "" && !slices.Contains(values, value) {
			values = append(values, value)
		}
	}
	return values
}

// Get returns the value that takes precedence, or "".
func (files EnvFiles) Get(name string) string {
	for _, file := range files {
		if file[name] != "" {
			return file[name]
		}
	}
	return ""
}
