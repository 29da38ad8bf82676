package editor

import "unicode"

// ringSize is how many kills readline keeps.
const ringSize = 10

// killCommands cut and paste exactly as readline does, since macros such as fzf's count on that.
func (e *editor) killCommands() map[string]func() {
	to := func(place func() int) func() { return func() { e.kill(place()) } }
	back := func(in func(rune) bool) func() { return func() { e.kill(e.wordStart(in)) } }
	on := func(in func(rune) bool) func() { return func() { e.kill(e.wordEnd(in)) } }
	return map[string]func(){
		"kill-line": to(e.rowEnd), "backward-kill-line": to(e.rowStart), "unix-line-discard": to(e.rowStart),
		"kill-whole-line": func() { e.moveTo(0); e.kill(e.rl.Line().Len()) },
		"kill-word":       on(inWord), "backward-kill-word": back(inWord), "vi-unix-word-rubout": back(inWord),
		"shell-kill-word": on(inShellWord), "shell-backward-kill-word": back(inShellWord),
		"unix-word-rubout":     back(not(unicode.IsSpace)),
		"unix-filename-rubout": back(func(r rune) bool { return r != '/' && !unicode.IsSpace(r) }),
		"kill-region":          to(e.markPlace),
		"copy-region-as-kill":  func() { e.keep(e.markPlace()) },
		"set-mark":             func() { e.mark = e.cursor() },
		"exchange-point-and-mark": func() {
			mark := e.markPlace()
			e.mark = e.cursor()
			e.moveTo(mark)
		},
		"yank": e.yank,
		"yank-pop": func() {
			if last := len(e.ring) - 1; e.previous == yanked {
				e.ring = append(e.ring[last:], e.ring[:last]...)
				e.offer(yanked, e.ring[last])
			}
		},
	}
}

func (e *editor) markPlace() int { return min(e.mark, e.rl.Line().Len()) }

// keep saves the text between the cursor and a place. Kills that follow each other make one entry.
func (e *editor) keep(place int) {
	text := textOf((*e.rl.Line())[min(place, e.cursor()):max(place, e.cursor())])
	switch last := len(e.ring) - 1; {
	case e.previous != killed && text == "":
		return
	case e.previous != killed:
		e.ring = append(e.ring[max(len(e.ring)+1-ringSize, 0):], text)
	case place < e.cursor():
		e.ring[last] = text + e.ring[last]
	default:
		e.ring[last] += text
	}
	e.current = killed
}

func (e *editor) kill(place int) {
	e.rl.History.Save()
	e.keep(place)
	e.replace(min(place, e.cursor()), max(place, e.cursor()), "")
}

func (e *editor) yank() {
	if e.previous = 0; len(e.ring) > 0 {
		e.offer(yanked, e.ring[len(e.ring)-1])
	}
}

// offer inserts a text, in place of the one that the last command inserted if that was of the same kind.
func (e *editor) offer(kind effect, text string) {
	if e.previous != kind {
		e.inserted.length = 0
	}
	from := max(e.cursor()-e.inserted.length, 0)
	e.replace(from, e.cursor(), text)
	e.current, e.inserted.length = kind, e.cursor()-from
}
