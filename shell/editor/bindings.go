package editor

import (
	"maps"
	"strings"

	"copsh/internal/term"
	"copsh/interp"
	"copsh/shell/editor/keymap"
)

// visualKeymap is the library's name for the keys that differ from command mode's in vi's visual mode.
const visualKeymap = "vi-visual"

// applyBindings builds the keymaps from the shell's key bindings, if those have changed since the last call.
func (e *editor) applyBindings() {
	bindings := e.Shell.Table(interp.Bindings)
	terminalKeys := e.readTerminalKeys()
	if e.keymaps != nil && maps.Equal(e.bindings, bindings) && e.terminalKeys == terminalKeys {
		return
	}
	e.terminalKeys = terminalKeys
	e.bindings = maps.Clone(bindings)
	e.keymaps = map[string]keymap.Keys{}
	e.prefixes = map[string]map[string]bool{}
	for name := range e.defaults.Keymaps {
		keys := e.keys.Keys(name)
		terminalKeys.bindIn(name, keys)
		e.addKeymap(name, keys)
	}
	visual := e.keys.Keys(keymap.ViCommand)
	for sequence, bind := range e.rl.Config.Binds[visualKeymap] {
		// The longer sequences are text objects, whose second key vi-select-inside reads itself.
		if len(sequence) == 1 && e.rl.Keymap.Commands()[bind.Action] != nil {
			visual[sequence] = bind.Action
		}
	}
	e.addKeymap(visualKeymap, visual)
}

func (e *editor) addKeymap(name string, keys keymap.Keys) {
	// No binding may take away Ctrl-C, which bash leaves to the terminal, or let pasted lines run.
	keys[term.KeyCtrlC] = "abort"
	keys[term.KeyPasteStart] = "bracketed-paste-begin"
	prefixes := map[string]bool{}
	for sequence, action := range keys {
		e.registerUserAction(action)
		for length := 1; length < len(sequence); length++ {
			prefixes[sequence[:length]] = true
		}
	}
	e.keymaps[name] = keys
	e.prefixes[name] = prefixes
}

// keymapName returns the name of the keymap in use: emacs, or one of vi's.
func (e *editor) keymapName() string {
	if e.inVisualMode() {
		return visualKeymap
	}
	return e.mode
}

func (e *editor) activeKeys() keymap.Keys { return e.keymaps[e.keymapName()] }

func (e *editor) startsLongerBinding(sequence string) bool {
	return e.prefixes[e.keymapName()][sequence]
}

func (e *editor) inEmacsMode() bool     { return e.mode == keymap.Emacs }
func (e *editor) inViInsertMode() bool  { return e.mode == keymap.ViInsert }
func (e *editor) inViCommandMode() bool { return e.mode == keymap.ViCommand }
func (e *editor) inVisualMode() bool    { return e.inViCommandMode() && e.rl.Selection().IsVisual() }

// registerUserAction makes a macro, or a shell command of bind -x, a command of the library, named by its own text.
func (e *editor) registerUserAction(action string) {
	commands := e.rl.Keymap.Commands()
	if macro, ok := strings.CutPrefix(action, keymap.Macro); ok {
		commands[action] = func() { e.typeMacro(macro) }
	}
	if source, ok := strings.CutPrefix(action, keymap.Command); ok {
		commands[action] = e.tracked(func() { e.runBoundCommand(source) })
	}
}
