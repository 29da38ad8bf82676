package completion

import (
	"slices"
	"strings"

	"copsh/interp"
	"copsh/interp/compspec"
)

// completeCommandName completes the first word of a command. A specification from `complete -I`, or on an empty line
// from `complete -E`, comes first.
func completeCommandName(sh *interp.Shell, p place) Result {
	specName := compspec.Initial
	if strings.TrimSpace(p.line) == "" {
		specName = compspec.Empty
	}
	if hasSpec(sh, specName) && sh.Option("progcomp") {
		output := runSpec(sh, p, specName)
		output.isUsers = true
		if result := output.result(sh, p); len(result.Candidates) > 0 || !output.fallsBack() {
			return result
		}
	}
	if p.typed() == "" {
		return Result{Start: p.wordStart, AllCommands: !sh.Option("no_empty_cmd_completion")}
	}
	return completeCommand(sh, p)
}

// Commands completes the word at the cursor as the name of a command, wherever it stands.
func Commands(sh *interp.Shell, line string, cursor int) Result {
	return completeCommand(sh, locate(line, cursor))
}

func completeCommand(sh *interp.Shell, p place) Result {
	word := compspec.Unquote(p.typed())
	if strings.Contains(word, "/") {
		return completeFile(sh, p, onlyPrograms)
	}
	names, best := matchCommands(sh, word)
	result := Result{Start: p.wordStart, AllCommands: word == "", closeness: best}
	keywords := interp.Keywords()
	for _, name := range names {
		candidate := p.quotedCandidate(name, name)
		candidate.kind = commandName
		if slices.Contains(keywords, name) {
			candidate.Text = name // a quoted [[ would not be a keyword
		}
		result.Candidates = append(result.Candidates, candidate)
	}
	if best == byPrefix {
		return result
	}
	// The word may be the start of the path to a program.
	if directories := completeFile(sh, p, onlyDirectories); directories.isCloserThan(result) {
		return directories
	}
	return result
}

// matchCommands returns the names of the commands that match a word best, sorted.
func matchCommands(sh *interp.Shell, word string) ([]string, closeness) {
	m := newMatcher(sh, word)
	// Each program that is kept costs a look at its file, so the loose matches are sought only if they are needed.
	names := sh.Commands(func(name string) bool { return m.compareUpTo(name, byPrefix) == byPrefix })
	if len(names) == 0 {
		// Completion scripts define hundreds of functions that start with an underscore, and nobody types those.
		names = sh.Commands(func(name string) bool { return m.compare(name) != noMatch && name[0] != '_' })
	}
	return closestNames(sh, word, sortedSet(names))
}

// expandAlias returns the place in a line that has the text of an alias where this one has its name, which is the first
// word of the command. It reports false if there is no such alias, or if the alias has a specification of its own.
func expandAlias(sh *interp.Shell, p place, name string) (place, bool) {
	text, isAlias := sh.Table(interp.Aliases)[name]
	if !isAlias || hasOwnSpec(sh, name) || !sh.Option("expand_aliases") {
		return p, false
	}
	line := p.line[:p.commandStart] + text + p.line[p.commandStart+len(name):]
	growth := len(text) - len(name)
	expanded := locate(line, p.cursor+growth)
	// An alias that leaves a quote open has swallowed the word.
	return expanded, expanded.wordStart == p.wordStart+growth
}

// hasOwnSpec reports whether a name has a specification, other than the one that bash-completion gives to any command
// that it does not know.
func hasOwnSpec(sh *interp.Shell, name string) bool {
	spec, found := compspec.Load(sh, interp.Completions, name)
	return found && !slices.Contains(placeholderFunctions, spec.Value('F'))
}
