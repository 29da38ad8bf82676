package builtins

import (
	_ "embed"
	"strings"

	"copsh/interp"
)

// manual has a line for each builtin: its synopsis, a tab, and what it does.
//
//go:embed help.txt
var manual string

type topic struct{ name, synopsis, summary string }

func topics() (all []topic) {
	for line := range strings.Lines(manual) {
		synopsis, summary, _ := strings.Cut(strings.TrimSpace(line), "\t")
		all = append(all, topic{strings.Fields(synopsis)[0], synopsis, summary})
	}
	return all
}

func synopsis(name string) string {
	for _, t := range topics() {
		if t.name == name {
			return t.synopsis
		}
	}
	return name
}

func help(sh *interp.Shell, args []string) int {
	flags, patterns, ok := sh.Flags(args, "dms")
	if !ok {
		return usage(sh, "help")
	}
	var lines []string
	for _, pattern := range append(patterns[:len(patterns):len(patterns)], "*")[:max(len(patterns), 1)] {
		for _, t := range topics() {
			switch {
			case t.name != pattern && !sh.Matches(pattern, t.name):
			case flags.Has('d') || len(patterns) == 0:
				lines = append(lines, t.name+" - "+t.summary)
			case flags.Has('s'):
				lines = append(lines, t.name+": "+t.synopsis)
			default:
				lines = append(lines, t.name+": "+t.synopsis, "    "+t.summary)
			}
		}
	}
	if lines == nil {
		return sh.Errorf("help: no help topics match `%s'", strings.Join(patterns, " "))
	}
	return printLines(sh, "help", lines)
}
