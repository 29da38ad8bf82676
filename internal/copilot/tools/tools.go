// Package tools has the tools with which a model looks at the user's terminal: history, output, check and fix. They
// run nothing and change nothing, and all that they return is masked.
//
// Start at [All]. Each call reads the running shells and the stores afresh, through the view in view.go.
package tools

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"copsh/internal/secret"
	"copsh/internal/sys/workdir"
)

// Env is the process in which the tools run.
type Env struct {
	// Home is the user's home directory, Dir the working directory, and StateDir the place of the store.
	Home, Dir, StateDir string
	Advisor             Advisor
}

// Advisor is what the tools need of the core. Each method takes the directory that it is asked about.
type Advisor interface {
	// Masker knows the secrets of this process's environment, and of a directory's .env files.
	Masker(dir string) *secret.Masker
	// Check and Fix return what `copsh check --json` and `copsh fix --json` would print, for [json.Marshal].
	Check(dir, line string) any
	Fix(dir, line string, status int, output string) any
}

// Tool is one tool, with all that a model has to be told of it.
type Tool struct {
	Name, Title, Description string

	parameters []parameter
	run        func(v *view, arguments []byte) (any, error)
}

// parameter is an argument of a tool. Its kind is a type of JSON Schema.
type parameter struct {
	name, kind, description string
	required                bool
}

// All returns the tools.
func All() []Tool { return []Tool{historyTool(), outputTool(), checkTool(), fixTool()} }

// InputSchema returns the JSON Schema of the tool's arguments.
func (t Tool) InputSchema() map[string]any {
	properties := map[string]any{}
	required := []string{}
	for _, p := range t.parameters {
		properties[p.name] = map[string]string{"type": p.kind, "description": p.description}
		if p.required {
			required = append(required, p.name)
		}
	}
	schema := map[string]any{"type": "object", "properties": properties, "additionalProperties": false}
	if len(required) > 0 {
		schema["required"] = required
	}
	return schema
}

// Call runs the tool on a JSON object, or on nothing, and returns a value that marshals to a JSON object. The text of
// an error is meant for the model.
func (t Tool) Call(env Env, arguments json.RawMessage) (any, error) {
	if len(arguments) == 0 {
		arguments = []byte("{}")
	}
	if err := t.checkNames(arguments); err != nil {
		return nil, err
	}
	v, err := newView(env)
	if err != nil {
		return nil, err
	}
	defer v.close()
	return t.run(v, arguments)
}

// checkNames refuses an argument that the tool does not have, since a filter that was ignored would mislead.
func (t Tool) checkNames(arguments []byte) error {
	var given map[string]json.RawMessage
	if json.Unmarshal(arguments, &given) != nil {
		return errors.New("the arguments must be a JSON object")
	}
	var names []string
	for _, p := range t.parameters {
		names = append(names, p.name)
	}
	for _, name := range slices.Sorted(maps.Keys(given)) {
		if !slices.Contains(names, name) {
			return fmt.Errorf("%s has no argument %.40q; it takes %s", t.Name, name, strings.Join(names, ", "))
		}
	}
	return nil
}

// taking makes a tool's run from a function that takes its arguments as a struct.
func taking[Arguments any](run func(*view, Arguments) (any, error)) func(*view, []byte) (any, error) {
	return func(v *view, encoded []byte) (any, error) {
		var arguments Arguments
		err := json.Unmarshal(encoded, &arguments)
		if wrongType, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
			return nil, fmt.Errorf("%s must be of type %s, not %.40s", wrongType.Field, wrongType.Type, wrongType.Value)
		}
		if err != nil {
			return nil, err
		}
		return run(v, arguments)
	}
}

// countOr returns a count that may have been left out.
func countOr(count *int, name string, usual, most int) (int, error) {
	if count == nil {
		return usual, nil
	}
	if *count < 1 {
		return 0, fmt.Errorf("%s must be 1 or more", name)
	}
	return min(*count, most), nil
}

// absolute resolves a path that may start with a tilde or be relative.
func (env Env) absolute(path string) string {
	if path == "~" || strings.HasPrefix(path, "~/") {
		return filepath.Join(env.Home, path[1:])
	}
	return workdir.Dir(env.Dir).Path(path)
}

// existingDir is absolute for a path that has to be a directory.
func (env Env) existingDir(path string) (string, error) {
	dir := env.absolute(path)
	if !workdir.Dir(dir).IsDir() {
		return "", errors.New("the directory does not exist; pass another as dir")
	}
	return dir, nil
}
