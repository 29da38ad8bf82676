package interp

import (
	"slices"
	"strings"
	"sync"

	"copsh/interp/parse"
	"copsh/interp/vars"
)

// A subscript is expanded when its element is used. In `(( m[$k]++ ))` or `unset m[$k]`, though, the text has been
// expanded as a whole before it is read as an element. The value of $k must not be expanded a second time, or a key
// such as $(cmd) would run. This file has bash's two ways to prevent that: arithmetic and [[ ]] escape what an
// expansion puts between brackets, and some builtins take a key as it stands.

// subscript is the text between the brackets of an element. It is arithmetic for an indexed array and a word for an
// associative one, and which of the two applies is only known when it is used.
type subscript struct {
	text   string
	key    *vars.Key // the key, if it is known already and must not be evaluated again
	badKey bool      // the evaluation that set key gave no valid key

	// Each form is compiled on first use.
	number func() *arithmetic
	word   func() *word
}

func newSubscript(text string, line int) *subscript {
	return &subscript{
		text:   text,
		number: sync.OnceValue(func() *arithmetic { return compileArithmetic(text, line) }),
		word: sync.OnceValue(func() *word {
			return withoutTildes(compileText(parse.Operand, text, line, 0), 0)
		}),
	}
}

var subscriptCache cache[string, *subscript]

// cachedSubscript returns the subscript for text that is only known at run time, such as the target of a nameref.
func cachedSubscript(text string) *subscript {
	return subscriptCache.get(text, func() *subscript { return newSubscript(text, 0) })
}

// literalSubscript returns the subscript of an associative array whose key is the text itself.
func literalSubscript(text string) *subscript {
	return &subscript{text: text, key: &vars.Key{Name: text}}
}

// isAll reports whether the subscript is @ or *, and so stands for every element. s may be nil.
func (s *subscript) isAll() bool {
	if s == nil || s.key != nil {
		return false
	}
	return s.text == "@" || s.text == "*"
}

// escaping returns a subscript like s, in which the results of expansions are escaped before they are evaluated.
func (s *subscript) escaping() *subscript {
	escaping := *s
	escaping.number = sync.OnceValue(func() *arithmetic {
		a := *s.number()
		a.escapes = true
		return &a
	})
	return &escaping
}

// escapeSubscript returns the text that gives s when it is expanded as a subscript.
func escapeSubscript(s string) string {
	const unsafeChars = "[]$`~\\'\""
	if !strings.ContainsAny(s, unsafeChars) && !strings.Contains(s, "(") {
		return s
	}
	var out strings.Builder
	for i := range len(s) {
		startsProcess := (s[i] == '<' || s[i] == '>') && strings.HasPrefix(s[i+1:], "(")
		if startsProcess || strings.IndexByte(unsafeChars, s[i]) >= 0 {
			out.WriteByte('\\')
		}
		out.WriteByte(s[i])
	}
	return out.String()
}

// escapedSubscript is a subscript in the source of an expression, with its brackets.
type escapedSubscript struct{ word func() *word }

func newEscapedSubscript(source string, line int) escapedSubscript {
	compile := func() *word { return escapingSubscripts(compileText(parse.Operand, source, line, 0)) }
	return escapedSubscript{word: sync.OnceValue(compile)}
}

func (s escapedSubscript) expand(b *wordBuilder) { b.add(s.word().text(b.sh), false) }

// cutSubscript splits the source of an expression around the first brackets that stand outside its expansions:
// "1+a[$i]*2" gives "1+a", "[$i]" and "*2". If there are none, all of s is in before.
func cutSubscript(s string) (before, brackets, after string) {
	for i := 0; i < len(s); i++ {
		switch {
		case s[i] == '\\':
			i++
		case s[i] == '`':
			i += 1 + strings.IndexByte(s[i+1:], '`')
		case s[i] == '$' && i+1 < len(s) && strings.IndexByte("({[", s[i+1]) >= 0:
			// Skip $( ), ${ } or $[ ].
			i++
			if end := parse.Closing(s, i); end > i {
				i = end
			}
		case s[i] == '[':
			end := parse.Closing(s, i)
			if end < 0 {
				return s, "", ""
			}
			return s[:i], s[i : end+1], s[end+1:]
		}
	}
	return s, "", ""
}

// escapingSubscripts returns a word like w, for an operand of [[ ]] that is read as an element or as arithmetic.
// Whatever is quoted or expanded between the brackets of its source comes out escaped.
func escapingSubscripts(w *word) *word {
	var escaper subscriptEscaper
	return newWord(escaper.convert(w.parts, false))
}

// subscriptEscaper walks the parts of a word, and counts the brackets that are open.
type subscriptEscaper struct{ depth int }

// convert returns a copy of parts in which those between brackets are escaped.
func (e *subscriptEscaper) convert(parts []part, inDoubleQuotes bool) []part {
	converted := slices.Clone(parts)
	for i, p := range parts {
		lit, isLiteral := p.(*literal)
		group, isGroup := p.(doubleQuoted)
		switch {
		case isLiteral && (e.depth == 0 || !lit.quoted || inDoubleQuotes):
			opened := strings.Count(lit.text, "[") - strings.Count(lit.text, "]")
			e.depth = max(e.depth+opened, 0)
		case e.depth > 0:
			converted[i] = escapedPart{inner: newWord([]part{p})}
		case isGroup:
			converted[i] = doubleQuoted(e.convert(group, true))
		}
	}
	return converted
}

// escapedPart is a part of a word that stands between brackets, and whose expansion is escaped.
type escapedPart struct{ inner *word }

func (p escapedPart) expand(b *wordBuilder) { b.add(escapeSubscript(p.inner.text(b.sh)), true) }

// elementArgument is an argument of one of the elementBuiltins that is written as name[subscript].
// It notes its expansion in sh.elementArgs, so that the builtin knows not to expand the key again.
type elementArgument struct{ *word }

func (a elementArgument) fields(sh *Shell, fields []string) []string {
	n := len(fields)
	fields = a.word.fields(sh, fields)
	if len(fields) == n+1 {
		sh.elementArgs = append(slices.Clip(sh.elementArgs), fields[n])
	}
	return fields
}

// isElementSource reports whether the source of a word is name[subscript], with the name unquoted.
func isElementSource(source string) bool {
	n := parse.NameLen(source)
	return n > 0 && strings.HasPrefix(source[n:], "[") && parse.Closing(source, n) == len(source)-1
}

// firstBracket returns the offset of the first ] after s[open], whatever the nesting, or -1.
func firstBracket(s string, open int) int {
	if n := strings.IndexByte(s[open:], ']'); n >= 0 {
		return open + n
	}
	return -1
}

// cutLiteralElement splits off the element of an associative array that s starts with, and takes its key as it stands.
// The key runs to the first ], or with toLastBracket to the last. It returns false if s starts with anything else.
func (sh *Shell) cutLiteralElement(s string, toLastBracket bool) (ref varRef, rest string, ok bool) {
	n := parse.NameLen(s)
	if n == 0 || !strings.HasPrefix(s[n:], "[") {
		return ref, s, false
	}
	ref.sym = vars.Intern(s[:n])
	end := firstBracket(s, n)
	if toLastBracket {
		end = strings.LastIndexByte(s, ']')
	}
	if end <= n+1 || !sh.isAssoc(ref) {
		return ref, s, false
	}
	ref.index = literalSubscript(s[n+1 : end])
	return ref, s[end+1:], true
}

// parseVarArgument reads the argument of a builtin as a variable or an element. The key of an associative array is
// expanded, unless assoc_expand_once is on, or trustSource is set and the argument was written as an element.
func (sh *Shell) parseVarArgument(s string, trustSource bool) (varRef, bool) {
	writtenAsElement := slices.Contains(sh.elementArgs, s)
	if sh.opts[optAssocExpandOnce] || (writtenAsElement && trustSource) {
		if ref, rest, ok := sh.cutLiteralElement(s, writtenAsElement); ok {
			return ref, rest == ""
		}
	}
	return parseVarRef(s)
}
