package parse

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// Bash reads a here-document as plain lines, and only looks at the expansions in them when the command runs. The
// parser reads the expansions at once, and disagrees with bash about where some of them end. So here-documents are
// hidden from it: the operator and the delimiter become an input redirection from a masked word, and each line of the
// body becomes a comment. With T for the tag, a private-use character that ties the body to its operator:
//
//	cat <<EOF        cat <T(masked "<EOF")
//	hello $x         #Thello $x
//	EOF              #T(endMark)EOF
//
// [Unmask] gives back the original.
const (
	firstTag = 0x10FF40
	tagCount = 64 // they are used in turn
	tagSize  = 4  // in bytes
	// tagPrefix is how the UTF-8 of every tag starts.
	tagPrefix = "\xf4\x8f\xbd"
	// bodyPrefix starts each hidden line of a body.
	bodyPrefix = "#" + tagPrefix
	// endMark follows the tag on the line of the delimiter.
	endMark = "\U0010FF02"
)

// Heredoc is a here-document.
type Heredoc struct {
	Delimiter string // without its quotes
	Quoted    bool   // the body is not expanded
	Body      string // without the tabs that <<- strips, and without continuations unless it is Quoted

	word      string // the delimiter as it is written
	stripTabs bool
}

// newHeredoc reads an operator and its delimiter.
func newHeredoc(source string) Heredoc {
	word, stripTabs := strings.CutPrefix(strings.TrimPrefix(source, "<<"), "-")
	word = strings.TrimLeft(word, " \t")
	return Heredoc{Delimiter: removeQuotes(word), Quoted: isQuoted(word), word: word, stripTabs: stripTabs}
}

// isQuoted reports whether a word has a quote or a backslash outside its expansions.
func isQuoted(word string) bool {
	for i := 0; i >= 0 && i < len(word); i = skipElement(word, i, 0) {
		if isOneOf(word[i], `'"\`) || strings.HasPrefix(word[i:], "$'") {
			return true
		}
	}
	return false
}

// removeQuotes removes the quotes of a word, and expands nothing.
func removeQuotes(word string) string {
	if !isQuoted(word) {
		return word
	}
	var out strings.Builder
	var quote byte
	for i := 0; i < len(word); i++ {
		b := word[i]
		var next byte
		if i+1 < len(word) {
			next = word[i+1]
		}
		isEscapable := quote == 0 || quote == '"' && isOneOf(next, "$`\"\\")
		switch {
		case b == quote:
			quote = 0
		case quote == 0 && (b == '\'' || b == '"'):
			quote = b
		case quote == 0 && b == '$' && (next == '\'' || next == '"'):
			// The dollar sign is part of the quote.
		case b == '\\' && next != 0 && isEscapable:
			out.WriteByte(next)
			i++
		default:
			out.WriteByte(b)
		}
	}
	return out.String()
}

// continues reports whether a line of the body goes on in the next.
func (h *Heredoc) continues(line string) bool {
	text, ended := strings.CutSuffix(line, "\n")
	backslashes := len(text) - len(strings.TrimRight(text, `\`))
	return ended && !h.Quoted && backslashes%2 == 1
}

func (h *Heredoc) withoutTabs(line string) string {
	if h.stripTabs {
		return strings.TrimLeft(line, "\t")
	}
	return line
}

// Heredoc returns the here-document of a redirection.
func (u *Unit) Heredoc(r *syntax.Redirect) Heredoc {
	h := newHeredoc("<" + u.SourceOf(r.Word))
	start, end, _ := u.heredocLines(r)
	var body strings.Builder
	joined := "" // the lines so far that end in a continuation
	for line := range strings.Lines(u.Text[start:end]) {
		line = line[len("#")+tagSize:]
		if h.continues(line) {
			joined += strings.TrimSuffix(line, "\\\n")
			continue
		}
		body.WriteString(h.withoutTabs(joined + line))
		joined = ""
	}
	h.Body = Unmask(body.String() + h.withoutTabs(joined))
	if h.Body != "" && !strings.HasSuffix(h.Body, "\n") {
		h.Body += "\n"
	}
	return h
}

// heredocLines returns where the hidden lines of a body start and end in the text, and whether the line of the
// delimiter comes next. It does not if the input has ended first.
func (u *Unit) heredocLines(r *syntax.Redirect) (start, end int, closed bool) {
	prefix := "#" + r.Word.Lit()[:tagSize]
	start = endOffset(r.Word)
	start += strings.Index(u.Text[start:], "\n"+prefix) + 1
	end = start
	for line := range strings.Lines(u.Text[start:]) {
		rest, inBody := strings.CutPrefix(line, prefix)
		if !inBody {
			break
		}
		if strings.HasPrefix(rest, endMark) {
			return start, end, true
		}
		end += len(line)
	}
	return start, end, false
}

// restoreHeredoc gives a redirection that stands for a here-document its operator back.
func restoreHeredoc(r *syntax.Redirect) {
	lit, ok := r.Word.Parts[0].(*syntax.Lit)
	if !ok || r.Op != syntax.RdrIn || !strings.HasPrefix(lit.Value, tagPrefix) {
		return
	}
	r.Op = syntax.Hdoc
	if strings.HasPrefix(Unmask(lit.Value), "<-") {
		r.Op = syntax.DashHdoc
	}
}
