package copilot

import (
	"slices"
	"strings"

	"copsh/internal/copilot/repair"
	"copsh/internal/sys/cmdline"
)

// missingPrograms says which programs of a line this machine lacks, and how to install each. It returns "" if there is
// none. It stops at a command that may bring the later ones, as in `pipx install ruff && ruff check`.
func (c *Copilot) missingPrograms(line string) string {
	var messages []string
	for _, args := range cmdline.Calls(line) {
		name := args[0]
		// A path may be built by the line, and a backslash is still to be removed.
		isPlainName := !strings.ContainsAny(name, `/\`)
		if isPlainName && !c.isCommandWord(name) {
			message := repair.NotInstalled(c.ruleShell(), name)
			if !slices.Contains(messages, message) {
				messages = append(messages, message)
			}
		}
		if mayAddPrograms(cmdline.Command{Args: args}) {
			break
		}
	}
	return strings.Join(messages, "; ")
}

// mayAddPrograms reports whether a command installs programs, or changes where they are looked for.
func mayAddPrograms(command cmdline.Command) bool {
	if cmdline.IsWrapper(command.Arg(0)) {
		return false
	}
	installs := command.Has("install", "activate") || command.Is("apk") && command.HasVerb("add") ||
		command.Is("pacman") && strings.HasPrefix(command.Arg(1), "-S")
	return installs || slices.Contains([]string{"source", ".", "eval"}, command.Arg(0))
}
