package completion

import (
	"slices"
	"strings"

	"copsh/interp"
	"copsh/interp/compspec"
)

// place is where the cursor stands. A line that is being typed seldom parses, so this goes by quotes and operators.
type place struct {
	line   string
	cursor int

	command    int  // where the name of the command starts, after any assignments
	word       int  // where the word that ends at the cursor starts
	quote      byte // the quote that is still open, or 0
	redirected bool // the word follows < or >
}

// beforeCommand are the reserved words after which a command's name still follows.
var beforeCommand = strings.Fields("if then else elif while until do ! { time coproc")

func locate(line string, cursor int) place {
	p := place{line: line, cursor: cursor}
	var outer []place // outside each open substitution
	for i := 0; i < cursor; i++ {
		switch c := line[i]; {
		case c == p.quote:
			p.quote = 0
		case p.quote == '\'':
		case c == '\\':
			i++
		case c == '(' && (p.quote == 0 || line[i-1] == '$'):
			outer = append(outer, p)
			p.command, p.word, p.quote, p.redirected = i+1, i+1, 0, false
		case p.quote != 0:
		case c == '\'' || c == '"':
			p.quote = c
		case c == ')' && len(outer) > 0:
			p, outer = outer[len(outer)-1], outer[:len(outer)-1]
		case c == '<' || c == '>' || p.redirected && p.word == i && (c == '&' || c == '|'):
			p.word, p.redirected = i+1, true
		case strings.IndexByte("\n;&|`)", c) >= 0 && !strings.HasPrefix(line[i:], "&>"):
			p.command, p.word, p.redirected = i+1, i+1, false
		case c == ' ' || c == '\t':
			ended := line[p.word:i]
			if p.word == p.command && (ended == "" || isAssignment(ended) || slices.Contains(beforeCommand, ended)) {
				p.command = i + 1
			}
			p.word, p.redirected = i+1, p.redirected && ended == ""
		}
	}
	return p
}

func isAssignment(word string) bool {
	name, _, found := strings.Cut(word, "=")
	return found && interp.IsName(strings.TrimSuffix(name, "+"))
}

func (p place) typed() string { return p.line[p.word:p.cursor] }

// span is a part of the line.
type span struct{ from, to int }

// split divides the command as bash does for a completion function: at blanks, and around each run of the
// other characters in breaks. It ends at the first operator after the cursor.
func (p place) split(breaks string) (words []span, end int) {
	var quote byte
	const none, ordinary, breaking = 0, 1, 2
	last := none
	for end = p.command; end < len(p.line); end++ {
		c, from, kind := p.line[end], end, ordinary
		switch {
		case c == quote:
			quote = 0
		case c == '\\' && quote != '\'':
			end = min(end+1, len(p.line)-1)
		case quote != 0:
		case c == '\'' || c == '"':
			quote = c
		case end >= p.cursor && strings.IndexByte("\n;&|`)", c) >= 0:
			return words, end
		case c == ' ' || c == '\t':
			kind = none
		case strings.IndexByte(breaks, c) >= 0:
			kind = breaking
		}
		if kind != none && kind != last {
			words = append(words, span{from: from})
		}
		if last = kind; kind != none {
			words[len(words)-1].to = end + 1
		}
	}
	return words, end
}

// request describes the command to a specification. start is where the text that a completion replaces begins.
func (p place) request(breaks string) (r compspec.Request, start int) {
	words, end := p.split(breaks)
	r.Index = slices.IndexFunc(words, func(w span) bool { return w.to >= p.cursor })
	if r.Index < 0 {
		r.Index = len(words)
	}
	if r.Index == len(words) || words[r.Index].from > p.cursor {
		words = slices.Insert(words, r.Index, span{p.cursor, p.cursor})
	}
	for _, w := range words {
		r.Words = append(r.Words, p.line[w.from:w.to])
	}
	start = words[r.Index].from
	if start < p.cursor && strings.IndexByte(breaks, p.line[start]) >= 0 && strings.IndexByte(`"'`, p.line[start]) < 0 {
		start = p.cursor
	}
	r.Line, r.Point = p.line[p.command:end], p.cursor-p.command
	r.Command, r.Previous = r.Words[0], r.Words[max(r.Index-1, 0)]
	r.Word, r.Plain = p.line[start:p.cursor], compspec.Unquote(p.line[start:p.cursor])
	if p.quote != 0 {
		r.Word = strings.TrimPrefix(r.Word, string(p.quote))
	}
	return r, start
}
