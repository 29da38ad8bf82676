package interp

import (
	"slices"
	"strings"
)

// defaultOperator is one of the operators that ask whether a parameter has a value:
//
//	${name-word}  gives word if name is unset
//	${name=word}  also assigns it
//	${name?word}  fails with word as the message
//	${name+word}  gives word if name is set, and otherwise nothing
type defaultOperator struct {
	kind  byte // - = ? or +
	colon bool // as in ${name:-word}: an empty value counts as unset
	word  *word
}

// apply acts on e, the value of the parameter. It reports whether that finishes the expansion. If not, the caller is
// to append e, which an assignment has brought up to date.
func (f *defaultOperator) apply(b *wordBuilder, p *param, e *paramValue) (done bool) {
	sh := b.sh
	missing := !e.set || f.colon && e.isEmpty(sh, p.quoted)
	if f.kind == '+' {
		if !missing {
			f.expandWord(b, p.quoted)
			return true
		}
		// A list that is quoted or has no elements is still appended, so that "${@+word}" makes no field.
		appendsList := e.isList && (p.quoted || len(e.list) == 0)
		return !appendsList
	}
	if !missing {
		return false
	}
	switch f.kind {
	case '=':
		f.assign(sh, e)
		return false
	case '?':
		sh.fatalf("%s: %s", p.forMessage(), f.message(sh))
	}
	f.expandWord(b, p.quoted)
	return true
}

// expandWord appends the word in place of the parameter. In quotes that makes a field even if it is empty.
func (f *defaultOperator) expandWord(b *wordBuilder, quoted bool) {
	outer := b.inOperand
	b.inOperand = true
	f.word.expand(b)
	b.inOperand = outer
	b.hasField = b.hasField || quoted
}

// assign stores the word of ${name=word}, and reads e again, since an attribute such as -i may have changed the value.
func (f *defaultOperator) assign(sh *Shell, e *paramValue) {
	if e.from.sym == nil {
		sh.abortf("$%s: cannot assign in this way", e.from.name)
	}
	ok := sh.store(e.from.varRef, f.word.text(sh), false)
	if !ok {
		sh.abort()
	}
	*e = sh.readParam(e.from)
}

// message returns the error of ${name?word}. The word is split into fields, but not globbed.
func (f *defaultOperator) message(sh *Shell) string {
	if len(f.word.parts) == 0 {
		if f.colon {
			return "parameter null or not set"
		}
		return "parameter not set"
	}
	if l, ok := f.word.scalar.(*literal); ok {
		return l.text
	}
	noglob := sh.opts[optNoglob]
	defer func() { sh.opts[optNoglob] = noglob }()
	sh.opts[optNoglob] = true
	return strings.Join(f.word.fields(sh, nil), " ")
}

// isEmpty reports whether the value is the empty string, once a list is joined. Two empty elements are not, because of
// the separator between them, unless they are joined as "$*" with an empty $IFS.
func (e *paramValue) isEmpty(sh *Shell, quoted bool) bool {
	joinedWithNothing := e.star && quoted && sh.ifs.first == ""
	if len(e.list) > 1 && !joinedWithNothing {
		return false
	}
	return e.str == "" && !slices.ContainsFunc(e.list, func(s string) bool { return s != "" })
}
