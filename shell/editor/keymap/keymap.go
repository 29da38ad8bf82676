// Package keymap says what the keys of the editor do: the defaults, and what ~/.inputrc and the bind builtin
// have changed. The changes are kept in the shell's tables, so that those of a subshell do not reach its parent.
//
// Start with [Map], which is the editor's view of one shell. inputrc.go reads the language that the file and the
// builtin share, and notation.go the way that it writes keys. defaults.go has bash's keys, and settings.go its
// variables.
package keymap

import (
	"cmp"
	"maps"
	"strings"

	"copsh/internal/term"
	"copsh/interp"
)

// The names of the keymaps.
const (
	Emacs     = "emacs"
	ViInsert  = "vi-insert"
	ViCommand = "vi-command"
)

// An action is what a key is bound to: the name of a function, or one of these prefixes and then a text.
const (
	Macro   = `"` // keys to type
	Command = "$" // commands for the shell to run
)

// unbound is the action that removes a default binding.
const unbound = ""

// Keys holds the actions of one keymap by their sequences of keys.
type Keys map[string]string

// Defaults is what the editor starts with. Nothing changes it.
type Defaults struct {
	Keymaps   map[string]Keys
	Settings  map[string]string
	Functions []string // sorted
}

// Map is the keys and the settings of one shell.
type Map struct {
	*Defaults
	sh *interp.Shell
}

// initFileRead is the name of a setting that is on once inputrc has been read. No real setting has an empty name.
const initFileRead = ""

// Of returns the map of a shell. The first use reads the inputrc file, as in bash.
func (d *Defaults) Of(sh *interp.Shell) Map {
	m := Map{Defaults: d, sh: sh}
	if sh.Table(interp.EditorSettings)[initFileRead] == "" {
		sh.EditTable(interp.EditorSettings)[initFileRead] = "on"
		m.ReadInitFile()
	}
	return m
}

// Main returns the keymap that a line starts in.
func (m Map) Main() string {
	if m.sh.Option("vi") {
		return ViInsert
	}
	return Emacs
}

// Keys returns a copy of one keymap, with the shell's changes applied.
func (m Map) Keys(keymap string) Keys {
	keys := maps.Clone(m.Keymaps[keymap])
	for entry, action := range m.sh.Table(interp.Bindings) {
		sequence, ok := strings.CutPrefix(entry, keymap+" ")
		if !ok {
			continue
		}
		if action == unbound {
			delete(keys, sequence)
		} else {
			keys[sequence] = action
		}
	}
	return keys
}

// Setting returns the value of a readline variable. A switch is "on" or "off".
func (m Map) Setting(name string) string {
	switch name {
	case "editing-mode":
		return strings.TrimSuffix(m.Main(), "-insert")
	case "keymap":
		return m.Main()
	case "history-size":
		return m.historySize()
	}
	if value, set := m.sh.Table(interp.EditorSettings)[name]; set {
		return value
	}
	return m.Settings[name]
}

// On reports whether a switch is on.
func (m Map) On(name string) bool { return m.Setting(name) == "on" }

// target is where bindings go. Readline treats the keys that follow Esc or Ctrl-X as keymaps of their own, and here
// they are the sequences with that prefix. The zero target is the main keymap.
type target struct{ keymap, prefix string }

// targetNamed returns the target that `bind -m` or `set keymap` means by a name.
func targetNamed(name string) (target, bool) {
	switch name {
	case "emacs", "emacs-standard":
		return target{keymap: Emacs}, true
	case "emacs-meta":
		return target{keymap: Emacs, prefix: term.KeyEscape}, true
	case "emacs-ctlx":
		return target{keymap: Emacs, prefix: term.KeyCtrlX}, true
	case "vi", "vi-move", "vi-command":
		return target{keymap: ViCommand}, true
	case "vi-insert":
		return target{keymap: ViInsert}, true
	}
	return target{}, false
}

// bind records a binding in the shell's table, under the name of the keymap, a space and the keys.
func (m Map) bind(t target, sequence, action string) {
	keymap := cmp.Or(t.keymap, m.Main())
	m.sh.EditTable(interp.Bindings)[keymap+" "+t.prefix+sequence] = action
}
