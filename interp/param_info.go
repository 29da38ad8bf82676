package interp

import (
	"slices"
	"strconv"
	"strings"

	"copsh/interp/vars"
)

// These expansions give something about a parameter, and not its value.

// lengthParam is ${#name}: the number of characters in a value, or of elements in ${#name[@]} and ${#@}.
type lengthParam plainParam

func (p *lengthParam) value(sh *Shell) string {
	if p.index.isAll() {
		target, _ := sh.followNamerefs(p.varRef)
		v := sh.readVar(target)
		if sh.opts[optNounset] && (v == nil || v.Holds == vars.HoldsNothing) {
			sh.abortf("%s: unbound variable", p.name)
		}
		return strconv.Itoa(v.Count())
	}
	if p.index != nil {
		return strconv.Itoa(sh.locale.Len(p.element(sh)))
	}
	e := sh.readParam(p.paramRef)
	if e.isList {
		return strconv.Itoa(len(e.list))
	}
	sh.checkNounset(p.paramRef, e.set)
	return strconv.Itoa(sh.locale.Len(e.str))
}

// element returns the element of ${#name[subscript]}. A bad subscript aborts the command line here, whereas in
// ${name[subscript]} it is only reported.
func (p *lengthParam) element(sh *Shell) string {
	target, ok := sh.followNamerefs(p.varRef)
	v := sh.readVar(target)
	if !ok || v == nil || v.Holds == vars.HoldsNothing {
		if sh.opts[optNounset] {
			sh.abortf("%s: unbound variable", p.name)
		}
		return ""
	}
	k, ok := sh.evalSubscript(target)
	if !ok {
		sh.reportBadSubscript(p.index.text + "]")
		sh.abort()
	}
	s, _ := sh.readVar(target).Element(k)
	return s
}

func (p *lengthParam) expand(b *wordBuilder) { b.addExpansion(p.value(b.sh), p.quoted) }

// keysParam is ${!name[@]}: the indices or the keys of an array.
type keysParam struct {
	varRef
	quoted bool
}

func (p *keysParam) expand(b *wordBuilder) {
	target, _ := b.sh.followNamerefs(varRef{sym: p.sym})
	keys := b.sh.readVar(target).Keys()
	star := p.index.text == "*"
	if star && !p.quoted && b.sh.ifs.first == "" {
		// With an empty $IFS, ${!a[*]} is one field with spaces, although ${a[*]} is several.
		b.addExpansion(strings.Join(keys, " "), false)
		return
	}
	joinWithIFS := star || p.quoted && b.joinsWithIFS()
	b.addList(keys, joinWithIFS, p.quoted)
}

// namesParam is ${!prefix@} and ${!prefix*}: the names of the variables that start with a prefix.
type namesParam struct {
	prefix       string
	star, quoted bool
}

func (p *namesParam) expand(b *wordBuilder) {
	names := b.sh.VariableNames("")
	names = slices.DeleteFunc(names, func(name string) bool { return !strings.HasPrefix(name, p.prefix) })
	if p.star {
		b.addExpansion(strings.Join(names, b.sh.ifs.first), p.quoted)
		return
	}
	b.addList(names, b.joinsWithIFS(), p.quoted)
}
