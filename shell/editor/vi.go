package editor

import (
	"strings"
	"unicode"

	"copsh/shell/editor/keymap"
)

// viCommands are those that the library has otherwise than vi.
func (e *editor) viCommands() map[string]func() {
	changeTo := e.rl.Keymap.Commands()["vi-change-to"]
	return map[string]func(){
		"vi-redo":          func() { e.typeMacro(e.lastChange) },
		"vi-backward-char": func() { e.moveTo(max(e.cursor()-e.rl.Iterations.Get(), e.rowStart())) },
		"vi-forward-char":  func() { e.moveTo(min(e.cursor()+e.rl.Iterations.Get(), e.rowEnd())) },
		"vi-change-to": func() {
			if string(e.rl.Keys.Caller()) != "c" || e.rl.Keymap.Local() != "" {
				changeTo()
				return
			}
			if key := e.nextKey(); key == "w" || key == "W" {
				e.changeWords(key == "W")
			} else {
				e.unread(key)
				changeTo()
			}
		},
	}
}

// changeWords is cw, which unlike dw leaves the blanks after the last word.
func (e *editor) changeWords(big bool) {
	class := func(r rune) [2]bool { return [2]bool{unicode.IsSpace(r), !big && (inWord(r) || r == '_')} }
	line, end := *e.rl.Line(), e.cursor()
	for n := e.rl.Iterations.Get(); n > 0 && end < len(line); n-- {
		first := class(line[end])
		if end = e.onOver(end, func(r rune) bool { return class(r) == first }); n > 1 {
			end = e.onOver(end, unicode.IsSpace)
		}
	}
	e.call("vi-insertion-mode")
	e.rl.Buffers.Write(line[e.cursor():end]...)
	e.replace(e.cursor(), end, "")
}

// noteChange collects the keys of a change, from command mode until it is back there, for . to type again.
func (e *editor) noteChange(keys string) {
	switch {
	case e.running == 0 && e.rl.Keymap.Main() == keymap.ViCommand && e.rl.Keymap.Local() == "" && !e.rl.Iterations.IsSet():
		// Typed again, an Enter might run the line.
		command := strings.TrimLeft(e.change, "0123456789")
		if strings.IndexAny(command, "aAiIcCdDsSxXpPrR~") == 0 && !strings.ContainsAny(command, "\r\n"+keyInterrupt) {
			e.lastChange = e.change
		}
		e.change = keys
	case e.change != "":
		e.change += keys
	}
}
