package editor

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/reeflective/readline/inputrc"

	"copsh/interp"
	"copsh/shell/editor/keymap"
)

// corrections are the keys that the library lacks, or binds otherwise than bash: in every keymap, and in each.
var corrections = map[string]keymap.Keys{
	"": {
		`\e[A`: "previous-history", `\e[B`: "next-history", `\e[3~`: "delete-char", `\e[200~`: "bracketed-paste-begin",
		`\e[1~`: "beginning-of-line", `\e[7~`: "beginning-of-line", `\e[4~`: "end-of-line", `\e[8~`: "end-of-line",
		`\C-p`: "previous-history", `\C-n`: "next-history",
	},
	keymap.Emacs: {
		`\e\d`: "backward-kill-word", `\e\\`: "delete-horizontal-space", `\eu`: "upcase-word", `\ew`: "copy-region-as-kill",
		`\e<`: "beginning-of-history", `\e>`: "end-of-history", `\e.`: "yank-last-arg", `\e_`: "yank-last-arg",
		`\C-x\C-e`: "edit-and-execute-command", `\C-x\C-n`: "",
	},
	keymap.ViInsert: {`\e@`: "", `\eq`: "", `\er`: "", `\C-q`: "quoted-insert", `\C-e`: "end-of-line"},
	keymap.ViCommand: {
		"v": "edit-and-execute-command", "n": "vi-search-again-backward", "N": "vi-search-again-forward",
		"gg": "", `\e<`: "", `\e>`: "", `\e'`: "", `\e[C`: "vi-forward-char", `\e[D`: "vi-backward-char",
	},
}

// collectDefaults takes the library's keys and settings, and makes them bash's.
func (e *editor) collectDefaults() keymap.Defaults {
	commands := e.rl.Keymap.Commands()
	d := keymap.Defaults{Keymaps: map[string]keymap.Keys{}, Functions: slices.Sorted(maps.Keys(commands)), Settings: map[string]string{
		"enable-active-region": "off", "active-region-start-color": "", "active-region-end-color": "", "isearch-terminators": "",
	}}
	for _, name := range []string{keymap.Emacs, keymap.ViInsert, keymap.ViCommand} {
		keys := keymap.Keys{}
		for _, sequence := range slices.Sorted(maps.Keys(e.rl.Config.Binds[name])) {
			action := e.rl.Config.Binds[name][sequence].Action
			if r, size := utf8.DecodeRuneInString(sequence); inputrc.IsMeta(r) && action == "self-insert" {
				continue
			} else if inputrc.IsMeta(r) {
				sequence = keyEscape + string(inputrc.Demeta(r)) + sequence[size:]
			}
			keys[sequence] = action
		}
		for _, changes := range []keymap.Keys{corrections[""], corrections[name]} {
			for notation, action := range changes {
				keys[keymap.Decode(notation)] = action
			}
		}
		maps.DeleteFunc(keys, func(sequence, action string) bool {
			return commands[action] == nil || len(sequence) > 2 && strings.HasPrefix(sequence, keyEscape+`\`)
		})
		d.Keymaps[name] = keys
	}
	for name, value := range inputrc.DefaultVars() {
		d.Settings[name] = strings.NewReplacer("true", "on", "false", "off").Replace(fmt.Sprint(value))
	}
	maps.Copy(d.Settings, map[string]string{"enable-bracketed-paste": "on", "convert-meta": "off", "input-meta": "on", "output-meta": "on"})
	return d
}

// applyBindings hands the library the shell's keys.
func (e *editor) applyBindings() {
	e.rl.Config.Vars["enable-bracketed-paste"] = e.keys.On("enable-bracketed-paste")
	if e.keymaps != nil && maps.Equal(e.bindings, e.Shell.Table(interp.Bindings)) {
		return
	}
	e.bindings, e.keymaps = maps.Clone(e.Shell.Table(interp.Bindings)), map[string]keymap.Keys{}
	e.binds = map[string]map[string]inputrc.Bind{}
	for name := range e.defaults.Keymaps {
		// No binding takes away Ctrl-C, which in bash is the terminal's, or lets pasted lines run.
		keys, binds := e.keys.Keys(name), map[string]inputrc.Bind{}
		keys[keyInterrupt], keys[pasteStart] = "abort", "bracketed-paste-begin"
		for sequence, action := range keys {
			if macro, ok := strings.CutPrefix(action, keymap.Macro); ok {
				e.rl.Keymap.Commands()[action] = func() { e.typeMacro(macro) }
			} else if commands, ok := strings.CutPrefix(action, keymap.Command); ok {
				e.rl.Keymap.Commands()[action] = e.tracked(func() { e.runBound(commands) })
			}
			if sequence[0] < utf8.RuneSelf {
				binds[sequence] = inputrc.Bind{Action: action}
			}
		}
		e.keymaps[name], e.binds[name], e.rl.Config.Binds[name] = keys, binds, binds
	}
}
