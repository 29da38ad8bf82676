package config

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/joho/godotenv"
)

// DotEnv reads the .env file of a project's directory, and exports nothing. A missing file is an empty one.
func DotEnv(dir string) (map[string]string, error) {
	path := filepath.Join(dir, ".env")
	// A virtual environment is often a directory of this name.
	if info, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) || err == nil && !info.Mode().IsRegular() {
		return nil, nil
	}
	content, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	values, err := godotenv.Unmarshal(strings.TrimPrefix(string(content), "\ufeff"))
	if err != nil {
		// The library's message quotes the file, and with it the secrets.
		return values, fmt.Errorf("%s has a line that is not NAME=value", path)
	}
	return values, nil
}

// Keys returns the API keys from the first place that has any: COPSH_API_KEY or the provider's usual variable,
// in the shell and then in the project's .env.
func Keys(variable string, env Env, dotEnv map[string]string) []string {
	for _, value := range []string{env("COPSH_API_KEY"), env(variable), dotEnv["COPSH_API_KEY"], dotEnv[variable]} {
		if keys := strings.Fields(strings.ReplaceAll(value, ",", " ")); len(keys) > 0 {
			return keys
		}
	}
	return nil
}
