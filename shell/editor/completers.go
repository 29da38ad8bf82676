package editor

import (
	"slices"
	"unicode"

	"copsh/completion"
	"copsh/interp"
	"copsh/interp/history"
)

// completionCommands returns bash's functions for completion. Each joins a source of candidates to a way of using them.
func (e *editor) completionCommands() commandTable {
	menuComplete := func(direction int, style cycleStyle) func() {
		return func() { e.cycleCompletions(e.Language.Complete, direction, style) }
	}
	dabbrev := cycleStyle{restsOnTyped: true, addsNoEnding: true}
	table := commandTable{
		"complete":             func() { e.complete(e.Language.Complete) },
		"possible-completions": func() { e.listCompletions(e.Language.Complete) },
		"insert-completions":   func() { e.insertAll(e.Language.Complete) },
		"delete-char-or-list":  e.deleteCharOrList,
		"complete-into-braces": func() { e.complete(e.inShell(completion.Braces)) },

		"menu-complete":          menuComplete(forward, cycleStyle{}),
		"menu-complete-backward": menuComplete(backward, cycleStyle{}),
		"old-menu-complete":      menuComplete(forward, cycleStyle{restsOnTyped: true}),

		"dynamic-complete-history": func() { e.complete(e.sortedHistoryWords) },
		"dabbrev-expand":           func() { e.cycleCompletions(e.latestHistoryWords, forward, dabbrev) },

		"glob-complete-word":   func() { e.complete(e.globber(e.hasCount() || !e.Shell.Option("vi"))) },
		"glob-expand-word":     func() { e.insertAll(e.globber(e.hasCount())) },
		"glob-list-expansions": func() { e.listCompletions(e.globber(e.hasCount())) },

		"vi-complete":      func() { e.viComplete(e.Language.Complete) },
		"bash-vi-complete": func() { e.viComplete(e.globOrPrefix) },
	}
	for kind, source := range map[string]completer{
		"command":  e.inShell(completion.Commands),
		"filename": e.inShell(completion.Files),
		"hostname": e.inShell(completion.Hosts),
		"username": e.inShell(completion.Users),
		"variable": e.inShell(completion.Variables),
	} {
		table["complete-"+kind] = func() { e.complete(source) }
		table["possible-"+kind+"-completions"] = func() { e.listCompletions(source) }
	}
	return table
}

// inShell returns a completer that asks a source about the shell whose line is being edited.
func (e *editor) inShell(source func(sh *interp.Shell, line string, cursor int) completion.Result) completer {
	return func(line string, cursor int) completion.Result { return source(e.Shell, line, cursor) }
}

// globber returns a completer that takes the word for a pattern, perhaps with a * after it.
func (e *editor) globber(addsStar bool) completer {
	suffix := ""
	if addsStar {
		suffix = "*"
	}
	return func(line string, cursor int) completion.Result { return completion.Glob(e.Shell, line, cursor, suffix) }
}

// globOrPrefix takes the word for a pattern if it has a wildcard, and otherwise for the start of a file's name.
func (e *editor) globOrPrefix(line string, cursor int) completion.Result {
	return e.globber(!completion.IsPattern(e.Shell, line, cursor))(line, cursor)
}

// historyWords returns the words of the earlier lines, the latest line first.
func (e *editor) historyWords() (words []string) {
	lines := e.Earlier
	if e.History != nil {
		lines = e.History.Lines()
	}
	for _, line := range slices.Backward(lines) {
		words = append(words, history.Words(line)...)
	}
	return words
}

func (e *editor) latestHistoryWords(line string, cursor int) completion.Result {
	return completion.Words(line, cursor, e.historyWords())
}

func (e *editor) sortedHistoryWords(line string, cursor int) completion.Result {
	return completion.Words(line, cursor, slices.Sorted(slices.Values(e.historyWords())))
}

func (e *editor) deleteCharOrList() {
	if e.length() > 0 && e.cursor() == e.length() {
		e.listCompletions(e.Language.Complete)
	} else {
		e.call("delete-char")
	}
}

// viComplete acts on the word under the cursor, by the key that was pressed: * inserts all its completions, = lists
// them, and \ completes it. After * and \ the editor is in insert mode.
func (e *editor) viComplete(source completer) {
	key := e.pressedKeys()
	wordEnd := e.skipForward(e.cursor(), not(unicode.IsSpace))
	if key == "*" || key == `\` {
		e.call("vi-insertion-mode")
	}
	e.moveTo(wordEnd)
	switch key {
	case "*":
		e.insertAll(source)
	case "=":
		e.listCompletions(source)
	case `\`:
		e.complete(source)
	default:
		e.complete(e.Language.Complete)
	}
}
