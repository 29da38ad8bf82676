package parse

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"
	"sync"

	"mvdan.cc/sh/v3/syntax"
)

// maxRewrites bounds how often one command line is rewritten and parsed again.
const maxRewrites = 1000

// maxSecondAttempt takes the place of maxProbed when a command is read again without guesses.
const maxSecondAttempt = 1 << 24

var parsers = sync.Pool{New: func() any { return syntax.NewParser() }}

// chunk is the text of one Unit while it is being read, rewritten and parsed again.
type chunk struct {
	kind   Kind
	opts   Options
	line   int     // the number of its first line
	input  *Reader // nil when source is all there is
	source []byte  // as it was read
	text   []byte  // as the parser sees it

	parser     *syntax.Parser
	fed        int  // how much of text the parser has been given
	outOfInput bool // a line was wanted, and there was none

	// These are for the sites, which site.go explains.
	alreadyRewritten bool // the text has no sites left, like that of an earlier Unit
	noGuesses        bool // every site is probed, however long that takes
	guessed          bool // some site has been guessed at
	scanned          int  // every site before this offset has been dealt with
	probed           int  // how many bytes the probes have read; see maxProbed

	// These record the rewrites.
	edits     []edit
	shifts    []lineShift
	aliases   []aliasSpan
	aliasText int // how many bytes the aliases have put in
	anchors   []anchor
	heredocs  int // how many have been hidden
	reread    int // how many bytes have been scanned again without progress; see maxReread
	warnings  []Warning
}

// readLine appends the next line of input, and reports whether there was one.
func (c *chunk) readLine() bool {
	if c.input == nil {
		return false
	}
	line := c.input.take()
	if line == "" {
		c.outOfInput = true
		return false
	}
	c.source = append(c.source, line...)
	c.text = append(c.text, encode(line)...)
	return true
}

// readLineIfAllowed is readLine for a caller that will then scan all of the text again, which counts against maxReread.
func (c *chunk) readLineIfAllowed() bool {
	c.countReread()
	if !c.mayReread() {
		return false
	}
	return c.readLine()
}

// lineEnd returns the offset after the line of the text that holds an offset.
func (c *chunk) lineEnd(offset int) int {
	if n := bytes.IndexByte(c.text[offset:], '\n'); n >= 0 {
		return offset + n + 1
	}
	return len(c.text)
}

func (c *chunk) lineStart(offset int) int { return bytes.LastIndexByte(c.text[:offset], '\n') + 1 }

// lastLine returns the number of the last line that has been read.
func (c *chunk) lastLine() int {
	return c.line + countLines(bytes.TrimSuffix(c.source, []byte{'\n'}))
}

// has reports whether the text has a prefix at an offset.
func (c *chunk) has(offset int, prefix string) bool {
	return len(c.text)-offset >= len(prefix) && string(c.text[offset:offset+len(prefix)]) == prefix
}

// errAtSite stops the parser at a site.
var errAtSite = errors.New("reached a site")

// Read is the parser's input. It gives the text up to the next site, and then fails with errAtSite. It reads another
// line only while the command is incomplete, so the parser sees the end of input after one command line.
func (c *chunk) Read(p []byte) (int, error) {
	if c.fed == len(c.text) {
		if !c.parser.Incomplete() {
			return 0, io.EOF
		}
		gotLine := c.readLine()
		if !gotLine {
			return 0, io.EOF
		}
	}
	c.scan()
	if c.fed == c.scanned {
		return 0, errAtSite
	}
	n := copy(p, c.text[c.fed:c.scanned])
	c.fed += n
	return n, nil
}

// failure is an error of the parser, or its stop at a site.
type failure struct {
	offset     int
	message    string // in the parser's words
	incomplete bool   // more input could have avoided it
	atSite     bool   // it is no error: the parser has stopped at a site
	bashError  *Error // the error to report, if that is known already
}

// says reports whether f is not nil and its message contains some words. The parser's errors have no codes, so this
// is the only way to tell them apart.
func (f *failure) says(words string) bool { return f != nil && strings.Contains(f.message, words) }

// parse parses the text from its start, and reads more lines as they are needed.
func (c *chunk) parse() (syntax.Node, *failure) {
	c.fed = 0
	return c.parseWith(c.parser, c)
}

func (c *chunk) parseWith(parser *syntax.Parser, input io.Reader) (syntax.Node, *failure) {
	if c.kind == Commands {
		file, err := parser.Parse(input, "")
		return file, failureOf(err)
	}
	word, err := parser.Document(input)
	if word == nil {
		return nil, failureOf(err)
	}
	return word, failureOf(err)
}

func failureOf(err error) *failure {
	if err == nil {
		return nil
	}
	var parseErr syntax.ParseError
	var langErr syntax.LangError
	switch {
	case errors.As(err, &parseErr):
		return &failure{offset: int(parseErr.Pos.Offset()), message: parseErr.Text, incomplete: parseErr.Incomplete}
	case errors.As(err, &langErr):
		return &failure{offset: int(langErr.Pos.Offset()), message: "bash has no " + langErr.Feature}
	}
	return &failure{message: err.Error(), atSite: errors.Is(err, errAtSite)}
}

// unit parses the chunk. If that fails after a site was guessed at, the guess may have been wrong, so it tries once
// more without guesses.
func (c *chunk) unit() (*Unit, error) {
	c.parser = parsers.Get().(*syntax.Parser)
	defer parsers.Put(c.parser)
	u, err := c.rewriteAndParse()
	if err != nil && c.guessed && !err.limit {
		guessedErr := err
		c.restartWithoutGuesses()
		u, err = c.rewriteAndParse()
		if err != nil && err.limit {
			err = guessedErr
		}
	}
	if err != nil {
		return nil, err
	}
	return u, nil
}

// restartWithoutGuesses undoes all the rewrites, and gives back all lines but the first.
func (c *chunk) restartWithoutGuesses() {
	source := c.source
	*c = chunk{kind: c.kind, opts: c.opts, line: c.line, input: c.input, parser: c.parser, noGuesses: true}
	// The error is probably real, so the second attempt gets a smaller budget for probes.
	c.probed = maxProbed - maxSecondAttempt
	if c.input == nil {
		c.source = source
		c.text = bytes.Clone(source)
		return
	}
	c.input.giveBack(source)
	c.readLine()
}

// rewriteAndParse parses the text again and again, with a rewrite each time, until the parser reads it as bash would.
// It returns an error if no rewrite helps.
func (c *chunk) rewriteAndParse() (*Unit, *Error) {
	rounds := 0
	for {
		if err := c.checkLimits(rounds); err != nil {
			return nil, err
		}
		tree, fail := c.parse()
		if fail != nil && fail.atSite {
			// A site only counts as a round if it expands an alias.
			aliasesBefore := len(c.aliases)
			c.resolveSite()
			rounds += len(c.aliases) - aliasesBefore
			continue
		}
		rounds++
		if fail != nil {
			repaired := c.repair(fail)
			if !repaired {
				return nil, c.diagnose(fail)
			}
			continue
		}
		found := c.inspect(tree)
		if len(found.rewrites) > 0 {
			c.applyRewrites(found.rewrites)
			continue
		}
		if found.fail != nil {
			return nil, c.diagnose(found.fail)
		}
		return c.finish(tree), nil
	}
}

// checkLimits returns an error if the command has taken too much work, so that no input can hang the shell.
func (c *chunk) checkLimits(rounds int) *Error {
	var problem string
	switch {
	case c.tooManyAliases():
		problem = fmt.Sprintf("expands more than %d aliases or %d bytes of them", maxAliases, maxAliasText)
	case rounds > maxRewrites:
		problem = fmt.Sprintf("needs more than %d rounds of alias expansion or repair", maxRewrites)
	case c.probed > maxProbed:
		problem = fmt.Sprintf("needs more than %d bytes to be read again", maxProbed)
	default:
		return nil
	}
	return &Error{Line: c.line, Message: "syntax error: one command " + problem, limit: true}
}

// finish makes the Unit for the final tree.
func (c *chunk) finish(tree syntax.Node) *Unit {
	u := &Unit{
		Kind: c.kind, Text: string(c.text), Line: c.line, Warnings: c.warnings,
		edits: c.edits, shifts: c.shifts, cutShort: c.outOfInput,
	}
	switch {
	case c.input == nil:
	case u.Text == string(c.source):
		u.Source = u.Text // which spares a copy
	default:
		u.Source = string(c.source)
	}
	switch tree := tree.(type) {
	case *syntax.File:
		u.Stmts = tree.Stmts
	case *syntax.Word:
		u.Word = tree
		if param, ok := tree.Parts[0].(*syntax.ParamExp); ok && c.kind == Operand {
			u.Word = param.Exp.Word // Word has wrapped the operand in ${_-...}
		}
	}
	return u
}
