package builtins

import (
	"strings"

	"copsh/interp"
	"copsh/interp/manual"
)

// help describes the builtins and keywords that match some patterns. With no pattern it gives a line for each.
func help(sh *interp.Shell, args []string) int {
	flags, patterns, ok := sh.ParseFlags(args, "dms")
	if !ok {
		return statusUsage
	}
	summaries := flags.Has('d')
	var lines []string
	if len(patterns) == 0 {
		summaries = true
		patterns = []string{"*"}
	} else if strings.ContainsAny(patterns[0], "*?") {
		lines = append(lines, "Shell commands matching keyword `"+strings.Join(patterns, ", ")+"'", "")
	}
	headingLines := len(lines)
	for _, pattern := range patterns {
		for _, t := range topicsFor(sh, pattern) {
			switch {
			case summaries:
				lines = append(lines, t.Name+" - "+t.Summary)
			case flags.Has('s'):
				lines = append(lines, t.Name+": "+t.Synopsis)
			default:
				lines = append(lines, t.String())
			}
		}
	}
	if len(lines) == headingLines {
		last := patterns[len(patterns)-1]
		return sh.Errorf("help: no help topics match `%s'.  Try `help help' or `man -k %[1]s' or `info %[1]s'.", last)
	}
	return printLines(sh, "help", lines)
}

// topicsFor returns the topics that a pattern matches, or failing that those whose names start with it.
func topicsFor(sh *interp.Shell, pattern string) []manual.Topic {
	var matching, starting []manual.Topic
	for _, t := range manual.Topics() {
		if t.Name == pattern || sh.Matches(pattern, t.Name) {
			matching = append(matching, t)
		} else if strings.HasPrefix(t.Name, pattern) {
			starting = append(starting, t)
		}
	}
	if matching == nil {
		return starting
	}
	return matching
}
