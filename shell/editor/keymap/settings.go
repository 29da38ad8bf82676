package keymap

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"copsh/interp"
)

// Readline's variables that are switches, by their defaults.
const (
	onByDefault = `bind-tty-special-chars echo-control-characters enable-bracketed-paste enable-meta-key input-meta
		mark-directories match-hidden-files meta-flag output-meta page-completions prefer-visible-bell`
	offByDefault = `blink-matching-paren byte-oriented colored-completion-prefix colored-stats completion-ignore-case
		completion-map-case convert-meta disable-completion enable-active-region enable-keypad expand-tilde
		history-preserve-point horizontal-scroll-mode mark-modified-lines mark-symlinked-directories
		menu-complete-display-prefix print-completions-horizontally revert-all-at-newline show-all-if-ambiguous
		show-all-if-unmodified show-mode-in-prompt skip-completed-text visible-stats`
)

// unlistedSettings are empty until they are set, and bind -v leaves them out until then. Those for multiline are not
// readline's and have no effect, but an inputrc that sets them gets no error.
const unlistedSettings = `active-region-end-color active-region-start-color isearch-terminators
	multiline-column multiline-column-custom multiline-column-numbered`

func defaultSettings() map[string]string {
	settings := map[string]string{
		"bell-style":                       "audible",
		"comment-begin":                    "#",
		"completion-display-width":         "-1",
		"completion-prefix-display-length": "0",
		"completion-query-items":           "100",
		"editing-mode":                     "emacs",
		"emacs-mode-string":                "@",
		"history-size":                     "0",
		"keymap":                           Emacs,
		"keyseq-timeout":                   "500",
		"vi-cmd-mode-string":               "(cmd)",
		"vi-ins-mode-string":               "(ins)",
	}
	for value, names := range map[string]string{"on": onByDefault, "off": offByDefault, "": unlistedSettings} {
		for name := range strings.FieldsSeq(names) {
			settings[name] = value
		}
	}
	return settings
}

func (d *Defaults) isSwitch(name string) bool {
	return d.Settings[name] == "on" || d.Settings[name] == "off"
}

// set acts on a line such as "set editing-mode vi".
func (r *reader) set(name, value string) error {
	name = strings.ToLower(name)
	if _, known := r.Settings[name]; !known {
		return fmt.Errorf("%s: unknown variable name", name)
	}
	word, _ := cutWord(strings.ToLower(value))
	if text, _, ok := cutQuoted(value); ok {
		value = text
	}
	valid := true
	switch {
	case name == "keymap":
		valid = r.setKeymap(word)
	case name == "editing-mode":
		valid = r.setEditingMode(word)
	case name == "bell-style":
		valid = r.setBellStyle(word)
	case name == "history-size":
		r.setHistorySize(word)
	case name == "keyseq-timeout", name == "completion-query-items", name == "completion-prefix-display-length":
		number, _ := strconv.Atoi(word) // as in readline, what is not a number means 0
		r.sh.EditTable(interp.EditorSettings)[name] = strconv.Itoa(max(number, 0))
	case r.isSwitch(name):
		r.sh.EditTable(interp.EditorSettings)[name] = switchValue(word)
	default:
		r.sh.EditTable(interp.EditorSettings)[name] = value
	}
	if !valid {
		return fmt.Errorf("%s: could not set value to `%s'", name, value)
	}
	return nil
}

// switchValue reads the value of an on/off variable. As in readline, any word but "on" and "1" means off.
func switchValue(word string) string {
	if word == "" || word == "on" || word == "1" {
		return "on"
	}
	return "off"
}

func (r *reader) setKeymap(name string) (valid bool) {
	named, valid := targetNamed(name)
	if valid {
		r.target = named
	}
	return valid
}

// setEditingMode switches between emacs and vi, but does not turn line editing on in a shell that has it off.
func (r *reader) setEditingMode(mode string) (valid bool) {
	if mode != "emacs" && mode != "vi" {
		return false
	}
	r.target = target{}
	if r.sh.EditsLines() {
		r.sh.SetOption(mode, false, true)
	}
	return true
}

// setBellStyle takes readline's names for the styles, and keeps the usual one of each.
func (m Map) setBellStyle(word string) (valid bool) {
	styles := map[string]string{
		"": "audible", "on": "audible", "audible": "audible", "visible": "visible", "off": "none", "none": "none",
	}
	style, valid := styles[word]
	if valid {
		m.sh.EditTable(interp.EditorSettings)["bell-style"] = style
	}
	return valid
}

// setHistorySize limits the history as $HISTSIZE does. As in readline, what is not a number means 500.
func (m Map) setHistorySize(word string) {
	size, err := strconv.Atoi(word)
	if err != nil {
		size = 500
	}
	m.sh.LimitHistory(size)
}

// historySize returns the value of history-size. Without a limit bash says 0, which would turn the history off if it
// were read back, so an interactive shell says -1.
func (m Map) historySize() string {
	size, limited := m.sh.HistoryLimit()
	switch {
	case limited:
		return strconv.Itoa(size)
	case m.sh.StartedInteractive():
		return "-1"
	}
	return "0"
}

// listSettings lists the switches and then the other variables, as bash does.
func (m Map) listSettings(asSentences bool) string {
	format := "set %s %s\n"
	if asSentences {
		format = "%s is set to `%s'\n"
	}
	var switches, others strings.Builder
	for _, name := range slices.Sorted(maps.Keys(m.Settings)) {
		value := m.Setting(name)
		switch {
		case m.isSwitch(name):
			fmt.Fprintf(&switches, format, name, value)
		case value != "" || m.Settings[name] != "":
			fmt.Fprintf(&others, format, name, value)
		}
	}
	return switches.String() + others.String()
}
