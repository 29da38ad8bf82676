package context

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"

	"copsh/internal/plaintext"
)

const (
	// maxInputBytes is where reading stops, so that an endless input, as in `yes | copsh ask ...`, ends in an error.
	maxInputBytes = 1 << 30
	// sniffBytes is how much of the start of an input is searched for a NUL, the sign of a binary file.
	sniffBytes = 8 << 10
	chunkBytes = 64 << 10

	byteOrderMark = "\ufeff"
)

// The reasons to refuse an input. The caller puts the input's name in front of each.
var (
	errBinary  = errors.New("is binary, or not UTF-8; only text is sent")
	errTooLong = errors.New("is longer than 1 GiB; pass it through head or tail first")
)

// Attachment is the start and the end of an input that goes with a question, such as a file or a pipe.
type Attachment struct {
	head, tail []byte
	chars      int   // how many characters may be sent
	size       int64 // of the whole input, in bytes
}

// ReadAttachment reads an input to its end. The memory that it uses depends only on how many characters are wanted.
// An error reads as a sentence when it follows the name of the input.
func ReadAttachment(r io.Reader, chars int) (*Attachment, error) {
	a := &Attachment{chars: chars}
	chunk := make([]byte, chunkBytes)
	for {
		n, err := r.Read(chunk)
		isStart := a.size < sniffBytes
		a.add(chunk[:n])
		switch {
		case isStart && bytes.IndexByte(first(a.head, sniffBytes), 0) >= 0:
			return nil, errBinary
		case a.size > maxInputBytes:
			return nil, errTooLong
		case errors.Is(err, io.EOF):
			return a, nil
		case err != nil:
			return nil, fmt.Errorf("cannot be read: %w", err)
		}
	}
}

func (a *Attachment) add(data []byte) {
	a.size += int64(len(data))
	window := 2*a.chars + maskMargin
	forHead := first(data, window-len(a.head))
	a.head = append(a.head, forHead...)
	a.tail = append(a.tail, data[len(forHead):]...)
	// The tail may grow to twice its size before it is moved down, so that it is not moved at every chunk.
	if len(a.tail) > 2*window {
		copy(a.tail, last(a.tail, window))
		a.tail = a.tail[:window]
	}
}

// Text returns the input as masked plain text. If that is too long, a quarter of the characters come from its start
// and the rest from its end, and the notice tells the user so when it follows the name of the input.
func (a *Attachment) Text(masker Masker) (text, notice string) {
	clean := func(raw string) []rune {
		raw = strings.TrimPrefix(raw, byteOrderMark)
		return []rune(masker.Mask(plaintext.FromOutput([]byte(raw))))
	}
	var head, tail []rune
	if int64(len(a.head)+len(a.tail)) == a.size {
		whole := clean(string(a.head) + string(a.tail))
		if len(whole) <= a.chars {
			return string(whole), ""
		}
		head, tail = whole, whole
	} else {
		rawHead, rawTail := a.wholeWords()
		head = clean(rawHead)
		tail = clean(rawTail)
	}
	head = first(head, a.chars/4)
	tail = last(tail, a.chars*3/4)
	notice = fmt.Sprintf("has %d bytes, and is cut to its first %d and last %d characters",
		a.size, len(head), len(tail))
	return string(head) + "\n[the middle is left out]\n" + string(tail), notice
}

// wholeWords returns the two ends without the words that touch the gap between them, which may be parts of secrets.
func (a *Attachment) wholeWords() (head, tail string) {
	const blanks = " \t\r\n"
	head = string(a.head)
	if i := strings.LastIndexAny(head, blanks); i >= 0 {
		head = head[:i]
	}
	tail = string(a.tail)
	if i := strings.IndexAny(tail, blanks); i >= 0 {
		tail = tail[i+1:]
	}
	return head, tail
}
