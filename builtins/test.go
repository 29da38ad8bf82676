package builtins

import (
	"fmt"
	"strings"

	"copsh/interp"
)

// test, also named [, evaluates a condition. Its status is 0 for true, 1 for false, and 2 for an error.
func test(sh *interp.Shell, args []string) int {
	name := args[0]
	args = args[1:]
	if name == "[" {
		if len(args) == 0 || args[len(args)-1] != "]" {
			sh.Errorf("[: missing `]'")
			return statusUsage
		}
		args = args[:len(args)-1]
	}
	t := tester{sh: sh, bracketed: name == "["}
	result := t.evaluate(args)
	switch {
	case t.err != "":
		sh.Errorf("%s: %s", name, t.err)
		return statusUsage
	case result:
		return 0
	}
	return 1
}

// tester evaluates the arguments of test as it parses them. After an error it goes on with false, and only the first
// error is reported.
type tester struct {
	sh        *interp.Shell
	args      []string // those that the parser has not consumed
	depth     int      // how deeply ! and parentheses are nested
	err       string
	bracketed bool // it is [ and not test
}

const maxTestDepth = 1000

// fail notes an error, ends the parsing, and returns false.
func (t *tester) fail(format string, args ...any) bool {
	if t.err == "" {
		t.err = fmt.Sprintf(format, args...)
	}
	t.args = nil
	return false
}

// evaluate follows POSIX, where the number of arguments decides how up to four of them are read. That is why
// [ "$x" = y ] works even if x is "!" or "(". Anything longer is parsed as an expression.
func (t *tester) evaluate(args []string) bool {
	n := len(args)
	switch {
	case n < 2:
		return n == 1 && args[0] != ""
	case n == 3 && isBinary(args[1]):
		return t.binary(args[0], args[1], args[2])
	case n == 3 && args[1] == "-a":
		return args[0] != "" && args[2] != ""
	case n == 3 && args[1] == "-o":
		return args[0] != "" || args[2] != ""
	case n <= 4 && args[0] == "!":
		return !t.evaluate(args[1:])
	case n == 2 && isUnary(args[0]):
		return t.sh.UnaryTest(args[0][1], args[1])
	case n == 2:
		return t.fail("%s: unary operator expected", args[0])
	case n <= 4 && args[0] == "(" && args[n-1] == ")":
		return t.evaluate(args[1 : n-1])
	case n == 3:
		return t.fail("%s: binary operator expected", args[1])
	}
	t.args = args
	result := t.or()
	if len(t.args) > 0 && strings.HasPrefix(t.args[0], "-") {
		return t.fail("syntax error: `%s' unexpected", t.args[0])
	}
	if len(t.args) > 0 {
		return t.fail("too many arguments")
	}
	return result
}

// nextIs reports whether the next argument is word.
func (t *tester) nextIs(word string) bool { return len(t.args) > 0 && t.args[0] == word }

// skip consumes n arguments.
func (t *tester) skip(n int) { t.args = t.args[n:] }

// or parses expressions joined by -o. As in bash, all of them are evaluated, even once the result is known.
func (t *tester) or() bool {
	result := t.and()
	for t.nextIs("-o") {
		t.skip(1)
		right := t.and()
		result = result || right
	}
	return result
}

// and parses terms joined by -a, which binds more tightly than -o.
func (t *tester) and() bool {
	result := t.term()
	for t.nextIs("-a") {
		t.skip(1)
		right := t.term()
		result = result && right
	}
	return result
}

// term parses a negation, an expression in parentheses, an operator with its operands, or a single word.
func (t *tester) term() bool {
	t.depth++
	defer func() { t.depth-- }()
	args := t.args
	switch {
	case len(args) == 0:
		return t.fail("argument expected")
	case t.depth > maxTestDepth:
		return t.fail("expression nests deeper than %d levels", maxTestDepth)
	case args[0] == "!":
		t.skip(1)
		return !t.term()
	case args[0] == "(":
		t.skip(1)
		return t.parenthesized()
	case len(args) > 2 && isBinary(args[1]):
		t.skip(3)
		return t.binary(args[0], args[1], args[2])
	case len(args) > 1 && args[0] == "-t" && !isInteger(args[1]):
		// The descriptor is optional here, so a word that is no number is left for what follows.
		t.skip(1)
		return false
	case len(args) > 1 && isUnary(args[0]):
		t.skip(2)
		return t.sh.UnaryTest(args[0][1], args[1])
	}
	t.skip(1)
	return args[0] != ""
}

// parenthesized parses what follows an opening parenthesis.
func (t *tester) parenthesized() bool {
	result := t.or()
	switch {
	case t.nextIs(")"):
		t.skip(1)
		return result
	case len(t.args) > 0:
		return t.fail("`)' expected, found %s", t.args[0])
	case t.bracketed:
		return t.fail("`)' expected, found ]")
	}
	return t.fail("`)' expected")
}

func isInteger(s string) bool {
	_, ok := parseInt(s)
	return ok
}

func isUnary(op string) bool {
	return len(op) == 2 && op[0] == '-' && strings.IndexByte(interp.UnaryOperators, op[1]) >= 0
}

func isBinary(op string) bool {
	switch op {
	case "=", "==", "!=", "<", ">", "-eq", "-ne", "-lt", "-le", "-gt", "-ge", "-nt", "-ot", "-ef":
		return true
	}
	return false
}

// binary evaluates a comparison. Unlike [[ ]], it takes no patterns or arithmetic, and < and > ignore the locale.
func (t *tester) binary(a, op, b string) bool {
	switch op {
	case "=", "==":
		return a == b
	case "!=":
		return a != b
	case "<":
		return a < b
	case ">":
		return a > b
	case "-nt", "-ot", "-ef":
		return t.sh.CompareFiles(op, a, b)
	}
	return interp.CompareNumbers(op, t.number(a), t.number(b))
}

func (t *tester) number(s string) int64 {
	n, ok := parseInt(s)
	if !ok {
		t.fail("%s: integer expression expected", s)
	}
	return int64(n)
}
