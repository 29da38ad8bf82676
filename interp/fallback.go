package interp

import (
	"slices"
	"strings"
)

// fallback is one of the operators that ask whether a parameter has a value:
//
//	${name-word}  gives word if name is unset
//	${name=word}  also assigns it
//	${name?word}  fails with word as the message
//	${name+word}  gives word if name is set, and otherwise nothing
type fallback struct {
	kind  byte // - = ? or +
	colon bool // as in ${name:-word}: an empty value counts as unset
	word  *word
}

// apply acts on e, the value of the parameter. It reports whether that finishes the expansion. If not, the caller is
// to append e, which an assignment has brought up to date.
func (f *fallback) apply(b *builder, p *param, e *expansion) (done bool) {
	sh := b.sh
	missing := !e.set || f.colon && e.empty(sh, p.quoted)
	if f.kind == '+' {
		if !missing {
			f.expandWord(b, p.quoted)
			return true
		}
		// A list that is quoted or has no elements is still appended, so that "${@+word}" makes no field.
		appendsList := e.many && (p.quoted || len(e.list) == 0)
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
		sh.fatal("%s: %s", p.written(), f.message(sh))
	}
	f.expandWord(b, p.quoted)
	return true
}

// expandWord appends the word in place of the parameter. In quotes that makes a field even if it is empty.
func (f *fallback) expandWord(b *builder, quoted bool) {
	outer := b.inOperand
	b.inOperand = true
	f.word.expand(b)
	b.inOperand = outer
	b.started = b.started || quoted
}

// assign stores the word of ${name=word}, and reads e again, since an attribute such as -i may have changed the value.
func (f *fallback) assign(sh *Shell, e *expansion) {
	if e.from.sym == nil {
		sh.abort("$%s: cannot assign in this way", e.from.name)
	}
	ok := sh.store(e.from.place, f.word.text(sh), false)
	if !ok {
		sh.abandon()
	}
	*e = sh.resolve(e.from)
}

// message returns the error of ${name?word}. The word is split into fields, but not globbed.
func (f *fallback) message(sh *Shell) string {
	if len(f.word.parts) == 0 {
		if f.colon {
			return "parameter null or not set"
		}
		return "parameter not set"
	}
	if l, ok := f.word.only.(*literal); ok {
		return l.text
	}
	noglob := sh.opts[optNoglob]
	defer func() { sh.opts[optNoglob] = noglob }()
	sh.opts[optNoglob] = true
	return strings.Join(f.word.fields(sh, nil), " ")
}

// empty reports whether the value is the empty string, once a list is joined. Two empty elements are not, because of
// the separator between them, unless they are joined as "$*" with an empty $IFS.
func (e *expansion) empty(sh *Shell, quoted bool) bool {
	joinedWithNothing := e.star && quoted && sh.ifs.first == ""
	if len(e.list) > 1 && !joinedWithNothing {
		return false
	}
	return e.str == "" && !slices.ContainsFunc(e.list, func(s string) bool { return s != "" })
}
