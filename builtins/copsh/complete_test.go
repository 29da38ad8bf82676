package copsh

import (
	"slices"
	"strings"
	"testing"
)

func TestEachFlagAndSettingThatTabOffersIsDescribed(t *testing.T) {
	lines := [][]string{{""}, {"config", ""}, {"auth", ""}}
	for name := range Subcommands() {
		lines = append(lines, []string{name, "-"})
	}
	for _, args := range lines {
		for _, choice := range Choices(args) {
			if choice.Description == "" {
				t.Errorf("%q: %s has no description", args, choice.Word)
			}
		}
	}
}

func TestTabOffersWhatASubcommandTakes(t *testing.T) {
	// An empty word means that nothing is offered.
	for line, want := range map[string]string{
		"config ":                  "unset",
		"config set ":              "auto_explain",
		"config get ":              "search_url",
		"config set UNDO ":         "false",
		"config share_transcript ": "never",
		"config set provider ":     "ollama",
		"config get undo ":         "",
		"config set undo true ":    "",
		"config path ":             "",
		"auth --remove ":           "openai",
		"model ollama ":            "",
		"help ":                    "doctor",
		"errors ":                  "clear",
		"history git -":            "--failed",
		"script.sh -":              "",
	} {
		var words []string
		for _, choice := range Choices(strings.Split(line, " ")) {
			words = append(words, choice.Word)
		}
		if want == "" && words != nil || want != "" && !slices.Contains(words, want) {
			t.Errorf("copsh %s: got %q, want %q", line, words, want)
		}
	}
}
