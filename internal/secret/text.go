package secret

import (
	"strings"
	"sync"
)

// isListed reports whether a word is one of a list that has blanks between its words.
func isListed(list, word string) bool {
	for from := 0; word != ""; {
		i := strings.Index(list[from:], word)
		if i < 0 {
			break
		}
		start := from + i
		end := start + len(word)
		if (start == 0 || list[start-1] == ' ') && (end == len(list) || list[end] == ' ') {
			return !strings.Contains(word, " ")
		}
		from = start + 1
	}
	return false
}

// wordSet returns a function that tests for the words of a list. The set is built at its first use.
func wordSet(list string) func(word string) bool {
	set := sync.OnceValue(func() map[string]bool {
		words := map[string]bool{}
		for word := range strings.FieldsSeq(list) {
			words[word] = true
		}
		return words
	})
	return func(word string) bool { return set()[word] }
}

func isUpper(b byte) bool  { return 'A' <= b && b <= 'Z' }
func isLower(b byte) bool  { return 'a' <= b && b <= 'z' }
func isDigit(b byte) bool  { return '0' <= b && b <= '9' }
func isLetter(b byte) bool { return isUpper(b) || isLower(b) }
func isAlnum(b byte) bool  { return isLetter(b) || isDigit(b) }
func isBlank(b byte) bool  { return b == ' ' || b == '\t' }
func isQuote(b byte) bool  { return b == '"' || b == '\'' || b == '`' }
func isHex(b byte) bool    { return isDigit(b) || 'a' <= b && b <= 'f' || 'A' <= b && b <= 'F' }

// isSpace also holds for 0, which stands for the end of a text.
func isSpace(b byte) bool { return isBlank(b) || isLineEnd(b) }

func isLineEnd(b byte) bool { return b == '\n' || b == '\r' || b == 0 }

// isIdentifierByte holds for the bytes of a variable's name, and isNameByte for those of one such as app.db-password.
func isIdentifierByte(b byte) bool { return isAlnum(b) || b == '_' }
func isNameByte(b byte) bool       { return isIdentifierByte(b) || b == '-' || b == '.' }

// isBase64 holds for the bytes of both kinds of base64.
func isBase64(b byte) bool {
	return isIdentifierByte(b) || b == '-' || b == '+' || b == '/' || b == '='
}

func isOneOf(b byte, set string) bool { return strings.IndexByte(set, b) >= 0 }

// byteAt returns text[i], or 0 if there is no such byte.
func byteAt(text string, i int) byte {
	if i < 0 || i >= len(text) {
		return 0
	}
	return text[i]
}

// runEnd returns the end of the run of bytes that starts at from and passes a test.
func runEnd(text string, from int, test func(byte) bool) int {
	for from < len(text) && test(text[from]) {
		from++
	}
	return from
}

// consistsOf reports whether a text has bytes, and all of them pass a test.
func consistsOf(text string, test func(byte) bool) bool {
	return text != "" && runEnd(text, 0, test) == len(text)
}

func hasByte(text string, test func(byte) bool) bool {
	return runEnd(text, 0, func(b byte) bool { return !test(b) }) < len(text)
}

// hasPrefixIn reports whether a text starts with one of the words of a list.
func hasPrefixIn(text, list string) bool {
	for prefix := range strings.FieldsSeq(list) {
		if strings.HasPrefix(text, prefix) {
			return true
		}
	}
	return false
}

// lowerASCII is like [strings.ToLower], but leaves each byte at its offset.
func lowerASCII(text string) string {
	lower := []byte(text)
	for i, b := range lower {
		if isUpper(b) {
			lower[i] += 'a' - 'A'
		}
	}
	return string(lower)
}
