// Package config reads and changes copsh's settings, and finds and saves the API keys.
//
// Start with [Load], which reads config.yaml and lets variables such as COPSH_MODEL override it. [Set] edits that
// file in place. [Keys] looks for a provider's key in variables, the system's keyring, a file and the project's .env.
//
// To add a setting, give [Settings] a field, and list it in the table in setting.go.
package config

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/adrg/xdg"
	"go.yaml.in/yaml/v3"
)

// Env returns the value of a variable in the live shell, which need not be exported.
type Env func(name string) string

// Settings holds a value for every setting. The manual describes each under its key.
type Settings struct {
	Provider  string
	Model     string
	BaseURL   string
	SearchURL string
	Plugins   []string // nil means all of them
	// ShareTranscript is ShareAsk, ShareAlways or ShareNever.
	ShareTranscript string

	Assist                bool
	Capture               bool
	UseCache              bool
	PreviewBeforeSend     bool
	IncludeProjectContext bool
	AutoExplain           bool
	AutoExecute           bool
	Undo                  bool

	MaxFixAttempts  int
	MaxAgentSteps   int
	ChatTokenBudget int
	TimeoutSeconds  int
	// AgentTokenBudget is 0 unless the user has set it.
	AgentTokenBudget int

	// ChatTokenBudgetIsSet tells the user's own choice from the default.
	ChatTokenBudgetIsSet bool
}

// The values of share_transcript.
const (
	ShareAsk    = "ask"
	ShareAlways = "always"
	ShareNever  = "never"
)

// Defaults returns the settings of someone who has changed none.
func Defaults() Settings {
	return Settings{
		ShareTranscript:       ShareAsk,
		Assist:                true,
		Capture:               true,
		UseCache:              true,
		PreviewBeforeSend:     true,
		IncludeProjectContext: true,
		Undo:                  true,
		MaxFixAttempts:        3,
		MaxAgentSteps:         40,
		ChatTokenBudget:       6000,
		TimeoutSeconds:        120,
	}
}

// Dir returns the directory of config.yaml and rc.
func Dir(env Env) string {
	return filepath.Join(cmp.Or(env("XDG_CONFIG_HOME"), xdg.ConfigHome), "copsh")
}

// StateDir returns the directory of the store and the saved keys.
func StateDir(env Env) string {
	return filepath.Join(cmp.Or(env("XDG_STATE_HOME"), xdg.StateHome), "copsh")
}

// Path returns the path of the settings file.
func Path(env Env) string { return filepath.Join(Dir(env), "config.yaml") }

// Variable returns the name of the variable that overrides a setting, such as COPSH_BASE_URL for base_url.
func Variable(key string) string { return "COPSH_" + strings.ToUpper(key) }

// Load reads the settings file, and then the variables that override it. The settings are usable even with an
// error: that lists every problem, and a bad value is ignored.
func Load(env Env) (Settings, error) {
	s := Defaults()
	var problems []error
	if err := s.readFile(Path(env)); err != nil {
		problems = append(problems, fmt.Errorf("%s: %w", Path(env), err))
	}
	for _, setting := range s.table() {
		name := Variable(setting.key)
		value := env(name)
		if value == "" {
			continue
		}
		if err := setting.set(value); err != nil {
			problems = append(problems, fmt.Errorf("%s: %w", name, err))
		}
	}
	s.Provider = strings.ToLower(s.Provider)
	return s, errors.Join(problems...)
}

// LoadFileOnly returns the settings as far as the file can be read, without the variables that override them.
func LoadFileOnly(env Env) Settings {
	s := Defaults()
	_ = s.readFile(Path(env)) // Load reports the problems
	return s
}

// readFile takes every valid entry of a file, and returns the problems of the others. The file need not exist.
func (s *Settings) readFile(path string) error {
	content, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return err
	}
	entries, err := parseFile(content)
	if err != nil {
		return err
	}
	var problems []error
	var seen []string
	for _, entry := range entries {
		key := strings.ToLower(entry.key.Value)
		err := errors.New("is given twice")
		if !slices.Contains(seen, key) {
			err = s.readEntry(key, entry.value)
		}
		seen = append(seen, key)
		if err != nil {
			problems = append(problems, fmt.Errorf("line %d: %s %w", entry.key.Line, key, err))
		}
	}
	return errors.Join(problems...)
}

// readEntry changes one setting. An entry with no value, such as `model:`, changes nothing.
// The error is worded to follow the key.
func (s *Settings) readEntry(key string, value *yaml.Node) error {
	setting, err := s.lookUp(key)
	if err != nil {
		return err
	}
	switch {
	case value.Tag == nullTag:
		return nil
	case value.Kind == yaml.ScalarNode:
		return setting.set(value.Value)
	case value.Kind == yaml.SequenceNode && key == "plugins":
		var names []string
		for _, item := range value.Content {
			names = append(names, item.Value)
		}
		return setting.set(strings.Join(names, ","))
	}
	return errors.New("takes a single value")
}

// nullTag is YAML's type for a missing value.
const nullTag = "!!null"

// fileEntry is one `key: value` of the settings file.
type fileEntry struct{ key, value *yaml.Node }

// parseFile returns the entries of a settings file in their order.
func parseFile(content []byte) ([]fileEntry, error) {
	var document yaml.Node
	if err := yaml.Unmarshal(content, &document); err != nil {
		return nil, err
	}
	if len(document.Content) == 0 || document.Content[0].Tag == nullTag {
		return nil, nil
	}
	root := document.Content[0]
	if root.Kind != yaml.MappingNode {
		return nil, fmt.Errorf("line %d: expected lines of the form `key: value`", root.Line)
	}
	// The library lists the keys and the values of a mapping in turn.
	var entries []fileEntry
	for pair := range slices.Chunk(root.Content, 2) {
		entries = append(entries, fileEntry{key: pair[0], value: pair[1]})
	}
	return entries, nil
}
