package completion

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"copsh/interp/text"
)

// The characters that need a backslash.
const (
	specialUnquoted     = " !\"#$&'()*;<>?[\\]`{|}~"
	specialDoubleQuoted = "\"$\\`"
)

// quotedCandidate quotes a completion in the way that the word was begun. A name with a control character or a byte
// that is not UTF-8 gets $'...' instead.
func (p place) quotedCandidate(name, display string) Candidate {
	switch {
	case p.quote == 0 && isPlain(name):
		return Candidate{Text: name, Display: display, Ending: " "}
	case !utf8.ValidString(name) || strings.ContainsFunc(name, unicode.IsControl):
		locale := text.Locale{UTF8: true}
		return Candidate{Text: locale.BackslashQuote(name), Display: locale.BackslashQuote(display), Ending: " "}
	case p.quote == '\'':
		quoted := "'" + strings.ReplaceAll(name, "'", `'\''`)
		return Candidate{Text: quoted, Display: display, Ending: "' ", openQuote: "'"}
	case p.quote == '"':
		// Between double quotes the backslash of \! would stay in the word, so the quotes are closed around it.
		quoted := `"` + strings.ReplaceAll(escape(name, specialDoubleQuoted), "!", `"\!"`)
		return Candidate{Text: quoted, Display: display, Ending: `" `, openQuote: `"`}
	}
	return Candidate{Text: escape(name, specialUnquoted), Display: display, Ending: " "}
}

// isPlain is a quick test that most names pass: they have only letters, digits and + , - . / : _ from ASCII.
func isPlain(name string) bool {
	for _, c := range []byte(name) {
		plain := 'a' <= c && c <= 'z' || '+' <= c && c <= ':' || 'A' <= c && c <= 'Z' || c == '_'
		if !plain {
			return false
		}
	}
	return true
}

// escape puts a backslash before each special character.
func escape(s, special string) string {
	var out strings.Builder
	for _, r := range s {
		if strings.ContainsRune(special, r) {
			out.WriteByte('\\')
		}
		out.WriteRune(r)
	}
	return out.String()
}

// ending returns what follows a finished word: a space, after the closing quote if one is open.
func (p place) ending() string {
	if p.quote == 0 {
		return " "
	}
	return string(p.quote) + " "
}

// Word returns the candidate as one of several words in a line: with its quote closed, and with no slash after a
// directory.
func (c Candidate) Word() string {
	word := c.Text
	if c.file != "" && !strings.HasSuffix(c.file, "/") {
		word = strings.TrimSuffix(word, "/")
	}
	if c.openQuote != "" {
		return word + c.openQuote
	}
	return word + strings.TrimRight(c.Ending, " /")
}
