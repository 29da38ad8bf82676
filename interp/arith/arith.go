// Package arith evaluates the text that an arithmetic expression has become once it is expanded.
//
// That text is no longer shell syntax: it may come from a variable, and a quote or a dollar sign in it is an
// error. mvdan/sh reads arithmetic as shell words, so it finds the expression and this package gives its value.
package arith

import (
	"fmt"
	"strings"

	"copsh/interp/parse"
)

// Hole stands in a text for an operand whose value is supplied when the expression is evaluated.
const Hole = "\x00"

const maxDepth = 1000

// Expr is a compiled expression. It panics with an [*Error] if it cannot be evaluated.
type Expr[S any] func(state S) int64

// Variable is a variable or an array element that an expression names.
type Variable[S any] interface {
	Get(state S) int64
	Set(state S, n int64)
	// Fix evaluates the subscript, so that Get and Set on the result do not repeat its side effects.
	Fix(state S) Variable[S]
}

// Binder connects the operands of an expression to the state that it runs in.
type Binder[S any] interface {
	// Variable is given a name, with its subscript if it has one.
	Variable(reference string) Variable[S]
	Hole(n int) Expr[S]
}

// Error says why a text has no value.
type Error struct{ Text, Message, Token string }

func (e *Error) Error() string {
	return fmt.Sprintf(`%.200s: %s (error token is "%.200s")`, strings.TrimLeft(e.Text, blanks), e.Message, e.Token)
}

const blanks = " \t\n"

type compiler[S any] struct {
	text, rest   string
	bind         Binder[S]
	holes, depth int
}

// Compile compiles text. Blank text is 0.
func Compile[S any](text string, bind Binder[S]) (expr Expr[S], err error) {
	defer func() {
		switch r := recover().(type) {
		case nil:
		case *Error:
			expr, err = nil, r
		default:
			panic(r)
		}
	}()
	c := &compiler[S]{text: text, rest: text, bind: bind}
	if c.skip(0); c.rest == "" {
		return constant[S](0), nil
	}
	expr = c.sequence()
	if c.rest != "" {
		c.fail("syntax error in expression")
	}
	return expr, nil
}

func constant[S any](n int64) Expr[S] { return func(S) int64 { return n } }

func (c *compiler[S]) fail(message string) { panic(&Error{c.text, message, c.rest}) }

func (c *compiler[S]) skip(n int) { c.rest = strings.TrimLeft(c.rest[n:], blanks) }

func (c *compiler[S]) take(token string) bool {
	found := strings.HasPrefix(c.rest, token)
	if found {
		c.skip(len(token))
	}
	return found
}

func (c *compiler[S]) sequence() Expr[S] {
	steps := []Expr[S]{c.assignment()}
	for c.take(",") {
		steps = append(steps, c.assignment())
	}
	if len(steps) == 1 {
		return steps[0]
	}
	return func(s S) (n int64) {
		for _, step := range steps {
			n = step(s)
		}
		return n
	}
}

func (c *compiler[S]) descend() {
	if c.depth++; c.depth > maxDepth {
		c.rest = c.rest[:min(len(c.rest), 20)]
		c.fail(fmt.Sprintf("expression nests deeper than %d levels", maxDepth))
	}
}

func (c *compiler[S]) assignment() Expr[S] {
	c.descend()
	defer func() { c.depth-- }()
	start := c.rest
	if reference := c.reference(); reference != "" {
		if op, ok := c.assignOperator(); ok {
			return c.store(c.bind.Variable(reference), op)
		}
		c.rest = start
	}
	x := c.conditional()
	if _, ok := c.assignOperator(); ok {
		c.fail("attempted assignment to non-variable")
	}
	return x
}

func (c *compiler[S]) assignOperator() (string, bool) {
	for _, op := range []string{"", "+", "-", "*", "/", "%", "<<", ">>", "&", "|", "^"} {
		if !strings.HasPrefix(c.rest, "==") && c.take(op+"=") {
			return op, true
		}
	}
	return "", false
}

func (c *compiler[S]) store(v Variable[S], op string) Expr[S] {
	apply := c.operation(op)
	y := c.assignment()
	if op == "" {
		return func(s S) int64 {
			n := y(s)
			v.Set(s, n)
			return n
		}
	}
	return func(s S) int64 {
		fixed := v.Fix(s)
		n := apply(fixed.Get(s), y(s))
		fixed.Set(s, n)
		return n
	}
}

func (c *compiler[S]) conditional() Expr[S] {
	test := c.binary(1)
	if !c.take("?") {
		return test
	}
	yes := c.sequence()
	if !c.take(":") {
		c.fail("`:' expected for conditional expression")
	}
	c.descend()
	no := c.conditional()
	c.depth--
	return func(s S) int64 {
		if test(s) != 0 {
			return yes(s)
		}
		return no(s)
	}
}

// reference consumes a name and its subscript.
func (c *compiler[S]) reference() string {
	n := parse.NameLen(c.rest)
	if n > 0 && strings.HasPrefix(c.rest[n:], "[") {
		if n = parse.Closing(c.rest, n) + 1; n == 0 {
			c.fail("bad array subscript")
		}
	}
	reference := c.rest[:n]
	c.skip(n)
	return reference
}

func (c *compiler[S]) unary() Expr[S] {
	if step := increment(c.rest); step != 0 && parse.NameLen(strings.TrimLeft(c.rest[2:], blanks)) > 0 {
		c.skip(2)
		return stepper(c.bind.Variable(c.reference()), step, step)
	}
	if c.rest == "" || strings.IndexByte("+-!~", c.rest[0]) < 0 {
		return c.operand()
	}
	op := c.rest[0]
	c.skip(1)
	c.descend()
	x := c.unary()
	c.depth--
	switch op {
	case '-':
		return func(s S) int64 { return -x(s) }
	case '!':
		return func(s S) int64 { return truth(x(s) == 0) }
	case '~':
		return func(s S) int64 { return ^x(s) }
	}
	return x
}

func increment(s string) int64 {
	return truth(strings.HasPrefix(s, "++")) - truth(strings.HasPrefix(s, "--"))
}

// stepper adds step to a variable, and gives its old value plus shown.
func stepper[S any](v Variable[S], step, shown int64) Expr[S] {
	return func(s S) int64 {
		fixed := v.Fix(s)
		n := fixed.Get(s)
		fixed.Set(s, n+step)
		return n + shown
	}
}

func (c *compiler[S]) operand() Expr[S] {
	switch {
	case c.take("("):
		x := c.sequence()
		if !c.take(")") {
			c.fail("missing `)'")
		}
		return x
	case c.take(Hole):
		c.holes++
		return c.bind.Hole(c.holes - 1)
	case c.rest != "" && digit(c.rest[0], 64) < 10:
		return constant[S](c.number())
	}
	reference := c.reference()
	if reference == "" {
		c.fail("syntax error: operand expected")
	}
	v := c.bind.Variable(reference)
	if step := increment(c.rest); step != 0 {
		c.skip(2)
		return stepper(v, step, 0)
	}
	return v.Get
}
