package editor

import (
	"fmt"
	"strings"
)

// The names here are not bash's. They come from the library, and an inputrc that was written for copsh may use them.

// synonyms has a row for each command, followed by its other names.
const synonyms = `
	accept-line accept-and-infer-next-history
	beginning-of-history beginning-of-buffer-or-history beginning-of-line-hist
	downcase-word down-case-word
	end-of-history end-of-buffer-or-history end-of-line-hist
	forward-search-history incremental-forward-search-history
	history-search-backward up-line-or-search
	history-search-forward down-line-or-search
	inline-suggest-accept autosuggest-accept
	menu-complete accept-and-menu-complete menu-complete-next-tag
	menu-complete-backward menu-complete-prev-tag
	next-history down-line-or-history down-line-or-select vi-down-line-or-history
	possible-completions menu-incremental-search
	previous-history up-line-or-history
	reverse-search-history incremental-reverse-search-history
	select-a-blank-word select-a-shell-word
	select-in-blank-word select-in-shell-word
	upcase-word up-case-word`

func addSynonyms(commands commandTable) {
	for row := range strings.Lines(synonyms) {
		name, others, _ := strings.Cut(strings.TrimSpace(row), " ")
		for other := range strings.FieldsSeq(others) {
			commands[other] = commands[name]
		}
	}
}

func (e *editor) nonBashCommands() commandTable {
	return commandTable{
		"accept-and-hold": func() {
			e.UI.Prefill = e.text()
			e.finish(nil)
		},
		"autosuggest-execute": func() {
			e.call("inline-suggest-accept")
			e.acceptLine()
		},
		"autosuggest-enable":  func() { e.hidesSuggestions = false },
		"autosuggest-disable": func() { e.hidesSuggestions = true },
		"autosuggest-toggle":  func() { e.hidesSuggestions = !e.hidesSuggestions },
		"copy-prev-shell-word": func() {
			start := e.findShellWord(e.cursor(), backward)
			e.insert(textOf(e.runes()[start:min(e.findShellWord(start, forward), e.cursor())]))
		},
		"infer-next-history":    e.inferNextHistory,
		"save-line":             e.saveLine,
		"vi-registers-complete": e.listRegisters,
		"vi-select-surround":    func() { e.selectObject(false) },
		// There is only one history, so there is no other to change to.
		"history-source-next": e.bell,
		"history-source-prev": e.bell,
	}
}

// inferNextHistory recalls the line that came after the latest one which is the same as this.
func (e *editor) inferNextHistory() {
	lines := e.historyLines()
	text := e.text()
	for index := e.walk.index - 1; index > 0; index-- {
		if lines[index-1] == text {
			e.recall(index)
			return
		}
	}
	e.bell()
}

// saveLine moves the line into the history, as history -s would, without running it.
func (e *editor) saveLine() {
	if e.History == nil || e.length() == 0 {
		e.bell()
		return
	}
	e.Shell.AddHistory(e.text())
	e.setText("")
	e.keepEdits()
	e.walk = historyWalk{}
}

// listRegisters prints those of vi's registers that hold a text.
func (e *editor) listRegisters() {
	var list strings.Builder
	for _, name := range "0123456789abcdefghijklmnopqrstuvwxyz" {
		if text := e.rl.Buffers.Get(name); len(text) > 0 {
			fmt.Fprintf(&list, "\"%c  %s\n", name, textOf(text))
		}
	}
	e.printBelow(list.String())
}
