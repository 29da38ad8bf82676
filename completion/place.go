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

	commandStart int  // where the name of the command starts, after any assignments
	wordStart    int  // where the word that ends at the cursor starts
	quote        byte // the quote that is still open, or 0
	redirected   bool // the word follows < or >
}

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
		case c == '\\':
			i++
		case c == '(' && (p.quote == 0 || line[i-1] == '$'):
			outer = append(outer, p)
			p.startCommand(i + 1)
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
	commandFollows := word == "" || isAssignment(word) || slices.Contains(commandKeywords, word)
	if p.wordStart == p.commandStart && commandFollows {
		p.commandStart = at + 1
	}
	p.wordStart = at + 1
	if word != "" {
		p.redirected = false
	}
}

func isAssignment(word string) bool {
	name, _, found := strings.Cut(word, "=")
	return found && interp.IsName(strings.TrimSuffix(name, "+"))
}

// typed returns the word up to the cursor, with its quotes.
func (p place) typed() string { return p.line[p.wordStart:p.cursor] }

// words returns the words of the command without their quotes, from its name to the one that is being typed, which may
// be empty. Redirections are left out.
func (p place) words() []string {
	before := p
	before.line = p.line[:p.wordStart]
	spans, _ := before.splitWords("")
	var words []string
	isTarget := false
	for _, s := range spans {
		word := p.line[s.from:s.to]
		redirects := strings.IndexAny(strings.TrimLeft(word, "0123456789&"), "<>") == 0
		if !redirects && !isTarget {
			words = append(words, compspec.Unquote(word))
		}
		isTarget = redirects && strings.TrimRight(word, "<>|") != word
	}
	return append(words, compspec.Unquote(p.typed()))
}

// span is a part of the line.
type span struct{ from, to int }

// charKind is the part that a character plays when a command is split into $COMP_WORDS.
type charKind int

const (
	blankChar charKind = iota
	wordChar
	breakChar // one of $COMP_WORDBREAKS
)

// splitWords divides the command as bash does for a completion function: at blanks, and around each run of the other
// characters in breaks. So `scp --a=b` usually has the words scp, --a, = and b. The command ends at the first
// operator after the cursor.
func (p place) splitWords(breaks string) (words []span, end int) {
	var quote byte
	previous := blankChar
	for end = p.commandStart; end < len(p.line); end++ {
		from := end
		c := p.line[from]
		kind := wordChar
		switch {
		case c == '\\' && quote != '\'':
			end = min(end+1, len(p.line)-1)
		case quote != 0:
			if c == quote {
				quote = 0
			}
		case isQuote(c):
			quote = c
		case end >= p.cursor && separatesCommands(c):
			return words, end
		case isBlank(rune(c)):
			kind = blankChar
		case strings.IndexByte(breaks, c) >= 0:
			kind = breakChar
		}
		if kind != blankChar {
			if kind != previous {
				words = append(words, span{from: from})
			}
			words[len(words)-1].to = end + 1
		}
		previous = kind
	}
	return words, end
}

// request describes the command to a specification, which sees it as $COMP_WORDS and the like.
// start is where the text that a completion replaces begins.
func (p place) request(breaks string) (request compspec.Request, start int) {
	spans, end := p.splitWords(breaks)
	index := slices.IndexFunc(spans, func(s span) bool { return s.to >= p.cursor })
	if index < 0 {
		index = len(spans)
	}
	// A cursor that touches no word is in an empty one.
	if index == len(spans) || spans[index].from > p.cursor {
		spans = slices.Insert(spans, index, span{from: p.cursor, to: p.cursor})
	}
	var words []string
	for _, s := range spans {
		words = append(words, p.line[s.from:s.to])
	}

	// After --a= the current word is the =, but a completion goes after it and not in its place.
	start = spans[index].from
	if start < p.cursor && strings.IndexByte(breaks, p.line[start]) >= 0 && !isQuote(p.line[start]) {
		start = p.cursor
	}
	typed := p.line[start:p.cursor]
	request = compspec.Request{
		Line:     p.line[p.commandStart:end],
		Point:    p.cursor - p.commandStart,
		Words:    words,
		Index:    index,
		Command:  words[0],
		Previous: words[max(index-1, 0)],
		Word:     typed,
		Plain:    compspec.Unquote(typed),
	}
	if p.quote != 0 {
		request.Word = strings.TrimPrefix(typed, string(p.quote))
	}
	return request, start
}
