// Package config reads and changes the settings, and keeps the API keys.
package config

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/adrg/xdg"
	"go.yaml.in/yaml/v3"
)

// Env returns the value of a variable in the live shell.
type Env func(name string) string

// Settings are the settings in force.
type Settings struct {
	Provider, Model, BaseURL, SearchURL      string
	Plugins                                  []string // nil for all
	Assist, Capture, UseCache                bool
	PreviewBeforeSend, IncludeProjectContext bool
	AutoExplain, AutoExecute                 bool
	MaxFixAttempts, MaxAgentSteps            int
	ChatTokenBudget, TimeoutSeconds          int
}

// Defaults returns the settings of someone who has changed none.
func Defaults() Settings {
	return Settings{
		Assist: true, Capture: true, UseCache: true, PreviewBeforeSend: true, IncludeProjectContext: true,
		MaxFixAttempts: 3, MaxAgentSteps: 40, ChatTokenBudget: 6000, TimeoutSeconds: 120,
	}
}

// Dir returns the directory of config.yaml and rc.
func Dir(env Env) string {
	return filepath.Join(cmp.Or(env("XDG_CONFIG_HOME"), xdg.ConfigHome), "copsh")
}

// StateDir returns the directory of the store.
func StateDir(env Env) string {
	return filepath.Join(cmp.Or(env("XDG_STATE_HOME"), xdg.StateHome), "copsh")
}

// Path returns the settings file.
func Path(env Env) string { return filepath.Join(Dir(env), "config.yaml") }

type setting struct {
	key   string
	field any
}

func (s *Settings) fields() []setting {
	return []setting{
		{"provider", &s.Provider}, {"model", &s.Model}, {"base_url", &s.BaseURL}, {"plugins", &s.Plugins},
		{"assist", &s.Assist}, {"capture", &s.Capture}, {"use_cache", &s.UseCache},
		{"include_project_context", &s.IncludeProjectContext}, {"preview_before_send", &s.PreviewBeforeSend},
		{"auto_explain", &s.AutoExplain}, {"auto_execute", &s.AutoExecute}, {"max_fix_attempts", &s.MaxFixAttempts},
		{"chat_token_budget", &s.ChatTokenBudget}, {"timeout_seconds", &s.TimeoutSeconds},
		{"max_agent_steps", &s.MaxAgentSteps}, {"search_url", &s.SearchURL},
	}
}

var errUnknown = errors.New("is not a setting")

func (s *Settings) field(key string) (setting, error) {
	for _, f := range s.fields() {
		if f.key == key {
			return f, nil
		}
	}
	return setting{}, errUnknown
}

// Variable returns the variable that overrides a setting.
func Variable(key string) string { return "COPSH_" + strings.ToUpper(key) }

// Load reads the file, and lets COPSH_<KEY> override it. Whatever is wrong is in the error,
// and keeps its default in the settings, which are always usable.
func Load(env Env) (Settings, error) {
	s := Defaults()
	var problems []error
	if err := s.readFile(Path(env)); err != nil {
		problems = append(problems, fmt.Errorf("%s: %w", Path(env), err))
	}
	for _, f := range s.fields() {
		name := Variable(f.key)
		if value := env(name); value != "" {
			if err := f.set(value); err != nil {
				problems = append(problems, fmt.Errorf("%s: %w", name, err))
			}
		}
	}
	s.Provider = strings.ToLower(s.Provider)
	return s, errors.Join(problems...)
}

func (s *Settings) readFile(path string) error {
	content, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	var entries []*yaml.Node
	if err == nil {
		entries, err = parse(content)
	}
	if err != nil {
		return err
	}
	var problems []error
	var seen []string
	for pair := range slices.Chunk(entries, 2) {
		key := strings.ToLower(pair[0].Value)
		err := errors.New("is given twice")
		if !slices.Contains(seen, key) {
			err = s.readEntry(key, pair[1])
		}
		if seen = append(seen, key); err != nil {
			problems = append(problems, fmt.Errorf("line %d: %s %w", pair[0].Line, key, err))
		}
	}
	return errors.Join(problems...)
}

// parse returns a file's keys and values in turn.
func parse(content []byte) ([]*yaml.Node, error) {
	var document yaml.Node
	if err := yaml.Unmarshal(content, &document); err != nil || len(document.Content) == 0 || document.Content[0].Tag == "!!null" {
		return nil, err
	}
	root := document.Content[0]
	if root.Kind != yaml.MappingNode {
		return nil, fmt.Errorf("line %d: expected lines of the form `key: value`", root.Line)
	}
	return root.Content, nil
}

func (s *Settings) readEntry(key string, value *yaml.Node) error {
	switch f, err := s.field(key); {
	case err != nil || value.Tag == "!!null":
		return err
	case value.Kind == yaml.ScalarNode:
		return f.set(value.Value)
	case value.Kind == yaml.SequenceNode && key == "plugins":
		var names []string
		for _, item := range value.Content {
			names = append(names, item.Value)
		}
		return f.set(strings.Join(names, ","))
	}
	return errors.New("takes a single value")
}

func (f setting) set(value string) error {
	value = strings.TrimSpace(value)
	switch field := f.field.(type) {
	case *string:
		*field = value
	case *[]string:
		if *field = strings.Fields(strings.ToLower(strings.ReplaceAll(value, ",", " "))); slices.Contains(*field, "all") {
			*field = nil
		}
	case *int:
		n, err := strconv.Atoi(value)
		if err != nil || n < 1 || n > math.MaxInt32 {
			return fmt.Errorf("must be a number above 0, not %q", value)
		}
		*field = n
	case *bool:
		i := slices.Index([]string{"false", "true", "no", "yes", "off", "on", "0", "1"}, strings.ToLower(value))
		if i < 0 {
			return fmt.Errorf("must be true or false, not %q", value)
		}
		*field = i%2 == 1
	}
	return nil
}
