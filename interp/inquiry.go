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
	if p.index.all() {
		target, _ := sh.follow(p.place)
		v := sh.current(target)
		if sh.opts[optNounset] && (v == nil || v.Holds == vars.HoldsNothing) {
			sh.abort("%s: unbound variable", p.name)
		}
		return strconv.Itoa(v.Count())
	}
	if p.index != nil {
		return strconv.Itoa(sh.locale.Len(p.element(sh)))
	}
	e := sh.resolve(p.reference)
	if e.many {
		return strconv.Itoa(len(e.list))
	}
	sh.require(p.reference, e.set)
	return strconv.Itoa(sh.locale.Len(e.str))
}

// element returns the element of ${#name[subscript]}. A bad subscript abandons the command line here, whereas in
// ${name[subscript]} it is only reported.
func (p *lengthParam) element(sh *Shell) string {
	target, ok := sh.follow(p.place)
	v := sh.current(target)
	if !ok || v == nil || v.Holds == vars.HoldsNothing {
		if sh.opts[optNounset] {
			sh.abort("%s: unbound variable", p.name)
		}
		return ""
	}
	k, ok := sh.keyOf(target)
	if !ok {
		sh.badSubscript(p.index.text + "]")
		sh.abandon()
	}
	s, _ := sh.current(target).Element(k)
	return s
}

func (p *lengthParam) expand(b *builder) { b.result(p.value(b.sh), p.quoted) }

// keysParam is ${!name[@]}: the indices or the keys of an array.
type keysParam struct {
	place
	quoted bool
}

func (p *keysParam) expand(b *builder) {
	target, _ := b.sh.follow(place{sym: p.sym})
	keys := b.sh.current(target).Keys()
	star := p.index.text == "*"
	if star && !p.quoted && b.sh.ifs.first == "" {
		// With an empty $IFS, ${!a[*]} is one field with spaces, although ${a[*]} is several.
		b.result(strings.Join(keys, " "), false)
		return
	}
	joinWithIFS := star || p.quoted && b.joinsWithIFS()
	b.list(keys, joinWithIFS, p.quoted)
}

// namesParam is ${!prefix@} and ${!prefix*}: the names of the variables that start with a prefix.
type namesParam struct {
	prefix       string
	star, quoted bool
}

func (p *namesParam) expand(b *builder) {
	names := b.sh.VariableNames("")
	names = slices.DeleteFunc(names, func(name string) bool { return !strings.HasPrefix(name, p.prefix) })
	if p.star {
		b.result(strings.Join(names, b.sh.ifs.first), p.quoted)
		return
	}
	b.list(names, b.joinsWithIFS(), p.quoted)
}
