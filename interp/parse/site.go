package parse

import (
	"bytes"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// A site is a place where the text may have to change before the parser reads on: the name of an alias, the
// operator of a here-document, a continuation inside a token, a quote that POSIX mode makes ordinary, or a ${
// that the parser would take for the start of commands.
//
// Whether the text has to change depends on all that comes before, which only the parser knows: << starts a
// here-document in a command, but not in quotes or in arithmetic. So the parser is stopped at the site and probed.
// A probe gives it the text so far with a made-up ending, and the error that it reports shows what state it is in.
//
// Each probe reads the command again from its start. So past probeReach the common sites are guessed at instead,
// and the final tree has to confirm the guess.
const (
	probeReach         = 4096    // the offset up to which every site is probed
	maxProbed          = 1 << 26 // the bytes that the probes of one command may read
	maxProbedForShifts = 1 << 22 // past this many, even a << that looks like a shift is guessed at
)

// siteKind says which construct may start at a site. Each kind has a cheap test that siteAt calls, and a resolve
// method that probes the parser and reports whether it has changed the text.
type siteKind uint8

const (
	noSite siteKind = iota
	aliasSite
	heredocSite
	continuationSite
	quoteSite
	braceSite
)

// isMeta reports whether a character ends a word.
func isMeta(b byte) bool {
	switch b {
	case ' ', '\t', '\n', ';', '&', '|', '(', ')', '<', '>':
		return true
	}
	return false
}

func isBlank(b byte) bool { return b == ' ' || b == '\t' }

// mayGuess reports whether a site is too far into the command to be probed.
func (c *chunk) mayGuess(at int) bool { return at > probeReach && !c.noGuesses }

// scan advances c.scanned to the next site that needs a probe, or to the end of the text.
func (c *chunk) scan() {
	if c.alreadyRewritten {
		c.scanned = len(c.text)
		return
	}
	checksEveryByte := len(c.opts.Aliases) > 0 || c.opts.Posix
	for c.scanned < len(c.text) {
		if !checksEveryByte {
			c.scanned += plainLen(c.text[c.scanned:])
		}
		at := c.scanned
		if at == len(c.text) {
			return
		}
		if c.has(at, bodyPrefix) {
			c.scanned = c.lineEnd(at)
			continue
		}
		if kind := c.siteAt(at); kind != noSite {
			if !c.mayGuess(at) {
				return
			}
			guessed := c.guess(kind, at)
			if !guessed {
				return
			}
		}
		c.scanned++
	}
}

// plainLen returns the length of the start of a text that can hold no site. It does not look for aliases, or for the
// quotes of POSIX mode.
func plainLen(text []byte) int {
	for i, b := range text {
		switch b {
		case '<', '\\', '#':
			return i
		case '{':
			if i+1 < len(text) && !isNameByte(text[i+1]) {
				return i
			}
		}
	}
	return len(text)
}

func (c *chunk) siteAt(at int) siteKind {
	switch b := c.text[at]; {
	case b == '<' && c.mayStartHeredoc(at):
		return heredocSite
	case b == '\\' && c.maySplitToken(at):
		return continuationSite
	case b == '\'' && c.opts.Posix && c.mayBeInOperand(at):
		return quoteSite
	case b == '{' && c.mayStartCommands(at):
		return braceSite
	case len(c.opts.Aliases) > 0 && c.mayStartAlias(at):
		return aliasSite
	}
	return noSite
}

func (c *chunk) mayStartAlias(at int) bool {
	startsWord := at == 0 || isMeta(c.text[at-1])
	return startsWord && c.aliasAt(at) != "" && c.mayHoldCommands(at)
}

// mayHoldCommands reports whether a command can stand at an offset. In a word or a document, that is only so once
// a substitution has opened.
func (c *chunk) mayHoldCommands(at int) bool {
	return c.kind == Commands || bytes.IndexByte(c.text[:at], '(') >= 0
}

// guess deals with a site without a probe, and reports whether it could.
func (c *chunk) guess(kind siteKind, at int) bool {
	switch {
	case kind == aliasSite && c.canExpandLater(at):
		// findAlias expands it once there is a tree.
	case kind == heredocSite && (c.probed > maxProbedForShifts || !c.looksLikeShift(at)):
		c.guessHeredoc(at)
	case kind == continuationSite && !c.touchesOperator(at):
		// The parser can deal with it.
	default:
		return false
	}
	c.guessed = true
	return true
}

// resolveSite deals with the site at which the parser has stopped.
func (c *chunk) resolveSite() {
	at := c.scanned
	changed := false
	switch c.siteAt(at) {
	case aliasSite:
		changed = c.resolveAlias(at)
	case heredocSite:
		changed = c.resolveHeredoc(at)
	case continuationSite:
		changed = c.resolveContinuation(at)
	case quoteSite:
		changed = c.resolveQuote(at)
	case braceSite:
		changed = c.resolveBrace(at)
	}
	if !changed {
		c.scanned = at + 1
	}
}

// maySplitToken reports whether a backslash is a continuation that has no blank before it.
// The parser knows of continuations between tokens and in plain words, but not in operators and expansions.
func (c *chunk) maySplitToken(at int) bool {
	if at == 0 || !c.has(at, "\\\n") || c.kind == Document {
		return false
	}
	if before := c.text[at-1]; isBlank(before) || before == '\n' {
		return false
	}
	backslashes := at - len(bytes.TrimRight(c.text[:at], `\`))
	return backslashes%2 == 0
}

// touchesOperator reports whether a continuation joins characters that may be part of an operator.
func (c *chunk) touchesOperator(at int) bool {
	next := string(c.text[at+2 : c.lineEnd(min(at+2, len(c.text)))])
	if next == "" && c.input != nil {
		next = c.input.peek()
	}
	if next == "" {
		return false
	}
	before, after := c.text[at-1], next[0]
	pair := string([]byte{before, after})
	switch {
	case before == '$', c.mayBeInOperand(at), pair == "))", pair == "<-", next == "\\\n":
		return true
	case after == '(':
		return isOneOf(before, "(<>=?*+@!")
	case after == '<' || after == '>':
		return isNameByte(before) || slices.Contains(operators, pair)
	}
	return slices.Contains(operators, pair)
}

// resolveContinuation joins two lines, unless the backslash is in single quotes or a comment.
func (c *chunk) resolveContinuation(at int) bool {
	// A backquote and a parenthesis are an error in code, but mean nothing in single quotes or in a comment.
	if fail := c.probe(at, "`)"); fail == nil || fail.incomplete {
		return false
	}
	if at+2 == len(c.text) {
		c.readLine()
	}
	c.apply(replacing(at, at+2, ""))
	// The word or operator that has been joined may be a site.
	start := at - 1
	for start > 0 && (!isMeta(c.text[start-1]) || c.text[start-1] == '<') {
		start--
	}
	c.scanned = start
	return true
}

// mayBeInOperand reports whether a ${ is open before an offset on its line, and no backslash comes right before it.
func (c *chunk) mayBeInOperand(at int) bool {
	line := c.text[c.lineStart(at):at]
	return bytes.Count(line, []byte("${")) > bytes.Count(line, []byte("}")) && c.text[at-1] != '\\'
}

// resolveQuote masks the single quote in "${name+it's}", which quotes nothing in POSIX mode.
func (c *chunk) resolveQuote(at int) bool {
	if c.probe(at, "").says("quote `'`") {
		return false
	}
	quoted := c.kind == Document
	inOperand := false
	for _, n := range c.unclosedAt(at) {
		switch n := n.(type) {
		case *syntax.DblQuoted:
			quoted = true
			inOperand = false
		case *syntax.ParamExp:
			inOperand = n.Exp != nil && strings.ContainsAny(n.Exp.Op.String(), "-=?+")
			quoted = quoted && inOperand
		default:
			quoted = false
		}
	}
	if !quoted || !inOperand {
		return false
	}
	c.apply(replacing(at, at+1, mask("'")))
	return true
}

// mayStartCommands reports whether a brace is that of `${ commands;}` or `${|commands;}`, which other shells have.
func (c *chunk) mayStartCommands(at int) bool {
	return at > 0 && c.text[at-1] == '$' && at+1 < len(c.text) && isOneOf(c.text[at+1], " \t\n|")
}

// resolveBrace defers `${ word}`, which is a bad substitution to bash 5.2.
func (c *chunk) resolveBrace(at int) bool {
	if fail := c.probe(at, "{}"); !fail.says("invalid parameter name") || fail.offset != at+1 {
		return false
	}
	for {
		rest := string(c.text[at:])
		if end := Closing(rest, 0); end > 0 {
			c.apply(replacing(at+1, at+end, badSubstitution+mask(rest[1:end])))
			return true
		}
		gotLine := c.readLineIfAllowed()
		if !gotLine {
			return false
		}
	}
}
