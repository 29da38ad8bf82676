package match

import (
	"strings"
	"unicode/utf8"
)

// segment is the run of single-character items between two stars.
type segment struct {
	items   []item
	text    string // what it matches, if literal
	literal bool
}

// split cuts the pattern at its stars, so that a*b?* has the segments "a", "b?" and "". It returns nil if there is
// a group.
func (p *Pattern) split() []segment {
	var segments []segment
	start := 0
	for i := 0; i <= len(p.items); i++ {
		switch {
		case i == len(p.items) || p.items[i].kind == star:
			segments = append(segments, p.newSegment(p.items[start:i]))
			start = i + 1
		case p.items[i].kind == extGroup:
			return nil
		}
	}
	return segments
}

// newSegment marks a segment as literal if comparing bytes is enough to match it.
func (p *Pattern) newSegment(items []item) segment {
	var text []byte
	for _, it := range items {
		if it.kind != literalChar || it.char >= rawByte || p.flags&FoldCase != 0 {
			return segment{items: items}
		}
		text = utf8.AppendRune(text, it.char)
	}
	return segment{items: items, text: string(text), literal: true}
}

// matchAtStart returns the length of the segment's match at the start of s, or -1.
func (p *Pattern) matchAtStart(seg *segment, s string) int {
	if seg.literal {
		if strings.HasPrefix(s, seg.text) {
			return len(seg.text)
		}
		return -1
	}
	n := 0
	for i := range seg.items {
		if n == len(s) {
			return -1
		}
		r, size := p.firstChar(s[n:])
		if !p.accepts(&seg.items[i], r) {
			return -1
		}
		n += size
	}
	return n
}

// matchAtEnd returns where the segment's match at the end of s starts, or -1.
func (p *Pattern) matchAtEnd(seg *segment, s string) int {
	at := len(s)
	for range seg.items {
		if at == 0 {
			return -1
		}
		at -= p.lastCharLen(s[:at])
	}
	if p.matchAtStart(seg, s[at:]) < 0 {
		return -1
	}
	return at
}

// findFirst returns the leftmost match of the segment in s; start is -1 if there is none.
func (p *Pattern) findFirst(seg *segment, s string) (start, end int) {
	if seg.literal {
		start = strings.Index(s, seg.text)
		return start, start + len(seg.text)
	}
	for {
		if n := p.matchAtStart(seg, s[start:]); n >= 0 {
			return start, start + n
		}
		if start == len(s) {
			return -1, -1
		}
		_, size := p.firstChar(s[start:])
		start += size
	}
}

// findLast is like findFirst, for the rightmost match.
func (p *Pattern) findLast(seg *segment, s string) (start, end int) {
	if seg.literal {
		start = strings.LastIndex(s, seg.text)
		return start, start + len(seg.text)
	}
	end = len(s)
	for {
		start = p.matchAtEnd(seg, s[:end])
		if start >= 0 || end == 0 {
			return start, end
		}
		end -= p.lastCharLen(s[:end])
	}
}

// Match reports whether p matches all of s.
func (p *Pattern) Match(s string) bool {
	// Most names fail a pattern such as *.c at their end, which is quick to check.
	if len(p.segments) > 1 && p.matchAtEnd(&p.segments[len(p.segments)-1], s) < 0 {
		return false
	}
	return p.Prefix(s, true) == len(s)
}

// Prefix returns the length of the shortest or longest prefix of s that p matches, or -1.
func (p *Pattern) Prefix(s string, longest bool) int {
	if p.segments == nil {
		return p.prefixWithGroups(s, longest)
	}
	// Taking the leftmost match of each segment leaves the most room for the rest, so none has to be tried again.
	at := p.matchAtStart(&p.segments[0], s)
	for i := 1; i < len(p.segments) && at >= 0; i++ {
		var start, end int
		if longest && i == len(p.segments)-1 {
			start, end = p.findLast(&p.segments[i], s[at:])
		} else {
			start, end = p.findFirst(&p.segments[i], s[at:])
		}
		if start < 0 {
			return -1
		}
		at += end
	}
	return at
}

// Suffix returns where the shortest or longest suffix of s that p matches starts, or -1.
func (p *Pattern) Suffix(s string, longest bool) int {
	if p.segments == nil {
		return p.suffixWithGroups(s, longest)
	}
	at := p.matchAtEnd(&p.segments[len(p.segments)-1], s)
	for i := len(p.segments) - 2; i >= 0 && at >= 0; i-- {
		if longest && i == 0 {
			at, _ = p.findFirst(&p.segments[i], s[:at])
		} else {
			at, _ = p.findLast(&p.segments[i], s[:at])
		}
	}
	return at
}

// Find returns the leftmost, longest match in s; start is -1 if there is none.
func (p *Pattern) Find(s string) (start, end int) {
	if p.segments == nil {
		return p.findWithGroups(s)
	}
	// If the rest fails after the first segment's leftmost match, it fails after any other.
	start, _ = p.findFirst(&p.segments[0], s)
	if start < 0 {
		return -1, -1
	}
	size := p.Prefix(s[start:], true)
	if size < 0 {
		return -1, -1
	}
	return start, start + size
}
