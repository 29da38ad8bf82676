package copsh

import (
	"fmt"
	"slices"
	"strings"

	"copsh/internal/config"
	"copsh/internal/plaintext"
)

var configVerbs = []string{"get", "set", "unset", "list", "path"}

func configure(env Env, args []string) int {
	verb, operands := splitConfigVerb(args)
	getsNoKey := verb == "get" && slices.Equal(operands, []string{""})
	switch {
	case verb == "path" && len(operands) == 0:
		return env.print(config.Path(env.Shell.Get) + "\n")
	case verb == "list" && len(operands) == 0, getsNoKey:
		return listSettings(env)
	case verb == "get" && len(operands) == 1 && !strings.HasPrefix(operands[0], "-"):
		return printSetting(env, strings.ToLower(operands[0]))
	case verb == "unset" && len(operands) == 1, verb == "set" && len(operands) > 1:
		value := strings.Join(operands[1:], " ")
		return env.reportError(env.Copilot.ChangeSetting(strings.ToLower(operands[0]), value))
	}
	return env.misuse("config")
}

// splitConfigVerb returns the verb and what follows it. If it is left out, the number of operands tells which is meant.
func splitConfigVerb(args []string) (verb string, operands []string) {
	switch {
	case len(args) == 0:
		return "list", nil
	case slices.Contains(configVerbs, args[0]):
		return args[0], args[1:]
	case len(args) == 1:
		return "get", args
	}
	return "set", args
}

// listSettings prints all settings as a settings file would have them.
func listSettings(env Env) int {
	var text strings.Builder
	for _, setting := range env.Copilot.ListSettings() {
		text.WriteString(strings.TrimSpace(setting.Key + ": " + setting.Value))
		if setting.Variable != "" {
			text.WriteString("  # from $" + setting.Variable)
		}
		text.WriteString("\n")
	}
	return env.print(plaintext.Safe(text.String()))
}

func printSetting(env Env, key string) int {
	for _, setting := range env.Copilot.ListSettings() {
		if setting.Key == key {
			return env.print(plaintext.Safe(setting.Value) + "\n")
		}
	}
	return env.reportError(fmt.Errorf("%s is not a setting; copsh config lists them", key))
}
