package parse

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// Error is a syntax error, in bash's words.
type Error struct {
	Line    int
	Message string
	// Detail is a second message, such as the offending line. An interactive shell leaves it out.
	Detail   string
	Warnings []Warning
	// Incomplete is set when more input could have completed the command.
	Incomplete bool
	// InList is set for an error inside the parentheses of a=(...). A script skips that command line and goes on.
	InList bool
	// InSubstitution is set for an unexpected token in $( ).
	InSubstitution bool

	limit bool // the command has met a limit of copsh's own
}

func (e *Error) Error() string { return e.Message }

// diagnose puts a failure in bash's words.
func (c *chunk) diagnose(f *failure) *Error {
	f.offset = min(f.offset, len(c.text))
	err := f.bashError
	if err == nil {
		err = c.describe(f)
	}
	err.Warnings = c.warnings
	err.Incomplete = f.incomplete && c.outOfInput
	return err
}

// roughError returns an approximate error for a failure. Unlike describe, it does not parse the text again.
func (c *chunk) roughError(f *failure) *Error {
	if f.incomplete {
		return &Error{Line: c.lastLine() + 1, Message: "syntax error: unexpected end of file"}
	}
	return c.unexpected(c.tokenAt(f.offset))
}

func (c *chunk) unexpected(t token) *Error {
	message := fmt.Sprintf("syntax error near unexpected token `%s'", t)
	return &Error{Line: c.lineAt(t.at), Message: message, Detail: "`" + c.lineOfText(t.at) + "'"}
}

// describe finds the token or the open construct that bash would name for a failure.
func (c *chunk) describe(f *failure) *Error {
	if f.says("nesting is deeper") {
		return &Error{Line: c.lineAt(f.offset), Message: "syntax error: " + f.message, limit: true}
	}
	if err := c.describeUnclosed(f); err != nil {
		return err
	}
	if err := c.describeArithmeticLoop(f); err != nil {
		return err
	}
	culprit := c.withDescriptor(c.culprit(f))
	var innermost syntax.Node
	unclosedNodes := c.unclosedAt(culprit.at)
	if len(unclosedNodes) > 0 {
		innermost = unclosedNodes[len(unclosedNodes)-1]
	}
	_, inCondition := innermost.(*syntax.TestClause)
	aboutCondition := f.says("test operator") || f.says("`[[`") || f.says("complex expr")
	groupLeftOpen := f.says("`(` with") && culprit.text == "]]"
	switch {
	case inCondition || aboutCondition || groupLeftOpen:
		return c.describeCondition(f, culprit)
	case culprit.text != "":
		err := c.unexpected(culprit)
		_, err.InList = innermost.(*syntax.ArrayExpr)
		err.InSubstitution = c.inSubstitution(culprit.at)
		return err
	case c.inSubstitution(len(c.text)):
		return &Error{Line: c.lastLine() + 1, Message: unclosed(")")}
	}
	return &Error{Line: c.lastLine() + 1, Message: "syntax error: unexpected end of file"}
}

// lineOfText returns the line that holds an offset, or the text of the alias that does.
func (c *chunk) lineOfText(at int) string {
	at = min(at, len(c.text))
	for _, a := range slices.Backward(c.aliases) {
		if a.start <= at && at < a.end {
			return c.opts.Aliases[a.name]
		}
	}
	if c.input == nil {
		return strings.TrimSuffix(Unmask(string(c.text[c.lineStart(at):c.lineEnd(at)])), "\n")
	}
	lines := bytes.Split(c.source, []byte("\n"))
	index := max(c.lineAt(at)-c.line, 0)
	return string(lines[min(index, len(lines)-1)])
}

func unclosed(closer string) string {
	return "unexpected EOF while looking for matching `" + closer + "'"
}

// describeUnclosed handles a quotation or an expansion that the input ends in. Bash names the line where it starts.
func (c *chunk) describeUnclosed(f *failure) *Error {
	if f.says("closing quote") {
		quote := strings.TrimPrefix(string(c.text[f.offset:min(f.offset+2, len(c.text))]), "$")
		return &Error{Line: c.lineAt(f.offset), Message: unclosed(quote[:min(len(quote), 1)])}
	}
	text := string(c.text)
	for i := min(f.offset+1, len(text)-1); i >= max(f.offset-maxLookBack, 0); i-- {
		if !opensConstruct(text, i, f) || Closing(text, i) >= 0 || c.inCommentOrSingleQuotes(i) {
			continue
		}
		closer := string(closerOf(text[i]))
		if quote := unclosedQuote(text[i:]); quote != "" {
			closer = quote
		}
		inList := text[i] == '(' && i > 0 && text[i-1] == '='
		return &Error{Line: c.lineAt(i), Message: unclosed(closer), InList: inList}
	}
	return nil
}

// opensConstruct reports whether text[i] is a bracket that bash reads on from until it finds the partner:
// that of arithmetic, a list, an extended pattern, a subscript or a ${...}.
func opensConstruct(text string, i int, f *failure) bool {
	if strings.HasPrefix(text[i:], "((") {
		return true
	}
	if i == 0 {
		return false
	}
	before := text[i-1]
	switch text[i] {
	case '(':
		return f.incomplete && isOneOf(before, "="+groupOperators)
	case '[':
		return before == '$' || isNameByte(before) && f.says("[")
	case '{':
		return before == '$'
	}
	return false
}

// inCommentOrSingleQuotes tests for a comment by appending "`)", which is an error anywhere else.
func (c *chunk) inCommentOrSingleQuotes(at int) bool {
	return c.probe(at, "`)") == nil || c.probe(at, "").says("quote `'`")
}

// unclosedQuote returns the first quote in s that is not closed, or "".
func unclosedQuote(s string) string {
	for i := 0; i < len(s); {
		next := skipElement(s, i, 0)
		if next < 0 && s[i] != '$' {
			return s[i : i+1]
		}
		i = max(next, i+1)
	}
	return ""
}

// describeArithmeticLoop handles a `for (( ))` that does not have three parts.
func (c *chunk) describeArithmeticLoop(f *failure) *Error {
	text := string(c.text)
	open := strings.LastIndex(text[:min(f.offset+2, len(text))], "((")
	if open < 0 || !strings.HasSuffix(strings.TrimRight(text[:open], " \t"), "for") {
		return nil
	}
	end := Closing(text, open) + 1
	if end <= f.offset || end < open+len("(())") {
		return nil
	}
	err := &Error{Line: c.lineAt(open), Detail: "syntax error: `" + Unmask(text[open:end]) + "'"}
	parts := len(Split(text[open+2:end-2], ';'))
	switch {
	case parts < 3:
		err.Message = "syntax error: arithmetic expression required"
	case parts > 3:
		err.Message = "syntax error: `;' unexpected"
	default:
		return nil
	}
	return err
}

// describeCondition handles an error in [[ ]], for which bash has a parser with messages of its own.
func (c *chunk) describeCondition(f *failure, culprit token) *Error {
	err := &Error{Line: c.lineAt(culprit.at)}
	// Bash names the token in its message, unless it is an ordinary word.
	quotesToken := culprit.isOperator() || culprit.text == "]]" || culprit.text == ""
	words := strings.Fields(string(c.text[c.lineStart(culprit.at):culprit.at]))
	afterOneWord := len(words) > 1 && slices.Contains([]string{"[[", "!", "(", "&&", "||"}, words[len(words)-2])
	operator := c.tokenAt(f.offset)
	missingOperand := f.says("must be followed by a word")
	if bare, ok := c.operatorBeforeBrackets(culprit.at); ok {
		operator = bare
		culprit = token{at: bare.at, text: "]]"}
		missingOperand = true
		err.Line = c.lineAt(bare.at)
	}
	switch {
	case missingOperand:
		arity := "binary"
		if len(operator.text) == 2 && operator.text[0] == '-' {
			arity = "unary"
		}
		err.Message = fmt.Sprintf("unexpected argument `%s' to conditional %s operator", culprit, arity)
	case f.says("must be followed by an expression"):
		err.Message = fmt.Sprintf("unexpected token `%s' in conditional command", culprit)
	case f.says("matching `(`"):
		err.Message = fmt.Sprintf("unexpected token `%s', expected `)'", culprit)
	case culprit.text == "":
		err.Line = c.lineAt(f.offset)
		err.Message = "unexpected EOF while looking for `]]'"
	case afterOneWord && f.says("test operator") && quotesToken:
		err.Message = fmt.Sprintf("unexpected token `%s', conditional binary operator expected", culprit)
	case afterOneWord && f.says("test operator"):
		err.Message = "conditional binary operator expected"
	case quotesToken:
		err.Message = fmt.Sprintf("syntax error in conditional expression: unexpected token `%s'", culprit)
	default:
		err.Message = "syntax error in conditional expression"
	}
	return err
}

// operatorBeforeBrackets finds an operator that lacks its operand, such as the -f of `[[ -f ]]`, in the last condition
// before limit. The parser takes the ]] for the operand, and so only fails further on.
func (c *chunk) operatorBeforeBrackets(limit int) (operator token, found bool) {
	start := bytes.LastIndex(c.text[:limit], []byte("[[ "))
	for t := c.tokenAt(max(start, 0)); t.text != "" && t.at < limit; t = c.tokenAt(t.at + len(t.text)) {
		if t.text == "]]" {
			return operator, operator.text != "" && isOneOf(operator.text[0], "-=!<>")
		}
		operator = t
	}
	return token{}, false
}
