package agent

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

// The control keys that mean something to the agent.
const (
	ctrlC = "\x03"
	ctrlD = "\x04"
	ctrlO = "\x0f"
	ctrlT = "\x14"
)

// maxKeys is how many keys one action may press.
const maxKeys = 200

// namedKeys are the keys that a model may ask for by name, with what a terminal sends for each.
var namedKeys = []struct{ name, sequence string }{
	{name: "Enter", sequence: "\r"},
	{name: "Tab", sequence: "\t"},
	{name: "Escape", sequence: "\x1b"},
	{name: "Space", sequence: " "},
	{name: "Backspace", sequence: "\x7f"},
	{name: "Delete", sequence: "\x1b[3~"},
	{name: "Up", sequence: "\x1b[A"},
	{name: "Down", sequence: "\x1b[B"},
	{name: "Left", sequence: "\x1b[D"},
	{name: "Right", sequence: "\x1b[C"},
	{name: "Home", sequence: "\x1b[H"},
	{name: "End", sequence: "\x1b[F"},
	{name: "PageUp", sequence: "\x1b[5~"},
	{name: "PageDown", sequence: "\x1b[6~"},
}

// keystrokes returns what a terminal sends for some keys. The error is worded for the model.
func keystrokes(names []string) (string, error) {
	if len(names) > maxKeys {
		return "", fmt.Errorf("there are more than %d keys", maxKeys)
	}
	var keys strings.Builder
	for _, name := range names {
		sequence, ok := keySequence(name)
		if !ok {
			return "", fmt.Errorf("there is no key %.20q; use one character, C-c and the like, or %s", name, keyNames())
		}
		keys.WriteString(sequence)
	}
	return keys.String(), nil
}

func keyNames() string {
	var names []string
	for _, key := range namedKeys {
		names = append(names, key.name)
	}
	return strings.Join(names, " ")
}

// keySequence returns what is sent for a printable character, a named key, or a control key such as C-c.
func keySequence(name string) (sequence string, ok bool) {
	r, size := utf8.DecodeRuneInString(name)
	if size > 0 && size == len(name) && unicode.IsPrint(r) {
		return name, true
	}

	// Models spell keys in many ways: ctrl+c and ^C are both C-c, for example.
	spellings := strings.NewReplacer(
		"ctrl-", "c-",
		"ctrl+", "c-",
		"^", "c-",
		"return", "enter",
		"escape", "esc",
		"bspace", "backspace",
	)
	normalise := func(name string) string { return spellings.Replace(strings.ToLower(name)) }
	name = normalise(name)
	for _, key := range namedKeys {
		if normalise(key.name) == name {
			return key.sequence, true
		}
	}

	letter, isControl := strings.CutPrefix(name, "c-")
	if isControl && len(letter) == 1 && strings.ContainsAny(letter, `abcdefghijklmnopqrstuvwxyz[\]`) {
		// The Ctrl key keeps only the low five bits of a character.
		const controlMask = 0x1f
		return string(rune(letter[0] & controlMask)), true
	}
	return "", false
}
