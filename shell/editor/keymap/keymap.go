// Package keymap is what the keys of the editor do: the defaults, and what ~/.inputrc and the bind builtin
// have changed. The changes live in the shell's tables, so that a subshell has its own.
package keymap

import (
	"cmp"
	"maps"
	"strings"

	"copsh/interp"
)

// The keymaps.
const (
	Emacs     = "emacs"
	ViInsert  = "vi-insert"
	ViCommand = "vi-command"
)

// An action is the name of a function, or one of these marks and then a text.
const (
	Macro   = `"` // keys to type
	Command = "$" // commands for the shell to run
)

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

// initFileRead is the entry among the settings that says so.
const initFileRead = ""

// Of returns the map of a shell. The first use reads the inputrc file, as in bash.
func (d *Defaults) Of(sh *interp.Shell) Map {
	m := Map{d, sh}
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

// Keys returns one keymap.
func (m Map) Keys(keymap string) Keys {
	keys := maps.Clone(m.Keymaps[keymap])
	for entry, action := range m.sh.Table(interp.Bindings) {
		if sequence, ok := strings.CutPrefix(entry, keymap+" "); ok && action == "" {
			delete(keys, sequence)
		} else if ok {
			keys[sequence] = action
		}
	}
	return keys
}

// Setting returns the value of a variable. A switch is "on" or "off".
func (m Map) Setting(name string) string {
	switch name {
	case "editing-mode":
		return strings.TrimSuffix(m.Main(), "-insert")
	case "keymap":
		return m.Main()
	}
	if value, set := m.sh.Table(interp.EditorSettings)[name]; set {
		return value
	}
	return m.Settings[name]
}

// On reports whether a switch is on.
func (m Map) On(name string) bool { return m.Setting(name) == "on" }

// target is where bindings go: a keymap, and the keys that lead into a part of it.
type target struct{ keymap, prefix string }

var targets = map[string]target{
	"emacs": {Emacs, ""}, "emacs-standard": {Emacs, ""}, "emacs-meta": {Emacs, "\x1b"}, "emacs-ctlx": {Emacs, "\x18"},
	"vi": {ViCommand, ""}, "vi-move": {ViCommand, ""}, "vi-command": {ViCommand, ""}, "vi-insert": {ViInsert, ""},
}

// bind binds keys to an action, or to nothing if that is "". The zero target is the main keymap.
func (m Map) bind(t target, sequence, action string) {
	m.sh.EditTable(interp.Bindings)[cmp.Or(t.keymap, m.Main())+" "+t.prefix+sequence] = action
}
