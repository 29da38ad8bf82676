package interp

import (
	"strings"
	"unicode/utf8"
)

// separators is $IFS, prepared for splitting.
type separators struct {
	chars string
	first string // the first character, which joins the elements of "$*"
	class [256]byteClass
}

// byteClass is what a byte means for splitting.
type byteClass uint8

const (
	notSeparator       byteClass = iota
	whiteSeparator               // white space, where a whole run counts as one separator
	otherSeparator               // any other separator: with IFS=:, a::b has an empty field
	multibyteSeparator           // the first byte of a separator that has several
)

var (
	defaultSeparators = newSeparators(" \t\n", false)
	noSeparators      = newSeparators("", false)
)

// newSeparators prepares a value of $IFS. multibyte says that the locale is UTF-8.
func newSeparators(chars string, multibyte bool) *separators {
	s := &separators{chars: chars}
	for i := 0; i < len(chars); {
		size := 1
		if multibyte {
			_, size = utf8.DecodeRuneInString(chars[i:])
		}
		c := chars[i]
		switch {
		case size > 1:
			s.class[c] = multibyteSeparator
		case strings.IndexByte(" \t\n\v\f\r", c) >= 0:
			s.class[c] = whiteSeparator
		default:
			s.class[c] = otherSeparator
		}
		if i == 0 {
			s.first = chars[:size]
		}
		i += size
	}
	return s
}

// updateIFS follows a change to $IFS.
func (sh *Shell) updateIFS() {
	chars, set := sh.getValue(varRef{sym: symIFS})
	switch {
	case !set || chars == defaultSeparators.chars:
		sh.ifs = defaultSeparators
	case chars == "":
		sh.ifs = noSeparators
	default:
		sh.ifs = newSeparators(chars, sh.locale.UTF8)
	}
}

// next finds the first separator in text. If there is none, at is len(text) and size is 0.
func (s *separators) next(text string) (at, size int, white bool) {
	for i := range len(text) {
		class := s.class[text[i]]
		if class == notSeparator {
			continue
		}
		if class != multibyteSeparator {
			return i, 1, class == whiteSeparator
		}
		// Other characters may start with the same byte.
		_, width := utf8.DecodeRuneInString(text[i:])
		if width > 1 && strings.Contains(s.chars, text[i:i+width]) {
			return i, width, false
		}
	}
	return len(text), 0, false
}

// NextSeparator finds the first character of $IFS in text, and says whether it is white space.
// If there is none, at is len(text) and size is 0.
func (sh *Shell) NextSeparator(text string) (at, size int, white bool) { return sh.ifs.next(text) }
