package editor

import (
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/reeflective/readline/inputrc"

	"copsh/internal/term"
	"copsh/shell/editor/keymap"
)

// maxMacros stops a macro that types its own key.
const maxMacros = 256

// keyReader is what the library reads in place of standard input. Each read gives it the keys of exactly one command.
// If the library had to find where they end, it would wait for ever after a key that may start a longer binding,
// lose the key after that, and insert the tail of an unbound key such as F5.
type keyReader struct{ editor *editor }

func (keyReader) Close() error { return nil }

func (r keyReader) Read(buffer []byte) (int, error) {
	e := r.editor
	if e.commandDepth > 0 {
		// A command of the library is reading its argument, as vi's f does.
		return copy(buffer, e.cancelBefore(e.nextKey())), nil
	}
	sequence, err := e.nextCommandKeys()
	return copy(buffer, sequence), err
}

// nextCommandKeys reads the keys of the next command, and prepares the library to run it without waiting for more.
func (e *editor) nextCommandKeys() (string, error) {
	if !e.UI.Keys.Pending() {
		e.macroCount = 0
	}
	name := e.keymapName()
	keys := e.keymaps[name]
	var sequence string
	var err error
	for sequence == "" && err == nil {
		sequence, err = e.nextSequence(keys)
	}
	if e.inLocalKeymap() {
		sequence = e.cancelBefore(sequence)
	}
	e.rl.Config.Binds[name] = e.libraryBinds[name]
	if keys[sequence] != "" && startsLongerBinding(keys, sequence) {
		// Until the next read, hide the longer bindings that the library would wait for.
		e.rl.Config.Binds[name] = map[string]inputrc.Bind{sequence: {Action: keys[sequence]}}
	}
	e.recordChange(sequence)
	return sequence, err
}

// cancelBefore returns Esc in place of Ctrl-C or the start of a paste, and puts that key back to be read next.
// It is for a command of the library that waits for more keys, as vi's R and d do. Such a command would take Ctrl-C
// for text, and would let the lines of a paste run.
func (e *editor) cancelBefore(key string) string {
	if key != term.KeyCtrlC && key != term.KeyPasteStart {
		return key
	}
	e.UI.Keys.Unread(key)
	e.change = ""
	return term.KeyEscape
}

func startsLongerBinding(keys keymap.Keys, start string) bool {
	for sequence := range keys {
		if len(sequence) > len(start) && strings.HasPrefix(sequence, start) {
			return true
		}
	}
	return false
}

// nextSequence returns the longest sequence that is bound, or a character, or "" for keys that mean nothing.
func (e *editor) nextSequence(keys keymap.Keys) (string, error) {
	first, err := e.UI.Keys.Key()
	if err != nil {
		return "", err
	}
	sequence, err := e.extendSequence(keys, first)
	if err != nil {
		return "", err
	}
	bound := sequence
	for bound != "" && keys[bound] == "" {
		bound = bound[:len(bound)-1]
	}

	isEscapeSequence := len(first) > 2 && strings.HasPrefix(first, term.KeyEscape)
	switch {
	case isEscapeSequence && len(bound) < len(first):
		return "", nil // an unbound key such as F5 is dropped whole, even where Esc alone is bound
	case bound != "":
		e.UI.Keys.Unread(sequence[len(bound):])
		return bound, nil
	case strings.HasSuffix(sequence, term.KeyCtrlC):
		return term.KeyCtrlC, nil // it still works after a prefix such as Ctrl-X
	case strings.HasSuffix(sequence, term.KeyPasteStart):
		return term.KeyPasteStart, nil
	case sequence == first && (first[0] >= utf8.RuneSelf || e.inLocalKeymap()):
		return first, nil
	}
	return "", nil
}

// extendSequence reads further keys for as long as they may lead to a binding. If the keys so far are bound
// themselves, it waits only for readline's keyseq-timeout, and after a lone Esc not at all.
func (e *editor) extendSequence(keys keymap.Keys, sequence string) (string, error) {
	milliseconds, _ := strconv.Atoi(e.keys.Setting("keyseq-timeout"))
	timeout := time.Duration(max(milliseconds, 0)) * time.Millisecond
	for startsLongerBinding(keys, sequence) {
		isBound := keys[sequence] != ""
		if isBound && (sequence == term.KeyEscape || !e.UI.Keys.WaitForKey(timeout)) {
			break
		}
		next, err := e.UI.Keys.Key()
		if err != nil {
			return "", err
		}
		sequence += next
	}
	return sequence, nil
}

// typeMacro makes keys the next to be read. Any that follow an Enter among them go to the next line.
func (e *editor) typeMacro(keys string) {
	e.macroCount++
	if e.macroCount <= maxMacros {
		e.UI.Keys.Unread(keys)
	}
}

// nextKey reads a key for a running command. A terminal that has gone away gives Ctrl-C.
func (e *editor) nextKey() string {
	key, err := e.UI.Keys.Key()
	if err != nil {
		return term.KeyCtrlC
	}
	e.recordChange(key)
	return key
}

// unread gives back what nextKey has read.
func (e *editor) unread(key string) {
	e.change = strings.TrimSuffix(e.change, key)
	e.UI.Keys.Unread(key)
}

// readPaste reads the rest of a bracketed paste. It drops all control characters but tabs and newlines.
func (e *editor) readPaste() string {
	var text strings.Builder
	for {
		key, err := e.UI.Keys.Key()
		if err != nil || key == term.KeyPasteEnd {
			break
		}
		isPrintable := key[0] >= ' ' && key != term.KeyBackspace
		if isPrintable || key == term.KeyTab || key == term.KeyEnter || key == term.KeyNewline {
			text.WriteString(key)
		}
	}
	e.recordChange(text.String() + term.KeyPasteEnd)
	return strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text.String())
}
