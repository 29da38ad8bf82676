package builtins

import (
	"strings"
	"unicode/utf8"

	"copsh/interp"
)

// splitter cuts the input of read into fields at $IFS.
type splitter struct {
	sh   *interp.Shell
	rest string // what has not been consumed
	raw  bool   // a backslash escapes nothing
}

// nextSeparator finds the first separator in text that is not escaped. If there is none, size is 0.
func (s *splitter) nextSeparator(text string) (at, size int, white bool) {
	for from := 0; ; {
		at, size, white = s.sh.NextSeparator(text[from:])
		at += from
		switch {
		case size == 0 || s.raw:
			return at, size, white
		case text[at] == '\\':
			// Even if $IFS holds the backslash, it escapes the next byte and separates nothing.
			from = min(at+2, len(text))
		case endsInEscape(text[from:at]):
			from = at + size
		default:
			return at, size, white
		}
	}
}

// endsInEscape reports whether s ends in a backslash that is not escaped itself.
func endsInEscape(s string) bool {
	backslashes := len(s) - len(strings.TrimRight(s, `\`))
	return backslashes%2 == 1
}

// leadingSeparator returns the size of the separator that the rest starts with, or 0.
func (s *splitter) leadingSeparator() (size int, white bool) {
	start := s.rest[:min(len(s.rest), utf8.UTFMax)]
	if at, size, white := s.nextSeparator(start); at == 0 {
		return size, white
	}
	return 0, false
}

// skipBlanks consumes the separators that are white space.
func (s *splitter) skipBlanks() {
	for {
		size, white := s.leadingSeparator()
		if !white {
			return
		}
		s.rest = s.rest[size:]
	}
}

// field consumes a field, and the delimiter after it: white space around at most one other separator.
func (s *splitter) field() string {
	at, _, _ := s.nextSeparator(s.rest)
	field := s.rest[:at]
	s.rest = s.rest[at:]
	s.skipBlanks()
	size, _ := s.leadingSeparator()
	s.rest = s.rest[size:]
	s.skipBlanks()
	return s.unescape(field)
}

// remainder returns what the last name gets. That keeps a delimiter at its end, unless it is a single field: with
// IFS=:, "a:" gives "a", and "a:b:" stays as it is.
func (s *splitter) remainder() string {
	all := s.rest
	field := s.field()
	if s.rest == "" {
		return field
	}
	// As in bash, even escaped white space goes from the end of several fields.
	text := s.unescape(all)
	for len(text) > 1 {
		if _, _, white := s.sh.NextSeparator(text[len(text)-1:]); !white {
			break
		}
		text = text[:len(text)-1]
	}
	return text
}

// unescape removes each backslash that escapes a character.
func (s *splitter) unescape(text string) string {
	if s.raw || !strings.Contains(text, `\`) {
		return text
	}
	out := make([]byte, 0, len(text))
	for i := 0; i < len(text); i++ {
		if text[i] == '\\' && i+1 < len(text) {
			i++
		}
		out = append(out, text[i])
	}
	return string(out)
}
