package editor

import (
	"maps"
	"strings"
	"unicode/utf8"

	"github.com/reeflective/readline/inputrc"

	"copsh/internal/term"
	"copsh/interp"
	"copsh/shell/editor/keymap"
)

// applyBindings gives the library the shell's key bindings, if they have changed since the last call.
func (e *editor) applyBindings() {
	e.rl.Config.Vars["enable-bracketed-paste"] = e.keys.On("enable-bracketed-paste")
	bindings := e.Shell.Table(interp.Bindings)
	if e.keymaps != nil && maps.Equal(e.bindings, bindings) {
		return
	}
	e.bindings = maps.Clone(bindings)
	e.keymaps = map[string]keymap.Keys{}
	e.libraryBinds = map[string]map[string]inputrc.Bind{}
	for name := range e.defaults.Keymaps {
		keys := e.keys.Keys(name)
		// No binding may take away Ctrl-C, which bash leaves to the terminal, or let pasted lines run.
		keys[term.KeyCtrlC] = "abort"
		keys[term.KeyPasteStart] = "bracketed-paste-begin"

		binds := map[string]inputrc.Bind{}
		for sequence, action := range keys {
			e.registerUserAction(action)
			// The library would take other bytes for Alt keys. selfInsert looks those bindings up.
			if sequence[0] < utf8.RuneSelf {
				binds[sequence] = inputrc.Bind{Action: action}
			}
		}
		e.keymaps[name] = keys
		e.libraryBinds[name] = binds
		e.rl.Config.Binds[name] = binds
	}
}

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
