package arith

import (
	"strings"

	"copsh/interp/parse"
)

const blanks = " \t\n"

// kind is the class of a token.
type kind uint8

const (
	end kind = iota // the end of the text, or anything after an error
	number
	variable // a name, with its subscript if it has one
	hole
	operator
	assignOperator // =, += and so on
	prefix         // ++ or -- before a name
	postfix        // ++ or -- after a name
)

type token struct {
	kind  kind
	text  string
	value int64 // of a number
}

// scanner holds one token of an expression. After an error it gives only the end.
type scanner struct {
	source string
	token
	// start is where the token begins, and next where it ends. At the end of the text start stays at the last
	// token, which is the one that bash's messages name.
	start, next int
	// subscriptEnd finds the bracket that closes the one at text[open], or gives -1.
	subscriptEnd func(text string, open int) int
	err          *Error
}

// errorHere returns an error that names the current token.
func (s *scanner) errorHere(message string) *Error {
	return &Error{Text: s.source, Message: message, Token: s.source[s.start:]}
}

// fail keeps the first error, and gives up the rest of the text.
func (s *scanner) fail(message string) {
	if s.err == nil {
		s.err = s.errorHere(message)
	}
	s.token = token{}
	s.next = len(s.source)
}

// isAt reports whether the current token is an operator.
func (s *scanner) isAt(op string) bool { return s.kind == operator && s.text == op }

// expect moves past an operator, or fails with a message if the current token is another.
func (s *scanner) expect(op, message string) {
	if s.isAt(op) {
		s.advance()
	} else {
		s.fail(message)
	}
}

// advance makes the next token the current one.
func (s *scanner) advance() {
	rest := strings.TrimLeft(s.source[s.next:], blanks)
	if rest == "" {
		s.token = token{}
		return
	}
	s.start = len(s.source) - len(rest)
	next, problem := s.read(rest)
	s.token = next
	s.next = s.start + len(next.text)
	if problem == "" {
		return
	}
	if next.kind == number {
		// bash shows the text only as far as a bad number.
		s.source = s.source[:s.next]
	}
	s.fail(problem)
}

// read returns the token that rest starts with, and what is wrong with it.
func (s *scanner) read(rest string) (next token, problem string) {
	n := parse.NameLen(rest)
	switch {
	case n > 0 && strings.HasPrefix(rest[n:], "["):
		n = s.subscriptEnd(rest, n) + 1
		if n == 0 {
			return token{}, "bad array subscript"
		}
		return token{kind: variable, text: rest[:n]}, ""
	case n > 0:
		return token{kind: variable, text: rest[:n]}, ""
	case '0' <= rest[0] && rest[0] <= '9':
		after := strings.TrimLeft(rest, digits+"#")
		text := rest[:len(rest)-len(after)]
		value, problem := parseNumber(text)
		return token{kind: number, text: text, value: value}, problem
	case strings.HasPrefix(rest, Hole):
		return token{kind: hole, text: Hole}, ""
	}
	return s.readOperator(rest)
}

// readOperator is read for anything but an operand. The current token is still the one before it.
func (s *scanner) readOperator(rest string) (next token, problem string) {
	two := rest[:min(len(rest), 2)]
	switch two {
	case "++", "--":
		// Without a name next to them, as in 1++2, these are two separate operators.
		if s.kind == variable {
			return token{kind: postfix, text: two}, ""
		}
		if parse.NameLen(strings.TrimLeft(rest[2:], blanks)) > 0 {
			return token{kind: prefix, text: two}, ""
		}
	case "<<", ">>":
		if strings.HasPrefix(rest[2:], "=") {
			return token{kind: assignOperator, text: rest[:3]}, ""
		}
		return token{kind: operator, text: two}, ""
	case "==", "!=", "<=", ">=", "&&", "||", "**":
		return token{kind: operator, text: two}, ""
	case "*=", "/=", "%=", "+=", "-=", "&=", "^=", "|=":
		return token{kind: assignOperator, text: two}, ""
	}
	switch {
	case rest[0] == '=':
		return token{kind: assignOperator, text: "="}, ""
	case strings.IndexByte("<>+-*/%!()&|^~?:,", rest[0]) >= 0:
		return token{kind: operator, text: rest[:1]}, ""
	case s.kind == number || s.kind == variable || s.kind == hole:
		return token{}, "syntax error: invalid arithmetic operator"
	}
	return token{}, operandExpected
}
