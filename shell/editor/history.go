package editor

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"copsh/interp/history"
)

// walk is the place in the history. Its last line is the one that was being typed.
type walk struct {
	lines  []string
	at     int
	wanted string // what the lines of a search by prefix or substring have to hold
}

func (e *editor) historyCommands() map[string]func() {
	step := func(by int) func() { return func() { e.step(by) } }
	seek := func(by int, holds func(line, text string) bool) func() { return func() { e.seek(by, holds) } }
	again := func(by int) func() {
		return func() { e.find(by, func(line string) bool { return strings.Contains(line, e.searched) }) }
	}
	first, last := func() { e.goTo(0) }, func() { e.goTo(len(e.lines()) - 1) }
	return map[string]func(){
		"previous-history": step(-1), "up-line-or-history": step(-1), "next-history": step(1), "down-line-or-history": step(1),
		"beginning-of-history": first, "end-of-history": last,
		"history-search-backward": seek(-1, strings.HasPrefix), "history-substring-search-backward": seek(-1, strings.Contains),
		"history-search-forward": seek(1, strings.HasPrefix), "history-substring-search-forward": seek(1, strings.Contains),
		"reverse-search-history": e.search, "forward-search-history": again(1),
		"vi-search": e.search, "vi-search-again-backward": again(-1), "vi-search-again-forward": again(1),
		"yank-last-arg": e.lastArgument, "insert-last-argument": e.lastArgument, "vi-yank-arg": e.lastArgument,
		"operate-and-get-next": func() {
			if lines := e.lines(); e.walk.at+2 < len(lines) {
				e.UI.Prefill = lines[e.walk.at+1]
			}
			e.finish(nil)
		},
	}
}

// lines fetches the history when it is first wanted, and so has what other shells ran while the prompt was up.
func (e *editor) lines() []string {
	if w := &e.walk; w.lines == nil {
		if w.lines = slices.Clone(e.Earlier); e.History != nil {
			w.lines = e.History.Lines()
		}
		w.at, w.lines = len(w.lines), append(w.lines, "")
	}
	return e.walk.lines
}

func (e *editor) goTo(at int) {
	if lines := e.lines(); 0 <= at && at < len(lines) {
		lines[e.walk.at], e.walk.at = e.text(), at
		e.setText(lines[at])
	}
}

// step moves by a row within a command of several, and beyond those to another command.
// Just after a step, it goes straight on to the next.
func (e *editor) step(by int) {
	lines := e.lines()
	edge := by < 0 && e.rowStart() == 0 || by > 0 && e.rowEnd() == e.rl.Line().Len()
	if !edge && e.previous != stepped {
		e.rl.Cursor().LineMove(by)
		return
	}
	e.goTo(min(max(e.walk.at+by*e.rl.Iterations.Get(), 0), len(lines)-1))
	e.current = stepped
}

// find goes to the next line in some direction that passes a test and differs from this one.
func (e *editor) find(by int, test func(line string) bool) {
	lines, now := e.lines(), e.text()
	for at := e.walk.at + by; 0 <= at && at < len(lines); at += by {
		if at == len(lines)-1 || lines[at] != now && test(lines[at]) {
			e.goTo(at)
			return
		}
	}
}

// seek looks for what stood before the cursor when the run of searches began.
func (e *editor) seek(by int, holds func(line, text string) bool) {
	if e.previous != sought {
		e.walk.wanted = e.before()
	}
	wanted := e.walk.wanted
	e.find(by, func(line string) bool { return holds(line, wanted) })
	if e.current = sought; wanted != "" && strings.HasPrefix(e.text(), wanted) {
		e.moveTo(len(runesOf(wanted)))
	}
}

// lastArgument inserts the last word of the previous command, and each time after that of the one before.
func (e *editor) lastArgument() {
	if e.inserted.turn++; e.previous != tookArgument {
		e.inserted.turn = 1
	}
	word, lines := "", e.lines()
	if at := e.walk.at - e.inserted.turn; at >= 0 {
		if words := history.Words(lines[at]); len(words) > 0 {
			word = words[len(words)-1]
		}
	}
	e.offer(tookArgument, word)
}

// search is Ctrl-R. A key that it has no use for ends it, and then does what it always does.
func (e *editor) search() {
	if e.History == nil {
		return
	}
	typed, cursor := e.text(), e.cursor()
	text, n, failed := "", 0, ""
	for {
		e.searchLabel = "(" + failed + "reverse-i-search)`" + strings.Map(picture, string(runesOf(text))) + "': "
		e.rl.Display.Refresh()
		key := e.nextKey()
		switch r, _ := utf8.DecodeRuneInString(key); {
		case key == "\x12" && text == "":
			text = e.searched
		case key == "\x12":
			n++
		case key == "\x13":
			n = max(n-1, 0)
		case key == "\x7f" || key == "\b":
			_, size := utf8.DecodeLastRuneInString(text)
			text, n = text[:len(text)-size], 0
		case key == pasteStart:
			text, n = text+strings.ReplaceAll(e.pasted(), "\n", " "), 0
		case !unicode.IsControl(r):
			text, n = text+key, 0
		default:
			found := e.text()
			if e.searchLabel, e.searched = "", cmp.Or(text, e.searched); key == "\a" {
				e.setText(typed)
				e.moveTo(cursor)
			} else if key != keyEscape {
				e.unread(key)
			}
			for at, line := range slices.Backward(e.lines()) {
				if line == found && e.text() != typed {
					e.walk.lines[e.walk.at], e.walk.at = typed, at
					break
				}
			}
			return
		}
		line, found := e.History.Search(text, n)
		if failed = ""; !found {
			failed, n = "failed ", max(n-1, 0)
		} else if text != "" {
			e.setText(line)
			e.moveTo(len(runesOf(line[:strings.LastIndex(line, text)])))
		}
	}
}
