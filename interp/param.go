package interp

import (
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"copsh/interp/parse"
	"copsh/interp/vars"
)

// reference is what a parameter expansion reads: a variable or an element, as in $x and ${a[1]}, or else a special
// or positional parameter, as in $? and $1. For the last two, sym is nil.
type reference struct {
	place
	name     string
	position int // -1 unless the name is a number
}

func newReference(name string) reference {
	if IsName(name) {
		return reference{place: place{sym: vars.Intern(name)}, name: name, position: -1}
	}
	// For a number that is too large, Atoi gives an error and the largest int, which is as unset as it should be.
	position, err := strconv.Atoi(name)
	if err != nil && position == 0 {
		position = -1
	}
	return reference{name: name, position: position}
}

func (r reference) String() string {
	if r.sym != nil {
		return r.place.String()
	}
	return r.name
}

// isAllParams reports whether r is $@ or $*.
func (r *reference) isAllParams() bool { return r.name == "@" || r.name == "*" }

// expansion is the value of a reference: one string, or a list.
type expansion struct {
	from reference // what was read, after indirection and namerefs
	str  string
	list []string // shared with the variable, so it must not be changed
	set  bool
	many bool // the value is list and not str, as for $@ and ${a[@]}
	star bool // the list was asked for with *, and not with @
}

// resolve reads the value of a reference.
func (sh *Shell) resolve(r reference) expansion {
	e := expansion{from: r}
	if r.sym == nil {
		if !r.isAllParams() {
			e.str, e.set = sh.specialParam(r)
			return e
		}
		e.list = sh.params
		e.set = len(sh.params) > 0
		e.many = true
		e.star = r.name == "*"
		return e
	}

	target, ok := sh.follow(r.place)
	e.from.place = target
	switch {
	case !ok:
		e.many = r.index.all()
	case target.index.all():
		e.list = sh.current(target).Values()
		e.set = len(e.list) > 0
		e.many = true
		e.star = target.index.text == "*"
	default:
		e.str, e.set = sh.get(target)
	}
	return e
}

// specialParam returns the value of a positional parameter or of $?, $#, $$, $- or $!, and whether it is set.
func (sh *Shell) specialParam(r reference) (string, bool) {
	switch {
	case r.position == 0:
		return sh.name, true
	case r.position > len(sh.params):
		return "", false
	case r.position > 0:
		return sh.params[r.position-1], true
	}
	switch r.name {
	case "?":
		return strconv.Itoa(sh.status), true
	case "#":
		return strconv.Itoa(len(sh.params)), true
	case "$":
		return strconv.Itoa(sh.pid), true
	case "-":
		return sh.flagLetters(), true
	}
	return sh.lastJobID()
}

// require applies set -u, under which it is a fatal error to expand a parameter that is not set.
func (sh *Shell) require(r reference, set bool) {
	if !set && sh.opts[optNounset] {
		sh.fatal("%s: unbound variable", r)
	}
}

// plainParam is $name, $1 or the like, with no operator. It is the commonest expansion, so it has its own fast code.
type plainParam struct {
	reference
	quoted bool
	short  bool // it has no braces
}

func (p *plainParam) value(sh *Shell) string {
	var value string
	var set bool
	if p.sym == nil {
		value, set = sh.specialParam(p.reference)
	} else {
		v := sh.vars.Get(p.sym)
		if v != nil && v.Holds == vars.HoldsText && !v.Is(vars.Nameref|vars.Computed) {
			return v.Str
		}
		value, set = sh.get(p.place)
	}
	if !set {
		sh.require(p.written(), false)
	}
	return value
}

// written returns the parameter as the message of set -u names it. Bash says "$1" for $1, but "1" for ${1}.
func (p *plainParam) written() reference {
	r := p.reference
	if p.short && r.sym == nil {
		r.name = "$" + r.name
	}
	return r
}

func (p *plainParam) expand(b *builder) {
	// A nameref may stand for a list, as after `declare -n r='a[@]'`.
	if p.sym != nil && b.sh.vars.Get(p.sym).Is(vars.Nameref) {
		general := param{reference: p.reference, quoted: p.quoted}
		general.expand(b)
		return
	}
	b.result(p.value(b.sh), p.quoted)
}

// param is a parameter expansion in its general form.
type param struct {
	reference
	quoted   bool
	indirect bool      // ${!name}
	fallback *fallback // ${name-word} and the like, or nil
	operator operator  // ${name#pattern} and the like, or nil
}

// operator changes the value of a parameter, as the #*/ of ${path#*/} does.
type operator interface {
	apply(sh *Shell, e expansion) expansion
}

// paramInWord compiles an expansion that is one of the parts of a word.
// As in bash, the message for a bad one quotes all the parts: "a${}b: bad substitution".
func (c compiler) paramInWord(parts []syntax.WordPart, p *syntax.ParamExp, ctx wordContext) part {
	compiled := c.param(p, ctx)
	if _, bad := compiled.(badPart); !bad {
		return compiled
	}
	from := parts[0].Pos()
	to := parts[len(parts)-1].End()
	if !from.IsValid() || !to.IsValid() {
		return compiled
	}
	return badPart(c.unit.Slice(from, to) + ": bad substitution")
}

// param compiles a parameter expansion to the simplest part that can run it.
func (c compiler) param(p *syntax.ParamExp, ctx wordContext) part {
	// This is checked before the operand is compiled, or each level of ${##${##...}} would be compiled twice.
	if c.isMalformedParam(p) {
		return c.badParam(p, ctx)
	}
	compiled := &param{reference: newReference(p.Param.Value), quoted: ctx.has(inQuotes), indirect: p.Excl}
	if p.Index != nil {
		if compiled.sym == nil {
			return c.badParam(p, ctx)
		}
		source, _ := c.unit.Subscript(p.Index)
		compiled.index = newSubscript(source, c.unit.LineOf(p.Pos()))
	}
	if !c.operator(compiled, p, ctx) {
		return c.badParam(p, ctx)
	}

	hasOperator := compiled.fallback != nil || compiled.operator != nil
	switch {
	case p.Length: // ${#name}
		return &lengthParam{reference: compiled.reference, quoted: compiled.quoted}
	case p.Names != 0: // ${!prefix*} and ${!prefix@}
		if compiled.sym == nil {
			return c.badParam(p, ctx)
		}
		return &namesParam{p.Param.Value, p.Names == syntax.NamesPrefix, compiled.quoted}
	case hasOperator:
		return compiled
	case p.Excl && compiled.index.all(): // ${!name[@]}
		return &keysParam{compiled.place, compiled.quoted}
	case p.Excl || p.Index != nil || compiled.isAllParams():
		return compiled
	}
	return &plainParam{reference: compiled.reference, quoted: compiled.quoted, short: p.Short}
}

// isMalformedParam reports whether bash rejects an expansion that the parser has accepted.
func (c compiler) isMalformedParam(p *syntax.ParamExp) bool {
	if p.Param == nil {
		return true
	}
	hasOperator := p.Exp != nil || p.Slice != nil || p.Repl != nil
	if hasOperator && p.Length {
		// A length takes no operator, as in ${#x:-y}.
		return true
	}
	if hasOperator && p.Param.Value == "#" && len(c.unit.Of(p)) == len("${#%}") {
		// An operator on $# needs an operand.
		return true
	}
	return p.Exp != nil && p.Exp.Word != nil && isDeferred(p.Exp.Word)
}

func (p *param) expand(b *builder) {
	sh := b.sh
	var e expansion
	if p.indirect {
		e = sh.resolveIndirect(p.reference)
	} else {
		e = sh.resolve(p.reference)
	}
	switch {
	case p.fallback != nil:
		replaced := p.fallback.apply(b, p, &e)
		if replaced {
			return
		}
	case !e.set && !e.many && !p.describesArray(sh, e):
		sh.require(p.written(), false)
	}
	if p.operator != nil {
		e = p.operator.apply(sh, e)
	}
	if !e.many {
		b.result(e.str, p.quoted)
		return
	}
	likeStar := e.star || (b.joinsWithIFS() && p.joinsListWithIFS())
	b.list(e.list, likeStar, p.quoted)
}

// written returns the parameter as messages name it, which is as it stands in the script.
func (p *param) written() reference {
	if p.indirect {
		return reference{name: "!" + p.String()}
	}
	return p.reference
}

// describesArray reports whether this is ${a@a} or ${a@A} of an array that has elements.
// Those pass set -u even if the array has no element 0.
func (p *param) describesArray(sh *Shell, e expansion) bool {
	describes := p.operator == transform('a') || p.operator == transform('A')
	if !describes || e.from.sym == nil {
		return false
	}
	v := sh.current(e.from.place)
	return v.Is(vars.AnyArray) && v.Count() > 0
}

// joinsListWithIFS reports whether bash joins this expansion's list with $IFS where only one string will do.
// After `IFS=:; set a b`, the assignment x=$@ gives "a b", but x=${@#z} gives "a:b".
func (p *param) joinsListWithIFS() bool {
	switch p.operator.(type) {
	case nil:
		return false
	case *trim, transform:
		return true
	}
	return p.quoted
}

// resolveIndirect reads ${!name}: the parameter that $name names, or for a nameref the name that it refers to.
func (sh *Shell) resolveIndirect(r reference) expansion {
	if r.sym != nil && r.index == nil {
		v := sh.vars.Get(r.sym)
		if v == nil || (v.Is(vars.Nameref) && v.Str == "") {
			sh.abort("%s: invalid indirect expansion", r)
		}
		if v.Is(vars.Nameref) {
			target, _ := sh.follow(r.place)
			return expansion{from: r, str: target.String(), set: true}
		}
	}
	e := sh.resolve(r)
	if !e.set {
		return expansion{from: reference{name: "!" + r.String()}}
	}
	name := e.str + strings.Join(e.list, " ")
	if p, ok := placeOf(name); ok {
		return sh.resolve(reference{place: p, name: p.sym.Name, position: -1})
	}
	if name == "" || parse.ParamLen(name) != len(name) {
		sh.abort("%s: invalid variable name", name)
	}
	return sh.resolve(newReference(name))
}
