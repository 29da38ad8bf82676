package interp

import (
	"strings"
	"unicode/utf8"
)

// separators is $IFS, prepared for splitting.
type separators struct {
	chars string
	first string // joins the elements of "$*"
	class [256]byteClass
}

type byteClass uint8

const (
	ordinary byteClass = iota
	whiteSeparator
	hardSeparator
	leadsSeparator // the first byte of a separator that has several
)

var defaultSeparators = newSeparators(" \t\n", false)

func newSeparators(chars string, multibyte bool) *separators {
	s := &separators{chars: chars}
	for i := 0; i < len(chars); {
		size := 1
		if multibyte {
			_, size = utf8.DecodeRuneInString(chars[i:])
		}
		switch c := chars[i]; {
		case size > 1:
			s.class[c] = leadsSeparator
		case c == ' ' || '\t' <= c && c <= '\r':
			s.class[c] = whiteSeparator
		default:
			s.class[c] = hardSeparator
		}
		if i == 0 {
			s.first = chars[:size]
		}
		i += size
	}
	return s
}

var noSeparators = newSeparators("", false)

func (sh *Shell) readSeparators() {
	switch chars, set := sh.get(place{sym: symIFS}); {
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
		switch class := s.class[text[i]]; class {
		case ordinary:
		case leadsSeparator:
			if _, size := utf8.DecodeRuneInString(text[i:]); size > 1 && strings.Contains(s.chars, text[i:i+size]) {
				return i, size, false
			}
		default:
			return i, 1, class == whiteSeparator
		}
	}
	return len(text), 0, false
}

// NextSeparator finds the first character of $IFS in text, and says whether it is white space.
// If there is none, at is len(text) and size is 0.
func (sh *Shell) NextSeparator(text string) (at, size int, white bool) { return sh.ifs.next(text) }
