package interp

import (
	"strings"

	"copsh/interp/match"
)

// expandMode says what a word is expanded into, which decides what its quotes do.
type expandMode uint8

const (
	toFields      expandMode = iota // arguments: unquoted results are split at $IFS and globbed
	toText                          // one string, as for an assignment
	toPattern                       // one glob pattern, in which quoted text is escaped
	toRegexp                        // one regular expression, in which quoted text is escaped
	toReplacement                   // the word of ${x/pattern/word}, in which a quoted & or \ is escaped
)

// globChars are the characters that may make a word a pattern. The parenthesis is that of @(a|b).
const globChars = "*?[("

// maxExpansionSize bounds the bytes that one expansion may build. Go cannot recover from running out of memory.
const maxExpansionSize = 1 << 29

// checkSize aborts the command line if an expansion is about to grow too large.
func (sh *Shell) checkSize(size int) {
	if size > maxExpansionSize {
		sh.abortf("an expansion gives more than %d bytes", maxExpansionSize)
	}
}

// wordBuilder collects the expansion of one word. Each part of the word appends its text, and the builder does the
// splitting and globbing as the text arrives.
type wordBuilder struct {
	sh     *Shell
	mode   expandMode
	buf    []byte   // the field that is being built, or the whole result if the mode is not toFields
	fields []string // the fields that are finished

	quoted       []int // the start and the end of each quoted stretch of buf, in pairs
	glob         bool  // buf holds an unquoted pattern character
	hasField     bool  // there is a field even if buf is empty, as after ""
	afterSpace   bool  // the last field ended at white space, which forms one delimiter with a separator that follows
	sawEmptyList bool  // a list had no elements, so that the quotes of "$@" make no field
	inOperand    bool  // the word of ${name-word} or the like is being expanded

	late *lateSplit // nil unless splitting has to wait for the end of the word
}

// newBuilder returns an empty builder, reusing one that was released if it can.
func (sh *Shell) newBuilder(mode expandMode) *wordBuilder {
	last := len(sh.scratch.builders) - 1
	if last < 0 {
		return &wordBuilder{sh: sh, mode: mode}
	}
	b := sh.scratch.builders[last]
	sh.scratch.builders = sh.scratch.builders[:last]
	*b = wordBuilder{sh: sh, mode: mode, buf: b.buf[:0], quoted: b.quoted[:0]}
	return b
}

// release gives the builder back for reuse. Its result can still be read until the next call of newBuilder.
func (b *wordBuilder) release() {
	const maxReusedBuffer = 1 << 16
	if cap(b.buf) <= maxReusedBuffer {
		b.sh.scratch.builders = append(b.sh.scratch.builders, b)
	}
}

// add appends text that is not to be split. If it is quoted, it has no special meaning in a pattern either.
func (b *wordBuilder) add(s string, quoted bool) {
	if s == "" {
		return
	}
	b.sh.checkSize(len(b.buf) + len(s))
	switch {
	case b.mode == toFields:
		b.hasField = true
		b.afterSpace = false
		if quoted {
			b.quoted = append(b.quoted, len(b.buf), len(b.buf)+len(s))
		} else if !b.glob {
			b.glob = strings.ContainsAny(s, globChars)
		}
		b.buf = append(b.buf, s...)
	case quoted && b.mode == toPattern:
		b.buf = match.Quote(b.buf, s)
	case quoted && b.mode == toRegexp:
		b.buf = match.QuoteRegexp(b.buf, s)
	case quoted && b.mode == toReplacement:
		s = strings.ReplaceAll(s, `\`, `\\`)
		s = strings.ReplaceAll(s, "&", `\&`)
		b.buf = append(b.buf, s...)
	default:
		b.buf = append(b.buf, s...)
	}
}

// addExpansion appends the result of an expansion, which is split at $IFS unless it is quoted.
//
// White space never makes an empty field, and other separators do: with IFS=' :', "a : b" is two fields and "a::b"
// is three.
func (b *wordBuilder) addExpansion(s string, quoted bool) {
	if quoted || b.mode != toFields {
		b.add(s, quoted)
		return
	}
	if b.late != nil {
		b.postpone(s)
		return
	}
	for s != "" {
		at, size, isSpace := b.sh.ifs.next(s)
		b.add(s[:at], false)
		if size == 0 {
			return
		}
		s = s[at+size:]
		if b.hasField {
			b.endField()
			b.afterSpace = isSpace
		} else if !isSpace {
			if !b.afterSpace {
				b.fields = append(b.fields, "")
			}
			b.afterSpace = false
		}
	}
}

// addList appends the elements of $@ or of an array. star says that it was written with *, as in $* or ${a[*]}.
func (b *wordBuilder) addList(values []string, star, quoted bool) {
	separator := b.sh.ifs.first
	unquotedOperand := b.inOperand && !quoted
	switch {
	case b.mode != toFields:
		// x=$@ joins with spaces, and x=$* with the first character of $IFS.
		if !star || unquotedOperand && separator == "" {
			separator = " "
		}
		b.add(strings.Join(values, separator), quoted)
	case star && quoted:
		b.add(strings.Join(values, separator), true)
	case quoted:
		b.addQuotedList(values)
	case b.late != nil:
		b.postponeList(values)
	case unquotedOperand && !star && separator != "" && separator != " ":
		b.addSpaceJoined(values)
	default:
		b.addSplitList(values, separator)
	}
}

// addQuotedList appends "$@": a field for each element, of which the first and the last join the text around them.
func (b *wordBuilder) addQuotedList(values []string) {
	if len(values) == 0 {
		b.sawEmptyList = true
	}
	for i, s := range values {
		if i > 0 {
			b.endField()
		}
		if 0 < i && i < len(values)-1 {
			// Nothing can join this element, so it need not be copied through the buffer.
			b.fields = append(b.fields, s)
			continue
		}
		b.add(s, true)
		b.hasField = true
	}
}

// addSplitList appends an unquoted $@ or $*, as if the elements were joined with separator and then split.
// With an empty $IFS they still give separate fields.
func (b *wordBuilder) addSplitList(values []string, separator string) {
	if len(values) == 0 {
		b.sawEmptyList = true
	}
	for i, s := range values {
		if i > 0 && separator == "" {
			b.endField()
		} else if i > 0 {
			b.addExpansion(separator, false)
		}
		b.addExpansion(s, false)
	}
}

// addSpaceJoined appends the $@ of ${x-$@} when $IFS starts with something other than a space.
// bash then joins the elements with spaces, and splits only at those.
func (b *wordBuilder) addSpaceJoined(values []string) {
	for i, s := range values {
		if i > 0 {
			b.addExpansion(" ", false)
		}
		b.add(s, true)
		b.hasField = true
	}
}

// joinsWithIFS reports whether a list has to become one string here, and $IFS has a character to join it with.
func (b *wordBuilder) joinsWithIFS() bool { return b.mode != toFields && b.sh.ifs.first != "" }

// endField finishes the current field, if there is one. A pattern is replaced by the files that it matches.
func (b *wordBuilder) endField() {
	if b.late != nil {
		b.splitPostponed()
	}
	if b.hasField {
		replacedByFiles := false
		if b.glob && !b.sh.opts[optNoglob] {
			replacedByFiles = b.expandGlob()
		}
		if !replacedByFiles {
			b.fields = append(b.fields, string(b.buf))
		}
	}
	b.buf = b.buf[:0]
	b.quoted = b.quoted[:0]
	b.glob = false
	b.hasField = false
	b.afterSpace = false
}
