package config

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
)

// setting ties a key of the settings file to a field of [Settings].
type setting struct {
	key   string
	field any // a *string, *[]string, *int or *bool
	// choices, if set, are the only values that a string may have.
	choices []string
	// mayBeAuto lets a number be "auto", which is kept as 0.
	mayBeAuto bool
	// isSet, if not nil, is set when a number is read.
	isSet *bool
}

const auto = "auto"

// table lists the settings in the order in which `copsh config` prints them.
func (s *Settings) table() []setting {
	return []setting{
		{key: "provider", field: &s.Provider},
		{key: "model", field: &s.Model},
		{key: "base_url", field: &s.BaseURL},
		{key: "plugins", field: &s.Plugins},
		{key: "assist", field: &s.Assist},
		{key: "capture", field: &s.Capture},
		{key: "use_cache", field: &s.UseCache},
		{key: "include_project_context", field: &s.IncludeProjectContext},
		{key: "share_transcript", field: &s.ShareTranscript, choices: []string{ShareAsk, ShareAlways, ShareNever}},
		{key: "preview_before_send", field: &s.PreviewBeforeSend},
		{key: "auto_explain", field: &s.AutoExplain},
		{key: "auto_execute", field: &s.AutoExecute},
		{key: "undo", field: &s.Undo},
		{key: "max_fix_attempts", field: &s.MaxFixAttempts},
		{key: "chat_token_budget", field: &s.ChatTokenBudget, isSet: &s.ChatTokenBudgetIsSet},
		{key: "agent_token_budget", field: &s.AgentTokenBudget, mayBeAuto: true},
		{key: "timeout_seconds", field: &s.TimeoutSeconds},
		{key: "max_agent_steps", field: &s.MaxAgentSteps},
		{key: "search_url", field: &s.SearchURL},
	}
}

// lookUp returns the setting of a key. The error is worded to follow the key.
func (s *Settings) lookUp(key string) (setting, error) {
	for _, candidate := range s.table() {
		if candidate.key == key {
			return candidate, nil
		}
	}
	return setting{}, errors.New("is not a setting")
}

// Entry is a setting with its value as text.
type Entry struct{ Key, Value string }

// Entries returns all of the settings.
func (s Settings) Entries() []Entry {
	var entries []Entry
	for _, setting := range s.table() {
		entries = append(entries, Entry{Key: setting.key, Value: fmt.Sprint(setting.value())})
	}
	return entries
}

// value returns the field in the form in which it is printed and saved.
func (s setting) value() any {
	switch field := s.field.(type) {
	case *[]string:
		return cmp.Or(strings.Join(*field, ", "), "all")
	case *int:
		if *field == 0 {
			return auto
		}
		return *field
	case *bool:
		return *field
	}
	return *s.field.(*string)
}

// set reads a value into the field, or leaves the field as it is and returns an error that is worded to follow the key.
func (s setting) set(value string) error {
	value = strings.TrimSpace(value)
	switch field := s.field.(type) {
	case *string:
		if s.choices != nil {
			value = strings.ToLower(value)
			if !slices.Contains(s.choices, value) {
				return fmt.Errorf("must be one of %s, not %q", strings.Join(s.choices, ", "), value)
			}
		}
		*field = value
	case *[]string:
		*field = splitList(strings.ToLower(value))
		if slices.Contains(*field, "all") {
			*field = nil
		}
	case *int:
		return s.setNumber(field, value)
	case *bool:
		switch strings.ToLower(value) {
		case "true", "yes", "on", "1":
			*field = true
		case "false", "no", "off", "0":
			*field = false
		default:
			return fmt.Errorf("must be true or false, not %q", value)
		}
	}
	return nil
}

func (s setting) setNumber(field *int, value string) error {
	if s.mayBeAuto && strings.EqualFold(value, auto) {
		*field = 0
		return nil
	}
	n, err := strconv.Atoi(value)
	if err != nil || n < 1 || n > math.MaxInt32 {
		return fmt.Errorf("must be a number above 0, not %q", value)
	}
	*field = n
	if s.isSet != nil {
		*s.isSet = true
	}
	return nil
}

// splitList returns the words of a text that has commas or blanks between them.
func splitList(text string) []string { return strings.Fields(strings.ReplaceAll(text, ",", " ")) }
