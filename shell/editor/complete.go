package editor

import (
	"io"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"

	"copsh/completion"
	"copsh/interp/proc"
)

// completer returns the completions of the word that ends at a byte offset of a line.
type completer func(line string, cursor int) completion.Result

// completions is what a completer has found for the word at the cursor.
type completions struct {
	completion.Result
	source completer
	from   int    // the position of the text that a candidate replaces
	asked  string // the line before the cursor, when the completer ran
}

// letCtrlCSignal has Ctrl-C send its signal until restore is called.
func letCtrlCSignal() (restore func()) {
	return proc.ChangeModes(syscall.Stdin, func(modes *unix.Termios) {
		modes.Lflag |= unix.ISIG
		modes.Cc[unix.VSUSP] = proc.NoKey // Ctrl-Z stays off
	})
}

// findCompletions runs a completer. Meanwhile Ctrl-C sends a signal again, so that it can end a slow completion
// function and the programs that it waits for.
func (e *editor) findCompletions(source completer) completions {
	sh := e.Shell
	found := completions{source: source, from: e.cursor(), asked: e.textBeforeCursor()}
	found.Start = len(found.asked)

	if e.isStale {
		e.redraw() // the completer may be slow
	}
	restoreStatus := sh.SaveStatus()
	defer restoreStatus()
	restoreModes := letCtrlCSignal()
	defer restoreModes()

	finished := false
	sh.RunHookFunc(func() {
		result := source(e.text(), len(found.asked))
		// If more keys are waiting, this is a tab that indents a pasted line.
		if result.AllCommands && len(result.Candidates) == 0 && !e.UI.Keys.Pending() {
			result = completion.Commands(sh, e.text(), len(found.asked))
		}
		if len(result.Candidates) > 0 {
			found.Result = result
			found.from = len(runesOf(found.asked[:result.Start]))
		}
		finished = true
	})
	// A completion function may bind the terminal's answer to a query, and then send the query. zoxide's does.
	e.applyBindings()
	if !finished {
		e.UI.FreshLine()
		e.reprintPrompt(e.Prompt)
	}
	if sh.Ended() {
		e.finish(io.EOF)
	}
	return found
}

// typedFrom returns the text between a position and the cursor.
func (e *editor) typedFrom(from int) string { return textOf(e.runes()[from:e.cursor()]) }

// complete is Tab. It inserts the only candidate. Of several, it inserts the start that they share and shows the menu.
func (e *editor) complete(source completer) {
	if e.keys.On("disable-completion") {
		e.insert(e.pressedKeys())
		return
	}
	repeated := e.previous == completedNothing
	found := e.findCompletions(source)
	changed := e.insertShared(found)
	switch {
	case len(found.Candidates) == 1:
		return
	case len(found.Candidates) > 1 && (repeated || e.listsAtOnce(found, changed)):
		e.showMenu(found)
		return
	case !changed:
		e.current = completedNothing
	}
	e.bell()
}

// insertShared inserts the only candidate, or the start that several share. It reports whether the line has changed.
func (e *editor) insertShared(found completions) bool {
	e.saveUndoPoint()
	if len(found.Candidates) == 1 {
		e.insertCandidate(found.from, found.Candidates[0])
		return true
	}
	typed := e.typedFrom(found.from)
	extended := found.Extend(e.Shell, typed)
	if extended != typed {
		e.replace(found.from, e.endOfCompleted(found.from, extended), extended)
	}
	return extended != typed
}

// listsAtOnce reports whether the first Tab shows the menu. It does unless the user has asked for one of bash's ways,
// in which it takes a second.
func (e *editor) listsAtOnce(found completions, changed bool) bool {
	switch {
	case found.AllCommands:
		return false
	case e.keys.On("show-all-if-ambiguous"):
		return true
	case e.keys.On("show-all-if-unmodified"):
		return !changed
	}
	return !e.userHasSet("show-all-if-ambiguous") && !e.userHasSet("show-all-if-unmodified") && !e.asksFirst(found)
}

// endOfCompleted returns the end of the text that a completion replaces. That is the cursor, but under
// skip-completed-text it is after any more of the completion that is in the line already.
func (e *editor) endOfCompleted(from int, text string) int {
	end := e.cursor()
	if !e.keys.On("skip-completed-text") {
		return end
	}
	line, completed := e.runes(), runesOf(text)
	for end < len(line) && end-from < len(completed) && line[end] == completed[end-from] {
		end++
	}
	return end
}

// insertCandidate replaces the text between from and the cursor. As in bash, a space is added only at the end of the
// row. A closing quote or a slash that follows the cursor is not doubled.
func (e *editor) insertCandidate(from int, candidate completion.Candidate) {
	text := candidate.Text + candidate.Ending
	unslashed := strings.TrimSuffix(candidate.Text, "/")
	to := e.endOfCompleted(from, unslashed)
	following := e.runes()[to:e.skipForward(to, inRow)]
	if len(following) > 0 {
		closing := strings.TrimSuffix(candidate.Ending, " ")
		text = candidate.Text + closing
		if following[0] == '/' {
			text = strings.TrimSuffix(text, "/")
		}
		for _, r := range strings.TrimSuffix(closing, "/") {
			if to < e.length() && e.runes()[to] == r {
				to++
			}
		}
	}
	e.replace(from, to, text)
}

// insertAll replaces the word by all its completions.
func (e *editor) insertAll(source completer) {
	found := e.findCompletions(source)
	if len(found.Candidates) == 0 {
		e.bell()
		return
	}
	var words strings.Builder
	for _, candidate := range found.Candidates {
		words.WriteString(candidate.Word() + " ")
	}
	e.saveUndoPoint()
	e.replace(found.from, e.cursor(), words.String())
}

// listCompletions shows the menu, and leaves the line as it is.
func (e *editor) listCompletions(source completer) {
	found := e.findCompletions(source)
	if len(found.Candidates) == 0 {
		e.bell()
		return
	}
	e.showMenu(found)
}
