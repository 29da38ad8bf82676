package interp

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"copsh/interp/match"
	"copsh/interp/parse"
)

// replaceOperator is ${name/pattern/word}. A pattern that starts with # or % only matches at the start or at the end.
type replaceOperator struct {
	pattern *pattern
	with    *word
	all     bool // ${name//pattern/word}
}

func (c compiler) replaceOperator(p *syntax.ParamExp) operator {
	if p.Repl.All && p.Repl.Orig == nil {
		// In ${x////c} the parser sees an empty pattern. To bash the third slash starts the pattern.
		if source := c.operatorSource(p); len(source) > len("//") {
			line := c.unit.LineOf(p.Pos())
			pieces := parse.Words(source[len("///"):], "/")
			return &replaceOperator{
				pattern: newPattern(compileText(parse.Operand, "/"+pieces[0], line, 0)),
				with:    compileText(parse.Operand, strings.Join(pieces[1:], "/"), line, 0),
				all:     true,
			}
		}
	}
	return &replaceOperator{pattern: newPattern(c.word(p.Repl.Orig, 0)), with: c.word(p.Repl.With, 0), all: p.Repl.All}
}

// operatorSource returns what stands between a parameter, with its subscript, and the closing brace.
func (c compiler) operatorSource(p *syntax.ParamExp) string {
	from := int(p.Param.End().Offset())
	if p.Index != nil {
		_, from = c.unit.Subscript(p.Index)
	}
	return c.unit.Between(from, int(p.Rbrace.Offset()))
}

func (r *replaceOperator) apply(sh *Shell, e paramValue) paramValue {
	// The anchor is looked for after expansion, so it may come out of a variable.
	source := r.pattern.word.render(sh, toPattern)
	var anchor byte
	if !r.all && (strings.HasPrefix(source, "#") || strings.HasPrefix(source, "%")) {
		anchor = source[0]
		source = source[1:]
	}
	rep := replacer{sh: sh}
	if sh.opts[optPatsubReplacement] {
		rep.pieces = splitAtAmpersands(r.with.render(sh, toReplacement))
	} else {
		rep.pieces = []string{r.with.text(sh)}
	}
	if source == "" && anchor == 0 {
		return e
	}
	rep.pattern = compilePattern(source, sh.matchFlags(sh.opts[optNocasematch]))
	return e.mapValues(func(s string) string {
		switch anchor {
		case '#':
			return rep.replacePrefix(s)
		case '%':
			return rep.replaceSuffix(s)
		}
		return rep.replace(s, r.all)
	})
}

// replacer is a replacement whose pattern and word have been expanded.
type replacer struct {
	sh      *Shell
	pattern *match.Pattern
	// pieces is the word, split at each & that stands for the matched text: "<&>" is "<" and ">".
	pieces []string
}

// textFor returns what replaces one match.
func (r *replacer) textFor(matched string) string {
	r.sh.checkSize((len(r.pieces) - 1) * len(matched))
	return strings.Join(r.pieces, matched)
}

func (r *replacer) replacePrefix(s string) string {
	end := r.pattern.Prefix(s, true)
	if end < 0 {
		return s
	}
	return r.textFor(s[:end]) + s[end:]
}

func (r *replacer) replaceSuffix(s string) string {
	start := r.pattern.Suffix(s, true)
	if start < 0 {
		return s
	}
	return s[:start] + r.textFor(s[start:])
}

// replace replaces the first match, or all of them.
func (r *replacer) replace(s string, all bool) string {
	var out strings.Builder
	for {
		start, end := r.pattern.Find(s)
		if start < 0 {
			break
		}
		out.WriteString(s[:start])
		with := r.textFor(s[start:end])
		r.sh.checkSize(out.Len() + len(with))
		out.WriteString(with)
		s = s[end:]
		if start == end {
			// Step over one character, or the empty match would be found again.
			step := r.sh.locale.Offset(s, 1)
			out.WriteString(s[:step])
			s = s[step:]
		}
		if !all || s == "" {
			break
		}
	}
	return out.String() + s
}

// splitAtAmpersands splits s at each & that is not escaped, and turns \& into & and \\ into \.
func splitAtAmpersands(s string) []string {
	if !strings.ContainsAny(s, `&\`) {
		return []string{s}
	}
	var pieces []string
	var piece []byte
	for i := 0; i < len(s); i++ {
		if s[i] == '&' {
			pieces = append(pieces, string(piece))
			piece = nil
			continue
		}
		if strings.HasPrefix(s[i:], `\&`) || strings.HasPrefix(s[i:], `\\`) {
			i++
		}
		piece = append(piece, s[i])
	}
	return append(pieces, string(piece))
}
