package interp

import (
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"copsh/interp/parse"
	"copsh/interp/vars"
)

// paramRef is what a parameter expansion reads: a variable or an element, as in $x and ${a[1]}, or else a special
// or positional parameter, as in $? and $1. For the last two, sym is nil.
type paramRef struct {
	varRef
	name     string
	position int // -1 unless the name is a number
}

func newParamRef(name string) paramRef {
	if IsName(name) {
		return paramRef{varRef: varRef{sym: vars.Intern(name)}, name: name, position: -1}
	}
	// For a number that is too large, Atoi gives an error and the largest int, which is as unset as it should be.
	position, err := strconv.Atoi(name)
	if err != nil && position == 0 {
		position = -1
	}
	return paramRef{name: name, position: position}
}

func (r paramRef) String() string {
	if r.sym != nil {
		return r.varRef.String()
	}
	return r.name
}

// isAllParams reports whether r is $@ or $*.
func (r *paramRef) isAllParams() bool { return r.name == "@" || r.name == "*" }

// paramValue is the value of a parameter: one string, or a list.
type paramValue struct {
	from   paramRef // what was read, after indirection and namerefs
	str    string
	list   []string // shared with the variable, so it must not be changed
	set    bool
	isList bool // the value is list and not str, as for $@ and ${a[@]}
	star   bool // the list was asked for with *, and not with @
}

// readParam reads the value of a parameter.
func (sh *Shell) readParam(r paramRef) paramValue {
	e := paramValue{from: r}
	if r.sym == nil {
		if !r.isAllParams() {
			e.str, e.set = sh.specialParam(r)
			return e
		}
		e.list = sh.params
		e.set = len(sh.params) > 0
		e.isList = true
		e.star = r.name == "*"
		return e
	}

	target, ok := sh.followNamerefs(r.varRef)
	e.from.varRef = target
	switch {
	case !ok:
		e.isList = r.index.isAll()
	case target.index.isAll():
		e.list = sh.readVar(target).Values()
		e.set = len(e.list) > 0
		e.isList = true
		e.star = target.index.text == "*"
	default:
		e.str, e.set = sh.getValue(target)
	}
	return e
}

// specialParam returns the value of a positional parameter or of $?, $#, $$, $- or $!, and whether it is set.
func (sh *Shell) specialParam(r paramRef) (string, bool) {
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
	return sh.lastJobParam()
}

// checkNounset applies set -u, under which it is a fatal error to expand a parameter that is not set.
func (sh *Shell) checkNounset(r paramRef, set bool) {
	if !set && sh.opts[optNounset] {
		sh.fatalf("%s: unbound variable", r)
	}
}

// plainParam is $name, $1 or the like, with no operator. It is the commonest expansion, so it has its own fast code.
type plainParam struct {
	paramRef
	quoted bool
	short  bool // it has no braces
}

func (p *plainParam) value(sh *Shell) string {
	var value string
	var set bool
	if p.sym == nil {
		value, set = sh.specialParam(p.paramRef)
	} else {
		v := sh.vars.Get(p.sym)
		if v != nil && v.Holds == vars.HoldsText && !v.Is(vars.Nameref|vars.Computed) {
			return v.Str
		}
		value, set = sh.getValue(p.varRef)
	}
	if !set {
		sh.checkNounset(p.forMessage(), false)
	}
	return value
}

// forMessage returns the parameter as the message of set -u names it. Bash says "$1" for $1, but "1" for ${1}.
func (p *plainParam) forMessage() paramRef {
	r := p.paramRef
	if p.short && r.sym == nil {
		r.name = "$" + r.name
	}
	return r
}

func (p *plainParam) expand(b *wordBuilder) {
	// A nameref may stand for a list, as after `declare -n r='a[@]'`.
	if p.sym != nil && b.sh.vars.Get(p.sym).Is(vars.Nameref) {
		general := param{paramRef: p.paramRef, quoted: p.quoted}
		general.expand(b)
		return
	}
	b.addExpansion(p.value(b.sh), p.quoted)
}

// param is a parameter expansion in its general form.
type param struct {
	paramRef
	quoted    bool
	indirect  bool             // ${!name}
	defaultOp *defaultOperator // ${name-word} and the like, or nil
	operator  operator         // ${name#pattern} and the like, or nil
}

// operator changes the value of a parameter, as the #*/ of ${path#*/} does.
type operator interface {
	apply(sh *Shell, e paramValue) paramValue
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
	compiled := &param{paramRef: newParamRef(p.Param.Value), quoted: ctx.has(inQuotes), indirect: p.Excl}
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

	hasOperator := compiled.defaultOp != nil || compiled.operator != nil
	switch {
	case p.Length: // ${#name}
		return &lengthParam{paramRef: compiled.paramRef, quoted: compiled.quoted}
	case p.Names != 0: // ${!prefix*} and ${!prefix@}
		if compiled.sym == nil {
			return c.badParam(p, ctx)
		}
		return &namesParam{p.Param.Value, p.Names == syntax.NamesPrefix, compiled.quoted}
	case hasOperator:
		return compiled
	case p.Excl && compiled.index.isAll(): // ${!name[@]}
		return &keysParam{compiled.varRef, compiled.quoted}
	case p.Excl || p.Index != nil || compiled.isAllParams():
		return compiled
	}
	return &plainParam{paramRef: compiled.paramRef, quoted: compiled.quoted, short: p.Short}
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
	if hasOperator && p.Param.Value == "#" && len(c.unit.SourceOf(p)) == len("${#%}") {
		// An operator on $# needs an operand.
		return true
	}
	return p.Exp != nil && p.Exp.Word != nil && isDeferred(p.Exp.Word)
}

func (p *param) expand(b *wordBuilder) {
	sh := b.sh
	var e paramValue
	if p.indirect {
		e = sh.readIndirect(p.paramRef)
	} else {
		e = sh.readParam(p.paramRef)
	}
	switch {
	case p.defaultOp != nil:
		replaced := p.defaultOp.apply(b, p, &e)
		if replaced {
			return
		}
	case !e.set && !e.isList && !p.describesArray(sh, e):
		sh.checkNounset(p.forMessage(), false)
	}
	if p.operator != nil {
		e = p.operator.apply(sh, e)
	}
	if !e.isList {
		b.addExpansion(e.str, p.quoted)
		return
	}
	likeStar := e.star || (b.joinsWithIFS() && p.joinsListWithIFS())
	b.addList(e.list, likeStar, p.quoted)
}

// forMessage returns the parameter as messages name it, which is as it stands in the script.
func (p *param) forMessage() paramRef {
	if p.indirect {
		return paramRef{name: "!" + p.String()}
	}
	return p.paramRef
}

// describesArray reports whether this is ${a@a} or ${a@A} of an array that has elements.
// Those pass set -u even if the array has no element 0.
func (p *param) describesArray(sh *Shell, e paramValue) bool {
	describes := p.operator == transformOperator('a') || p.operator == transformOperator('A')
	if !describes || e.from.sym == nil {
		return false
	}
	v := sh.readVar(e.from.varRef)
	return v.Is(vars.AnyArray) && v.Count() > 0
}

// joinsListWithIFS reports whether bash joins this expansion's list with $IFS where only one string will do.
// After `IFS=:; set a b`, the assignment x=$@ gives "a b", but x=${@#z} gives "a:b".
func (p *param) joinsListWithIFS() bool {
	switch p.operator.(type) {
	case nil:
		return false
	case *trimOperator, transformOperator:
		return true
	}
	return p.quoted
}

// readIndirect reads ${!name}: the parameter that $name names, or for a nameref the name that it refers to.
func (sh *Shell) readIndirect(r paramRef) paramValue {
	if r.sym != nil && r.index == nil {
		v := sh.vars.Get(r.sym)
		if v == nil || (v.Is(vars.Nameref) && v.Str == "") {
			sh.abortf("%s: invalid indirect expansion", r)
		}
		if v.Is(vars.Nameref) {
			target, _ := sh.followNamerefs(r.varRef)
			return paramValue{from: r, str: target.String(), set: true}
		}
	}
	e := sh.readParam(r)
	if !e.set {
		return paramValue{from: paramRef{name: "!" + r.String()}}
	}
	name := e.str + strings.Join(e.list, " ")
	if ref, ok := parseVarRef(name); ok {
		return sh.readParam(paramRef{varRef: ref, name: ref.sym.Name, position: -1})
	}
	if name == "" || parse.ParamLen(name) != len(name) {
		sh.abortf("%s: invalid variable name", name)
	}
	return sh.readParam(newParamRef(name))
}
