package parse

import (
	"bytes"
	"strings"
	"unicode/utf8"
)

// A masked byte b is the character maskBase+b, at the far end of Unicode's last private-use plane.
// Source that really holds such a character has its bytes masked in turn, so nothing is ambiguous.
const (
	maskBase   = 0x10FE00
	maskPrefix = "\xf4\x8f" // how the UTF-8 of every mask and mark starts

	// emptyWord stands where the parser requires a word and bash allows none, as in @().
	emptyWord = "\U0010FF00"
	// badMark starts the masked text of a construct that fails when it runs.
	badMark = "\U0010FF01"

	// With these the parser takes the masked text for the operand of ${_-...}, or for the value of _=...
	badSubstitution = "_-" + badMark
	badAssignment   = "_=" + badMark
	// maskedNewline is the mask of a newline and then a continuation, so that the parser still counts the line.
	maskedNewline = "\U0010FE0A\\\n"
)

// markRemover takes out what was added to masked text only for the parser's sake.
var markRemover = strings.NewReplacer(
	badSubstitution, "", badAssignment, "", badMark, "", emptyWord, "", endMark, "", maskedNewline, "\n",
)

// encode masks what the parser would reject or drop: bytes that are not UTF-8, and carriage returns.
func encode(s string) string {
	if utf8.ValidString(s) && !strings.Contains(s, "\r") && !strings.Contains(s, maskPrefix) {
		return s
	}
	var b strings.Builder
	for i := 0; i < len(s); {
		r, size := utf8.DecodeRuneInString(s[i:])
		isInvalid := r == utf8.RuneError && size == 1
		if r == '\r' || r >= maskBase || isInvalid {
			for _, c := range []byte(s[i : i+size]) {
				b.WriteRune(maskBase + rune(c))
			}
		} else {
			b.WriteString(s[i : i+size])
		}
		i += size
	}
	return b.String()
}

// mask hides every ASCII character of encoded text.
func mask(s string) string {
	if s == "" {
		return emptyWord
	}
	var b strings.Builder
	for _, r := range s {
		switch {
		case r == '\n':
			b.WriteString(maskedNewline)
		case r < utf8.RuneSelf:
			b.WriteRune(maskBase + r)
		default:
			b.WriteRune(r)
		}
	}
	return b.String()
}

// maskTopLevel masks each of chars where it stands outside quotes and expansions. It also masks the opener of a
// quotation or an expansion that is not closed, and a final backslash.
func maskTopLevel(s, chars string) string {
	var b strings.Builder
	for i := 0; i < len(s); {
		next := skipElement(s, i, 0)
		if next < 0 {
			b.WriteString(mask(s[i : i+1]))
			i++
			continue
		}
		if next == i+1 && (isOneOf(s[i], chars) || s[i] == '\\') {
			b.WriteString(mask(s[i:next]))
		} else {
			b.WriteString(s[i:next])
		}
		i = next
	}
	return b.String()
}

// Unmask returns the bytes that a literal of the tree stands for.
func Unmask(s string) string {
	if !strings.Contains(s, maskPrefix) {
		return s
	}
	s = markRemover.Replace(s)
	out := make([]byte, 0, len(s))
	for i := 0; i < len(s); {
		r, size := utf8.DecodeRuneInString(s[i:])
		switch {
		case r >= firstTag:
			// Drop the tag of a here-document, and the # before it that made a line of the body a comment.
			out = bytes.TrimSuffix(out, []byte("#"))
		case r >= maskBase:
			out = append(out, byte(r-maskBase))
		default:
			out = append(out, s[i:i+size]...)
		}
		i += size
	}
	return string(out)
}

// Deferred reports whether a literal starts a construct that bash accepts when it reads and rejects when it runs.
func Deferred(literal string) bool { return strings.HasPrefix(literal, badMark) }

// CutKey splits the first literal of an array element such as [key]=value, if its [key] had to be masked.
// It returns the key without its brackets, and the rest of the literal.
func CutKey(literal string) (key, rest string, ok bool) {
	end := strings.IndexFunc(literal, func(r rune) bool { return r < utf8.RuneSelf })
	if end < 0 || !strings.HasPrefix(literal, mask("[")) || !strings.HasSuffix(literal[:end], mask("]")) {
		return "", "", false
	}
	key = Unmask(literal[:end])
	return key[1 : len(key)-1], literal[end:], true
}
