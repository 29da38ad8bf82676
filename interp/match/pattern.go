// Package match matches shell patterns against strings and file names.
//
// mvdan/sh turns a pattern into a regular expression, which cannot express !(...) or bytes that are not
// UTF-8, and is slow to compile. A pattern here is a row of fixed-length segments with stars between them,
// matched without backtracking. One with extended groups is matched over sets of positions instead.
//
// Start at [Compile]. match.go matches segments, extended.go matches groups, and glob.go walks the directories.
// regexp.go stands apart: it translates the regular expressions of [[ =~ ]] for package regexp.
package match

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// Flags change what a pattern means.
type Flags uint8

const (
	// Extended makes ?(), *(), +(), @() and !() special.
	Extended Flags = 1 << iota
	// FoldCase ignores the case of letters.
	FoldCase
	// Bytes makes each byte a character, as in the C locale.
	Bytes
)

// maxGroupDepth bounds the nesting of extended groups; deeper ones are plain text.
const maxGroupDepth = 100

// Pattern is a compiled pattern. It is safe for concurrent use.
type Pattern struct {
	flags    Flags
	items    []item
	segments []segment // nil when there is an extended group
}

// itemKind says what an item matches.
type itemKind uint8

const (
	literalChar itemKind = iota
	anyChar              // ?
	star                 // *
	bracketSet           // [a-z]
	extGroup             // @(a|b) and the like
)

// item is one element of a pattern.
type item struct {
	kind itemKind
	char rune     // of a literalChar
	set  *charSet // of a bracketSet

	// The rest is for an extGroup.
	op           byte     // the character before its parenthesis
	alts         [][]item // its alternatives
	deeplyNested bool     // it stands inside at least two other groups, so its results are worth caching
}

// parser reads one pattern, or one alternative of a group.
type parser struct {
	*Pattern
	depth int  // how many groups are around it
	plain bool // a group is not closed, which makes all the rest plain text
	// unclosed holds the offsets, counted from the end, from which a bracket expression is known not to close.
	// Without it, a pattern such as [[[[[... would take quadratic time.
	unclosed map[int]bool
}

// Compile compiles a pattern, in which a backslash quotes the next character. Every string is a pattern.
func Compile(pattern string, flags Flags) *Pattern {
	p := &Pattern{flags: flags}
	p.items = p.parse(pattern, 0)
	p.segments = p.split()
	return p
}

// Flags returns the flags that p was compiled with.
func (p *Pattern) Flags() Flags { return p.flags }

// Quote appends s to a pattern so that it matches only itself.
func Quote(pattern []byte, s string) []byte {
	for i := range len(s) {
		if strings.IndexByte(`\*?[]()|!^-+@:#%.=`, s[i]) >= 0 {
			pattern = append(pattern, '\\')
		}
		pattern = append(pattern, s[i])
	}
	return pattern
}

// HasMeta reports whether a pattern is more than a literal string.
func HasMeta(pattern string, flags Flags) bool {
	bracket := false // a [ has come since the last slash
	for i := 0; i < len(pattern); i++ {
		switch pattern[i] {
		case '\\':
			i++
		case '*', '?':
			return true
		case '[':
			bracket = true
		case '/':
			bracket = false
		case ']':
			if bracket {
				return true
			}
		case '+', '@', '!':
			if flags&Extended != 0 && strings.HasPrefix(pattern[i+1:], "(") {
				return true
			}
		}
	}
	return false
}

// rawByte is added to a byte that is not valid UTF-8, so that the result differs from every real rune.
const rawByte = unicode.MaxRune + 1

// firstChar returns the first character of s, and its length.
func (p *Pattern) firstChar(s string) (rune, int) {
	if s[0] < utf8.RuneSelf {
		return rune(s[0]), 1
	}
	if r, size := utf8.DecodeRuneInString(s); size > 1 && p.flags&Bytes == 0 {
		return r, size
	}
	return rawByte + rune(s[0]), 1
}

// lastCharLen returns the length of the last character of s.
func (p *Pattern) lastCharLen(s string) int {
	if p.flags&Bytes != 0 {
		return 1
	}
	_, size := utf8.DecodeLastRuneInString(s)
	return size
}

// parse reads a whole pattern, or an alternative that stands inside depth groups.
func (p *Pattern) parse(s string, depth int) []item {
	var items []item
	reader := parser{Pattern: p, depth: depth}
	for s != "" {
		it, size := reader.parseItem(s)
		repeatsStar := it.kind == star && len(items) > 0 && items[len(items)-1].kind == star
		if !repeatsStar {
			items = append(items, it)
		}
		s = s[size:]
	}
	return items
}

func (p *parser) startsGroup(s string) bool {
	return p.flags&Extended != 0 && len(s) > 1 && s[1] == '(' && strings.IndexByte("?*+@!", s[0]) >= 0
}

// parseItem reads the item that s starts with, and returns its length too.
func (p *parser) parseItem(s string) (item, int) {
	if !p.plain && p.startsGroup(s) && p.depth < maxGroupDepth {
		alts, size := p.alternatives(s)
		if alts != nil {
			group := item{kind: extGroup, op: s[0], deeplyNested: p.depth >= 2}
			for _, alt := range alts {
				group.alts = append(group.alts, p.parse(alt, p.depth+1))
			}
			return group, size
		}
		p.plain = true
	}
	if p.plain {
		r, size := p.quotedChar(s)
		return item{char: r}, size
	}
	switch s[0] {
	case '*':
		return item{kind: star}, 1
	case '?':
		return item{kind: anyChar}, 1
	case '[':
		set, size := p.parseSet(s)
		if set != nil {
			return item{kind: bracketSet, set: set}, size
		}
	}
	r, size := p.quotedChar(s)
	return item{char: r}, size
}

// quotedChar reads one character, with the backslash before it if there is one.
func (p *Pattern) quotedChar(s string) (rune, int) {
	if s[0] == '\\' && len(s) > 1 {
		r, size := p.firstChar(s[1:])
		return r, size + 1
	}
	return p.firstChar(s)
}

// alternatives splits the group that s starts with, and returns its length. It is nil if it is not closed.
func (p *parser) alternatives(s string) (alts []string, size int) {
	start := len("@(")
	level := 1
	for i := start; i < len(s); i++ {
		switch s[i] {
		case '\\':
			i++
		case '[':
			set, n := p.parseSet(s[i:])
			if set == nil {
				return nil, 0
			}
			i += n - 1
		case '(':
			level++
		case '|':
			if level == 1 {
				alts = append(alts, s[start:i])
				start = i + 1
			}
		case ')':
			level--
			if level == 0 {
				return append(alts, s[start:i]), i + 1
			}
		}
	}
	return nil, 0
}

// accepts reports whether an item that stands for one character matches r.
func (p *Pattern) accepts(it *item, r rune) bool {
	fold := p.flags&FoldCase != 0
	switch it.kind {
	case anyChar:
		return true
	case bracketSet:
		return it.set.has(r, fold)
	}
	if it.char == r {
		return true
	}
	return fold && unicode.ToLower(it.char) == unicode.ToLower(r)
}
