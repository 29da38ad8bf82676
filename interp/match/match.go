package match

import (
	"slices"
	"strings"
	"unicode/utf8"
)

// segment is the run of single-character items between two stars.
type segment struct {
	items   []item
	text    string // what it matches, if literal
	literal bool
}

func (p *Pattern) split() []segment {
	var segments []segment
	start := 0
	for i := 0; i <= len(p.items); i++ {
		switch {
		case i == len(p.items) || p.items[i].kind == '*':
			segments, start = append(segments, p.segment(p.items[start:i])), i+1
		case p.items[i].kind == '(':
			return nil
		}
	}
	return segments
}

func (p *Pattern) segment(items []item) segment {
	var text []byte
	for _, it := range items {
		if it.kind != 0 || it.char >= rawByte || p.flags&FoldCase != 0 {
			return segment{items: items}
		}
		text = utf8.AppendRune(text, it.char)
	}
	return segment{items: items, text: string(text), literal: true}
}

// starts returns the length of the segment's match at the start of s, or -1.
func (p *Pattern) starts(seg *segment, s string) int {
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
		r, size := p.next(s[n:])
		if !p.accepts(&seg.items[i], r) {
			return -1
		}
		n += size
	}
	return n
}

// finishes returns where the segment's match at the end of s starts, or -1.
func (p *Pattern) finishes(seg *segment, s string) int {
	at := len(s)
	for range seg.items {
		if at == 0 {
			return -1
		}
		at -= p.lastLen(s[:at])
	}
	if p.starts(seg, s[at:]) < 0 {
		return -1
	}
	return at
}

// first returns the leftmost match of the segment in s; start is -1 if there is none.
func (p *Pattern) first(seg *segment, s string) (start, end int) {
	if seg.literal {
		start = strings.Index(s, seg.text)
		return start, start + len(seg.text)
	}
	for {
		if n := p.starts(seg, s[start:]); n >= 0 {
			return start, start + n
		}
		if start == len(s) {
			return -1, -1
		}
		_, size := p.next(s[start:])
		start += size
	}
}

// last is like first, for the rightmost match.
func (p *Pattern) last(seg *segment, s string) (start, end int) {
	if seg.literal {
		start = strings.LastIndex(s, seg.text)
		return start, start + len(seg.text)
	}
	for end = len(s); ; end -= p.lastLen(s[:end]) {
		if start = p.finishes(seg, s[:end]); start >= 0 || end == 0 {
			return start, end
		}
	}
}

// Match reports whether p matches all of s.
func (p *Pattern) Match(s string) bool {
	if len(p.segments) > 1 && p.finishes(&p.segments[len(p.segments)-1], s) < 0 {
		return false
	}
	return p.Prefix(s, true) == len(s)
}

// Prefix returns the length of the shortest or longest prefix of s that p matches, or -1.
func (p *Pattern) Prefix(s string, longest bool) int {
	if p.segments == nil {
		switch ends := (&search{Pattern: p}).ends(p.items, s, []int{0}); {
		case len(ends) == 0:
			return -1
		case longest:
			return ends[len(ends)-1]
		default:
			return ends[0]
		}
	}
	at := p.starts(&p.segments[0], s)
	for i := 1; i < len(p.segments) && at >= 0; i++ {
		var start, end int
		if longest && i == len(p.segments)-1 {
			start, end = p.last(&p.segments[i], s[at:])
		} else {
			start, end = p.first(&p.segments[i], s[at:])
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
		starts := p.boundaries(s, 0)
		if !longest {
			slices.Reverse(starts)
		}
		for _, at := range starts {
			if p.Match(s[at:]) {
				return at
			}
		}
		return -1
	}
	at := p.finishes(&p.segments[len(p.segments)-1], s)
	for i := len(p.segments) - 2; i >= 0 && at >= 0; i-- {
		if longest && i == 0 {
			at, _ = p.first(&p.segments[i], s[:at])
		} else {
			at, _ = p.last(&p.segments[i], s[:at])
		}
	}
	return at
}

// Find returns the leftmost, longest match in s; start is -1 if there is none.
func (p *Pattern) Find(s string) (start, end int) {
	if p.segments != nil {
		// If the rest fails after the first segment's leftmost match, it fails after any other.
		if start, _ = p.first(&p.segments[0], s); start >= 0 {
			if n := p.Prefix(s[start:], true); n >= 0 {
				return start, start + n
			}
		}
		return -1, -1
	}
	for {
		if n := p.Prefix(s[start:], true); n >= 0 {
			return start, start + n
		}
		if start == len(s) {
			return -1, -1
		}
		_, size := p.next(s[start:])
		start += size
	}
}
