package interp

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"copsh/interp/history"
	"copsh/interp/match"
)

// RecordHistoryLine adds a line that is about to run to the history, unless the options or $HISTCONTROL and $HISTIGNORE
// leave it out. Without cmdhist, each line of a command of several is an entry.
func (sh *Shell) RecordHistoryLine(line string) {
	if !sh.opts[optHistory] {
		sh.History.Running = false
		return
	}
	entries := []string{line}
	if !sh.Option("cmdhist") && !historyIgnores(sh, line, "") {
		entries = strings.Split(strings.TrimSuffix(line, "\n"), "\n")
	}
	added := false
	for _, entry := range entries {
		added = sh.AddHistory(entry)
	}
	// With HISTSIZE=0 the entry is dropped at once.
	sh.History.Running = added && len(sh.History.Entries) > 0
}

// AddHistory adds a line to the history, and reports false if $HISTCONTROL or $HISTIGNORE leave it out.
func (sh *Shell) AddHistory(line string) bool {
	h := &sh.History
	var previous string
	if i := h.FindNthLast(len(h.Entries), 1); i >= 0 {
		previous = h.Entries[i].Line
	}
	control := readHistoryControl(sh)
	if strings.TrimSpace(line) == "" || historyIgnores(sh, line, previous) {
		return false
	}
	if control.ignoreDups && line == previous {
		return false
	}
	if control.eraseDups {
		h.Erase(line)
	}
	h.Unwritten++
	sh.AppendHistory(history.Entry{Line: line, Time: time.Now().Unix(), Fresh: true})
	return true
}

// historyControl is what $HISTCONTROL asks for.
type historyControl struct {
	ignoreSpace bool // leave out a line that starts with a space
	ignoreDups  bool // leave out a line that repeats the one before
	eraseDups   bool // remove the earlier copies of a line
}

func readHistoryControl(sh *Shell) historyControl {
	value := strings.ReplaceAll(sh.Get("HISTCONTROL"), "ignoreboth", "ignorespace:ignoredups")
	words := strings.Split(value, ":")
	return historyControl{
		ignoreSpace: slices.Contains(words, "ignorespace"),
		ignoreDups:  slices.Contains(words, "ignoredups"),
		eraseDups:   slices.Contains(words, "erasedups"),
	}
}

// historyIgnores reports whether a line is left out for its leading space, or matches $HISTIGNORE.
func historyIgnores(sh *Shell, line, previous string) bool {
	patterns := historyIgnorePatterns(sh.Get("HISTIGNORE"), previous)
	if strings.HasPrefix(line, " ") && readHistoryControl(sh).ignoreSpace {
		return true
	}
	return slices.ContainsFunc(patterns, func(pattern string) bool { return sh.Matches(pattern, line) })
}

// historyIgnorePatterns splits a value of $HISTIGNORE, such as "ls:&:[[:space:]]*", into its patterns.
// An & stands for the previous line. The colons of \: and of a class like [:space:] do not separate.
func historyIgnorePatterns(value, previous string) []string {
	const hiddenColon = "\x00"
	hideColons := strings.NewReplacer(`\:`, hiddenColon, "[:", "["+hiddenColon, ":]", hiddenColon+"]")
	// Replacing \& with itself keeps its & from being replaced.
	finish := strings.NewReplacer(`\&`, `\&`, hiddenColon, ":", "&", string(match.Quote(nil, previous)))
	patterns := strings.Split(hideColons.Replace(value), ":")
	for i, pattern := range patterns {
		patterns[i] = finish.Replace(pattern)
	}
	return patterns
}

// IsPrivate reports whether the user has said, in one of bash's ways, that a line is not to be kept: with a leading
// space under ignorespace, $HISTIGNORE, `unset HISTFILE` or `set +o history`.
func (sh *Shell) IsPrivate(line string) bool {
	if historyIgnores(sh, line, "") {
		return true
	}
	return sh.Interactive() && (!sh.SavesHistory() || !sh.opts[optHistory])
}

// AppendHistory adds entries without filtering them, and drops the oldest beyond $HISTSIZE.
func (sh *Shell) AppendHistory(entries ...history.Entry) {
	sh.History.Entries = append(sh.History.Entries, entries...)
	if size, limited := sh.HistoryLimit(); limited {
		sh.History.Trim(size)
	}
}

// historySizeSetting is readline's variable that stands in for $HISTSIZE, until that is assigned again.
const historySizeSetting = "history-size"

// HistoryLimit returns how many entries the history may have, if there is a limit.
func (sh *Shell) HistoryLimit() (size int, limited bool) {
	if size, err := strconv.Atoi(sh.Table(EditorSettings)[historySizeSetting]); err == nil {
		return size, size >= 0
	}
	return sh.LimitVariable("HISTSIZE")
}

// LimitHistory sets readline's history-size. A negative size is no limit.
func (sh *Shell) LimitHistory(size int) {
	sh.EditTable(EditorSettings)[historySizeSetting] = strconv.Itoa(size)
	sh.trimHistory()
}

// resizeHistory applies a new $HISTSIZE.
func (sh *Shell) resizeHistory() {
	if sh.Table(EditorSettings)[historySizeSetting] != "" {
		delete(sh.EditTable(EditorSettings), historySizeSetting)
	}
	sh.trimHistory()
}

// trimHistory applies a new limit. If that drops n entries, bash gives the number n to the first that stays, whatever
// number it had.
func (sh *Shell) trimHistory() {
	size, limited := sh.HistoryLimit()
	excess := sh.History.Len() - size
	if limited && excess > 0 {
		sh.History.Trim(size)
		unloaded := size - len(sh.History.Entries)
		sh.History.Dropped = excess - 1 + unloaded
	}
}

// LimitVariable returns the value of a variable such as $HISTSIZE. There is no limit if it is unset, negative or not
// a number.
func (sh *Shell) LimitVariable(name string) (n int, limited bool) {
	n, err := strconv.Atoi(strings.TrimSpace(sh.Get(name)))
	return n, err == nil && n >= 0
}

// historyNumber returns the number of the running line, or else of the next.
func (sh *Shell) historyNumber() int { return sh.History.Number(sh.History.CountBeforeRunning()) }
