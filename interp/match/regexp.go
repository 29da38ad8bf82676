package match

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"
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
	// A ] that comes first is a member of the set.
	members := strings.TrimPrefix(s[1:], "^")
	members = strings.TrimPrefix(members, "]")
	for i := len(s) - len(members); i < len(s); i++ {
		if name, mark := namedElement(s[i:]); mark != "" {
			i += len(name) + len("[::]") - 1
		} else if s[i] == ']' {
			return i + 1
		}
	}
	return -1
}

// namedElement returns the name and the mark of the [:name:], [.name.] or [=name=] that s starts with, if any.
func namedElement(s string) (name, mark string) {
	for _, mark := range []string{":", ".", "="} {
		if name, ok := bracketed(s, mark); ok {
			return name, mark
		}
	}
	return "", ""
}

// translation is the state of Regexp while it rewrites a POSIX expression in Go's syntax.
type translation struct {
	flags    Flags
	out      []byte
	groups   []int // where each open group starts in out
	atom     int   // where in out the last atom starts, which a * would repeat; -1 if there is none
	repeated bool  // that atom already has a repetition operator
}

// Regexp compiles a POSIX extended regular expression, with GNU's escapes.
func Regexp(expr string, flags Flags) (*regexp.Regexp, error) {
	t := translation{flags: flags, out: []byte("(?s)"), atom: -1}
	if flags&FoldCase != 0 {
		t.out = append(t.out, "(?i)"...)
	}
	for expr != "" {
		size, err := t.element(expr)
		if err != nil {
			return nil, err
		}
		expr = expr[size:]
	}
	re, err := regexp.Compile(string(t.out))
	if err != nil {
		return nil, err
	}
	re.Longest()
	return re, nil
}

// element translates the start of s, and returns the length of that.
func (t *translation) element(s string) (int, error) {
	start := len(t.out)
	_, size := utf8.DecodeRuneInString(s)
	text := s[:size]
	switch s[0] {
	case '*', '+', '?', '{':
		return t.repetition(s)
	case '\\':
		_, n := utf8.DecodeRuneInString(s[1:])
		if n == 0 {
			return 0, errors.New("trailing backslash")
		}
		if '1' <= s[1] && s[1] <= '9' {
			return 0, errors.New("back-references are not supported")
		}
		size = 1 + n
		text = translateEscape(s[1:size])
	case '[':
		size = bracketLen(s)
		if size < 0 {
			return 0, errors.New("missing closing ]")
		}
		set, err := translateBracket(s[1:size-1], t.flags)
		if err != nil {
			return 0, err
		}
		text = set
	case '(':
		t.groups = append(t.groups, start)
		start = -1
	case ')':
		if last := len(t.groups) - 1; last >= 0 {
			start = t.groups[last]
			t.groups = t.groups[:last]
		} else {
			text = `\)`
		}
	case '|', '^', '$':
		start = -1
	}
	t.out = append(t.out, text...)
	t.atom = start
	t.repeated = false
	return size, nil
}

// repetition translates *, +, ? or {m,n}. Go rejects a** and reads a+? as a lazy match, so before a second operator
// the atom is wrapped in a group.
func (t *translation) repetition(s string) (int, error) {
	operator := s[:1]
	if operator == "{" {
		bounds, _, closed := strings.Cut(s[1:], "}")
		if !closed || !areValidBounds(bounds) {
			return 0, errors.New("invalid bounds")
		}
		operator = s[:len(bounds)+2]
	}
	if t.atom < 0 {
		return 0, errors.New("nothing to repeat")
	}
	if t.repeated {
		t.out = slices.Insert(t.out, t.atom, []byte("(?:")...)
		t.out = append(t.out, ')')
	}
	t.out = append(t.out, strings.Replace(operator, "{,", "{0,", 1)...)
	t.repeated = true
	return len(operator), nil
}

// areValidBounds reports whether the inside of braces is digits, with at most one comma.
func areValidBounds(bounds string) bool {
	return bounds != "" && strings.Trim(bounds, "0123456789,") == "" && strings.Count(bounds, ",") <= 1
}

// translateEscape returns Go's form of a character with a backslash before it.
func translateEscape(char string) string {
	switch char {
	case "s":
		return "[[:space:]]"
	case "S":
		return "[^[:space:]]"
	case "w", "W", "b", "B":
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

// unicodeClass returns a form of a class of letters that covers all of Unicode, or "" for another class.
// Go's own [:alpha:] and the like know only ASCII.
func unicodeClass(name string) string {
	switch name {
	case "alpha":
		return `\pL`
	case "alnum":
		return `\pL0-9`
	case "upper":
		return `\p{Lu}`
	case "lower":
		return `\p{Ll}`
	}
	return ""
}

// isUnknownElement reports whether [:name:] is a class that only Go has, or whether [.name.] or [=name=] is more
// than one character.
func isUnknownElement(name, mark string) bool {
	if mark == ":" {
		return name == "word" || name == "ascii"
	}
	return utf8.RuneCountInString(name) > 1
}

// translateBracket returns Go's form of a bracket expression, given its inside.
func translateBracket(set string, flags Flags) (string, error) {
	var out strings.Builder
	for set != "" {
		name, mark := namedElement(set)
		size := len(name) + len("[::]")
		switch {
		case mark == ":" && flags&Bytes == 0 && unicodeClass(name) != "":
			out.WriteString(unicodeClass(name))
		case isUnknownElement(name, mark):
			return "", errors.New("unknown name in a bracket expression")
		case mark == ":":
			out.WriteString(set[:size])
		case mark != "":
			r, _ := utf8.DecodeRuneInString(name)
			fmt.Fprintf(&out, `\x{%x}`, r)
		default:
			size = 1
			if set[0] == '\\' || set[0] == '[' {
				out.WriteByte('\\')
			}
			out.WriteByte(set[0])
		}
		set = set[size:]
	}
	return "[" + out.String() + "]", nil
}
