package interp

import (
	"strings"
	"unicode"

	"copsh/interp/text"

	"mvdan.cc/sh/v3/syntax"
)

// operator compiles the operator of a parameter expansion, if it has one, and stores it in into.
// It reports false if the operator is not valid.
func (c compiler) operator(into *param, p *syntax.ParamExp, ctx wordContext) bool {
	switch {
	case p.Slice != nil:
		into.operator = c.sliceOperator(p)
		return into.operator != nil
	case p.Repl != nil:
		into.operator = c.replaceOperator(p)
		return true
	case p.Exp == nil:
		return true
	}
	// The last character says what the operator does. One before it is a colon, as in :-, or doubles it, as in ##.
	op := p.Exp.Op.String()
	kind := op[len(op)-1]
	doubled := len(op) == 2
	switch kind {
	case '-', '=', '?', '+':
		into.defaultOp = &defaultOperator{kind: kind, colon: op[0] == ':', word: c.word(p.Exp.Word, ctx|inOperand)}
	case '#', '%':
		pattern := newPattern(c.word(p.Exp.Word, 0))
		into.operator = &trimOperator{pattern: pattern, suffix: op[0] == '%', longest: doubled}
	case '^', ',':
		change := &caseOperator{to: unicode.ToLower, all: doubled}
		if kind == '^' {
			change.to = unicode.ToUpper
		}
		if p.Exp.Word != nil {
			change.pattern = newPattern(c.word(p.Exp.Word, 0))
		}
		into.operator = change
	case '@':
		letter, _ := c.word(p.Exp.Word, 0).literal()
		if len(letter) != 1 || !strings.ContainsAny(letter, "QEPAKkaUuL") {
			return false
		}
		into.operator = transformOperator(letter[0])
	default:
		return false
	}
	return true
}

// mapValues returns the expansion with f applied to its value, or to each element of its list.
func (e paramValue) mapValues(f func(string) string) paramValue {
	if !e.isList {
		if e.set {
			e.str = f(e.str)
		}
		return e
	}
	changed := make([]string, len(e.list))
	for i, s := range e.list {
		changed[i] = f(s)
	}
	e.list = changed
	return e
}

// trimOperator is ${name#pattern} and ${name%pattern}, which remove a prefix and a suffix.
type trimOperator struct {
	pattern *pattern
	suffix  bool // % and not #
	longest bool // ## or %%
}

func (t *trimOperator) apply(sh *Shell, e paramValue) paramValue {
	p := t.pattern.get(sh, sh.matchFlags(false))
	return e.mapValues(func(s string) string {
		if t.suffix {
			if start := p.Suffix(s, t.longest); start >= 0 {
				return s[:start]
			}
			return s
		}
		if end := p.Prefix(s, t.longest); end >= 0 {
			return s[end:]
		}
		return s
	})
}

// caseOperator is ${name^pattern} and ${name,pattern}, which change the case of the first character if it matches.
type caseOperator struct {
	pattern *pattern // nil for any character
	to      func(rune) rune
	all     bool // ^^ or ,, which act on every character
}

func (c *caseOperator) apply(sh *Shell, e paramValue) paramValue {
	to := c.to
	if c.pattern != nil {
		source := c.pattern.word.render(sh, toPattern)
		p := compilePattern(source, sh.matchFlags(false))
		// ${x^^$empty} is like ${x^^}, whereas ${x^^"$empty"} changes nothing.
		_, isUnquotedParam := c.pattern.word.parts[0].(*plainParam)
		matchesAny := source == "" && isUnquotedParam
		to = func(r rune) rune {
			if matchesAny || p.Match(string(r)) {
				return c.to(r)
			}
			return r
		}
	}
	return e.mapValues(func(s string) string {
		if c.all {
			return sh.locale.Map(s, to)
		}
		return mapFirst(sh.locale, s, to)
	})
}

func toggleCase(r rune) rune {
	if unicode.IsUpper(r) {
		return unicode.ToLower(r)
	}
	return unicode.ToUpper(r)
}

// mapFirst changes the first character of s.
func mapFirst(locale text.Locale, s string, to func(rune) rune) string {
	n := locale.Offset(s, 1)
	return locale.Map(s[:n], to) + s[n:]
}
