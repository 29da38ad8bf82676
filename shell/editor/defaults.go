package editor

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/reeflective/readline/inputrc"

	"copsh/internal/term"
	"copsh/shell/editor/keymap"
)

// binding is a key sequence in the notation of inputrc, and its command. An empty command unbinds the keys.
type binding struct{ notation, command string }

// These are the keys that the library lacks, or binds otherwise than bash.
var (
	commonBindings = []binding{
		{`\e[A`, "previous-history"},
		{`\e[B`, "next-history"},
		{`\C-p`, "previous-history"},
		{`\C-n`, "next-history"},
		{`\e[3~`, "delete-char"},
		{`\e[200~`, "bracketed-paste-begin"},
		{`\e[1~`, "beginning-of-line"},
		{`\e[7~`, "beginning-of-line"},
		{`\e[4~`, "end-of-line"},
		{`\e[8~`, "end-of-line"},
	}
	emacsBindings = []binding{
		{`\e\r`, "insert-newline"},
		{`\e\d`, "backward-kill-word"},
		{`\e\\`, "delete-horizontal-space"},
		{`\e\e`, "complete"},
		{`\eu`, "upcase-word"},
		{`\ew`, "copy-region-as-kill"},
		{`\e<`, "beginning-of-history"},
		{`\e>`, "end-of-history"},
		{`\e.`, "yank-last-arg"},
		{`\e_`, "yank-last-arg"},
		{`\C-x\C-e`, "edit-and-execute-command"},
		{`\C-x\C-n`, ""},
	}
	viInsertBindings = []binding{
		{`\e\r`, "insert-newline"},
		{`\C-n`, "menu-complete"},
		{`\C-p`, "menu-complete-backward"},
		{`\C-q`, "quoted-insert"},
		{`\C-e`, "end-of-line"},
		{`\e@`, ""},
		{`\eq`, ""},
		{`\er`, ""},
	}
	viCommandBindings = []binding{
		{"*", "bash-vi-complete"},
		{"=", "bash-vi-complete"},
		{`\\`, "bash-vi-complete"},
		{"v", "edit-and-execute-command"},
		{"n", "vi-search-again-backward"},
		{"N", "vi-search-again-forward"},
		{`\e[C`, "vi-forward-char"},
		{`\e[D`, "vi-backward-char"},
		{"gg", ""},
		{`\e<`, ""},
		{`\e>`, ""},
		{`\e'`, ""},
	}
)

// collectDefaults returns the library's keys and settings, changed to be those of bash.
func (e *editor) collectDefaults() keymap.Defaults {
	return keymap.Defaults{
		Keymaps: map[string]keymap.Keys{
			keymap.Emacs:     e.defaultKeys(keymap.Emacs, emacsBindings),
			keymap.ViInsert:  e.defaultKeys(keymap.ViInsert, viInsertBindings),
			keymap.ViCommand: e.defaultKeys(keymap.ViCommand, viCommandBindings),
		},
		Functions: slices.Sorted(maps.Keys(e.rl.Keymap.Commands())),
		Settings:  defaultSettings(),
	}
}

// defaultKeys returns one of the library's keymaps, with commonBindings and then changes applied.
func (e *editor) defaultKeys(name string, changes []binding) keymap.Keys {
	keys := keymap.Keys{}
	libraryKeys := e.rl.Config.Binds[name]
	for _, sequence := range slices.Sorted(maps.Keys(libraryKeys)) {
		action := libraryKeys[sequence].Action
		// The library writes Alt with a key as one character with its eighth bit set. Terminals send Esc and the key.
		first, size := utf8.DecodeRuneInString(sequence)
		if inputrc.IsMeta(first) {
			if action == "self-insert" {
				continue
			}
			sequence = term.KeyEscape + string(inputrc.Demeta(first)) + sequence[size:]
		}
		keys[sequence] = action
	}
	for _, change := range slices.Concat(commonBindings, changes) {
		keys[keymap.Decode(change.notation)] = change.command
	}
	commands := e.rl.Keymap.Commands()
	maps.DeleteFunc(keys, func(sequence, action string) bool {
		// A longer binding that starts with Alt-\ would make that key wait for more.
		extendsAltBackslash := len(sequence) > 2 && strings.HasPrefix(sequence, term.KeyEscape+`\`)
		return commands[action] == nil || extendsAltBackslash
	})
	return keys
}

func defaultSettings() map[string]string {
	// The library does not know these, and an inputrc that sets them should not get an error.
	settings := map[string]string{
		"enable-active-region":      "off",
		"active-region-start-color": "",
		"active-region-end-color":   "",
		"isearch-terminators":       "",
	}
	onOrOff := strings.NewReplacer("true", "on", "false", "off")
	for name, value := range inputrc.DefaultVars() {
		settings[name] = onOrOff.Replace(fmt.Sprint(value))
	}
	settings["enable-bracketed-paste"] = "on"
	settings["convert-meta"] = "off"
	settings["input-meta"] = "on"
	settings["output-meta"] = "on"
	return settings
}
