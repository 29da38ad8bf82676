package text

import (
	"cmp"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Locale is the part of a locale that the shell's own work depends on.
type Locale struct {
	UTF8 bool // a character may be several bytes
	// Dictionary orders text as a language does, and not by its bytes.
	Dictionary bool
}

// LocaleOf returns the locale for the values of LC_CTYPE and LC_COLLATE, such as en_US.UTF-8.
func LocaleOf(ctype, collate string) Locale {
	_, charset, _ := strings.Cut(ctype, ".")
	charset, _, _ = strings.Cut(charset, "@")
	return Locale{
		UTF8:       strings.EqualFold(charset, "UTF-8") || strings.EqualFold(charset, "utf8") || ctype == "UTF-8",
		Dictionary: strings.Contains(collate, "_"),
	}
}

// Len counts the characters of s. A byte that is not UTF-8 is one.
func (l Locale) Len(s string) int {
	if l.UTF8 {
		return utf8.RuneCountInString(s)
	}
	return len(s)
}

// Offset returns the length in bytes of the first n characters of s.
func (l Locale) Offset(s string, n int) int {
	if !l.UTF8 {
		return min(n, len(s))
	}
	for i := range s {
		if n == 0 {
			return i
		}
		n--
	}
	return len(s)
}

// Map changes each character of s with f, and leaves alone the bytes that are no character.
func (l Locale) Map(s string, f func(rune) rune) string {
	out := make([]byte, 0, len(s))
	for i := 0; i < len(s); {
		r, size := utf8.DecodeRuneInString(s[i:])
		isCharacter := r < utf8.RuneSelf || l.UTF8 && size > 1
		if isCharacter {
			out = utf8.AppendRune(out, f(r))
		} else {
			out = append(out, s[i:i+size]...)
		}
		i += size
	}
	return string(out)
}

// Compare orders two strings. Dictionary order puts punctuation before digits before letters,
// and looks at case only to break a tie, as glibc's locales do for ASCII.
func (l Locale) Compare(a, b string) int {
	if !l.Dictionary {
		return strings.Compare(a, b)
	}
	restA, restB := a, b
	for restA != "" || restB != "" {
		runeA, sizeA := utf8.DecodeRuneInString(restA)
		runeB, sizeB := utf8.DecodeRuneInString(restB)
		if sizeA == 0 || sizeB == 0 {
			return sizeA - sizeB // the one that has ended comes first
		}
		if order := cmp.Compare(sortKey(runeA), sortKey(runeB)); order != 0 {
			return order
		}
		restA = restA[sizeA:]
		restB = restB[sizeB:]
	}
	// Only the case differs. Lower case comes first, which is the reverse of the order of the bytes.
	return strings.Compare(b, a)
}

// sortKey puts letters and digits after all other characters, and ignores their case.
func sortKey(r rune) rune {
	if unicode.IsLetter(r) || unicode.IsDigit(r) {
		return unicode.MaxRune + unicode.ToLower(r)
	}
	return r
}
