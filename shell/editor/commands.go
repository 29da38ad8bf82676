package editor

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"unicode/utf8"

	"copsh/internal/term"
	"copsh/shell/editor/keymap"
)

// commandTable holds editing commands by their readline names, which are what inputrc and bind refer to.
type commandTable = map[string]func()

// effect is the kind of thing that a command did. Some commands act differently just after another of their kind:
// two kills in a row, for example, make one entry of the kill ring.
type effect uint8

const (
	noEffect effect = iota
	killed
	yanked
	insertedLastArgument
	completedNothing // a second Tab then shows the menu
	cycledCompletion
	steppedInHistory
	searchedHistory
)

// registerCommands adds this package's commands to the library's, replacing those of the same name.
func (e *editor) registerCommands() {
	tables := []commandTable{
		e.basicCommands(),
		e.wordCommands(),
		e.killCommands(),
		e.historyCommands(),
		e.shellCommands(),
		e.completionCommands(),
		e.viCommands(),
	}
	for _, table := range tables {
		e.rl.Keymap.Register(table)
	}
	all := e.rl.Keymap.Commands()
	for name, command := range all {
		all[name] = e.tracked(command)
	}
}

func (e *editor) basicCommands() commandTable {
	const (
		eraseScreen     = "\x1b[H\x1b[2J"
		eraseScrollback = "\x1b[3J"
	)
	libraryEndOfLine := e.rl.Keymap.Commands()["end-of-line"]
	return commandTable{
		"accept-line":           e.acceptLine,
		"abort":                 e.abort,
		"end-of-file":           e.endOfFile,
		"vi-eof-maybe":          e.endOfFile,
		"self-insert":           e.selfInsert,
		"quoted-insert":         e.quotedInsert,
		"bracketed-paste-begin": func() { e.insert(e.readPaste()) },
		"insert-comment":        e.insertComment,
		"end-of-line":           e.moveOrAcceptSuggestion(libraryEndOfLine, "inline-suggest-accept"),
		"clear-screen":          func() { e.clearScreen(eraseScreen) },
		"clear-display":         func() { e.clearScreen(eraseScreen + eraseScrollback) },
		"redraw-current-line":   func() {}, // the line is drawn after every command anyway
		"emacs-editing-mode":    e.editingModeCommand("emacs"),
		"vi-editing-mode":       e.editingModeCommand("vi"),
		"re-read-init-file":     func() { e.withCookedTerminal(e.keys.ReadInitFile) },
	}
}

// tracked wraps a command to keep the record of effects and of nesting, and to survive a panic. Several of the
// library's commands index beyond the line when the cursor is at its edge. Such a fault rings the bell, and leaves
// the line as it was.
func (e *editor) tracked(command func()) func() {
	return func() {
		line := slices.Clone(e.runes())
		cursor := e.cursor()
		e.previous = e.current
		e.current = noEffect
		e.commandDepth++
		defer func() {
			e.commandDepth--
			fault := recover()
			if fault != nil {
				fmt.Fprint(os.Stderr, "\a")
				e.rl.Selection().Reset()
				e.rl.Line().Set(line...)
				e.moveTo(cursor)
			}
		}()
		command()
	}
}

// call runs a command by its name.
func (e *editor) call(name string) { e.rl.Keymap.Commands()[name]() }

// moveOrAcceptSuggestion returns a command that moves, unless a suggestion is shown. The cursor is then at the end of
// the line, and the named command takes in some of the suggestion instead.
func (e *editor) moveOrAcceptSuggestion(move func(), accept string) func() {
	return func() {
		if e.rl.GetInlineSuggestion() == "" {
			move()
		} else {
			e.call(accept)
		}
	}
}

// editingModeCommand returns a command that switches to emacs or vi mode, in the shell's options too.
func (e *editor) editingModeCommand(mode string) func() {
	libraryCommand := e.rl.Keymap.Commands()[mode+"-editing-mode"]
	return func() {
		e.Shell.SetOption(mode, false, true)
		libraryCommand()
	}
}

func (e *editor) selfInsert() {
	const maxRepeat = 1 << 16
	key := e.pressedKeys()
	// The library sends every character of several bytes here, even one that is bound to something else.
	action := e.activeKeys()[key]
	if len(key) > 1 && action != "" && action != "self-insert" {
		e.call(action)
		return
	}
	e.rl.History.SkipSave() // one character is not an undo step of its own
	if e.inViCommandMode() {
		return
	}
	count := min(max(e.takeCount(), 0), maxRepeat)
	e.insert(strings.Repeat(key, count) + e.readTypedAhead())
}

// readTypedAhead reads the plain text that is waiting, so that a paste without brackets is drawn once and not for
// each character.
func (e *editor) readTypedAhead() string {
	var text strings.Builder
	keys := e.activeKeys()
	for e.UI.Keys.Pending() {
		key := e.nextKey()
		unboundNonASCII := keys[key] == "" && key[0] >= utf8.RuneSelf
		insertsItself := keys[key] == "self-insert" || unboundNonASCII
		if !insertsItself || startsLongerBinding(keys, key) {
			e.unread(key)
			break
		}
		text.WriteString(key)
	}
	return text.String()
}

// quotedInsert is Ctrl-V, which inserts the next key whatever it is bound to. A paste is still pasted.
func (e *editor) quotedInsert() {
	key := e.nextKey()
	if key == term.KeyPasteStart {
		e.unread(key)
		return
	}
	e.insert(key)
}

// insertComment is Alt-#, which enters the command as a comment, so that it is kept in the history without running.
func (e *editor) insertComment() {
	e.setText("#" + strings.ReplaceAll(e.text(), "\n", "\n#"))
	e.finish(nil)
}

// keymapName returns the name of the keymap in use: emacs, or one of vi's two.
func (e *editor) keymapName() string { return string(e.rl.Keymap.Main()) }

func (e *editor) activeKeys() keymap.Keys { return e.keymaps[e.keymapName()] }
func (e *editor) inViCommandMode() bool   { return e.keymapName() == keymap.ViCommand }

// inLocalKeymap reports whether the library has put a keymap in front of the main one, as it does in vi's visual mode
// and while d waits for a motion.
func (e *editor) inLocalKeymap() bool { return e.rl.Keymap.Local() != "" }

// pressedKeys returns the keys that started the running command.
func (e *editor) pressedKeys() string { return string(e.rl.Keys.Caller()) }
