package secret

import "strings"

// This file finds the passwords that have the form which password policies lead to, wherever they stand.

// policySigns are the signs that people add to a password.
const policySigns = "!@#$%^&*?"

// minChosenLength is the length that most policies ask for.
const minChosenLength = 8

// readChosen masks a word such as Summer2024!, Admin@123 or P@ssw0rd, if one starts at a token.
func (s *scanner) readChosen(t token) {
	const longest = 24
	isEdge := func(b byte) bool { return isSpace(b) || isQuote(b) || isOneOf(b, ",;:") }
	before := s.at(t.from - 1)
	if !isOneOf(s.at(t.to), policySigns) || !isEdge(before) && !isOneOf(before, "=>") {
		return
	}
	end := s.skip(t.from, func(b byte) bool { return isIdentifierByte(b) || isOneOf(b, policySigns) })
	word := s.text[t.from:end]
	isWhole := isEdge(s.at(end)) || s.startsWith(end, "</")
	if isWhole && len(word) >= minChosenLength && len(word) <= longest && followsPolicy(word) {
		s.add(t.from, end)
	}
}

// followsPolicy reports whether a word has both cases, digits and signs, and has them where a program's names do not.
// Java's Outer$1 and Object@1b6d3586, a macro such as utf8!, and user@host1 do not count.
func followsPolicy(word string) bool {
	if !hasByte(word, isUpper) || !hasByte(word, isLower) || !hasByte(word, isDigit) {
		return false
	}
	sign := strings.IndexAny(word, policySigns)
	stem, rest := word[:sign], word[sign+1:]
	const minDigits, maxDigits = 2, 4
	stemDigits := len(stem) - len(strings.TrimRight(stem, "0123456789"))
	endsInSign := strings.Trim(word[sign:], "!@#$") == "" && stemDigits >= minDigits
	endsInNumber := word[sign] == '@' && consistsOf(rest, isDigit) && len(rest) > minDigits && len(rest) <= maxDigits
	hasSignAsLetter := len(stem) == 1 && isOneOf(word[sign], "@!") && isLower(byteAt(rest, 0))
	return isUpper(word[0]) && (endsInSign || endsInNumber || hasSignAsLetter)
}
