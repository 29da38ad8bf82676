package completion

import (
	"slices"
	"strings"

	"copsh/interp"
	"copsh/interp/compspec"
)

// place says where in a line the cursor stands. Its positions are byte offsets.
type place struct {
	line   string
	cursor int

	commandStart int  // where the name of the command starts, after any assignments and redirections
	wordStart    int  // where the word that ends at the cursor starts
	quote        byte // the quote that is still open, or 0
	redirected   bool // the word follows < or >
	inArray      bool // the word is an element of name=(...)

	assignments []string // those before the command, without their quotes
}

const lineContinuation = "\\\n"

// commandKeywords are the reserved words after which a command's name still follows.
var commandKeywords = []string{"if", "then", "else", "elif", "while", "until", "do", "!", "{", "time", "coproc"}

func isBlank(r rune) bool           { return r == ' ' || r == '\t' }
func isQuote(c byte) bool           { return c == '\'' || c == '"' }
func separatesCommands(c byte) bool { return strings.IndexByte("\n;&|`)", c) >= 0 }

// locate finds the word at the cursor, and the command that it belongs to. A line that is being typed seldom parses,
// so this only follows quotes and operators.
func locate(line string, cursor int) place {
	p := place{line: line, cursor: cursor}
	var outer []place // the place outside each open parenthesis
	for i := 0; i < cursor; i++ {
		c := line[i]
		switch {
		case c == p.quote:
			p.quote = 0
		case p.quote == '\'':
			continue
		case i == p.wordStart && strings.HasPrefix(line[i:cursor], lineContinuation):
			i++
			p.skipTo(i + 1)
		case c == '\\':
			i++
		case c == '(' && (p.quote == 0 || line[i-1] == '$'):
			outer = append(outer, p)
			p.startCommand(i + 1)
			p.inArray = strings.HasSuffix(line[:i], "=")
		case p.quote != 0:
			continue
		case c == ')' && len(outer) > 0:
			p = outer[len(outer)-1]
			outer = outer[:len(outer)-1]
		default:
			p.passUnquoted(i)
		}
	}
	return p
}

func (p *place) startCommand(at int) {
	p.commandStart = at
	p.wordStart = at
	p.quote = 0
	p.redirected = false
	p.assignments = nil
}

// skipTo passes over text that stands where a word could start, and is none.
func (p *place) skipTo(at int) {
	if p.commandStart == p.wordStart {
		p.commandStart = at
	}
	p.wordStart = at
}

// passUnquoted takes account of the unquoted character at an offset.
func (p *place) passUnquoted(at int) {
	c := p.line[at]
	extendsRedirection := p.redirected && p.wordStart == at && (c == '&' || c == '|') // as in >& and >|
	switch {
	case isQuote(c):
		p.quote = c
	case c == '<' || c == '>' || extendsRedirection:
		p.wordStart = at + 1
		p.redirected = true
	case separatesCommands(c) && !strings.HasPrefix(p.line[at:], "&>"):
		p.startCommand(at + 1)
	case isBlank(rune(c)):
		p.endWord(at)
	}
}

// endWord ends the word before the blank at an offset. That word may be empty.
func (p *place) endWord(at int) {
	word := p.line[p.wordStart:at]
	isFirst := p.wordStart == p.commandStart
	switch {
	case word == "" || isFirst && slices.Contains(commandKeywords, word):
		p.skipTo(at + 1)
	case isFirst && isAssignment(word):
		p.assignments = append(slices.Clip(p.assignments), compspec.Unquote(word))
		p.skipTo(at + 1)
	case p.redirected && isRedirection(p.line[p.commandStart:]):
		p.commandStart = at + 1
	}
	p.wordStart = at + 1
	if word != "" {
		p.redirected = false
	}
}

// isRedirection reports whether a text starts with an operator such as < or 2>&.
func isRedirection(text string) bool {
	return strings.IndexAny(strings.TrimLeft(text, "0123456789&"), "<>") == 0
}

func isAssignment(word string) bool {
	name, _, found := strings.Cut(word, "=")
	return found && interp.IsName(strings.TrimSuffix(name, "+"))
}

// typed returns the word up to the cursor, with its quotes.
func (p place) typed() string { return p.line[p.wordStart:p.cursor] }
