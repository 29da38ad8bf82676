package interp

import (
	"strings"

	"copsh/interp/arith"
	"copsh/interp/parse"
	"copsh/interp/vars"
)

// arithBinder implements [arith.Binder]: it connects the names in an arithmetic expression to the shell's variables.
type arithBinder struct {
	inSource    bool   // the subscripts are as the script has them, and not yet expanded
	literalKeys *Shell // if set, the keys of this shell's associative arrays are not to be expanded
}

// Hole returns the expression that reads the value of the nth hole of an [arithmetic].
func (arithBinder) Hole(n int) arith.Expr[*Shell] {
	return func(sh *Shell) int64 { return sh.scratch.holes[sh.scratch.holeBase+n] }
}

// SubscriptEnd finds the closing bracket. A literal key ends at the first one, whatever quotes it holds.
func (o arithBinder) SubscriptEnd(text string, open int) int {
	if o.literalKeys != nil && o.literalKeys.isAssoc(varRef{sym: vars.Intern(text[:open])}) {
		return firstBracket(text, open)
	}
	return parse.Closing(text, open)
}

// Variable returns the variable for a reference such as "n" or "a[i+1]".
func (o arithBinder) Variable(reference string) arith.Variable[*Shell] {
	name, rest, isElement := strings.Cut(reference, "[")
	ref := varRef{sym: vars.Intern(name)}
	if !isElement {
		return &arithVariable{varRef: ref}
	}
	text := strings.TrimSuffix(rest, "]")
	if o.literalKeys != nil && o.literalKeys.isAssoc(ref) {
		ref.index = literalSubscript(text)
		return &arithVariable{varRef: ref}
	}
	ref.index = cachedSubscript(text)
	if o.inSource && strings.ContainsAny(text, "$`\\'\"") {
		return newArithElement(ref)
	}
	return &arithVariable{varRef: ref}
}

// arithVariable is a variable or an element in an expression. It implements [arith.Variable].
type arithVariable struct{ varRef }

// Get evaluates the variable. One that is unset is 0, and under set -u an error, unless it is only a missing element.
func (a *arithVariable) Get(sh *Shell) int64 {
	v := sh.vars.Get(a.sym)
	if v != nil && v.Holds == vars.HoldsNumber && a.index == nil && !a.global {
		return v.Num
	}
	if a.index != nil && !a.checkSubscript(sh) {
		return 0
	}
	s, set := sh.getValue(a.varRef)
	if !set && (a.index == nil || v == nil) {
		sh.checkNounset(paramRef{varRef: varRef{sym: a.sym}}, false)
	}
	return sh.evaluateValue(s)
}

// checkSubscript reports whether the subscript names a single element, as a[] and a[@] do not. For those it prints an
// error, but the expression goes on with 0.
func (a *arithVariable) checkSubscript(sh *Shell) bool {
	if a.index.text == "" {
		// bash looks the element up twice, and complains each time.
		sh.reportBadSubscript(a.String())
		sh.reportBadSubscript(a.String())
		return false
	}
	if a.index.isAll() && !sh.isAssoc(a.varRef) {
		sh.reportBadSubscript(a.String())
		return false
	}
	return true
}

// Set assigns to the variable. A failure ends the expression, unless it is only a bad subscript.
func (a *arithVariable) Set(sh *Shell, n int64) {
	if a.index != nil && a.index.text == "" {
		sh.ReportInvalidName(a.String())
		return
	}
	ok := sh.storeNumber(a.varRef, n)
	if !ok && (a.index == nil || sh.storedVar(a.varRef).Is(vars.Readonly)) {
		panic(errReported)
	}
}

// Resolve evaluates the subscript once and for all, so that a[i++]+=1 adds to i only once.
func (a *arithVariable) Resolve(sh *Shell) arith.Variable[*Shell] {
	if a.index == nil || a.index.key != nil {
		return a
	}
	ref, _ := sh.followNamerefs(a.varRef)
	key, ok := sh.evalSubscript(ref)
	if !ok && (ref.index.text == "" || ref.index.isAll()) {
		return a
	}
	ref.index = &subscript{text: ref.index.text, key: &key, badKey: !ok}
	return &arithVariable{varRef: ref}
}

// arithElement is an element whose subscript holds expansions, as in $((m[$key])). What those give is data, and is
// never expanded again: it is a key as it stands, or for an indexed array it is plain arithmetic.
type arithElement struct {
	varRef
	computed arithVariable // used for an index of several parts, such as a[$i+1]
}

func newArithElement(ref varRef) *arithElement {
	escaping := varRef{sym: ref.sym, index: ref.index.escaping()}
	return &arithElement{varRef: ref, computed: arithVariable{varRef: escaping}}
}

func (e *arithElement) Get(sh *Shell) int64 { return e.expand(sh).Get(sh) }

func (e *arithElement) Set(sh *Shell, n int64) { e.expand(sh).Set(sh, n) }

func (e *arithElement) Resolve(sh *Shell) arith.Variable[*Shell] { return e.expand(sh).Resolve(sh) }

// expand expands the subscript, and returns the element that it names.
func (e *arithElement) expand(sh *Shell) *arithVariable {
	w := e.index.word()
	assoc := sh.isAssoc(e.varRef)
	if !assoc && len(w.parts) > 1 {
		return &e.computed
	}
	text := w.text(sh)
	index, isNumber := arith.Decimal(text)
	isFinal := text != "" && (assoc || isNumber && index >= 0)
	if !isFinal {
		return &arithVariable{varRef: varRef{sym: e.sym, index: cachedSubscript(escapeSubscript(text))}}
	}
	fixed := &subscript{text: text, key: &vars.Key{Index: index, Name: text}}
	return &arithVariable{varRef: varRef{sym: e.sym, index: fixed}}
}

// maxRecursion bounds how many variables deep an expression may go, at the depth where bash stops.
const maxRecursion = 1023

// tooDeepMessage is bash's message for going past maxRecursion.
const tooDeepMessage = "expression recursion level exceeded"

// evaluateValue evaluates the value of a variable, which may be an expression itself: after x=y+1 y=2, $((x)) is 3.
func (sh *Shell) evaluateValue(text string) int64 {
	if n, ok := arith.Decimal(text); ok || text == "" {
		return n
	}
	sh.arithmeticDepth++
	defer func() { sh.arithmeticDepth-- }()
	if sh.arithmeticDepth >= maxRecursion {
		panic(&arith.Error{Text: text, Message: tooDeepMessage, Token: text})
	}
	// With a=b+b, b=c+c and so on, one expression can take exponential time, so Ctrl-C has to work here.
	sh.pollInterrupt()
	return sh.evaluateText(text)
}
