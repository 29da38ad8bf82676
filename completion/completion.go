// Package completion takes a line and a cursor, and returns what the word there could become. The candidates come from
// the specification that the complete builtin has registered for the command, or else from the shell's own names and
// the files. It draws nothing: the editor shows the candidates.
//
// Start at [Completer.Complete]. place.go finds the word and words.go its command, match.go says which names match it,
// narrow.go and describe.go serve the editor's menu, and most other files are one source of candidates.
package completion

import (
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
	// AllCommands is set if any command would do, since nothing has been typed. Listing them all takes a while, so
	// that is left to [Commands].
	AllCommands bool

	closeness closeness // how well they match the typed word
}

// Candidate is one completion.
type Candidate struct {
	Text        string // replaces the word up to the cursor, quoted as the word was
	Display     string // what the menu shows, such as only the last part of a path
	Description string // shown beside it, if not empty
	Ending      string // follows Text once it is chosen, such as a closing quote and a space

	openQuote string   // the quote that Text leaves open, if any
	file      string   // the unquoted path, if it is a file
	fileName  string   // its last part
	kind      nameKind // what it names, if the description of that costs too much to find for every candidate
	section   string   // the section of the manual that was asked for, if it names a page
}

// Completer completes the lines of one shell.
type Completer struct {
	Shell *interp.Shell
	// OwnChoices, if set, returns what fits as the last of the arguments of copsh itself.
	OwnChoices func(args []string) []cmdline.Choice
	// Annex, if set, holds the completion files that have been found and loaded without the user's asking.
	Annex *interp.Annex
	// Known, if set, returns what the plugins offer for the last of a command's words, which is the one being typed and
	// may be empty. The words are unquoted, and start with the program, or with the assignments before that.
	Known func(words []string) cmdline.Choices
}

// directoryCommands take only directories, as far as copsh knows without a specification.
var directoryCommands = []string{"cd", "pushd", "rmdir"}

// Complete returns the completions of the word that ends at a byte offset. It may run the user's functions.
func (c Completer) Complete(line string, cursor int) Result {
	p := locate(line, cursor)
	result := c.completeAt(p, nil)
	// A loose match must not turn an operand into an option, as rf would become the file -rf.
	if result.closeness != byPrefix && result.Start == p.wordStart && !strings.HasPrefix(p.typed(), "-") {
		for i, candidate := range result.Candidates {
			if strings.HasPrefix(candidate.file, "-") {
				result.Candidates[i].Text = "./" + candidate.Text
			}
		}
	}
	return result
}

// completeAt completes the word at a place. expanded has the aliases that have been replaced in the line.
func (c Completer) completeAt(p place, expanded []string) Result {
	marked := completeMarkedName(c.Shell, p)
	if len(marked.Candidates) > 0 {
		return marked
	}
	inAssignment := p.wordStart == p.commandStart && isAssignment(p.typed())
	if p.redirected || p.inArray || inAssignment {
		return completeFile(c.Shell, p, anyFile)
	}
	return c.completeInCommand(p, expanded)
}

// completeInCommand completes a command's name or one of its arguments. It looks through aliases and wrappers, so that
// `g ch` and `sudo git ch` are completed as `git ch` is.
func (c Completer) completeInCommand(p place, expanded []string) Result {
	sh := c.Shell
	earlier := p.earlierWords()
	if len(earlier) == 0 {
		return completeCommandName(sh, p)
	}
	p.commandStart = earlier[0].from
	first := p.line[earlier[0].from:earlier[0].to]
	if inAlias, ok := expandAlias(sh, p, first); ok && !slices.Contains(expanded, first) {
		result := c.completeAt(inAlias, append(expanded, first))
		result.Start -= inAlias.cursor - p.cursor
		return result
	}
	name := compspec.Unquote(first)
	if name == "copsh" && len(earlier) == 1 && !hasSpec(sh, name) && c.OwnChoices != nil {
		return matchChoices(sh, p, p.wordStart, c.OwnChoices(p.words()[1:]))
	}
	// bash-completion would look through a wrapper too, but only as far as its own specifications reach.
	inner, isWrapper := p.innerCommand()
	if isWrapper && !inner.isCommandName() && hasStockSpec(sh, name) {
		return c.completeInCommand(inner, expanded)
	}
	result, known := c.completeArgument(p)
	switch {
	case known && len(result.Candidates) == 0:
		return c.retryLoosely(p)
	case known:
		return result
	case isWrapper:
		return c.completeInCommand(inner, expanded)
	}
	return c.completeUnknown(p)
}

// completeUnknown completes an argument that has been left to the files. If none starts as typed, a specification that
// has left it to them may still have a loose match.
func (c Completer) completeUnknown(p place) Result {
	files := completeOperand(c.Shell, p)
	if files.closeness == byPrefix {
		return files
	}
	return combine(p, c.retryLoosely(p), files)
}

// completeOperand completes an argument as a file, or as a directory if its command takes only those.
// Under hostcomplete, what follows an @ may be a host instead.
func completeOperand(sh *interp.Shell, p place) Result {
	if slices.Contains(directoryCommands, p.words()[0]) {
		return completeFile(sh, p, onlyDirectories)
	}
	files := completeFile(sh, p, anyFile)
	if sh.Option("hostcomplete") && p.quote == 0 && strings.Contains(p.lastPart("=:/"), "@") {
		if hosts := completeHost(sh, p); hosts.isCloserThan(files) {
			return hosts
		}
	}
	return files
}
