package match

import (
	"strings"
	"unicode"
)

// charSet is a bracket expression.
type charSet struct {
	negated bool
	ranges  [][2]rune
	classes []func(rune) bool
}

func class(name string) func(rune) bool {
	digit := func(r rune) bool { return '0' <= r && r <= '9' }
	alnum := func(r rune) bool { return unicode.IsLetter(r) || digit(r) }
	switch name {
	case "alpha":
		return unicode.IsLetter
	case "digit":
		return digit
	case "alnum":
		return alnum
	case "word":
		return func(r rune) bool { return r == '_' || alnum(r) }
	case "upper":
		return unicode.IsUpper
	case "lower":
		return unicode.IsLower
	case "space":
		return func(r rune) bool { return unicode.IsSpace(r) && r != '\u00a0' }
	case "blank":
		return func(r rune) bool { return r == ' ' || r == '\t' }
	case "punct":
		return func(r rune) bool { return unicode.IsPunct(r) || unicode.IsSymbol(r) }
	case "cntrl":
		return unicode.IsControl
	case "print":
		return unicode.IsPrint
	case "graph":
		return func(r rune) bool { return r != ' ' && unicode.IsPrint(r) }
	case "xdigit":
		return func(r rune) bool { return strings.ContainsRune("0123456789abcdefABCDEF", r) }
	case "ascii":
		return func(r rune) bool { return r <= unicode.MaxASCII }
	}
	return func(rune) bool { return false }
}

// parseSet reads the bracket expression that s starts with. It is nil if the bracket is not closed.
func (p *parser) parseSet(s string) (*charSet, int) {
	set := &charSet{}
	i := 1
	if i < len(s) && (s[i] == '!' || s[i] == '^') {
		set.negated = true
		i++
	}
	var passed []int
	for first := i; i < len(s); {
		if i > first {
			if s[i] == ']' {
				return set, i + 1
			}
			if p.unclosed[len(s)-i] {
				break
			}
			passed = append(passed, len(s)-i)
		}
		if name, ok := bracketed(s[i:], ":"); ok {
			set.classes = append(set.classes, class(name))
			i += len(name) + 4
			continue
		}
		low, size := p.setChar(s[i:])
		i += size
		high := low
		if i+1 < len(s) && s[i] == '-' && s[i+1] != ']' {
			high, size = p.setChar(s[i+1:])
			i += size + 1
		}
		set.ranges = append(set.ranges, [2]rune{low, high})
	}
	if p.unclosed == nil {
		p.unclosed = map[int]bool{}
	}
	for _, place := range passed {
		p.unclosed[place] = true
	}
	return nil, 0
}

// maxName is how far the end of a name in a bracket expression is looked for. No real one is nearly as long.
const maxName = 64

// bracketed returns the name in [:name:], [.name.] or [=name=].
func bracketed(s, mark string) (string, bool) {
	if len(s) < 2 || s[0] != '[' || s[1] != mark[0] {
		return "", false
	}
	name, _, ok := strings.Cut(s[2:min(len(s), maxName)], mark+"]")
	return name, ok && name != ""
}

func (p *Pattern) setChar(s string) (rune, int) {
	for _, mark := range []string{".", "="} {
		if name, ok := bracketed(s, mark); ok {
			r, _ := p.next(name)
			return r, len(name) + 4
		}
	}
	return p.quotedChar(s)
}

func (s *charSet) has(r rune, fold bool) bool {
	for _, in := range s.classes {
		if in(r) {
			return !s.negated
		}
	}
	return s.negated != (s.inRange(r) || fold && (s.inRange(unicode.ToLower(r)) || s.inRange(unicode.ToUpper(r))))
}

func (s *charSet) inRange(r rune) bool {
	for _, span := range s.ranges {
		if span[0] <= r && r <= span[1] {
			return true
		}
	}
	return false
}
