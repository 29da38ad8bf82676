package makefile

import (
	"cmp"
	"strings"
)

// assign sets a variable. Its name still has the first character of an operator such as += after it.
func (r *reader) assign(left, value string) {
	name := strings.TrimRight(left, "+?! \t")
	switch {
	case strings.HasSuffix(left, "!"):
		// The value is what a command prints.
		delete(r.variables, name)
	case strings.HasSuffix(left, "?"):
		r.variables[name] = cmp.Or(r.variables[name], value)
	case !strings.HasSuffix(left, "+"):
		r.variables[name] = value
	case len(r.variables[name]) < maxValueBytes:
		r.variables[name] += " " + value
	}
}

// expand puts the values of variables in the place of references such as $(BIN). Any other reference becomes a bare $.
func (r *reader) expand(text string) string {
	var done strings.Builder
	for range maxExpansions {
		before, after, found := strings.Cut(text, "$")
		done.WriteString(before)
		if !found {
			return done.String()
		}
		length := referenceLength(after)
		value, isKnown := r.variables[strings.Trim(after[:length], "(){}")]
		text = after[length:]
		if isKnown && r.bytesRead <= maxTextBytes {
			text = value + text
			r.bytesRead += len(text)
		} else {
			done.WriteString("$")
		}
	}
	return done.String() + "$"
}

// referenceLength returns the length of what a text starts with, after a $: one character, or all that is in brackets.
func referenceLength(text string) int {
	depth := 0
	for i := range len(text) {
		switch text[i] {
		case '(', '{':
			depth++
		case ')', '}':
			depth--
		}
		if depth <= 0 {
			return i + 1
		}
	}
	return len(text)
}

// indexOutsideReferences returns the index of the first of some characters that is in no $(...), or -1.
func indexOutsideReferences(text, chars string) int {
	for i := 0; i < len(text); i++ {
		if text[i] == '$' {
			i += referenceLength(text[i+1:])
		} else if strings.IndexByte(chars, text[i]) >= 0 {
			return i
		}
	}
	return -1
}
