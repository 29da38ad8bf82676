package parse

import "strings"

// This file finds the ends of quotations, expansions and words in text, without the parser.

// maxScanDepth bounds the nesting that skipElement follows; deeper text counts as unclosed.
const maxScanDepth = 1000

// skipElement returns the offset after the character, escape, quotation or expansion at s[i], or -1 if that is not
// closed. A loop that advances with it sees only the characters at the top level. depth is 0 except in recursion.
func skipElement(s string, i, depth int) int {
	if depth > maxScanDepth {
		return -1
	}
	switch c := s[i]; {
	case c == '\\':
		return min(i+2, len(s))
	case c == '\'':
		if n := strings.IndexByte(s[i+1:], '\''); n >= 0 {
			return i + n + 2
		}
		return -1
	case c == '#' && strings.HasPrefix(s[i:], bodyPrefix):
		return i + len(strings.TrimSuffix(firstLine(s[i:]), "\n"))
	case c == '"', c == '`':
		return skipQuoted(s, i, depth)
	case c == '$' && i+1 < len(s) && s[i+1] == '\'':
		return skipQuoted(s, i+1, depth)
	case c == '$' && i+1 < len(s) && (s[i+1] == '(' || s[i+1] == '{'):
		if end := closing(s, i+1, depth+1); end >= 0 {
			return end + 1
		}
		return -1
	}
	return i + 1
}

// skipQuoted is skipElement for "...", `...` and $'...', in which a backslash escapes the next character.
func skipQuoted(s string, open, depth int) int {
	for i := open + 1; i >= 0 && i < len(s); {
		switch c := s[i]; {
		case c == s[open]:
			return i + 1
		case c == '\\', s[open] == '"' && startsExpansion(s[i:]):
			i = skipElement(s, i, depth+1)
		default:
			i++
		}
	}
	return -1
}

// startsExpansion reports whether s may start with an expansion, when it stands in double quotes.
func startsExpansion(s string) bool { return s[0] == '`' || s[0] == '$' && !strings.HasPrefix(s, "$'") }

// closerOf returns the partner of an opening bracket.
func closerOf(opener byte) byte { return ")]}"[strings.IndexByte("([{", opener)] }

// Closing returns the offset of the bracket that closes the one at s[open], or -1.
func Closing(s string, open int) int { return closing(s, open, 0) }

func closing(s string, open, depth int) int {
	left := s[open]
	right := closerOf(left)
	level := 1
	for i := open + 1; i >= 0 && i < len(s); i = skipElement(s, i, depth) {
		switch {
		case s[i] == left && left != '{': // as in bash, only ${ nests, and skipElement steps over that
			level++
		case s[i] == right:
			level--
			if level == 0 {
				return i
			}
		}
	}
	return -1
}

// Split cuts s at each sep that stands outside quotes, expansions and parentheses.
// A colon that belongs to a ?: operator does not count.
func Split(s string, sep byte) []string {
	var parts []string
	start, parens, questions := 0, 0, 0
	for i := 0; i >= 0 && i < len(s); i = skipElement(s, i, 0) {
		switch c := s[i]; {
		case c == '(':
			parens++
		case c == ')':
			parens--
		case c == '?':
			questions++
		case c == ':' && questions > 0:
			questions--
		case c == sep && parens == 0:
			parts = append(parts, s[start:i])
			start = i + 1
		}
	}
	return append(parts, s[start:])
}

// NameLen returns the length of the variable name that s starts with.
func NameLen(s string) int {
	for i := range len(s) {
		if !isNameByte(s[i]) || (i == 0 && s[0] <= '9') {
			return i
		}
	}
	return len(s)
}

// ParamLen returns the length of the variable name, number or special parameter that s starts with.
func ParamLen(s string) int {
	if s != "" && isOneOf(s[0], "@*#?-$!") {
		return 1
	}
	digits := len(s) - len(strings.TrimLeft(s, "0123456789"))
	return max(NameLen(s), digits)
}

func isOneOf(c byte, characters string) bool { return strings.IndexByte(characters, c) >= 0 }

// groupOperators are the characters that start an extended pattern such as @(a|b).
const groupOperators = "?*+@!"

func isNameByte(c byte) bool {
	return c == '_' || 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' || '0' <= c && c <= '9'
}

// Words cuts s at each of the separators that stands outside quotes and expansions.
func Words(s, separators string) []string {
	var words []string
	start := 0
	for i := 0; i >= 0 && i < len(s); i = skipElement(s, i, 0) {
		if isOneOf(s[i], separators) {
			words = append(words, s[start:i])
			start = i + 1
		}
	}
	return append(words, s[start:])
}

// WordLen returns the length of the word that s starts with, or -1 if a quotation or an expansion in it is not closed.
func WordLen(s string) int {
	i := 0
	for i >= 0 && i < len(s) && !isMeta(s[i]) {
		i = skipElement(s, i, 0)
	}
	return i
}

// isClosed reports whether each quotation and expansion in s is closed.
func isClosed(s string) bool {
	i := 0
	for i >= 0 && i < len(s) {
		i = skipElement(s, i, 0)
	}
	return i >= 0
}

func startsComment(s string, i int) bool { return s[i] == '#' && (i == 0 || isMeta(s[i-1])) }

// joinLines removes the continuations that are outside single quotes.
func joinLines(s string) string {
	if !strings.Contains(s, "\\\n") {
		return s
	}
	var out strings.Builder
	inDoubleQuotes := false
	for i := 0; i < len(s); {
		next := i + 1
		switch {
		case s[i] == '"':
			inDoubleQuotes = !inDoubleQuotes
		case s[i] == '\\', !inDoubleQuotes && (s[i] == '\'' || strings.HasPrefix(s[i:], "$'")):
			next = max(skipElement(s, i, 0), next)
		}
		if s[i:next] != "\\\n" {
			out.WriteString(s[i:next])
		}
		i = next
	}
	return out.String()
}

// followsRedirection reports whether a line ends with a redirection and its word.
func followsRedirection(line string) bool {
	line = strings.TrimRight(line, " \t")
	words := Words(line, " \t;|()")
	last := words[len(words)-1]
	if len(Words(last, "<>")) > 1 {
		return true // the operator and its word are written together, as in >file
	}
	before := strings.TrimRight(strings.TrimSuffix(line, last), " \t")
	isOutput := strings.HasSuffix(strings.TrimRight(before, "&|"), ">")
	isInput := strings.HasSuffix(strings.TrimSuffix(before, "&"), "<")
	return isOutput || isInput
}

// CutProcessSubstitution splits an operand around the first <( ) or >( ) outside quotes and expansions.
// The parser does not look for one there. subst is empty if there is none.
func CutProcessSubstitution(s string) (before, subst, after string) {
	for i := 0; i >= 0 && i < len(s); i = skipElement(s, i, 0) {
		if !strings.HasPrefix(s[i:], "<(") && !strings.HasPrefix(s[i:], ">(") {
			continue
		}
		end := Closing(s, i+1) + 1
		if end == 0 {
			break
		}
		return s[:i], s[i:end], s[end:]
	}
	return s, "", ""
}

// WithoutDoubleQuotes removes the double quotes of s that are not escaped or in an expansion.
func WithoutDoubleQuotes(s string) string {
	var out strings.Builder
	for i := 0; i < len(s); {
		next := i + 1
		if s[i] != '"' && s[i] != '\'' {
			next = max(skipElement(s, i, 0), next)
		}
		if s[i] != '"' {
			out.WriteString(s[i:next])
		}
		i = next
	}
	return out.String()
}

// UnescapeBackquoted returns the commands that the text between two backquotes stands for.
func UnescapeBackquoted(s string, inDoubleQuotes bool) string {
	pairs := []string{`\\`, `\`, "\\\n", "", "\\`", "`", `\$`, "$"}
	if inDoubleQuotes {
		pairs = append(pairs, `\"`, `"`)
	}
	return strings.NewReplacer(pairs...).Replace(s)
}
