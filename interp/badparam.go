package interp

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"copsh/interp/parse"
)

// badParam compiles a parameter expansion that is not valid as the parser has read it. Most give "bad substitution"
// when they are expanded. A few are valid to bash: those are compiled as a similar expansion that the parser knows,
// which is then adjusted.
func (c compiler) badParam(p *syntax.ParamExp, ctx wordContext) part {
	source := c.unit.SourceOf(p)
	bad := badPart(source + ": bad substitution")
	compileSimilar := func(inner string) *param {
		parts := compileText(parse.Operand, "${"+inner, c.unit.LineOf(p.Pos()), ctx&inQuotes).parts
		compiled, _ := parts[0].(*param)
		return compiled
	}
	inner := strings.TrimPrefix(source, "${")
	name, rest := cutParameter(inner)
	switch {
	case startsWithSpecialParameter(inner):
		if compiled := compileSimilar("_" + inner[1:]); compiled != nil {
			compiled.paramRef = newParamRef(inner[:1])
			return compiled
		}
	case name != "" && strings.HasPrefix(rest, "~"):
		// ${x~} and ${x~~} toggle the case, and are otherwise like ${x^} and ${x^^}.
		pattern, all := strings.CutPrefix(rest[1:], "~")
		if compiled := compileSimilar(name + "^^" + pattern); compiled != nil {
			change := compiled.operator.(*caseOperator)
			change.to = toggleCase
			change.all = all
			return compiled
		}
	case name != "" && strings.HasPrefix(rest, "@") && rest != "@Q}":
		// An unknown transformation such as ${x@Z} is only an error if x is set.
		if compiled := compileSimilar(name + "@Q}"); compiled != nil {
			compiled.operator = badTransform(bad)
			return compiled
		}
	}
	return bad
}

// startsWithSpecialParameter reports whether the # or ! that follows ${ is the parameter itself and no prefix:
// ${##2} is $# with a leading 2 removed, and ${!-x} is $! with a default.
func startsWithSpecialParameter(inner string) bool {
	if strings.HasPrefix(inner, "##") {
		return true
	}
	return len(inner) > len("!-}") && inner[0] == '!' && strings.IndexByte("-=+", inner[1]) >= 0
}

// cutParameter splits the text after ${ at the end of the parameter: "!a[1]~x}" gives "!a[1]" and "~x}".
func cutParameter(s string) (parameter, rest string) {
	n := 0
	if strings.HasPrefix(s, "!") && parse.ParamLen(s[1:]) > 0 {
		n = 1
	}
	n += parse.ParamLen(s[n:])
	if n > 0 && strings.HasPrefix(s[n:], "[") {
		if end := parse.Closing(s, n); end >= 0 {
			n = end + 1
		}
	}
	return s[:n], s[n:]
}

// isDeferred reports whether package parse has marked a word as one that bash only rejects when it runs.
func isDeferred(w *syntax.Word) bool {
	lit, ok := w.Parts[0].(*syntax.Lit)
	return ok && parse.Deferred(lit.Value)
}
