package plugin

import (
	"path/filepath"
	"slices"
	"strings"

	"copsh/internal/copilot/rule"
	"copsh/internal/sys/cmdline"
)

// Complete returns the choices for the last argument of a command, which is being typed. It has to have a program
// before it. Where no plugin has completions for that place, they are the Subcommands that a plugin lists.
func (s Set) Complete(c rule.Command) cmdline.Choices {
	for _, p := range s {
		if p.Complete == nil || !c.Is(slices.Concat(p.Programs, p.AlsoCompletes)...) {
			continue
		}
		if choices := p.Complete(c); len(choices.List) > 0 || choices.OrFiles {
			return choices
		}
	}
	return s.listedSubcommands(c)
}

func (s Set) listedSubcommands(c rule.Command) cmdline.Choices {
	last := len(c.Args) - 1
	positionals := c.Positionals()
	mayBeValue := strings.HasPrefix(c.Args[last-1], "-") && !strings.Contains(c.Args[last-1], "=")
	if mayBeValue || !slices.Contains(positionals, last) {
		return cmdline.Choices{}
	}
	path := append([]string{filepath.Base(c.Args[0])}, c.Words()[:len(positionals)-1]...)
	description := "subcommand of " + strings.Join(path, " ")
	choices := cmdline.Choices{IsLastResort: true}
	for _, word := range s.Subcommands(path...) {
		choices.List = append(choices.List, cmdline.Choice{Word: word, Description: description})
	}
	return choices
}
