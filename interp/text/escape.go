package text

import (
	"fmt"
	"strings"
	"unicode/utf8"
)

// Dialect names one of the sets of backslash escapes, which differ in octal numbers, quotes and \c.
type Dialect uint8

const (
	// Dollar is $'...'.
	Dollar Dialect = iota
	// Echo is `echo -e`.
	Echo
	// Format is printf's format.
	Format
	// Argument is the argument of printf's %b.
	Argument
)

// isLikeEcho reports whether \c ends the output, \0 may lead an octal number, and quotes have no escapes.
func (d Dialect) isLikeEcho() bool { return d == Echo || d == Argument }

// Unescape appends s to out with its escapes decoded. stop reports a \c that ends all output.
func (l Locale) Unescape(out []byte, s string, d Dialect) (_ []byte, stop bool) {
	for {
		i := strings.IndexByte(s, '\\')
		if i < 0 {
			return append(out, s...), false
		}
		out = append(out, s[:i]...)
		s = s[i:]
		if d.isLikeEcho() && strings.HasPrefix(s, `\c`) {
			return out, true
		}
		var size int
		out, size = l.Escape(out, s, d)
		s = s[size:]
	}
}

// Escape appends the meaning of the one escape that s starts with, and returns its length too.
// The backslash of an unknown escape stands for itself, and has the length 1.
func (l Locale) Escape(out []byte, s string, d Dialect) ([]byte, int) {
	if len(s) < 2 {
		return append(out, s...), len(s)
	}
	const letters, meanings = `abeEfnrtv\`, "\a\b\x1b\x1b\f\n\r\t\v\\"
	c := s[1]
	if i := strings.IndexByte(letters, c); i >= 0 {
		return append(out, meanings[i]), 2
	}
	switch {
	case (c == '\'' || c == '"' || c == '?') && !d.isLikeEcho():
		return append(out, c), 2
	case c == '0' && d.isLikeEcho(): // \0101
		value, n := parseDigits(s[2:], 8, 3)
		return append(out, byte(value)), 2 + n
	case '0' <= c && c <= '7' && d != Echo: // \101
		value, n := parseDigits(s[1:], 8, 3)
		return append(out, byte(value)), 1 + n
	case c == 'x' && d == Dollar && strings.HasPrefix(s[2:], "{"): // \x{41}, whose closing brace is optional
		value, n := parseDigits(s[3:], 16, len(s))
		if strings.HasPrefix(s[3+n:], "}") {
			n++
		}
		return append(out, byte(value)), 3 + n
	case c == 'x':
		if value, n := parseDigits(s[2:], 16, 2); n > 0 {
			return append(out, byte(value)), 2 + n
		}
	case c == 'u' || c == 'U':
		maxDigits := 4
		if c == 'U' {
			maxDigits = 8
		}
		if value, n := parseDigits(s[2:], 16, maxDigits); n > 0 {
			return l.appendCodePoint(out, value), 2 + n
		}
	case c == 'c' && d == Dollar && len(s) > 2:
		control, n := controlCharacter(s[2:])
		return append(out, control), 2 + n
	}
	return append(out, '\\'), 1
}

// controlCharacter reads the X of \cX. It returns the character that Ctrl-X types, and the length of X.
func controlCharacter(s string) (control byte, size int) {
	const del, controlBits = 0x7f, 0x1f
	switch {
	case s[0] == '?':
		return del, 1
	case strings.HasPrefix(s, `\\`):
		return '\\' & controlBits, 2
	}
	return s[0] & controlBits, 1
}

// parseDigits reads the number that s starts with, and returns how many digits it has too.
func parseDigits(s string, base, maxDigits int) (value uint32, n int) {
	for ; n < maxDigits && n < len(s); n++ {
		digit := strings.IndexByte("0123456789abcdefABCDEF", s[n])
		if digit >= 16 {
			digit -= len("abcdef")
		}
		if digit < 0 || digit >= base {
			break
		}
		value = value*uint32(base) + uint32(digit)
	}
	return value, n
}

// appendCodePoint appends a character by its number. Outside a UTF-8 locale, bash leaves it as an escape.
func (l Locale) appendCodePoint(out []byte, code uint32) []byte {
	switch {
	case code < utf8.RuneSelf:
		return append(out, byte(code))
	case code>>31 != 0:
		return out
	case !l.UTF8 && code <= 0xffff:
		return fmt.Appendf(out, `\u%04X`, code)
	case !l.UTF8:
		return fmt.Appendf(out, `\U%08X`, code)
	}
	return appendWideUTF8(out, code)
}

// appendWideUTF8 encodes a number of up to 31 bits as the original UTF-8 did, in two to six bytes.
// Bash does so even for surrogates and for numbers past the end of Unicode, which package utf8 refuses.
func appendWideUTF8(out []byte, code uint32) []byte {
	// With n continuation bytes of six bits each, the first byte has room for 6-n more, which makes 5n+6 in all.
	continuations := 1
	for code>>(5*continuations+6) != 0 && continuations < 5 {
		continuations++
	}
	lengthMarker := byte(0xff << (7 - continuations))
	out = append(out, lengthMarker|byte(code>>(6*continuations)))
	for i := continuations - 1; i >= 0; i-- {
		sixBits := byte(code>>(6*i)) & 0x3f
		out = append(out, 0x80|sixBits)
	}
	return out
}
