package parse

import (
	"bytes"
	"slices"
)

// edit replaces some bytes of a text.
type edit struct {
	at     int    // where they start
	oldLen int    // how many are replaced
	text   string // what takes their place
}

// replacing returns the edit that replaces the bytes from one offset up to another.
func replacing(from, to int, text string) edit { return edit{at: from, oldLen: to - from, text: text} }

func inserting(at int, text string) edit { return edit{at: at, text: text} }

// masking returns the edit that masks the bytes of a text from one offset up to another.
func masking(text string, from, to int) edit { return replacing(from, to, mask(text[from:to])) }

// shift maps an offset from before the edit to after it.
func (e edit) shift(offset int) int {
	if offset >= e.at+e.oldLen && offset > e.at {
		return offset + len(e.text) - e.oldLen
	}
	return offset
}

// unshift maps an offset from after the edit to before it.
func (e edit) unshift(offset int) int {
	if offset >= e.at+len(e.text) {
		return offset + e.oldLen - len(e.text)
	}
	return min(offset, e.at)
}

// undo maps an offset from after the edits to before them.
func undo(edits []edit, offset int) int {
	for _, e := range slices.Backward(edits) {
		offset = e.unshift(offset)
	}
	return offset
}

// lineShift corrects the number of every line from an offset on, where an edit has added or removed a newline.
type lineShift struct{ from, by int }

// shiftAt returns the correction for the line that holds an offset.
func shiftAt(shifts []lineShift, offset int) (total int) {
	for _, s := range shifts {
		if s.from <= offset {
			total += s.by
		}
	}
	return total
}

func countLines(text []byte) int { return bytes.Count(text, []byte{'\n'}) }

// lineAt returns the line of the script that an offset of the text comes from.
func (c *chunk) lineAt(offset int) int {
	return c.line + countLines(c.text[:offset]) + shiftAt(c.shifts, offset)
}

// apply edits the text, and moves the offsets that refer to it.
func (c *chunk) apply(e edit) {
	removed := countLines(c.text[e.at : e.at+e.oldLen])
	c.text = slices.Replace(c.text, e.at, e.at+e.oldLen, []byte(e.text)...)
	c.edits = append(c.edits, e)
	c.scanned = min(e.shift(c.scanned), len(c.text))
	for i, a := range c.aliases {
		c.aliases[i].start = e.shift(a.start)
		c.aliases[i].end = e.shift(a.end)
	}
	for i, a := range c.anchors {
		c.anchors[i].at = e.shift(a.at)
	}
	for i, s := range c.shifts {
		c.shifts[i].from = e.shift(s.from)
	}
	c.keepLineNumbers(e, removed)
}

// keepLineNumbers adds the shifts for an edit that has removed some newlines, and may have put in others.
func (c *chunk) keepLineNumbers(e edit, removed int) {
	for i := range len(e.text) {
		if e.text[i] != '\n' {
			continue
		}
		if removed == 0 {
			c.shifts = append(c.shifts, lineShift{from: e.at + i + 1, by: -1})
		} else {
			removed--
		}
	}
	if removed > 0 {
		c.shifts = append(c.shifts, lineShift{from: e.at + len(e.text), by: removed})
	}
}

// giveBackAfter returns to the input all lines after the one that holds an offset. It is called after a repair, when
// the parser may have read those lines only because it mistook something for an opening quote or bracket.
func (c *chunk) giveBackAfter(offset int) {
	end := c.afterBodies(c.lineEnd(offset))
	inAlias := func(a aliasSpan) bool { return a.start < end && end <= a.end }
	if c.input == nil || end == len(c.text) || slices.ContainsFunc(c.aliases, inAlias) {
		return
	}
	c.text = c.text[:end]
	c.scanned = min(c.scanned, end)
	c.outOfInput = false
	c.aliases = slices.DeleteFunc(c.aliases, func(a aliasSpan) bool { return a.start >= end })
	c.anchors = slices.DeleteFunc(c.anchors, func(a anchor) bool { return a.at >= end })
	c.shifts = slices.DeleteFunc(c.shifts, func(s lineShift) bool { return s.from > end })
	// Drop the edits in those lines, and map end back through the others to find where to cut the source.
	for i, e := range slices.Backward(c.edits) {
		if e.at >= end {
			c.edits = slices.Delete(c.edits, i, i+1)
		} else {
			end = e.unshift(end)
		}
	}
	kept := sourceOffset(string(c.source), end)
	c.input.giveBack(c.source[kept:])
	c.source = c.source[:kept]
	c.warnings = slices.DeleteFunc(c.warnings, func(w Warning) bool { return w.Line > c.lastLine() })
}

// sourceOffset maps an offset in the encoded form of source to one in source itself.
func sourceOffset(source string, offset int) int {
	encoded := encode(source)
	return len(Unmask(encoded[:min(offset, len(encoded))]))
}
