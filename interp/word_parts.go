package interp

import (
	"errors"
	"strings"

	"copsh/interp/parse"
	"copsh/interp/text"
)

// This file has the parts of a word that are text, and those that stand for an error.
// Parameters, substitutions, arithmetic and tildes have files of their own.

// literal is text with its quotes and backslashes removed.
type literal struct {
	text   string
	quoted bool // its pattern characters stand for themselves
	split  bool // it is split at $IFS, as the "a b" of ${x-a b} is
}

// isOneField reports whether a word that consists of only l always gives exactly that text.
func (l *literal) isOneField() bool {
	if l.quoted {
		return true
	}
	if l.text == "" || l.split {
		return false
	}
	// The command [ is common, and a lone bracket is no pattern.
	return l.text == "[" || !strings.ContainsAny(l.text, globChars)
}

func (l *literal) value(*Shell) string { return l.text }

func (l *literal) expand(b *wordBuilder) {
	if l.split {
		b.addExpansion(l.text, false)
		return
	}
	b.add(l.text, l.quoted)
	if l.quoted {
		// Even '' makes a field.
		b.hasField = true
	}
}

// ansiCQuoted is the text of $'...'. It is decoded each time that it is expanded, because \u depends on the locale.
type ansiCQuoted string

func (e ansiCQuoted) value(sh *Shell) string {
	decoded, _ := sh.locale.Unescape(nil, string(e), text.Dollar)
	// As in bash, a null byte ends the string: $'a\0b' is a.
	s, _, _ := strings.Cut(string(decoded), "\x00")
	return s
}

func (e ansiCQuoted) expand(b *wordBuilder) {
	b.add(e.value(b.sh), true)
	b.hasField = true
}

// doubleQuoted is the parts between a pair of double quotes.
type doubleQuoted []part

// expand makes a field even if the parts give no text, as "" does. The exception is "$@" with no parameters.
func (d doubleQuoted) expand(b *wordBuilder) {
	b.sawEmptyList = false
	for _, p := range d {
		p.expand(b)
	}
	if !b.sawEmptyList {
		b.hasField = true
	}
}

// badPart is the message for a construct that bash only rejects when it is expanded: `false && echo ${}` is no error.
type badPart string

func (p badPart) expand(b *wordBuilder) { b.sh.abortf("%s", string(p)) }

// partForSyntaxError returns the part that stands for text with a syntax error. Bash only parses text such as a
// here-document when it expands it, so that is when the error is reported.
func partForSyntaxError(source string, err error) part {
	var syntaxErr *parse.Error
	if !errors.As(err, &syntaxErr) {
		return badPart(source + ": " + err.Error())
	}
	unclosedBackquote := strings.HasSuffix(syntaxErr.Message, "``'")
	if last := strings.LastIndexByte(source, '`'); unclosedBackquote && last >= 0 {
		return badPart("bad substitution: no closing \"`\" in " + source[last:])
	}
	unclosedBrace := strings.HasSuffix(syntaxErr.Message, "`}'")
	if unclosedBrace || !strings.Contains(source, "$(") {
		return badPart(source + ": bad substitution")
	}
	// The error is inside $( ). Bash starts to parse there, and counts that as a new line.
	syntaxErr.Line++
	if _, inside, ok := strings.Cut(syntaxErr.Detail, "$("); ok {
		syntaxErr.Detail = "`" + inside
	}
	return syntaxErrorPart{err: syntaxErr}
}

// syntaxErrorPart is a command substitution with a syntax error.
type syntaxErrorPart struct{ err *parse.Error }

func (p syntaxErrorPart) expand(b *wordBuilder) {
	b.sh.reportSyntaxError(p.err, originNames[fromBackquotes])
	b.sh.abort()
}
