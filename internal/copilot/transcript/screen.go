package transcript

import (
	"bytes"
	"slices"
)

const escape = 0x1b

// alternateScreenModes are the private modes that switch a terminal to its alternate screen. "ESC [ ? 1049 h" sets
// one and "ESC [ ? 1049 l" resets it. A sequence may name several modes, as "ESC [ ? 25 ; 1049 h" does.
var alternateScreenModes = []int{47, 1047, 1049}

// maxMode is above any real mode. A longer run of digits stops there, and so cannot overflow.
const maxMode = 100_000

// scanState is how much of an escape sequence has been read.
type scanState int

const (
	inText       scanState = iota
	afterEscape            // ESC
	afterBracket           // ESC [
	inModes                // ESC [ ? and any digits and semicolons
)

// screenTracker follows output to know whether the terminal shows its alternate screen. It remembers an unfinished
// escape sequence from one chunk to the next.
type screenTracker struct {
	alternate bool

	state          scanState
	mode           int  // the number that is being read
	namesAlternate bool // whether the sequence has named one of alternateScreenModes
}

// scanToSwitch reads up to the end of the first sequence that switches screens, or else all of p, and returns the
// number of bytes that it read.
func (s *screenTracker) scanToSwitch(p []byte) int {
	before := s.alternate
	n := 0
	for n < len(p) && s.alternate == before {
		if s.state == inText {
			skipped := bytes.IndexByte(p[n:], escape)
			if skipped < 0 {
				return len(p)
			}
			n += skipped
		}
		s.state = s.next(p[n])
		n++
	}
	return n
}

// next reads one byte, and returns the state after it.
func (s *screenTracker) next(c byte) scanState {
	switch {
	case c == escape:
		return afterEscape
	case s.state == afterEscape && c == '[':
		return afterBracket
	case s.state == afterEscape && c == 'c':
		// "ESC c" resets the whole terminal, which returns it to the main screen.
		s.alternate = false
	case s.state == afterBracket && c == '?':
		s.mode = 0
		s.namesAlternate = false
		return inModes
	case s.state == inModes:
		return s.nextInModes(c)
	}
	return inText
}

func (s *screenTracker) nextInModes(c byte) scanState {
	if '0' <= c && c <= '9' {
		s.mode = min(s.mode*10+int(c-'0'), maxMode)
		return inModes
	}
	if slices.Contains(alternateScreenModes, s.mode) {
		s.namesAlternate = true
	}
	s.mode = 0
	if c == ';' {
		return inModes
	}
	if s.namesAlternate && (c == 'h' || c == 'l') {
		s.alternate = c == 'h'
	}
	return inText
}
