package copsh

import (
	"maps"
	"slices"
	"strings"

	"copsh/internal/config"
	"copsh/internal/llm"
	"copsh/internal/sys/cmdline"
)

// Choices returns what Tab offers for the last of copsh's arguments, which is the one being typed and may be empty.
func Choices(args []string) []cmdline.Choice {
	earlier, typed := args[:len(args)-1], args[len(args)-1]
	if len(earlier) == 0 {
		return subcommandChoices()
	}
	s, ok := findSubcommand(earlier[0])
	switch {
	case !ok:
		return nil
	case strings.HasPrefix(typed, "-"):
		return flagChoices(s)
	}
	isFlag := func(arg string) bool { return strings.HasPrefix(arg, "-") }
	return operandChoices(s.name, slices.DeleteFunc(slices.Clone(earlier[1:]), isFlag))
}

func subcommandChoices() (choices []cmdline.Choice) {
	summaries := Subcommands()
	for _, name := range slices.Sorted(maps.Keys(summaries)) {
		choices = append(choices, cmdline.Choice{Word: name, Description: summaries[name]})
	}
	return choices
}

// flagChoices returns the flags that the usage of a subcommand shows.
func flagChoices(s subcommand) (choices []cmdline.Choice) {
	descriptions := map[string]string{
		"--clear":   "forget all checkpoints",
		"--command": "the line that failed",
		"--failed":  "only the lines that failed",
		"--help":    "show the usage",
		"--here":    "only the lines that ran in this directory",
		"--import":  "take in the histories of zsh, fish and atuin",
		"--json":    "print JSON",
		"--list":    "only list them",
		"--path":    "the directory to look at",
		"--remove":  "forget the saved key",
		"--rule":    "a persona, a file, a URL or an alias",
		"--sandbox": "confine the commands to the project",
		"--since":   "only the lines after a time, such as 2h",
		"--startup": "only the start-up files, with their times",
		"--status":  "the exit status of the line",
		"--undo":    "go back to the earlier login shell",
		"--yes":     "go ahead without the usual question",
	}
	words := strings.FieldsFunc(s.operands, func(r rune) bool { return strings.ContainsRune(" []|", r) })
	for _, word := range append(words, "--help") {
		if strings.HasPrefix(word, "--") && word != "--" {
			choices = append(choices, cmdline.Choice{Word: word, Description: descriptions[word]})
		}
	}
	return choices
}

// operandChoices returns what may follow some operands of a subcommand.
func operandChoices(name string, operands []string) []cmdline.Choice {
	if name == "config" {
		return configChoices(operands)
	}
	if len(operands) > 0 {
		return nil
	}
	switch name {
	case "auth", "model":
		return providerChoices()
	case "help":
		return subcommandChoices()
	case "errors":
		return []cmdline.Choice{
			{Word: "show", Description: "show one failure"},
			{Word: "clear", Description: "forget them all"},
		}
	}
	return nil
}

func providerChoices() (choices []cmdline.Choice) {
	for _, provider := range llm.Providers {
		choices = append(choices, cmdline.Choice{Word: provider.Name, Description: provider.Title})
	}
	return choices
}

// configChoices returns what may follow some operands of copsh config. The verb may be left out.
func configChoices(operands []string) []cmdline.Choice {
	if len(operands) == 0 {
		verbs := []cmdline.Choice{
			{Word: "get", Description: "print a setting"},
			{Word: "set", Description: "change a setting"},
			{Word: "unset", Description: "go back to a setting's default"},
			{Word: "list", Description: "print all settings"},
			{Word: "path", Description: "name the file of settings"},
		}
		return append(verbs, keyChoices()...)
	}
	verb := "set"
	if slices.Contains(configVerbs, operands[0]) {
		verb, operands = operands[0], operands[1:]
	}
	switch {
	case verb != "list" && verb != "path" && len(operands) == 0:
		return keyChoices()
	case verb == "set" && len(operands) == 1:
		return valueChoices(strings.ToLower(operands[0]))
	}
	return nil
}

func keyChoices() (choices []cmdline.Choice) {
	for _, setting := range config.Descriptions() {
		choices = append(choices, cmdline.Choice{Word: setting.Key, Description: setting.Summary})
	}
	return choices
}

func valueChoices(key string) (choices []cmdline.Choice) {
	if key == "provider" {
		return providerChoices()
	}
	for _, setting := range config.Descriptions() {
		if setting.Key != key {
			continue
		}
		for _, value := range setting.Values {
			choices = append(choices, cmdline.Choice{Word: value})
		}
	}
	return choices
}
