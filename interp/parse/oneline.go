package parse

import (
	"bytes"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// OneLine joins the lines of a command with semicolons and blanks, as bash does for its history. For example,
// "if a\nthen\nb\nfi" becomes "if a; then b; fi". It keeps the newlines in quotations, substitutions and
// here-documents, and drops the lines that are only a comment.
func OneLine(source string) string {
	source = strings.TrimSuffix(source, "\n")
	if !strings.Contains(source, "\n") {
		return source
	}
	u, err := parseEncoded(Commands, encode(source)+"\n", 1)
	if err != nil {
		return source
	}
	c := &chunk{text: []byte(u.Text)}
	var out []byte
	separator := ""
	for start := 0; start < len(c.text); start = c.lineEnd(start) {
		if c.probed > maxProbed {
			return source
		}
		line := bytes.TrimSuffix(c.text[start:c.lineEnd(start)], []byte("\n"))
		words := bytes.Fields(line)
		inWord := start > 0 && c.inWord(start)
		switch {
		case c.has(start, bodyPrefix):
			out = append(out, strings.TrimSuffix(separator, " ")...)
			out = append(out, line...)
			out = append(out, '\n')
			separator = " "
			continue
		case inWord:
			// Even a blank line or a # is text here.
		case len(words) == 0:
			continue
		case words[0][0] == '#':
			separator = "\n"
			continue
		case string(words[0]) == "in":
			separator = " "
		}
		out = append(out, separator...)
		out = append(out, line...)
		separator = c.separatorAt(start + len(line))
		if separator == "" {
			out = bytes.TrimSuffix(out, []byte(`\`))
		}
	}
	return Unmask(string(out))
}

// inWord reports whether an offset is inside quotes or an expansion.
func (c *chunk) inWord(at int) bool {
	if c.probe(at, "").says("closing quote") {
		return true
	}
	for _, n := range c.unclosedAt(at) {
		if _, ok := n.(syntax.WordPart); ok {
			return true
		}
	}
	return false
}

// separatorAt returns what OneLine puts in place of the newline at an offset. That is "" after a continuation.
func (c *chunk) separatorAt(at int) string {
	ending := c.probe(at, "`)")
	// That ending is an error anywhere but in a comment or in single quotes.
	isLiteral := ending == nil || ending.incomplete
	backslashes := at - len(bytes.TrimRight(c.text[:at], `\`))
	switch {
	case backslashes%2 == 1 && !isLiteral:
		return ""
	case isLiteral, c.has(c.lineEnd(at), bodyPrefix), c.inWord(at):
		return "\n"
	case bytes.HasSuffix(c.text[:at], []byte(";")):
		return " "
	}
	// Use a semicolon if the parser accepts one here, even if the command is then still incomplete.
	if fail := c.probe(at, ";"); fail != nil && (!fail.incomplete || fail.says("a statement list")) {
		return " "
	}
	return "; "
}
