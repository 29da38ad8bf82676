// Package completion takes a line and a cursor, and returns what the word there could become. The candidates come from
// the specification that the complete builtin has registered for the command, or else from the shell's own names and
// the files. It draws nothing: the editor shows the candidates.
//
// Start at [Completer.Complete]. place.go finds the word and its command, and each other file is one source of
// candidates.
package completion

import (
	"maps"
	"slices"
	"strings"

	"copsh/internal/sys/cmdline"
	"copsh/interp"
	"copsh/interp/compspec"
)

// Result is the completions of one word.
type Result struct {
	Start      int // the byte offset in the line of the text that they replace
	Candidates []Candidate

	closeness closeness // how well they match the typed word
}

// Candidate is one completion.
type Candidate struct {
	Text        string // replaces the word up to the cursor, quoted as the word was
	Display     string // what the menu shows, such as only the last part of a path
	Description string // shown beside it, if not empty
	Ending      string // follows Text once it is chosen, such as a closing quote and a space
}

// Completer completes the lines of one shell.
type Completer struct {
	Shell *interp.Shell
	// Subcommands holds the description of each subcommand of copsh itself, by name.
	Subcommands map[string]string
	// Known, if set, returns what the plugins offer for the last of a command's words, which is the one being typed and
	// may be empty. The words are unquoted, and start with the program.
	Known func(words []string) cmdline.Choices
}

// directoryCommands take only directories, as far as copsh knows without a specification.
var directoryCommands = []string{"cd", "pushd", "rmdir"}

// Complete returns the completions of the word that ends at a byte offset. It may run the user's functions.
func (c Completer) Complete(line string, cursor int) Result {
	p := locate(line, cursor)
	marked := completeMarkedName(c.Shell, p)
	if len(marked.Candidates) > 0 {
		return marked
	}
	inAssignment := p.wordStart == p.commandStart && isAssignment(p.typed())
	if p.redirected || inAssignment {
		return completeFile(c.Shell, p, anyFile)
	}
	return c.completeInCommand(p)
}

// completeInCommand completes a command's name or one of its arguments. It looks through wrappers that have no
// specification, so that `sudo git ch` is completed as `git ch` is.
func (c Completer) completeInCommand(p place) Result {
	sh := c.Shell
	for {
		earlier := p.line[p.commandStart:p.wordStart]
		words := strings.FieldsFunc(earlier, isBlank)
		if len(words) == 0 {
			return completeCommandName(sh, p)
		}
		name := compspec.Unquote(words[0])
		if name == "copsh" && len(words) == 1 && !hasSpec(sh, name) {
			return c.completeSubcommand(p)
		}
		if result, ok := c.completeArgument(p); ok {
			return result
		}
		if !precedesCommand(name) {
			return completeOperand(sh, p)
		}
		rest := strings.TrimLeftFunc(earlier[len(words[0]):], isBlank)
		p.commandStart = p.wordStart - len(rest)
	}
}

// completeOperand completes an argument as a file, or as a directory if its command takes only those.
func completeOperand(sh *interp.Shell, p place) Result {
	if slices.Contains(directoryCommands, p.words()[0]) {
		return completeFile(sh, p, onlyDirectories)
	}
	return completeFile(sh, p, anyFile)
}

// precedesCommand reports whether the name of a command may follow a word, as it does each of `env -i LANG=C`.
func precedesCommand(word string) bool {
	looksUpCommand := word == "which" || word == "type"
	return cmdline.IsWrapper(word) || looksUpCommand || strings.HasPrefix(word, "-") || isAssignment(word)
}

func (c Completer) completeSubcommand(p place) Result {
	result := Result{Start: p.wordStart}
	for _, name := range slices.Sorted(maps.Keys(c.Subcommands)) {
		if strings.HasPrefix(name, p.typed()) {
			candidate := Candidate{Text: name, Display: name, Description: c.Subcommands[name], Ending: " "}
			result.Candidates = append(result.Candidates, candidate)
		}
	}
	return result
}
