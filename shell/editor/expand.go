package editor

import (
	"slices"
	"strings"
	"unicode"

	"mvdan.cc/sh/v3/syntax"

	"copsh/interp"
	"copsh/interp/parse"
	"copsh/interp/text"
)

// expansionCommands returns the commands that rewrite words of the line, and run nothing.
func (e *editor) expansionCommands() commandTable {
	return commandTable{
		"history-expand-line": e.expandHistoryInLine,
		"alias-expand-line":   e.expandAliases,
		"history-and-alias-expand-line": func() {
			e.expandHistoryInLine()
			e.expandAliases()
		},
		"tilde-expand": e.expandTilde,
		"vi-tilde-expand": func() {
			e.expandTilde()
			e.call("vi-insertion-mode")
		},
		"spell-correct-word": e.correctSpelling,
	}
}

// setExpanded replaces the line by its expansion. As in bash, the cursor goes to the end of the word that is now in
// its place.
func (e *editor) setExpanded(expanded string) {
	cursor := e.cursor()
	wasAtEnd := cursor == e.length()
	e.setText(expanded)
	if wasAtEnd || cursor >= e.length() {
		return
	}
	if !isBlank(e.runes()[cursor]) {
		cursor = e.findWord(cursor, forward)
	}
	e.moveTo(cursor)
}

func (e *editor) expandHistoryInLine() {
	expanded, _, err := e.Shell.ExpandHistory("", e.text())
	if err != nil {
		e.printBelow("copsh: " + err.Error() + "\n")
		return
	}
	e.setExpanded(expanded)
}

func (e *editor) expandAliases() { e.setExpanded(withAliases(e.text(), e.Shell.Table(interp.Aliases))) }

// withAliases replaces each alias in a line by its value, once. Other text stays as it was typed.
func withAliases(line string, aliases map[string]string) string {
	const maxMissing = 5
	file := parse.Unfinished(line, maxMissing)
	if file == nil {
		return line
	}
	var names []*syntax.Word
	for node := range syntax.Preorder(file) {
		if call, ok := node.(*syntax.CallExpr); ok {
			names = append(names, leadingAliases(call.Args, aliases)...)
		}
	}
	// The last is replaced first, so that the offsets of the others stay right.
	slices.SortFunc(names, func(a, b *syntax.Word) int { return int(b.Pos().Offset()) - int(a.Pos().Offset()) })
	for _, name := range names {
		line = line[:name.Pos().Offset()] + aliases[name.Lit()] + line[name.End().Offset():]
	}
	return line
}

// leadingAliases returns the words of a command that are aliases: the first, and each after a value with a final blank.
func leadingAliases(words []*syntax.Word, aliases map[string]string) []*syntax.Word {
	for i, word := range words {
		value, isAlias := aliases[word.Lit()]
		if !isAlias {
			return words[:i]
		}
		if !strings.HasSuffix(value, " ") {
			return words[:i+1]
		}
	}
	return words
}

// expandTilde is Alt-&, which expands the tilde that starts the word at the cursor.
func (e *editor) expandTilde() {
	inField := not(unicode.IsSpace)
	line := e.runes()
	start := e.cursor()
	if start == len(line) || line[start] != '~' {
		start = e.skipBackward(start, inField)
	}
	end := e.skipForward(start, inField)
	if word := textOf(line[start:end]); strings.HasPrefix(word, "~") {
		e.replace(start, end, e.Shell.ExpandTilde(word))
	}
}

// correctSpelling is Ctrl-X s, which corrects the word before the cursor as cdspell would. An argument takes in the
// words after it too.
func (e *editor) correctSpelling() {
	start := e.findShellWord(e.cursor(), backward)
	for count := e.takeCount(); count > 0 && start < e.length(); count-- {
		end := e.findShellWord(start, forward)
		word := textOf(e.runes()[start:end])
		e.moveTo(end)
		corrected, ok := text.CorrectPath(e.Shell.Path("."), word)
		if ok && corrected != word {
			// The name comes from a file, so it must not add to the command.
			e.replace(start, end, e.Shell.Locale().BackslashQuote(corrected))
		}
		start = e.skipForward(e.cursor(), not(inShellWord))
	}
}
