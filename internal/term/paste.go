package term

import (
	"bytes"
	"strings"
	"time"
)

// ReadPaste returns the text of a bracketed paste whose start has just been read. Its lines end in newlines. All other
// control characters but tabs are dropped, and so are escape sequences.
func (k *Keyboard) ReadPaste() string {
	pasted, end := k.readRawPaste(true)
	if end == KeyCtrlC {
		k.Unread(KeyCtrlC)
	}
	return strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(withoutControlKeys(pasted))
}

// readRawPaste reads up to the end of a paste, and no further. end is [KeyPasteEnd], or [KeyCtrlC] if that mark has
// been lost and the user has given up on it, or the terminal has gone.
func (k *Keyboard) readRawPaste(useHeld bool) (text, end string) {
	// A Ctrl-C with nothing after it for this long was typed, and not pasted.
	const pause = time.Second
	var pasted []byte
	var buffer [len(KeyPasteEnd)]byte
	for !bytes.HasSuffix(pasted, []byte(KeyPasteEnd)) {
		wanted := leastLeftOfPaste(pasted)
		n, err := k.read(buffer[:wanted], useHeld)
		pasted = append(pasted, buffer[:n]...)
		hasMore := useHeld && k.hasHeldKeys()
		if err != nil || bytes.HasSuffix(pasted, []byte(KeyCtrlC)) && !hasMore && !k.ready(pause) {
			return string(pasted), KeyCtrlC
		}
		// After a full read more is probably waiting, and asking first would double the cost of a large paste.
		if n < wanted && k.awaitInput(useHeld) != nil {
			return string(pasted), KeyCtrlC
		}
	}
	return strings.TrimSuffix(string(pasted), KeyPasteEnd), KeyPasteEnd
}

// leastLeftOfPaste returns how many bytes can be read without taking any that follow the end of a paste.
func leastLeftOfPaste(pasted []byte) int {
	for seen := len(KeyPasteEnd) - 1; seen > 0; seen-- {
		if bytes.HasSuffix(pasted, []byte(KeyPasteEnd[:seen])) {
			return len(KeyPasteEnd) - seen
		}
	}
	return len(KeyPasteEnd)
}

func withoutControlKeys(keys string) string {
	var text strings.Builder
	for keys != "" {
		size := 1
		for strings.HasPrefix(keys, KeyEscape) && size < len(keys) && !isWholeKey(keys[:size]) {
			size++
		}
		key := keys[:size]
		keys = keys[size:]
		isPrintable := key[0] >= ' ' && key != KeyBackspace
		if isPrintable || key == KeyTab || key == KeyEnter || key == KeyNewline {
			text.WriteString(key)
		}
	}
	return text.String()
}
