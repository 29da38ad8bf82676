// Package arith evaluates the text that an arithmetic expression has become once it is expanded.
//
// That text is no longer shell syntax: it may come from a variable, and a quote or a dollar sign in it is an
// error. mvdan/sh reads arithmetic as shell words, so it finds the expression and this package gives its value.
//
// Start at [Compile], a recursive-descent parser that builds a closure for each part of the expression. The type
// parameter S is the state that those closures run in, so that this package need not know of the shell.
package arith

import (
	"fmt"
	"strings"
)

// Hole is a placeholder for an operand whose value is supplied at evaluation. It lets $(( $x + 1 )) be compiled once,
// although $x differs each time.
const Hole = "\x00"

// maxDepth bounds the nesting of an expression, so that none can overflow the stack.
const maxDepth = 1000

// Expr is a compiled expression. It panics with an [*Error] if it cannot be evaluated.
type Expr[S any] func(state S) int64

// Variable is a variable or an array element that an expression names.
type Variable[S any] interface {
	Get(state S) int64
	Set(state S, n int64)
	// Resolve evaluates the subscript, so that Get and Set on the result do not repeat its side effects.
	Resolve(state S) Variable[S]
}

// Binder connects the operands of an expression to the state that it runs in.
type Binder[S any] interface {
	// Variable is given a name, with its subscript if it has one.
	Variable(reference string) Variable[S]
	// Hole returns the operand for the nth [Hole] of the text, counting from 0.
	Hole(n int) Expr[S]
	// SubscriptEnd returns the offset of the bracket that closes the one at text[open], or -1.
	SubscriptEnd(text string, open int) int
}

// Error says why a text has no value.
type Error struct {
	Text    string // the whole expression
	Message string
	Token   string // the rest of the expression, from where the error was noticed
}

func (e *Error) Error() string {
	text := strings.TrimLeft(e.Text, " \t")
	return fmt.Sprintf(`%.200s: %s (error token is "%.200s")`, text, e.Message, e.Token)
}

const operandExpected = "syntax error: operand expected"

// compiler has a method for each rule of the grammar, from sequence, which binds least, down to operand.
// Each starts at the scanner's current token, and leaves the scanner at the first one that it has not used.
type compiler[S any] struct {
	scanner
	bind  Binder[S]
	holes int // how many have been compiled
	depth int
}

// Compile compiles text. Blank text is 0.
//
// Text with a syntax error still gives an expression, because bash evaluates as it reads: `x=1, 2 +` assigns x before
// it fails. The expression evaluates what precedes the error, and then panics with the error.
func Compile[S any](text string, bind Binder[S]) (Expr[S], error) {
	c := &compiler[S]{scanner: scanner{source: text, subscriptEnd: bind.SubscriptEnd}, bind: bind}
	expr := constant[S](0)
	c.advance()
	if c.kind != end {
		expr = c.sequence()
	}
	if c.kind != end {
		c.fail("syntax error in expression")
	}
	if c.err != nil {
		return c.thenFail(expr), c.err
	}
	return expr, nil
}

func constant[S any](n int64) Expr[S] { return func(S) int64 { return n } }

// thenFail returns x as it is if there has been no syntax error. Otherwise the result evaluates x and panics.
func (c *compiler[S]) thenFail(x Expr[S]) Expr[S] {
	err := c.err
	if err == nil {
		return x
	}
	return func(s S) int64 {
		x(s)
		panic(err)
	}
}

// failAfter returns an expression that evaluates x and then fails.
func (c *compiler[S]) failAfter(x Expr[S], message string) Expr[S] {
	c.fail(message)
	return c.thenFail(x)
}

// withDepthLimit compiles a part that may nest, and fails if it is too deep.
func (c *compiler[S]) withDepthLimit(compile func() Expr[S]) Expr[S] {
	if c.depth >= maxDepth {
		return c.failAfter(constant[S](0), fmt.Sprintf("expression nests deeper than %d levels", maxDepth))
	}
	c.depth++
	defer func() { c.depth-- }()
	return compile()
}

// sequence compiles `x, y, z`, whose value is that of the last.
func (c *compiler[S]) sequence() Expr[S] {
	steps := []Expr[S]{c.withDepthLimit(c.assignment)}
	for c.isAt(",") {
		c.advance()
		steps = append(steps, c.withDepthLimit(c.assignment))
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

// assignment compiles `name = x`, `name += x` and the like, or else a conditional.
func (c *compiler[S]) assignment() Expr[S] {
	if c.kind == variable {
		// Only the token after the name shows whether this is an assignment, so the scanner may have to go back.
		before := c.scanner
		c.advance()
		if c.kind == assignOperator {
			return c.store(c.bind.Variable(before.text))
		}
		c.scanner = before
	}
	x := c.conditional()
	if c.kind == assignOperator {
		return c.failAfter(x, "attempted assignment to non-variable")
	}
	return x
}

// store compiles an assignment from its operator on.
func (c *compiler[S]) store(v Variable[S]) Expr[S] {
	op := strings.TrimSuffix(c.text, "=")
	c.advance()
	y := c.withDepthLimit(c.assignment)
	if op == "" {
		return func(s S) int64 {
			n := y(s)
			v.Set(s, n)
			return n
		}
	}
	apply := c.operation(op, c.start)
	return func(s S) int64 {
		resolved := v.Resolve(s)
		n := apply(resolved.Get(s), y(s))
		resolved.Set(s, n)
		return n
	}
}

// conditional compiles `test ? yes : no`, or else a chain of binary operators.
func (c *compiler[S]) conditional() Expr[S] {
	test := c.binary(lowestPrecedence)
	if !c.isAt("?") {
		return test
	}
	c.advance()
	if c.kind == end || c.text == ":" {
		return c.failAfter(test, "expression expected")
	}
	yes := c.sequence()
	c.expect(":", "`:' expected for conditional expression")
	if c.kind == end {
		c.fail("expression expected")
	}
	no := c.withDepthLimit(c.conditional)
	return c.thenFail(func(s S) int64 {
		if test(s) != 0 {
			return yes(s)
		}
		return no(s)
	})
}

// unary compiles an operand with any number of +, -, ! and ~ before it.
func (c *compiler[S]) unary() Expr[S] {
	op := c.text
	if op != "+" && op != "-" && op != "!" && op != "~" {
		return c.thenFail(c.operand())
	}
	c.advance()
	x := c.withDepthLimit(c.unary)
	switch op {
	case "-":
		return func(s S) int64 { return -x(s) }
	case "!":
		return func(s S) int64 { return boolToInt(x(s) == 0) }
	case "~":
		return func(s S) int64 { return ^x(s) }
	}
	return x
}

// operand compiles a number, a hole, a variable with its ++ or --, or an expression in parentheses.
func (c *compiler[S]) operand() Expr[S] {
	first := c.token
	isOperator := first.kind == assignOperator || first.kind == operator && first.text != "("
	if first.kind == end || isOperator {
		c.fail(operandExpected)
		return constant[S](0)
	}
	c.advance()
	switch first.kind {
	case number:
		return constant[S](first.value)
	case hole:
		c.holes++
		return c.bind.Hole(c.holes - 1)
	case prefix:
		return c.preIncrement(stepOf(first))
	case variable:
		return c.variableOperand(first.text)
	}
	x := c.sequence()
	c.expect(")", "missing `)'")
	return x
}

// variableOperand compiles a variable whose name has been read, with the ++ or -- that may follow it.
func (c *compiler[S]) variableOperand(name string) Expr[S] {
	if c.err != nil {
		// Bash finds an error in the next token before it reads the variable.
		return constant[S](0)
	}
	v := c.bind.Variable(name)
	if c.kind != postfix {
		return v.Get
	}
	step := stepOf(c.token)
	c.advance()
	return increment(v, step, 0)
}

// preIncrement compiles what follows ++ or --.
func (c *compiler[S]) preIncrement(step int64) Expr[S] {
	if c.kind != variable {
		c.fail(operandExpected)
		return constant[S](0)
	}
	v := c.bind.Variable(c.text)
	c.advance()
	if c.kind == postfix {
		c.fail(c.text + ": assignment requires lvalue")
	}
	return increment(v, step, step)
}

// stepOf returns what ++ or -- adds.
func stepOf(t token) int64 {
	if t.text == "++" {
		return 1
	}
	return -1
}

// increment adds step to a variable. Its value is the old one plus resultOffset, which is 0 for x++ and step for ++x.
func increment[S any](v Variable[S], step, resultOffset int64) Expr[S] {
	return func(s S) int64 {
		resolved := v.Resolve(s)
		n := resolved.Get(s)
		resolved.Set(s, n+step)
		return n + resultOffset
	}
}
