package editor

import (
	"io"
	"strings"
	"syscall"
	"unicode/utf8"

	"golang.org/x/sys/unix"

	"copsh/completion"
	"copsh/interp/proc"
)

// completer returns the completions of the word that ends at a byte offset of a line.
type completer func(line string, cursor int) completion.Result

func (e *editor) completionCommands() commandTable {
	files := func(line string, cursor int) completion.Result { return completion.Files(e.Shell, line, cursor) }
	return commandTable{
		"complete":               func() { e.complete(e.Language.Complete) },
		"complete-filename":      func() { e.complete(files) },
		"possible-completions":   func() { e.showMenu(e.findCandidates(e.Language.Complete)) },
		"menu-complete":          func() { e.cycleCompletions(forward) },
		"menu-complete-backward": func() { e.cycleCompletions(backward) },
		"insert-completions":     e.insertAllCandidates,
	}
}

// findCandidates returns the completions, and the position of the text that they replace. While it runs, Ctrl-C sends
// a signal again, so that it can end a slow completion function and the programs that it waits for.
func (e *editor) findCandidates(complete completer) (from int, candidates []completion.Candidate) {
	sh := e.Shell
	before := e.textBeforeCursor()
	from = e.cursor()

	restoreStatus := sh.SaveStatus()
	defer restoreStatus()
	restoreModes := proc.ChangeModes(syscall.Stdin, func(modes *unix.Termios) {
		modes.Lflag |= unix.ISIG
		modes.Cc[unix.VSUSP] = proc.NoKey // Ctrl-Z stays off
	})
	defer restoreModes()

	finished := false
	sh.RunHookFunc(func() {
		result := complete(e.text(), len(before))
		from = len(runesOf(before[:result.Start]))
		candidates = result.Candidates
		finished = true
	})
	if !finished {
		e.UI.FreshLine()
		e.reprintPrompt(e.Prompt)
	}
	if sh.Ended() {
		e.finish(io.EOF)
	}
	return from, candidates
}

// complete is Tab. It inserts the only candidate. Of several, it inserts the start that they share and shows the menu.
func (e *editor) complete(complete completer) {
	if e.keys.On("disable-completion") {
		e.insert("\t")
		return
	}
	e.saveUndoPoint()
	from, candidates := e.findCandidates(complete)
	if len(candidates) == 1 {
		e.insertCandidate(from, candidates[0])
		return
	}
	prefix := commonPrefix(candidates)
	if len(runesOf(prefix)) > e.cursor()-from {
		e.replace(from, e.cursor(), prefix)
	}
	e.showMenu(from, candidates)
}

// insertCandidate replaces the text between from and the cursor. A closing quote or a space that already follows the
// cursor is not doubled.
func (e *editor) insertCandidate(from int, candidate completion.Candidate) {
	line := e.runes()
	to := e.cursor()
	for _, r := range candidate.Ending {
		if to < len(line) && line[to] == r {
			to++
		}
	}
	e.replace(from, to, candidate.Text+candidate.Ending)
}

func (e *editor) insertAllCandidates() {
	from, candidates := e.findCandidates(e.Language.Complete)
	for _, candidate := range candidates {
		e.replace(from, e.cursor(), candidate.Text+strings.TrimSuffix(candidate.Ending, " ")+" ")
		from = e.cursor()
	}
}

func commonPrefix(candidates []completion.Candidate) string {
	if len(candidates) == 0 {
		return ""
	}
	prefix := candidates[0].Text
	for _, candidate := range candidates {
		for !strings.HasPrefix(candidate.Text, prefix) {
			prefix = withoutLastRune(prefix)
		}
	}
	// `a\ b` and `a\(b` share `a\`, but a backslash without the character that it escapes is of no use.
	backslashes := len(prefix) - len(strings.TrimRight(prefix, `\`))
	if backslashes%2 == 1 {
		prefix = prefix[:len(prefix)-1]
	}
	return prefix
}

func withoutLastRune(text string) string {
	_, size := utf8.DecodeLastRuneInString(text)
	return text[:len(text)-size]
}

// cycleCompletions is menu-complete, which puts the next candidate into the line each time it is repeated.
func (e *editor) cycleCompletions(direction int) {
	if e.previous == cycledCompletion {
		e.inserted.turn += direction
	} else {
		from, candidates := e.findCandidates(e.Language.Complete)
		if len(candidates) == 0 {
			return
		}
		e.cycling = candidates
		// The typed word is treated as the last insertion, so that the first candidate replaces it.
		e.previous = cycledCompletion
		e.inserted = insertion{length: e.cursor() - from}
		if direction == backward {
			e.inserted.turn = -1
		}
	}
	count := len(e.cycling)
	index := (e.inserted.turn%count + count) % count // the turn may be negative
	candidate := e.cycling[index]
	e.replaceInsertion(cycledCompletion, candidate.Text+candidate.Ending)
	if count == 1 {
		// There is nothing to cycle through, so the next press completes afresh, perhaps inside this directory.
		e.current = noEffect
	}
}
