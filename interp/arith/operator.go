package arith

// lowestPrecedence is that of ||.
const lowestPrecedence = 1

// precedence returns how tightly a binary operator binds, or 0 for any other token.
func precedence(op string) int {
	switch op {
	case "||":
		return lowestPrecedence
	case "&&":
		return 2
	case "|":
		return 3
	case "^":
		return 4
	case "&":
		return 5
	case "==", "!=":
		return 6
	case "<", "<=", ">", ">=":
		return 7
	case "<<", ">>":
		return 8
	case "+", "-":
		return 9
	case "*", "/", "%":
		return 10
	case "**":
		return 11
	}
	return 0
}

func boolToInt(b bool) int64 {
	if b {
		return 1
	}
	return 0
}

// term is an operator with its right operand.
type term[S any] struct {
	op    string
	apply func(x, y int64) int64 // nil for && and ||
	y     Expr[S]
}

// binary compiles operands with operators between them, as long as those have at least the lowest precedence.
func (c *compiler[S]) binary(lowest int) Expr[S] {
	x := c.unary()
	var terms []term[S]
	for {
		op := c.text
		level := precedence(op)
		if level < lowest {
			return chain(x, terms)
		}
		if op != "**" {
			// All operators but ** group from left to right, so the right operand may only hold tighter ones.
			level++
		}
		c.advance()
		errorAt := c.start
		y := c.withDepthLimit(func() Expr[S] { return c.binary(level) })
		if op == "**" {
			// Bash names the divisor of a division by 0, but the token after a negative exponent.
			errorAt = c.start
		}
		terms = append(terms, term[S]{op: op, apply: c.operation(op, errorAt), y: y})
	}
}

// chain applies operators from left to right. It loops, since a long row of nested calls would overflow the stack.
func chain[S any](x Expr[S], terms []term[S]) Expr[S] {
	switch len(terms) {
	case 0:
		return x
	case 1:
		return combine(terms[0].op, terms[0].apply, x, terms[0].y)
	}
	return func(s S) int64 {
		n := x(s)
		for i := range terms {
			t := &terms[i]
			switch {
			case t.apply != nil:
				n = t.apply(n, t.y(s))
			case t.op == "||":
				n = boolToInt(n != 0 || t.y(s) != 0)
			default:
				n = boolToInt(n != 0 && t.y(s) != 0)
			}
		}
		return n
	}
}

// combine is chain for the usual case of a single operator, which needs no loop.
func combine[S any](op string, apply func(x, y int64) int64, x, y Expr[S]) Expr[S] {
	switch op {
	case "||":
		return func(s S) int64 { return boolToInt(x(s) != 0 || y(s) != 0) }
	case "&&":
		return func(s S) int64 { return boolToInt(x(s) != 0 && y(s) != 0) }
	}
	return func(s S) int64 { return apply(x(s), y(s)) }
}

// operation returns the function of a binary operator, or nil for && and ||, which may skip their right operand.
// If it fails, its error quotes the text from the offset errorAt on.
func (c *compiler[S]) operation(op string, errorAt int) func(x, y int64) int64 {
	text, token := c.source, c.source[errorAt:]
	switch op {
	case "/", "%":
		return func(x, y int64) int64 {
			if y == 0 {
				panic(&Error{Text: text, Message: "division by 0", Token: token})
			}
			if op == "/" {
				return x / y
			}
			return x % y
		}
	case "**":
		return func(x, y int64) int64 {
			if y < 0 {
				panic(&Error{Text: text, Message: "exponent less than 0", Token: token})
			}
			return power(x, y)
		}
	}
	return infallibleOperation(op)
}

// infallibleOperation returns the function of an operator that cannot fail. Shifts wrap as the processor's do.
func infallibleOperation(op string) func(x, y int64) int64 {
	switch op {
	case "+":
		return func(x, y int64) int64 { return x + y }
	case "-":
		return func(x, y int64) int64 { return x - y }
	case "*":
		return func(x, y int64) int64 { return x * y }
	case "<<":
		return func(x, y int64) int64 { return x << (y & 63) }
	case ">>":
		return func(x, y int64) int64 { return x >> (y & 63) }
	case "&":
		return func(x, y int64) int64 { return x & y }
	case "|":
		return func(x, y int64) int64 { return x | y }
	case "^":
		return func(x, y int64) int64 { return x ^ y }
	case "==":
		return func(x, y int64) int64 { return boolToInt(x == y) }
	case "!=":
		return func(x, y int64) int64 { return boolToInt(x != y) }
	case "<":
		return func(x, y int64) int64 { return boolToInt(x < y) }
	case ">":
		return func(x, y int64) int64 { return boolToInt(x > y) }
	case "<=":
		return func(x, y int64) int64 { return boolToInt(x <= y) }
	case ">=":
		return func(x, y int64) int64 { return boolToInt(x >= y) }
	}
	return nil
}

// power multiplies by repeated squaring. A result that is too large wraps around.
func power(base, exponent int64) int64 {
	result := int64(1)
	for exponent > 0 {
		if exponent&1 == 1 {
			result *= base
		}
		base *= base
		exponent >>= 1
	}
	return result
}
