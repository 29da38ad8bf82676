package transcript

import (
	"bytes"
	"fmt"
	"strings"
	"unicode/utf8"

	"copsh/internal/plaintext"
)

// ends is raw output that no longer changes. If nothing was omitted, all of it is in head.
type ends struct {
	head, tail []byte
	omitted    int64
	label      int
}

func (e ends) text() string {
	if e.omitted == 0 {
		return plaintext.FromOutput(e.head)
	}
	head := trimPartialEnd(e.head)
	tail := trimPartialStart(e.tail)
	trimmed := len(e.head) - len(head) + len(e.tail) - len(tail)

	text := plaintext.FromOutput(head)
	if !strings.HasSuffix(text, "\n") {
		text += "\n"
	}
	notice := fmt.Sprintf("[%d bytes are left out]\n", e.omitted+int64(trimmed))
	return text + notice + plaintext.FromOutput(tail)
}

// separators are where output may be cut, the better first: between lines, or else between words. A cut anywhere
// else could leave half of a secret, which masking would not recognise.
var separators = []string{"\n", " \t\r"}

// trimPartialStart drops the unfinished line at the start of output that was cut there. Rather than lose more than
// half of the output, it drops only the unfinished word, or failing that the unfinished character.
func trimPartialStart(raw []byte) []byte {
	firstHalf := raw[:len(raw)/2]
	for _, chars := range separators {
		if i := bytes.IndexAny(firstHalf, chars); i >= 0 {
			return raw[i+1:]
		}
	}
	for range utf8.UTFMax - 1 {
		if len(raw) > 0 && !utf8.RuneStart(raw[0]) {
			raw = raw[1:]
		}
	}
	return raw
}

// trimPartialEnd is trimPartialStart for output that was cut at its end.
func trimPartialEnd(raw []byte) []byte {
	middle := len(raw) / 2
	for _, chars := range separators {
		if i := bytes.LastIndexAny(raw[middle:], chars); i >= 0 {
			return raw[:middle+i+1]
		}
	}
	for range utf8.UTFMax - 1 {
		last, size := utf8.DecodeLastRune(raw)
		if last == utf8.RuneError && size == 1 {
			raw = raw[:len(raw)-1]
		}
	}
	return raw
}
