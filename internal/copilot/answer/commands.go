package answer

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"copsh/internal/copilot/classify"
	"copsh/internal/sys/cmdline"
	"copsh/interp/parse"
)

// maxCommands is more than a menu shows.
const maxCommands = 16

// candidate is a part of an answer that may be a command line.
type candidate struct {
	text string
	// labelled says that the model has called it a command, by a block's language or by a key in JSON. It may then
	// name a program that is not installed. A text without a label is often output or prose.
	labelled bool
}

// Commands returns the first few command lines of an answer, once each, given which names can be run. Prose is never
// among them, nor is a line that does not parse or has a blank to fill in.
func Commands(answer string, known func(name string) bool) []string {
	var commands []string
	for _, c := range candidates(answer) {
		line := typedPart(c.text)
		if !slices.Contains(commands, line) && isCommand(line, c.labelled, known) {
			commands = append(commands, line)
		}
		if len(commands) == maxCommands {
			break
		}
	}
	return commands
}

func candidates(answer string) []candidate {
	var found []candidate
	if object := soleObject(answer); object != nil {
		for _, text := range stringsUnder(object, commandKeys) {
			found = append(found, candidate{text: text, labelled: true})
		}
		// A fix may be a command, perhaps in backquotes, or prose that has blocks of its own.
		fixes := stringsUnder(object, fixKeys)
		for _, text := range fixes {
			found = append(found, candidate{text: strings.Trim(text, "`")})
		}
		answer += "\n" + strings.Join(fixes, "\n")
	}
	for _, block := range Blocks(answer) {
		if block.IsShell() || block.Language == "" {
			found = append(found, candidate{text: block.Code, labelled: block.IsShell()})
		}
	}
	return found
}

// typedPart returns what the user would type of a block's text. It drops the lines that are comments, and of a
// transcript it keeps only the commands.
func typedPart(text string) string {
	lines := strings.Split(strings.TrimSpace(text), "\n")
	// In a here-document such a line is data.
	if !strings.Contains(text, "<<") {
		lines = slices.DeleteFunc(lines, func(line string) bool {
			return strings.HasPrefix(line, "# ") || strings.HasPrefix(line, "#!")
		})
	}
	if len(lines) > 0 && strings.HasPrefix(lines[0], "$ ") {
		lines = promptedLines(lines)
	}
	return strings.TrimSpace(strings.Join(lines, "\n"))
}

// promptedLines returns the lines of a transcript that follow a "$ ", or continue one that ends in a backslash.
func promptedLines(transcript []string) []string {
	var typed []string
	continued := false
	for _, line := range transcript {
		command, prompted := strings.CutPrefix(line, "$ ")
		if prompted || continued {
			typed = append(typed, command)
			continued = strings.HasSuffix(command, `\`)
		}
	}
	return typed
}

// isCommand reports whether a line parses, and each simple command at its top reads as a command.
func isCommand(line string, labelled bool, known func(string) bool) bool {
	if len(line) > cmdline.MaxLineBytes {
		return false
	}
	// The shell parses what is in backquotes only when it runs them, so `<your file>` is a gap and no syntax error.
	file, hasGaps := parse.TreeWithGaps(line)
	if file == nil || hasGaps || len(file.Stmts) == 0 || hasPlaceholder(file, line) {
		return false
	}
	for i, stmt := range file.Stmts {
		call, ok := stmt.Cmd.(*syntax.CallExpr)
		if !ok || len(call.Args) == 0 {
			continue
		}
		name := call.Args[0].Lit()
		isUnknown := name != "" && !known(name) && !strings.Contains(name, "/")
		mustBeKnown := looksLikeProse(name) || (!labelled && i == 0)
		if isUnknown && mustBeKnown {
			return false
		}
		source := line[call.Pos().Offset():call.End().Offset()]
		if classify.Classify(source, known) != classify.Command {
			return false
		}
	}
	return true
}

// hasPlaceholder reports whether a line has a blank such as <file>. `cp <source> <target> x` would parse, and empty x.
func hasPlaceholder(file *syntax.File, line string) bool {
	for node := range syntax.Preorder(file) {
		redirect, ok := node.(*syntax.Redirect)
		if ok && redirect.Op == syntax.RdrIn && strings.HasPrefix(line[redirect.End().Offset():], ">") {
			return true
		}
	}
	return false
}

// looksLikeProse reports whether a first word is like "Install", "error:", "1." or a bullet, and so is no program.
func looksLikeProse(word string) bool {
	hasCapital := word != strings.ToLower(word)
	isListMarker := strings.Trim(word, "0123456789.-*") == ""
	return hasCapital || isListMarker || strings.HasSuffix(word, ":")
}
