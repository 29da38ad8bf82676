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
		into.operator = c.slice(p)
		return into.operator != nil
	case p.Repl != nil:
		into.operator = c.replacement(p)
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
		into.fallback = &fallback{kind: kind, colon: op[0] == ':', word: c.word(p.Exp.Word, ctx|inOperand)}
	case '#', '%':
		into.operator = &trim{pattern: newPattern(c.word(p.Exp.Word, 0)), suffix: op[0] == '%', longest: doubled}
	case '^', ',':
		change := &caseChange{to: unicode.ToLower, all: doubled}
		if kind == '^' {
			change.to = unicode.ToUpper
		}
		if p.Exp.Word != nil {
			change.pattern = newPattern(c.word(p.Exp.Word, 0))
		}
		into.operator = change
	case '@':
		letter, _ := c.word(p.Exp.Word, 0).literal()
		if len(letter) != 1 || !strings.Contains("QEPAKkaUuL", letter) {
			return false
		}
		into.operator = transform(letter[0])
	default:
		return false
	}
	return true
}

// each returns the expansion with f applied to its value, or to each element of its list.
func (e expansion) each(f func(string) string) expansion {
	if !e.many {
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

// trim is ${name#pattern} and ${name%pattern}, which remove a prefix and a suffix.
type trim struct {
	pattern *pattern
	suffix  bool // % and not #
	longest bool // ## or %%
}

func (t *trim) apply(sh *Shell, e expansion) expansion {
	p := t.pattern.get(sh, sh.matchFlags(false))
	return e.each(func(s string) string {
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

// caseChange is ${name^pattern} and ${name,pattern}, which change the case of the first character if it matches.
type caseChange struct {
	pattern *pattern // nil for any character
	to      func(rune) rune
	all     bool // ^^ or ,, which act on every character
}

func (c *caseChange) apply(sh *Shell, e expansion) expansion {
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
	return e.each(func(s string) string {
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
