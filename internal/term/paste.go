package term

import (
	"bytes"
	"strings"
)

// ReadPaste returns the text of a bracketed paste whose start has just been read. Its lines end in newlines. All other
// control characters but tabs are dropped, and so are escape sequences.
func (k *Keyboard) ReadPaste() string {
	var pasted []byte
	var buffer [len(KeyPasteEnd)]byte
	// The rest is on its way, so each read goes without the wait that would double its cost.
	for !bytes.HasSuffix(pasted, []byte(KeyPasteEnd)) {
		n, err := k.read(buffer[:leastLeftOfPaste(pasted)], true)
		if err != nil {
			break
		}
		pasted = append(pasted, buffer[:n]...)
	}
	text := withoutControlKeys(strings.TrimSuffix(string(pasted), KeyPasteEnd))
	return strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text)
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
