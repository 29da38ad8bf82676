package editor

import (
	"io"
	"strings"
	"unicode/utf8"

	"golang.org/x/sys/unix"

	"copsh/completion"
	"copsh/interp/proc"
)

func (e *editor) tabCommands() map[string]func() {
	files := func(line string, cursor int) completion.Result { return completion.Files(e.Shell, line, cursor) }
	return map[string]func(){
		"complete":             func() { e.complete(e.Complete) },
		"complete-filename":    func() { e.complete(files) },
		"possible-completions": func() { e.choose(e.candidates(e.Complete)) },
		"menu-complete":        func() { e.cycle(1) }, "menu-complete-backward": func() { e.cycle(-1) },
		"insert-completions": func() {
			from, candidates := e.candidates(e.Complete)
			for _, c := range candidates {
				e.replace(from, e.cursor(), c.Text+strings.TrimSuffix(c.Ending, " ")+" ")
				from = e.cursor()
			}
		},
	}
}

// candidates returns the completions, and where the text starts that they replace. Meanwhile Ctrl-C is a signal
// again, which ends a slow completion function and the programs that it waits for.
func (e *editor) candidates(complete func(string, int) completion.Result) (from int, found []completion.Candidate) {
	sh, before, from := e.Shell, e.before(), e.cursor()
	defer sh.KeepStatus()()
	defer proc.ChangeModes(0, func(modes *unix.Termios) {
		modes.Lflag |= unix.ISIG
		modes.Cc[unix.VSUSP] = proc.NoKey
	})()
	finished := false
	sh.RunHookFunc(func() {
		r := complete(e.text(), len(before))
		from, found, finished = len(runesOf(before[:r.Start])), r.Candidates, true
	})
	if !finished {
		e.UI.FreshLine()
		e.startAgain(e.Prompt)
	}
	if sh.Ended() {
		e.finish(io.EOF)
	}
	return from, found
}

// complete is Tab. It inserts the only candidate, or else what they all share, and shows them.
func (e *editor) complete(complete func(string, int) completion.Result) {
	if e.keys.On("disable-completion") {
		e.insert("\t")
		return
	}
	e.rl.History.Save()
	from, candidates := e.candidates(complete)
	if len(candidates) == 1 {
		e.take(from, candidates[0])
		return
	}
	if shared := sharedText(candidates); len(runesOf(shared)) > e.cursor()-from {
		e.replace(from, e.cursor(), shared)
	}
	e.choose(from, candidates)
}

// take inserts a candidate, and steps over as much of its ending as is already there.
func (e *editor) take(from int, c completion.Candidate) {
	to := e.cursor()
	for _, r := range c.Ending {
		if line := *e.rl.Line(); to < len(line) && line[to] == r {
			to++
		}
	}
	e.replace(from, to, c.Text+c.Ending)
}

func sharedText(candidates []completion.Candidate) (shared string) {
	for i, c := range candidates {
		if i == 0 {
			shared = c.Text
		}
		for !strings.HasPrefix(c.Text, shared) {
			_, size := utf8.DecodeLastRuneInString(shared)
			shared = shared[:len(shared)-size]
		}
	}
	// Half of an escape is no use.
	if backslashes := len(shared) - len(strings.TrimRight(shared, `\`)); backslashes%2 == 1 {
		shared = shared[:len(shared)-1]
	}
	return shared
}

// cycle puts each candidate into the line in turn.
func (e *editor) cycle(by int) {
	if e.previous == cycled {
		e.inserted.turn += by
	} else {
		from, candidates := e.candidates(e.Complete)
		if len(candidates) == 0 {
			return
		}
		e.cycling, e.inserted.turn, e.inserted.length, e.previous = candidates, min(by, 0), e.cursor()-from, cycled
	}
	n := len(e.cycling)
	c := e.cycling[(e.inserted.turn%n+n)%n]
	if e.offer(cycled, c.Text+c.Ending); n == 1 {
		e.current = 0
	}
}
