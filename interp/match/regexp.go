package match

import (
	"errors"
	"regexp"
	"strings"
)

// QuoteRegexp appends s to an extended regular expression so that it matches only itself.
// Inside a bracket expression nothing is special, and a backslash would join the set.
func QuoteRegexp(expr []byte, s string) []byte {
	for i := 0; i < len(expr); i++ {
		switch expr[i] {
		case '\\':
			i++
		case '[':
			n := bracketLen(string(expr[i:]))
			if n < 0 {
				return append(expr, s...)
			}
			i += n - 1
		}
	}
	return append(expr, regexp.QuoteMeta(s)...)
}

// bracketLen returns the length of the POSIX bracket expression that s starts with, or -1.
func bracketLen(s string) int {
	i := len(s) - len(strings.TrimPrefix(strings.TrimPrefix(s[1:], "^"), "]"))
	for ; i < len(s); i++ {
		if name, ok := bracketed(s[i:], ":"); ok {
			i += len(name) + 3
		} else if s[i] == ']' {
			return i + 1
		}
	}
	return -1
}

// Regexp compiles a POSIX extended regular expression, with GNU's escapes.
func Regexp(expr string, flags Flags) (*regexp.Regexp, error) {
	var b strings.Builder
	b.WriteString("(?s)")
	if flags&FoldCase != 0 {
		b.WriteString("(?i)")
	}
	open, start := 0, 0 // start is where the latest group's content does
	for i := 0; i < len(expr); i++ {
		switch c := expr[i]; {
		case c == '\\' && i+1 < len(expr):
			i++
			if '1' <= expr[i] && expr[i] <= '9' {
				return nil, errors.New("back-references are not supported")
			}
			b.WriteString(escape(expr[i : i+1]))
		case c == '[':
			n := bracketLen(expr[i:])
			if n < 0 {
				return nil, errors.New("missing closing ]")
			}
			b.WriteString(bracket(expr[i:i+n], flags))
			i += n - 1
		case c == ')' && open == 0:
			b.WriteString(`\)`)
		case strings.IndexByte("*+?{", c) >= 0 && i == start:
			return nil, errors.New("nothing to repeat")
		case strings.HasPrefix(expr[i:], "{,"):
			b.WriteString("{0")
		case c == '(':
			open, start = open+1, i+1
			b.WriteByte(c)
		case c == ')':
			open--
			b.WriteByte(c)
		default:
			b.WriteByte(c)
		}
	}
	re, err := regexp.Compile(b.String())
	if err != nil {
		return nil, err
	}
	re.Longest()
	return re, nil
}

func escape(char string) string {
	switch char {
	case "w", "W", "s", "S", "b", "B":
		return `\` + char
	case "<", ">":
		return `\b`
	case "`":
		return `\A`
	case "'":
		return `\z`
	}
	return regexp.QuoteMeta(char)
}

// bracket translates a bracket expression. Go's named classes know only ASCII.
func bracket(set string, flags Flags) string {
	set = strings.ReplaceAll(set, `\`, `\\`)
	if flags&Bytes != 0 {
		return set
	}
	return strings.NewReplacer("[:alpha:]", `\pL`, "[:alnum:]", `\pL0-9`, "[:upper:]", `\p{Lu}`, "[:lower:]", `\p{Ll}`).Replace(set)
}
