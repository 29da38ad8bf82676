// Package excerpt cuts a text down to what a model is sent. It masks first, since half a secret would not be recognised.
package excerpt

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"

	"copsh/internal/plaintext"
)

// longest is where reading is given up, so that an input without an end gets an answer.
const longest = 1 << 30

// margin is how much more is masked than can be kept. It is longer than any secret.
const margin = 32 << 10

// widest is the most bytes in a character.
const widest = 4

// The reasons to refuse an input. Each follows its name.
var (
	errBinary  = errors.New("is binary, or not UTF-8; only text is sent")
	errTooLong = errors.New("is longer than 1 GiB; pass it through head or tail first")
)

// Mask hides the secrets in a text.
type Mask func(string) string

// Ends are the start and the end of an input.
type Ends struct {
	head, tail []byte
	chars      int
	size       int64
}

// Read reads an input to its end, in memory that depends only on how many characters are wanted of it.
func Read(r io.Reader, chars int) (*Ends, error) {
	const sniffed = 8 << 10
	window := 2*chars + margin
	e, chunk := &Ends{chars: chars}, make([]byte, 64<<10)
	for {
		n, err := r.Read(chunk)
		room := min(window-len(e.head), n)
		e.head, e.tail = append(e.head, chunk[:room]...), append(e.tail, chunk[room:n]...)
		if len(e.tail) > 2*window {
			e.tail = e.tail[:copy(e.tail, e.tail[len(e.tail)-window:])]
		}
		switch e.size += int64(n); {
		case room > 0 && bytes.IndexByte(e.head[:min(len(e.head), sniffed)], 0) >= 0:
			return nil, errBinary
		case e.size > longest:
			return nil, errTooLong
		case errors.Is(err, io.EOF):
			return e, nil
		case err != nil:
			return nil, fmt.Errorf("cannot be read: %w", err)
		}
	}
}

// Text returns the input, or the first quarter and the last three of what is wanted, with a notice for the user.
func (e *Ends) Text(mask Mask) (text, notice string) {
	clean := func(raw string) []rune {
		return []rune(mask(plaintext.FromOutput([]byte(strings.TrimPrefix(raw, "\ufeff")))))
	}
	var head, tail []rune
	if int64(len(e.head)+len(e.tail)) == e.size {
		if head = clean(string(e.head) + string(e.tail)); len(head) <= e.chars {
			return string(head), ""
		}
		tail = head
	} else {
		const breaks = " \t\r\n"
		end, start := bytes.LastIndexAny(e.head, breaks), bytes.IndexAny(e.tail, breaks)
		if end < 0 {
			end = len(e.head)
		}
		head, tail = clean(string(e.head[:end])), clean(string(e.tail[start+1:]))
	}
	head, tail = head[:min(len(head), e.chars/4)], tail[max(len(tail)-e.chars*3/4, 0):]
	notice = fmt.Sprintf("has %d bytes, and is cut to its first %d and last %d characters", e.size, len(head), len(tail))
	return string(head) + "\n[the middle is left out]\n" + string(tail), notice
}

// End returns the last characters of a text.
func End(text string, chars int, mask Mask) string {
	masked := []rune(mask(text[max(len(text)-widest*chars-margin, 0):]))
	if len(masked) <= chars {
		return string(masked)
	}
	return "[earlier output left out]\n" + string(masked[len(masked)-chars:])
}

// Start returns the first characters of a text.
func Start(text string, chars int, mask Mask) string {
	masked := []rune(mask(plaintext.Safe(text[:min(len(text), widest*chars+margin)])))
	if len(masked) <= chars {
		return string(masked)
	}
	return string(masked[:chars]) + "\n[the rest is left out]"
}
