package editor

import (
	"bytes"
	"strconv"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"copsh/internal/term"
)

// maxMacros stops a macro that types its own key.
const maxMacros = 256

// readKey reads a key, and lets KeepWaiting draw while it waits.
func (e *editor) readKey() (string, error) {
	e.undrawnKeys++
	e.awaitsKey = true
	defer func() { e.awaitsKey = false }()
	return e.UI.Keys.Key()
}

// nextCommandKeys reads the keys of the next command, and passes over those that mean nothing.
func (e *editor) nextCommandKeys() (string, error) {
	if e.macroCount > 0 && !e.UI.Keys.Pending() {
		e.macroCount = 0
	}
	for {
		sequence, err := e.nextSequence()
		if err != nil {
			return "", err
		}
		if sequence != "" {
			e.recordChange(sequence)
			return sequence, nil
		}
	}
}

// nextSequence returns the longest sequence that is bound, or a character, or "" for keys that mean nothing.
func (e *editor) nextSequence() (string, error) {
	first, err := e.readKey()
	if err != nil {
		return "", err
	}
	pressed, err := e.extendSequence(first)
	if err != nil {
		return "", err
	}
	sequence := strings.Join(pressed, "")
	bound := e.longestBinding(pressed)
	switch {
	case bound == term.KeyEscape+term.KeyEscape && strings.HasPrefix(sequence, bound+"["):
		return "", nil // so is Alt with such a key, which some terminals send as Esc and then the key
	case bound != "":
		e.UI.Keys.Unread(sequence[len(bound):])
		return bound, nil
	case strings.HasSuffix(sequence, term.KeyCtrlC):
		return term.KeyCtrlC, nil // it still works after a prefix such as Ctrl-X
	case strings.HasSuffix(sequence, term.KeyPasteStart):
		return term.KeyPasteStart, nil
	case sequence == first && first[0] >= utf8.RuneSelf:
		return first, nil
	}
	return "", nil
}

// longestBinding returns the longest start of some keys that is bound, or "". That may end after the Esc of an Alt key,
// but never inside a longer escape sequence. The rest of F5, or of the start of a paste, would be taken for text.
func (e *editor) longestBinding(pressed []string) string {
	keys := e.activeKeys()
	var sequence, longest string
	for _, key := range pressed {
		if isAltKey(key) && keys[sequence+term.KeyEscape] != "" {
			longest = sequence + term.KeyEscape
		}
		sequence += key
		if keys[sequence] != "" {
			longest = sequence
		}
	}
	return longest
}

// isAltKey reports whether a key is Esc and one more byte, which is also what typing those two quickly gives.
func isAltKey(key string) bool { return len(key) == 2 && strings.HasPrefix(key, term.KeyEscape) }

// extendSequence reads further keys for as long as they may lead to a binding. If the keys so far are bound
// themselves, it waits only for readline's keyseq-timeout, and after a lone Esc not at all.
func (e *editor) extendSequence(first string) (pressed []string, err error) {
	pressed = []string{first}
	for sequence := first; e.startsLongerBinding(sequence); sequence = strings.Join(pressed, "") {
		isBound := e.activeKeys()[sequence] != ""
		if isBound && (sequence == term.KeyEscape || !e.waitForRestOfSequence()) {
			break
		}
		next, err := e.readKey()
		if err != nil {
			return nil, err
		}
		pressed = append(pressed, next)
	}
	return pressed, nil
}

func (e *editor) waitForRestOfSequence() bool {
	if e.isStale {
		e.redraw()
	}
	milliseconds, _ := strconv.Atoi(e.keys.Setting("keyseq-timeout"))
	// As in readline, a timeout of 0 is none.
	return milliseconds == 0 || e.UI.Keys.WaitForKey(time.Duration(milliseconds)*time.Millisecond)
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
	key, err := e.readKey()
	if err != nil {
		return term.KeyCtrlC
	}
	e.recordChange(key)
	return key
}

// unread gives back what nextKey has read.
func (e *editor) unread(key string) {
	e.change = bytes.TrimSuffix(e.change, []byte(key))
	e.UI.Keys.Unread(key)
}

// nextCharacter reads the character that a command such as vi's f works with. Any other key cancels the command.
func (e *editor) nextCharacter() (character rune, ok bool) {
	key := e.nextKey()
	if isCharacterKey(key) {
		return runesOf(key)[0], true
	}
	e.cancelBy(key)
	return 0, false
}

func isCharacterKey(key string) bool {
	first, _ := utf8.DecodeRuneInString(key)
	return key == term.KeyTab || !unicode.IsControl(first)
}

// cancelBy deals with a key that has cancelled a command. Ctrl-C still gives the line up, a paste is still pasted, so
// that its lines cannot run, and a key that closely follows Esc is the start of the next command.
func (e *editor) cancelBy(key string) {
	e.change = nil
	switch {
	case key == term.KeyCtrlC || key == term.KeyPasteStart:
		e.UI.Keys.Unread(key)
	case isAltKey(key):
		e.UI.Keys.Unread(key[1:])
	}
}

// readPaste reads the rest of a bracketed paste. It drops all control characters but tabs and newlines.
func (e *editor) readPaste() string {
	text := e.UI.Keys.ReadPaste()
	e.recordChange(text + term.KeyPasteEnd)
	return text
}
