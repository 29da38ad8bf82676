package match

import (
	"slices"
	"strings"
	"unicode"
)

// charSet is a bracket expression.
type charSet struct {
	negated bool
	ranges  []charRange
	classes []func(rune) bool
}

// charRange is a-z in a bracket expression, or a single character. It includes both ends.
type charRange struct{ low, high rune }

// class returns the test for a class such as [:alpha:]. An unknown one matches nothing.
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

// parseSet reads the bracket expression that s starts with, and returns its length too.
// It is nil if the bracket is not closed.
func (p *parser) parseSet(s string) (*charSet, int) {
	set := &charSet{}
	i := len("[")
	if i < len(s) && (s[i] == '!' || s[i] == '^') {
		set.negated = true
		i++
	}
	// The first member may be a ], which closes the set anywhere else.
	if i < len(s) {
		i += p.parseMember(set, s[i:])
	}
	var visited []int
	for i < len(s) {
		if s[i] == ']' {
			return set, i + 1
		}
		fromEnd := len(s) - i
		if p.unclosed[fromEnd] {
			break
		}
		visited = append(visited, fromEnd)
		i += p.parseMember(set, s[i:])
	}
	if p.unclosed == nil {
		p.unclosed = map[int]bool{}
	}
	for _, fromEnd := range visited {
		p.unclosed[fromEnd] = true
	}
	return nil, 0
}

// parseMember adds to a set the class, the range or the character that s starts with, and returns its length.
func (p *Pattern) parseMember(set *charSet, s string) int {
	if name, ok := bracketed(s, ":"); ok {
		set.classes = append(set.classes, class(unquote(name)))
		return len(name) + len("[::]")
	}
	i := 0
	if strings.HasPrefix(s, "[:") {
		// If a class is not closed, as in [[:alpha], bash ignores its opening bracket.
		i++
	}
	if name, ok := bracketed(s[i:], "="); ok {
		r, size := p.firstChar(name)
		if size == len(name) {
			set.ranges = append(set.ranges, charRange{low: r, high: r})
			return i + len(name) + len("[==]")
		}
	}
	low, size := p.setChar(s[i:])
	i += size
	high := low
	if i+1 < len(s) && s[i] == '-' && s[i+1] != ']' {
		high, size = p.setChar(s[i+1:])
		i += len("-") + size
	}
	if low != noChar {
		set.ranges = append(set.ranges, charRange{low: low, high: high})
	}
	return i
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

// noChar is what an unknown collating symbol stands for. No range that has it at an end matches.
const noChar = -1

// setChar reads one character of a bracket expression, which may be named as in [.hyphen.].
func (p *Pattern) setChar(s string) (rune, int) {
	if name, ok := bracketed(s, "."); ok {
		return p.collatingSymbol(name), len(name) + len("[..]")
	}
	return p.quotedChar(s)
}

// symbolNames holds the POSIX names of ASCII's characters, in their order.
const symbolNames = `NUL SOH STX ETX EOT ENQ ACK alert,BEL backspace,BS tab,HT newline,LF vertical-tab,VT form-feed,FF
	carriage-return,CR SO SI DLE DC1 DC2 DC3 DC4 NAK SYN ETB CAN EM SUB ESC IS4,FS IS3,GS IS2,RS IS1,US
	space exclamation-mark quotation-mark number-sign dollar-sign percent-sign ampersand apostrophe
	left-parenthesis right-parenthesis asterisk plus-sign comma hyphen,hyphen-minus,minus,dash period,full-stop
	slash,solidus zero one two three four five six seven eight nine colon semicolon less-than-sign equals-sign
	greater-than-sign question-mark commercial-at A B C D E F G H I J K L M N O P Q R S T U V W X Y Z
	left-square-bracket backslash,reverse-solidus right-square-bracket circumflex,circumflex-accent
	underscore,low-line grave-accent a b c d e f g h i j k l m n o p q r s t u v w x y z
	left-brace,left-curly-bracket vertical-line right-brace,right-curly-bracket tilde DEL`

// collatingSymbol returns the character for the name in [.name.], or noChar.
func (p *Pattern) collatingSymbol(name string) rune {
	if r, size := p.firstChar(name); size == len(name) {
		return r
	}
	for code, names := range strings.Fields(symbolNames) {
		if slices.Contains(strings.Split(names, ","), name) {
			return rune(code)
		}
	}
	return noChar
}

// has reports whether the set matches a character. With fold, its ranges ignore case but its classes do not.
func (s *charSet) has(r rune, fold bool) bool {
	for _, in := range s.classes {
		if in(r) {
			return !s.negated
		}
	}
	for _, span := range s.ranges {
		low, char, high := span.low, r, span.high
		if fold {
			low, char, high = unicode.ToLower(low), unicode.ToLower(char), unicode.ToLower(high)
		}
		if low <= char && char <= high {
			return !s.negated
		}
	}
	return s.negated
}
