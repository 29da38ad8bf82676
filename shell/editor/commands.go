package editor

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"copsh/shell/editor/keymap"
)

// effect is the kind of thing that a command did, where the next may go on from it.
type effect uint8

const (
	killed effect = iota + 1
	yanked
	tookArgument
	cycled
	stepped
	sought
)

// register adds commands to the library's, or puts them in their place.
func (e *editor) register() {
	library := e.rl.Keymap.Commands()
	// With a suggestion on show, a move at the end of the line takes that in.
	orSuggestion := func(take string, move func()) func() {
		return func() {
			if e.rl.GetInlineSuggestion() == "" {
				move()
			} else {
				e.call(take)
			}
		}
	}
	switchTo := func(mode string) func() {
		enter := library[mode+"-editing-mode"]
		return func() { e.Shell.SetOption(mode, false, true); enter() }
	}
	commands := map[string]func(){
		"accept-line": e.acceptLine, "abort": e.abort, "end-of-file": e.endOfFile, "vi-eof-maybe": e.endOfFile,
		"self-insert": e.selfInsert, "bracketed-paste-begin": func() { e.insert(e.pasted()) }, "quoted-insert": e.quotedInsert,
		"end-of-line":   orSuggestion("inline-suggest-accept", library["end-of-line"]),
		"forward-word":  orSuggestion("inline-suggest-accept-word", func() { e.moveTo(e.wordEnd(inWord)) }),
		"backward-word": func() { e.moveTo(e.wordStart(inWord)) },
		"upcase-word":   e.changeWord(strings.ToUpper), "downcase-word": e.changeWord(strings.ToLower),
		"shell-forward-word":  func() { e.moveTo(e.wordEnd(inShellWord)) },
		"shell-backward-word": func() { e.moveTo(e.wordStart(inShellWord)) },
		"transpose-words":     func() { e.transposeWords(inWord) }, "shell-transpose-words": func() { e.transposeWords(inShellWord) },
		"delete-horizontal-space": func() {
			e.replace(e.backOver(e.cursor(), unicode.IsSpace), e.onOver(e.cursor(), unicode.IsSpace), "")
		},
		"insert-comment": func() {
			e.setText("#" + strings.ReplaceAll(e.text(), "\n", "\n#"))
			e.finish(nil)
		},
		"clear-screen": e.clear("\x1b[H\x1b[2J"), "clear-display": e.clear("\x1b[H\x1b[2J\x1b[3J"), "redraw-current-line": func() {},
		"emacs-editing-mode": switchTo("emacs"), "vi-editing-mode": switchTo("vi"),
		"re-read-init-file": func() { e.outside(e.keys.ReadInitFile) },
	}
	for _, family := range []map[string]func(){commands, e.killCommands(), e.historyCommands(), e.shellCommands(), e.tabCommands(), e.viCommands()} {
		e.rl.Keymap.Register(family)
	}
	for name, command := range library {
		library[name] = e.tracked(command)
	}
}

// tracked keeps the record of what is running. Several of the library's commands index beyond the line when the
// cursor is at its edge; such a fault rings the bell, and leaves the line as it was.
func (e *editor) tracked(command func()) func() {
	return func() {
		line, cursor := slices.Clone(*e.rl.Line()), e.cursor()
		e.previous, e.current = e.current, 0
		e.running++
		defer func() {
			if e.running--; recover() != nil {
				fmt.Fprint(os.Stderr, "\a")
				e.rl.Selection().Reset()
				e.rl.Line().Set(line...)
				e.moveTo(cursor)
			}
		}()
		command()
	}
}

func (e *editor) call(name string) { e.rl.Keymap.Commands()[name]() }

func (e *editor) selfInsert() {
	key := string(e.rl.Keys.Caller())
	// The library inserts every character of several bytes, even one that is bound.
	if action := e.keymaps[string(e.rl.Keymap.Main())][key]; len(key) > 1 && action != "" && action != "self-insert" {
		e.call(action)
		return
	}
	if e.rl.History.SkipSave(); e.rl.Keymap.Main() != keymap.ViCommand {
		const most = 1 << 16
		e.insert(strings.Repeat(key, min(max(e.rl.Iterations.Get(), 0), most)) + e.typedAhead())
	}
}

// typedAhead takes the plain text that is waiting, so that a paste without brackets is not drawn for each character.
func (e *editor) typedAhead() string {
	var text strings.Builder
	for keys := e.keymaps[string(e.rl.Keymap.Main())]; e.UI.Keys.Pending(); {
		key := e.nextKey()
		if action := keys[key]; action != "self-insert" && (action != "" || key[0] < utf8.RuneSelf) || goesOn(keys, key) {
			e.unread(key)
			break
		}
		text.WriteString(key)
	}
	return text.String()
}

func (e *editor) changeWord(change func(string) string) func() {
	return func() {
		from, to := e.cursor(), e.wordEnd(inWord)
		e.replace(from, to, change(textOf((*e.rl.Line())[from:to])))
	}
}

func (e *editor) transposeWords(in func(rune) bool) {
	line := *e.rl.Line()
	end := e.backOver(e.wordEnd(in), not(in))
	second := e.backOver(end, in)
	gap := e.backOver(second, not(in))
	if first := e.backOver(gap, in); first < gap {
		e.replace(first, end, textOf(slices.Concat(line[second:end], line[gap:second], line[first:gap])))
	}
}

func (e *editor) quotedInsert() {
	if key := e.nextKey(); key == pasteStart {
		e.unread(key)
	} else {
		e.insert(key)
	}
}
