package parse

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"sync"

	"mvdan.cc/sh/v3/syntax"
)

// maxRewrites bounds how often one command line is rewritten and parsed again.
const maxRewrites = 1000

var parsers = sync.Pool{New: func() any { return syntax.NewParser() }}

// chunk is the text of one Unit while it is being read, rewritten and parsed again.
type chunk struct {
	kind   Kind
	opts   Options
	line   int
	lines  Lines // nil when text is all there is
	source strings.Builder
	text   []byte

	parser  *syntax.Parser
	fed     int  // how much of text the parser has been given
	starved bool // the parser wanted a line, and there was none

	edits     []edit
	aliases   []aliasSpan
	aliasText int      // how many bytes they have put in
	anchors   []int    // offsets at which a repair supposed that a construct starts
	wasted    int      // against maxWasted
	hdocStops []string // here-document delimiters that were masked
}

// edit replaces old bytes at an offset with text.
type edit struct {
	at, old int
	text    string
}

// shift maps an offset from before the edit to after it.
func (e edit) shift(offset int) int {
	if offset >= e.at+e.old && offset > e.at {
		return offset + len(e.text) - e.old
	}
	return offset
}

// undo maps an offset from after the edits to before them.
func undo(edits []edit, offset int) int {
	for _, e := range slices.Backward(edits) {
		if offset >= e.at+len(e.text) {
			offset += e.old - len(e.text)
		} else if offset > e.at {
			offset = e.at
		}
	}
	return offset
}

func (c *chunk) apply(e edit) {
	c.text = slices.Replace(c.text, e.at, e.at+e.old, []byte(e.text)...)
	c.edits = append(c.edits, e)
	for i, a := range c.aliases {
		c.aliases[i].start, c.aliases[i].end = e.shift(a.start), e.shift(a.end)
	}
	for i, a := range c.anchors {
		c.anchors[i] = e.shift(a)
	}
}

// pull appends the next line of input.
func (c *chunk) pull() bool {
	if c.lines == nil || c.starved {
		return false
	}
	line := c.lines()
	if line == "" {
		c.starved = true
		return false
	}
	c.source.WriteString(line)
	c.text = append(c.text, c.maskStop(encode(line))...)
	return true
}

// Read feeds the parser, and ends its input at the first newline that completes a command.
func (c *chunk) Read(p []byte) (int, error) {
	if c.fed == len(c.text) && (!c.parser.Incomplete() || !c.pull()) {
		return 0, io.EOF
	}
	n := copy(p, c.text[c.fed:])
	c.fed += n
	return n, nil
}

// failure is an error of the parser.
type failure struct {
	offset     int
	message    string
	incomplete bool
}

func (c *chunk) parse() (syntax.Node, *failure) {
	c.fed = 0
	var tree syntax.Node
	var err error
	if c.kind == Commands {
		tree, err = c.parser.Parse(c, "")
	} else {
		var word *syntax.Word
		if word, err = c.parser.Document(c); word != nil {
			tree = word
		}
	}
	var parseErr syntax.ParseError
	var langErr syntax.LangError
	switch {
	case err == nil:
		return tree, nil
	case errors.As(err, &parseErr):
		return nil, &failure{int(parseErr.Pos.Offset()), parseErr.Text, parseErr.Incomplete}
	case errors.As(err, &langErr):
		return nil, &failure{offset: int(langErr.Pos.Offset()), message: "bash has no " + langErr.Feature}
	}
	return nil, &failure{message: err.Error()}
}

// unit parses the chunk, rewriting it until the parser reads it as bash would.
func (c *chunk) unit() (*Unit, error) {
	c.parser = parsers.Get().(*syntax.Parser)
	defer parsers.Put(c.parser)
	var repaired *Error
	for range maxRewrites {
		if c.tooManyAliases() {
			message := fmt.Sprintf("one command expands more than %d aliases or %d bytes of them", maxAliases, maxAliasText)
			return nil, &Error{Line: c.line, Message: message}
		}
		tree, fail := c.parse()
		if fail != nil {
			err := c.report(fail)
			if !c.expandAliasBefore(fail.offset) && !c.repair(fail) {
				return nil, err
			}
			repaired = err
			continue
		}
		found := c.inspect(tree)
		switch {
		case c.rewrite(found):
		case found.fail != nil:
			return nil, c.report(found.fail)
		case found.anchored < len(c.anchors):
			return nil, repaired
		default:
			return c.finish(tree, found), nil
		}
	}
	return nil, &Error{Line: c.line, Message: fmt.Sprintf("one command needs more than %d rounds of alias expansion or repair", maxRewrites)}
}

func (c *chunk) finish(tree syntax.Node, found *findings) *Unit {
	u := &Unit{Kind: c.kind, Text: string(c.text), Line: c.line, Source: c.source.String(), edits: c.edits}
	switch tree := tree.(type) {
	case *syntax.File:
		u.Stmts = tree.Stmts
	case *syntax.Word:
		u.Word = tree
		if param, ok := tree.Parts[0].(*syntax.ParamExp); ok && c.kind == Operand {
			u.Word = param.Exp.Word
		}
	}
	if r := found.openHeredoc; r != nil {
		u.Warning = fmt.Sprintf("here-document at line %d delimited by end-of-file (wanted `%s')", u.LineOf(r.OpPos), u.Of(r.Word))
	}
	return u
}

func (c *chunk) report(f *failure) *Error {
	text := string(c.text)
	offset := min(f.offset, len(text))
	near, _, _ := strings.Cut(text[strings.LastIndexByte(text[:offset], '\n')+1:], "\n")
	return &Error{
		Line:       c.line + strings.Count(text[:offset], "\n"),
		Message:    Unmask(f.message),
		Near:       Unmask(near),
		Incomplete: f.incomplete && c.starved,
	}
}
