package editor

import (
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/reeflective/readline/inputrc"

	"copsh/shell/editor/keymap"
)

const (
	keyEscape    = "\x1b"
	keyInterrupt = "\x03"
	pasteStart   = "\x1b[200~"
	pasteEnd     = "\x1b[201~"

	// maxMacros ends a macro that types its own key.
	maxMacros = 256
)

// input gives the library the keys of one command at a time. Left to find where they end, it would wait for ever
// after a key that may start a longer binding, lose the key after that, and insert the end of one such as F5.
type input struct{ *editor }

func (input) Close() error { return nil }

func (in input) Read(p []byte) (int, error) {
	if in.running > 0 {
		return copy(p, in.cancelling(in.nextKey())), nil
	}
	if !in.UI.Keys.Pending() {
		in.macros = 0
	}
	main := string(in.rl.Keymap.Main())
	keys := in.keymaps[main]
	for {
		sequence, err := in.nextSequence(keys)
		if sequence == "" && err == nil {
			continue
		}
		if in.rl.Keymap.Local() != "" {
			sequence = in.cancelling(sequence)
		}
		if in.rl.Config.Binds[main] = in.binds[main]; keys[sequence] != "" && goesOn(keys, sequence) {
			in.rl.Config.Binds[main] = map[string]inputrc.Bind{sequence: {Action: keys[sequence]}}
		}
		in.noteChange(sequence)
		return copy(p, sequence), err
	}
}

// cancelling puts an Escape in front of Ctrl-C or a paste, for a command of the library that waits for more keys,
// as vi's R and d do. It would take the one for text, and let the lines of the other run.
func (e *editor) cancelling(key string) string {
	if key != keyInterrupt && key != pasteStart {
		return key
	}
	e.UI.Keys.Unread(key)
	e.change = ""
	return keyEscape
}

func goesOn(keys keymap.Keys, start string) bool {
	for sequence := range keys {
		if len(sequence) > len(start) && strings.HasPrefix(sequence, start) {
			return true
		}
	}
	return false
}

// nextSequence returns the longest sequence that is bound, or a character, or "" for keys that mean nothing.
func (e *editor) nextSequence(keys keymap.Keys) (string, error) {
	patience, _ := strconv.Atoi(e.keys.Setting("keyseq-timeout"))
	first, err := e.UI.Keys.Key()
	sequence := first
	for err == nil && goesOn(keys, sequence) {
		if keys[sequence] != "" && (sequence == keyEscape || !e.UI.Keys.Arrives(time.Duration(max(patience, 0))*time.Millisecond)) {
			break
		}
		var next string
		next, err = e.UI.Keys.Key()
		sequence += next
	}
	bound := len(sequence)
	for bound > 0 && keys[sequence[:bound]] == "" {
		bound--
	}
	switch {
	case err != nil || bound < len(first) && len(first) > 2 && first[:1] == keyEscape:
		return "", err
	case bound == 0 && strings.HasSuffix(sequence, keyInterrupt):
		return keyInterrupt, nil
	case bound == 0 && strings.HasSuffix(sequence, pasteStart):
		return pasteStart, nil
	case bound > 0:
		e.UI.Keys.Unread(sequence[bound:])
		return sequence[:bound], nil
	case sequence == first && (first[0] >= utf8.RuneSelf || e.rl.Keymap.Local() != ""):
		return first, nil
	}
	return "", nil
}

// typeMacro puts keys in front of the keyboard's, where those after an Enter wait for the next line.
func (e *editor) typeMacro(keys string) {
	if e.macros++; e.macros <= maxMacros {
		e.UI.Keys.Unread(keys)
	}
}

// nextKey reads a key for a command. A terminal that has gone away gives Ctrl-C.
func (e *editor) nextKey() string {
	key, err := e.UI.Keys.Key()
	if err != nil {
		return keyInterrupt
	}
	e.noteChange(key)
	return key
}

// unread gives back what nextKey has read.
func (e *editor) unread(key string) {
	e.change = strings.TrimSuffix(e.change, key)
	e.UI.Keys.Unread(key)
}

// pasted reads the rest of a paste, which keeps no control character but the tab and the newline.
func (e *editor) pasted() string {
	var text strings.Builder
	for key, err := e.UI.Keys.Key(); err == nil && key != pasteEnd; key, err = e.UI.Keys.Key() {
		if key[0] >= ' ' && key != "\x7f" || key == "\t" || key == "\r" || key == "\n" {
			text.WriteString(key)
		}
	}
	e.noteChange(text.String() + pasteEnd)
	return strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text.String())
}
