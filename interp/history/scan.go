package history

import (
	"regexp"
	"strings"
	"sync"
)

// scanner finds each ! that no quotes hide. It cannot use the parser, since the text is only a command once it has
// been expanded.
type scanner struct {
	mark         byte // the character that starts a reference
	comment      byte // the character that starts a comment
	dollarQuotes bool // see Syntax

	quoted      bool     // between double quotes
	backquoted  bool     // in backquotes that stand between double quotes
	outerQuoted []bool   // the value of quoted outside each open parenthesis
	heredocs    []string // the delimiters of the here-documents that start on the next line
}

// nextMark returns the offset of the next ! that is not hidden, from offset i on, or else the length of the text.
func (s *scanner) nextMark(text string, i int) int {
	for ; i < len(text); i++ {
		switch c := text[i]; {
		case c == s.mark:
			return i
		case c == '\\':
			i++
		case c == '"':
			s.quoted = !s.quoted
		case c == '(' && (!s.quoted || text[i-1] == '$'):
			s.outerQuoted = append(s.outerQuoted, s.quoted)
			s.quoted = false
		case c == '`' && (s.quoted || s.backquoted):
			s.quoted = s.backquoted
			s.backquoted = !s.backquoted
		case !s.quoted:
			i = s.scanUnquoted(text, i)
		}
	}
	return len(text)
}

// scanUnquoted deals with what is only special outside double quotes. It returns the offset of the last byte of
// the construct that starts at text[i].
func (s *scanner) scanUnquoted(text string, i int) int {
	switch c := text[i]; {
	case c == ')' && len(s.outerQuoted) > 0:
		last := len(s.outerQuoted) - 1
		s.quoted = s.outerQuoted[last]
		s.outerQuoted = s.outerQuoted[:last]
	case c == '\'':
		hasEscapes := s.dollarQuotes && i > 0 && text[i-1] == '$'
		return closingQuote(text, i, hasEscapes)
	case c == s.comment && (i == 0 || isOneOf(text[i-1], metaChars)):
		comment, _, _ := strings.Cut(text[i:], "\n")
		return i + len(comment) - 1
	case strings.HasPrefix(text[i:], "<<<"):
		return i + 2
	case strings.HasPrefix(text[i:], "<<"):
		s.heredocs = append(s.heredocs, heredocDelimiter(text[i+2:]))
	case c == '\n':
		return i + s.skipHeredocs(text[i+1:])
	}
	return i
}

// heredocDelimiter returns the word at the start of the text that follows <<, without its quotes.
func heredocDelimiter(text string) string {
	text = strings.TrimLeft(text, "- \t")
	return strings.NewReplacer(`\`, "", `'`, "", `"`, "").Replace(text[:wordLen(text)])
}

// skipHeredocs returns the length of the pending here-documents at the start of a text.
func (s *scanner) skipHeredocs(text string) (size int) {
	for line := range strings.Lines(text) {
		if len(s.heredocs) == 0 {
			break
		}
		size += len(line)
		if strings.Trim(line, "\t\n") == s.heredocs[0] {
			s.heredocs = s.heredocs[1:]
		}
	}
	return size
}

// closingQuote returns the offset of the quote that ends the one at an offset, or the length of the text.
func closingQuote(text string, open int, hasEscapes bool) int {
	i := open + 1
	for ; i < len(text) && text[i] != text[open]; i++ {
		if hasEscapes && text[i] == '\\' {
			i++
		}
	}
	return min(i, len(text))
}

// wordLen returns the length of the word that a text starts with.
func wordLen(text string) int {
	depth := 0
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case c == '\\':
			i++
		case c == '\'' || c == '"' || c == '`':
			i = closingQuote(text, i, c != '\'')
		case isOneOf(c, "$<>!@?+*") && strings.HasPrefix(text[i+1:], "("): // a substitution or an extended pattern
			i++
			depth++
		case c == '(' && depth > 0:
			depth++
		case c == ')' && depth > 0:
			depth--
		case depth == 0 && isOneOf(c, metaChars):
			return i
		}
	}
	return len(text)
}

// operatorPattern matches an operator, with the number of a descriptor before it as in 2>&1.
var operatorPattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(\d*(<<[<-]?|>>|[<>]&\d*-?|>\||[<>])|&&|\|\||;;|&>|[;&|()])`)
})

// Words splits a line as references count its words: quotes stay, and each operator is a word.
func Words(line string) (words []string) {
	for {
		line = strings.TrimLeft(line, " \t\n")
		if line == "" {
			return words
		}
		n := wordLen(line)
		if strings.Trim(line[:n], digits) == "" {
			// An operator comes first, or right after a number.
			n = max(n, len(operatorPattern().FindString(line)))
		}
		words = append(words, line[:n])
		line = line[n:]
	}
}
