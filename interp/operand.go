package interp

import (
	"strings"

	"copsh/interp/arith"
	"copsh/interp/parse"
	"copsh/interp/vars"
)

// operands implements [arith.Binder]: it connects the names in an arithmetic expression to the shell's variables.
type operands struct {
	inSource    bool   // the subscripts are as the script has them, and not yet expanded
	literalKeys *Shell // if set, the keys of this shell's associative arrays are not to be expanded
}

// Hole returns the expression that reads the value of the nth hole of an [arithmetic].
func (operands) Hole(n int) arith.Expr[*Shell] {
	return func(sh *Shell) int64 { return sh.scratch.holes[sh.scratch.frame+n] }
}

// SubscriptEnd finds the closing bracket. A literal key ends at the first one, whatever quotes it holds.
func (o operands) SubscriptEnd(text string, open int) int {
	if o.literalKeys != nil && o.literalKeys.isAssoc(place{sym: vars.Intern(text[:open])}) {
		return firstBracket(text, open)
	}
	return parse.Closing(text, open)
}

// Variable returns the operand for a reference such as "n" or "a[i+1]".
func (o operands) Variable(reference string) arith.Variable[*Shell] {
	name, rest, isElement := strings.Cut(reference, "[")
	p := place{sym: vars.Intern(name)}
	if !isElement {
		return &operand{place: p}
	}
	text := strings.TrimSuffix(rest, "]")
	if o.literalKeys != nil && o.literalKeys.isAssoc(p) {
		p.index = literalSubscript(text)
		return &operand{place: p}
	}
	p.index = subscriptOf(text)
	if o.inSource && strings.ContainsAny(text, "$`\\'\"") {
		return newSourceElement(p)
	}
	return &operand{place: p}
}

// operand is a variable or an element in an expression. It implements [arith.Variable].
type operand struct{ place }

// Get evaluates the operand. One that is unset is 0, and under set -u an error, unless it is only a missing element.
func (o *operand) Get(sh *Shell) int64 {
	v := sh.vars.Get(o.sym)
	if v != nil && v.Holds == vars.HoldsNumber && o.index == nil && !o.global {
		return v.Num
	}
	if o.index != nil && !o.checkSubscript(sh) {
		return 0
	}
	s, set := sh.get(o.place)
	if !set && (o.index == nil || v == nil) {
		sh.require(reference{place: place{sym: o.sym}}, false)
	}
	return sh.evaluateValue(s)
}

// checkSubscript reports whether the subscript names a single element, as a[] and a[@] do not. For those it prints an
// error, but the expression goes on with 0.
func (o *operand) checkSubscript(sh *Shell) bool {
	if o.index.text == "" {
		// bash looks the element up twice, and complains each time.
		sh.badSubscript(o.String())
		sh.badSubscript(o.String())
		return false
	}
	if o.index.all() && !sh.isAssoc(o.place) {
		sh.badSubscript(o.String())
		return false
	}
	return true
}

// Set assigns to the operand. A failure ends the expression, unless it is only a bad subscript.
func (o *operand) Set(sh *Shell, n int64) {
	if o.index != nil && o.index.text == "" {
		sh.InvalidName(o.String())
		return
	}
	ok := sh.storeNumber(o.place, n)
	if !ok && (o.index == nil || sh.bound(o.place).Is(vars.Readonly)) {
		panic(errReported)
	}
}

// Fix evaluates the subscript once and for all, so that a[i++]+=1 adds to i only once.
func (o *operand) Fix(sh *Shell) arith.Variable[*Shell] {
	if o.index == nil || o.index.fixed != nil {
		return o
	}
	p, _ := sh.follow(o.place)
	key, ok := sh.keyOf(p)
	if !ok && (p.index.text == "" || p.index.all()) {
		return o
	}
	p.index = &subscript{text: p.index.text, fixed: &key, bad: !ok}
	return &operand{place: p}
}

// sourceElement is an element whose subscript holds expansions, as in $((m[$key])). What those give is data, and is
// never expanded again: it is a key as it stands, or for an indexed array it is plain arithmetic.
type sourceElement struct {
	place
	computed operand // used for an index of several parts, such as a[$i+1]
}

func newSourceElement(p place) *sourceElement {
	escaping := place{sym: p.sym, index: p.index.escaping()}
	return &sourceElement{place: p, computed: operand{place: escaping}}
}

func (e *sourceElement) Get(sh *Shell) int64 { return e.expand(sh).Get(sh) }

func (e *sourceElement) Set(sh *Shell, n int64) { e.expand(sh).Set(sh, n) }

func (e *sourceElement) Fix(sh *Shell) arith.Variable[*Shell] { return e.expand(sh).Fix(sh) }

// expand expands the subscript, and returns the operand that it names.
func (e *sourceElement) expand(sh *Shell) *operand {
	w := e.index.word()
	assoc := sh.isAssoc(e.place)
	if !assoc && len(w.parts) > 1 {
		return &e.computed
	}
	text := w.text(sh)
	index, isNumber := arith.Decimal(text)
	isFinal := text != "" && (assoc || isNumber && index >= 0)
	if !isFinal {
		return &operand{place: place{sym: e.sym, index: subscriptOf(escapeSubscript(text))}}
	}
	fixed := &subscript{text: text, fixed: &vars.Key{Index: index, Name: text}}
	return &operand{place: place{sym: e.sym, index: fixed}}
}

// maxRecursion bounds how many variables deep an expression may go, at the depth where bash stops.
const maxRecursion = 1023

// tooDeep is bash's message for going past maxRecursion.
const tooDeep = "expression recursion level exceeded"

// evaluateValue evaluates the value of a variable, which may be an expression itself: after x=y+1 y=2, $((x)) is 3.
func (sh *Shell) evaluateValue(text string) int64 {
	if n, ok := arith.Decimal(text); ok || text == "" {
		return n
	}
	sh.arithmeticDepth++
	defer func() { sh.arithmeticDepth-- }()
	if sh.arithmeticDepth >= maxRecursion {
		panic(&arith.Error{Text: text, Message: tooDeep, Token: text})
	}
	// With a=b+b, b=c+c and so on, one expression can take exponential time, so Ctrl-C has to work here.
	sh.pollInterrupt()
	return sh.evaluateText(text)
}
