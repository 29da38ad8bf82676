package completion

import (
	"slices"
	"strings"

	"copsh/internal/sys/cmdline"
	"copsh/interp/compspec"
)

// earlierWords returns the words of the command before the one that is being typed. Redirections are left out.
func (p place) earlierWords() (words []span) {
	before := p
	before.line = p.line[:p.wordStart]
	spans, _ := before.splitWords("")
	isTarget := false
	for _, s := range spans {
		word := p.line[s.from:s.to]
		if !isRedirection(word) && !isTarget {
			words = append(words, s)
		}
		isTarget = isRedirection(word) && strings.TrimRight(word, "<>|") != word
	}
	return words
}

// words returns the words of the command without their quotes, from its name to the one that is being typed, which may
// be empty.
func (p place) words() (words []string) {
	for _, s := range p.earlierWords() {
		words = append(words, compspec.Unquote(p.line[s.from:s.to]))
	}
	return append(words, compspec.Unquote(p.typed()))
}

// innerCommand returns the place in the command that this one runs or looks up, as `sudo -u me git` and `which git`
// do. It reports false if the cursor is in no such command.
func (p place) innerCommand() (place, bool) {
	command := cmdline.Command{Args: p.words()}
	last := len(command.Args) - 1
	wrapped, isWrapper := command.Unwrap()
	start := wrapped.Start
	switch {
	case isWrapper:
		p.assignments = slices.Concat(p.assignments, wrapped.Assignments)
	case last == 0 || strings.HasPrefix(command.Args[last], "-"):
		return p, false
	case command.Is("which", "type", "command"):
		start = last
	case command.Args[0] == "-p": // after the keyword time
		start = 1
	default:
		return p, false
	}
	if start == last {
		p.commandStart = p.wordStart
	} else {
		p.commandStart = p.earlierWords()[start].from
	}
	return p, true
}

// innermostCommand returns the place behind all wrappers.
func (p place) innermostCommand() place {
	if inner, ok := p.innerCommand(); ok {
		return inner.innermostCommand()
	}
	return p
}

// isCommandName reports whether the word that is being typed is the first of its command.
func (p place) isCommandName() bool { return len(p.earlierWords()) == 0 }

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
		case previous == blankChar && strings.HasPrefix(p.line[from:], lineContinuation):
			end++
			kind = blankChar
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
