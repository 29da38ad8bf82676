package parse

import (
	"bytes"
	"io"
	"slices"
	"strings"
)

// token is a word or an operator. Its text is empty at the end of the input.
type token struct {
	at   int
	text string
}

func (t token) isOperator() bool { return t.text != "" && slices.Contains(operators, t.text) }

func (t token) String() string {
	switch t.text {
	case "":
		return "EOF"
	case "\n":
		return "newline"
	}
	return Unmask(t.text)
}

// operators are the shell's operators. Longer ones come first, so that the first match is the longest.
var operators = []string{
	";;&", "<<<", "<<-", "&>>", ";;", ";&", "&&", "||", "|&", "<<", ">>", "<&", ">&", "<>", ">|", "&>",
	";", "&", "|", "<", ">", "(", ")", "\n",
}

// tokenAt returns the token that starts at an offset or after the blanks there.
func (c *chunk) tokenAt(at int) token {
	at = c.afterBlanks(min(at, len(c.text)))
	rest := string(c.text[at:c.lineEnd(at)])
	if strings.HasPrefix(rest, "<"+tagPrefix) {
		rest = Unmask(rest)
	}
	for _, op := range operators {
		if strings.HasPrefix(rest, op) {
			return token{at: at, text: op}
		}
	}
	if end := WordLen(rest); end >= 0 {
		return token{at: at, text: rest[:end]}
	}
	return token{at: at, text: strings.TrimSuffix(rest, "\n")}
}

// oneByteReader gives the parser a byte at a time, so that what is left shows how far it has read.
type oneByteReader struct{ rest []byte }

func (r *oneByteReader) Read(p []byte) (int, error) {
	if len(r.rest) == 0 {
		return 0, io.EOF
	}
	p[0] = r.rest[0]
	r.rest = r.rest[1:]
	return 1, nil
}

// bytesRead returns how much of a text the parser reads before it fails, and whether it fails for lack of more.
func (c *chunk) bytesRead(text []byte) (n int, atEnd bool) {
	input := &oneByteReader{rest: text}
	_, fail := c.parseWith(c.parser, input)
	return len(text) - len(input.rest), fail == nil || fail.incomplete
}

// lastToken returns the last token that the parser reads before it fails. The parser does not tell, so this measures
// how much input it has consumed, which is one character more than the end of that token.
func (c *chunk) lastToken() token {
	text := c.text
	if !bytes.HasSuffix(text, []byte("\n")) {
		text = append(slices.Clip(text), '\n')
	}
	read, atEnd := c.bytesRead(text)
	if atEnd {
		return token{at: len(c.text)}
	}
	end := read - 1
	if text[end] == '\n' {
		// The newline is the token itself if the parser would have read on through blanks.
		spaced := append(slices.Clip(text[:end]), "  "...)
		if read, _ := c.bytesRead(spaced); read == len(spaced) {
			return token{at: end, text: "\n"}
		}
	}
	start := end
	for _, op := range operators {
		if bytes.HasSuffix(text[:end], []byte(op)) {
			start = end - len(op)
			break
		}
	}
	inWord := start > 0 && text[start-1] == '$' && text[start] == '('
	if start == end || inWord {
		for start > 0 && !isMeta(text[start-1]) {
			start--
		}
	}
	return c.tokenAt(start)
}

// withDescriptor returns the number that stands right before a redirection's operator, or else the token itself.
func (c *chunk) withDescriptor(t token) token {
	if !t.isOperator() || t.text[0] != '<' && t.text[0] != '>' {
		return t
	}
	start := len(bytes.TrimRight(c.text[:t.at], "0123456789"))
	if start > 0 && !isMeta(c.text[start-1]) {
		return t
	}
	return c.tokenAt(start)
}

// culprit returns the token that bash would call unexpected. For many errors the parser points at the start of the
// construct instead, so the token is one of the next two, or the last one that was read.
func (c *chunk) culprit(f *failure) token {
	first := c.tokenAt(f.offset)
	second := c.tokenAt(first.at + len(first.text))
	emptyParens := first.text == "(" && second.text == ")"
	switch {
	case f.says("must be followed by a statement list") && second.text == ";", f.says("cannot form a statement"):
		return second
	case f.says("invalid func name"):
		return c.tokenAt(second.at + len(second.text))
	case emptyParens && (f.says("anonymous functions") || f.says("`foo()`")):
		return second
	case f.says("process substitutions"):
		return second
	case f.says("redirects") && first.isOperator() && second.text == "|":
		return second
	case f.says("case patterns must be separated"):
		// To bash a closing brace is no pattern.
		next := c.lastToken()
		if before := bytes.TrimRight(c.text[:next.at], " \t"); bytes.HasSuffix(before, []byte(" }")) {
			return token{at: len(before) - 1, text: "}"}
		}
		return next
	case f.says("multi-name"):
		return c.tokenAt(second.at + len(second.text))
	case f.says("must be followed by"), f.says("must end with"), f.says("without matching"), f.says("requires a"),
		f.says("case patterns"):
		return c.lastToken()
	}
	return first
}
