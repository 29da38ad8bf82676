package parse

import (
	"iter"
	"slices"
	"strings"
)

// The parser rejects some text that bash reads, such as `! ! cmd` or ${a[1 2]}. After an error, repair tries edits
// that would hide the construct or spell it another way, and keeps the first that gets the parser further.
// remedy.go has the edits that an error's message calls for, and remedy_enclosing.go those for the text around it.

// maxLookBack is how far before an error the construct that caused it is looked for.
const maxLookBack = 4096

// maxReread bounds the bytes that are read again for remedies that do not help. Past it the error stands.
const maxReread = 1 << 23

// countReread counts one more reading of the whole text.
func (c *chunk) countReread() { c.reread += len(c.text) }

func (c *chunk) mayReread() bool { return c.reread <= maxReread }

// remedy is an edit that may get the parser past an error. It is chosen by looking at the raw text, so it may
// mistake a comment or a quotation for code. The anchor guards against that.
type remedy struct {
	edit
	anchor int // the offset at which a construct has to start in the final tree, or noAnchor
}

const noAnchor = -1

// unanchored returns one remedy that needs no check.
func unanchored(e edit) []remedy { return anchored(e, noAnchor) }

// anchored returns one remedy that only holds if a construct starts at an offset.
func anchored(e edit, anchor int) []remedy { return []remedy{{edit: e, anchor: anchor}} }

// anchor is an offset at which a remedy or a guess has assumed that a construct starts. inspect checks that
// assumption against the final tree.
type anchor struct {
	at          int
	errIfAbsent *Error // the error to report if no construct starts there
}

// repair rewrites text that bash reads and the parser does not, and reports whether it could.
func (c *chunk) repair(f *failure) bool {
	f.offset = min(f.offset, len(c.text))
	if f.says("nesting is deeper") {
		return false
	}
	for r := range c.remedies(f) {
		if string(c.text[r.at:r.at+r.oldLen]) == r.text {
			continue
		}
		if !c.getsPast(r.edit, f) {
			c.countReread()
			if !c.mayReread() {
				return false
			}
			continue
		}
		c.applyRemedy(r, f)
		return true
	}
	return false
}

func (c *chunk) applyRemedy(r remedy, f *failure) {
	// The tree will not show the constructs inside one that is masked as a whole.
	c.anchors = slices.DeleteFunc(c.anchors, func(a anchor) bool { return r.at <= a.at && a.at < r.at+r.oldLen })
	errIfAbsent := c.roughError(f)
	c.apply(r.edit)
	if r.anchor != noAnchor {
		c.anchors = append(c.anchors, anchor{at: r.anchor, errIfAbsent: errIfAbsent})
	}
	c.scanned = min(c.scanned, r.at)
	if f.incomplete && c.outOfInput {
		c.giveBackAfter(r.at + len(r.text))
	}
}

// getsPast reports whether the parser gets past a failure after an edit, which it does not keep.
func (c *chunk) getsPast(e edit, f *failure) bool {
	trial := chunk{kind: c.kind, parser: c.parser, alreadyRewritten: true}
	trial.text = slices.Concat(c.text[:e.at], []byte(e.text), c.text[e.at+e.oldLen:])
	_, next := trial.parse()
	return next == nil || next.message != f.message || e.unshift(next.offset) != f.offset
}

func (c *chunk) afterRedirection(at int) bool {
	return followsRedirection(string(c.text[c.lineStart(at):at]))
}

// remedies yields the edits that might fix an error: first those that its message suggests, and then those for each
// construct around it, from the innermost outwards.
func (c *chunk) remedies(f *failure) iter.Seq[remedy] {
	return func(yield func(remedy) bool) {
		text := string(c.text)
		found := remediesByMessage(text, f)
		if f.says("without matching") && !f.incomplete {
			found = append(found, c.groupsBefore(text, c.lastToken().at)...)
		}
		for i := min(f.offset, len(text)-1); ; i-- {
			for _, r := range found {
				if !yield(r) {
					return
				}
			}
			if i < max(f.offset-maxLookBack, 0) {
				return
			}
			for mayCloseLater(text, i, f) {
				gotLine := c.readLineIfAllowed()
				if !gotLine {
					break
				}
				text = string(c.text)
			}
			found = enclosingRemedies(text, i, f.offset)
		}
	}
}

// groupsBefore returns remedies for the extended patterns on the line of an unexpected token. The parser may have
// ended one too early, and then blames the construct around it.
func (c *chunk) groupsBefore(text string, token int) (found []remedy) {
	start := c.lineStart(token)
	for i := token - 2; i >= start; i-- {
		if isOneOf(text[i], groupOperators) && text[i+1] == '(' {
			found = append(found, quotedGroup(text, i, token)...)
		}
	}
	return found
}

// mayCloseLater reports whether text[i] starts a (( or a ${ that is not closed yet. Bash reads more lines to find the
// closing bracket, so a remedy needs those lines too.
func mayCloseLater(text string, i int, f *failure) bool {
	rest := text[i:]
	isNearError := i+len("${") >= f.offset-maxParamLookBack
	opens := strings.HasPrefix(rest, "((") || isNearError && strings.HasPrefix(rest, "${")
	return opens && Closing(text, i+1) < 0
}

// maxParamLookBack is how far before an error a ${ is taken to be its cause.
const maxParamLookBack = 64
