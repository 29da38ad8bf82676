// Package text holds the string formats that bash reads and prints.
//
// Start with [Locale], on which most of them depend. quote.go has bash's ways to quote a string, escape.go decodes
// backslash escapes, and time.go has strftime.
package text

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

// SingleQuote puts s in single quotes, as alias and trap do.
func SingleQuote(s string) string {
	if s == "'" {
		return `\'`
	}
	return "'" + strings.ReplaceAll(s, "'", `'\''`) + "'"
}

// QuoteAlways quotes s as ${x@Q} does.
func (l Locale) QuoteAlways(s string) string {
	if l.hasUnprintable(s) {
		return l.dollarQuoted(s)
	}
	return SingleQuote(s)
}

// QuoteIfNeeded quotes s as `set` does: only when it holds something special.
func (l Locale) QuoteIfNeeded(s string) string {
	if l.hasUnprintable(s) || HasSpecial(s) {
		return l.QuoteAlways(s)
	}
	return s
}

// Printable quotes s only if it holds a character that cannot be shown, as messages do.
func (l Locale) Printable(s string) string {
	if l.hasUnprintable(s) {
		return l.dollarQuoted(s)
	}
	return s
}

// QuoteForTrace quotes s as `set -x` does.
func (l Locale) QuoteForTrace(s string) string {
	if s == "" || HasSpecial(s) {
		return SingleQuote(s)
	}
	return l.QuoteIfNeeded(s)
}

// DoubleQuote quotes s as `declare -p` does.
func (l Locale) DoubleQuote(s string) string {
	if l.hasUnprintable(s) {
		return l.dollarQuoted(s)
	}
	return `"` + backslashed(s, "\"\\$`") + `"`
}

// BackslashQuote quotes s as printf's %q does.
func (l Locale) BackslashQuote(s string) string {
	switch {
	case s == "":
		return "''"
	case l.hasUnprintable(s):
		return l.dollarQuoted(s)
	}
	s = backslashed(s, specialChars+",")
	// In an assignment, a tilde is also expanded after = and after a colon.
	s = strings.ReplaceAll(s, "=~", `=\~`)
	s = strings.ReplaceAll(s, ":~", `:\~`)
	if s[0] == '#' || s[0] == '~' {
		return `\` + s
	}
	return s
}

// specialChars mean something to the shell wherever they stand in a word.
const specialChars = " \t\n'\"\\|&;()<>!{}*[?]^$`"

// HasSpecial reports whether s would be more than one plain word to the shell.
func HasSpecial(s string) bool {
	if strings.ContainsAny(s, specialChars) || strings.HasPrefix(s, "#") {
		return true
	}
	return strings.HasPrefix(s, "~") || strings.Contains(s, "=~") || strings.Contains(s, ":~")
}

// backslashed puts a backslash before each of chars in s.
func backslashed(s, chars string) string {
	var b strings.Builder
	for i := range len(s) {
		if strings.IndexByte(chars, s[i]) >= 0 {
			b.WriteByte('\\')
		}
		b.WriteByte(s[i])
	}
	return b.String()
}

// firstCharacter returns the length of the first character of s, and whether it can be shown.
func (l Locale) firstCharacter(s string) (size int, printable bool) {
	if s[0] < utf8.RuneSelf || !l.UTF8 {
		return 1, ' ' <= s[0] && s[0] <= '~'
	}
	r, size := utf8.DecodeRuneInString(s)
	if size == 1 {
		return 1, false // a byte that is not UTF-8
	}
	return size, unicode.IsGraphic(r) || unicode.In(r, unicode.Cf, unicode.Co)
}

func (l Locale) hasUnprintable(s string) bool {
	for s != "" {
		size, printable := l.firstCharacter(s)
		if !printable {
			return true
		}
		s = s[size:]
	}
	return false
}

// dollarQuoted quotes s as $'...', with an escape for each character that cannot be shown.
func (l Locale) dollarQuoted(s string) string {
	const named, letters = "\a\b\x1b\f\n\r\t\v\\'", `abEfnrtv\'`
	out := []byte("$'")
	for s != "" {
		size, printable := l.firstCharacter(s)
		if i := strings.IndexByte(named, s[0]); i >= 0 {
			out = append(out, '\\', letters[i])
		} else if printable {
			out = append(out, s[:size]...)
		} else {
			for _, c := range []byte(s[:size]) {
				out = fmt.Appendf(out, `\%03o`, c)
			}
		}
		s = s[size:]
	}
	return string(out) + "'"
}
