package interp

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"copsh/interp/parse"
	"copsh/interp/vars"
)

// word is a compiled word: a list of parts, such as the literal and the parameter of dir/$name.
// A builder expands it, except where the fields at the end allow a shortcut.
type word struct {
	parts  []part
	braces *braces // nil unless it has a brace expansion such as {a,b}

	// scalar is the word's one part, if that gives a single string, as in abc, $x and "$x". Otherwise it is nil.
	scalar scalarPart
	// isOneField is set if that string is always exactly one field, with no splitting or globbing.
	// That is so for abc and "$x", but not for $x.
	isOneField bool
	// variable is the variable that the one part reads, if any. It needs a check, as a nameref may stand for a list.
	variable *vars.Symbol
}

// part is a piece of a word.
type part interface {
	// expand adds the part's value to the word that b is building.
	expand(b *wordBuilder)
}

// scalarPart is a part that gives one string, which can be had without a builder.
type scalarPart interface {
	part
	value(sh *Shell) string
}

// newWord makes a word of parts, and works out which shortcuts it allows.
func newWord(parts []part) *word {
	w := &word{parts: parts}
	if len(parts) == 0 {
		w.scalar = &literal{}
	}
	if len(parts) != 1 {
		return w
	}
	switch p := parts[0].(type) {
	case *literal:
		w.scalar = p
		w.isOneField = p.isOneField()
	case doubleQuoted:
		if inner := newWord(p); inner.scalar != nil {
			w.scalar = inner.scalar
			w.isOneField = true
			w.variable = inner.variable
		}
	case *plainParam:
		w.scalar = p
		w.variable = p.sym
	case scalarPart:
		w.scalar = p
	}
	return w
}

// literal returns the text of a word that needs no expansion at all, and otherwise false.
func (w *word) literal() (string, bool) {
	if l, ok := w.scalar.(*literal); ok && w.isOneField {
		return l.text, true
	}
	return "", false
}

// wordContext is a set of flags that say where a word stands, which decides what is special in it.
type wordContext uint8

const (
	inQuotes      wordContext = 1 << iota // in double quotes, or in text that is expanded as if it were
	inDocument                            // in a here-document, where \" keeps its backslash
	inOperand                             // the word of ${x-word}, whose unquoted text is split like an expansion
	inAssignment                          // in an assignment, where a tilde also expands after a colon
	inInnerQuotes                         // the inner quotes of "${x-"word"}", where every backslash escapes
)

func (ctx wordContext) has(flag wordContext) bool { return ctx&flag != 0 }

// isUnquotedOperand reports whether this is the word of ${x-word} outside double quotes.
func (ctx wordContext) isUnquotedOperand() bool { return ctx.has(inOperand) && !ctx.has(inQuotes) }

// isQuotedOperand reports whether this is the word of "${x-word}".
func (ctx wordContext) isQuotedOperand() bool { return ctx.has(inOperand) && ctx.has(inQuotes) }

// compiler turns the syntax tree of one unit into nodes and words.
type compiler struct{ unit *parse.Unit }

// word compiles a word with no brace expansion. A nil w gives the empty word.
func (c compiler) word(w *syntax.Word, ctx wordContext) *word {
	if w == nil {
		return newWord(nil)
	}
	if ctx.isUnquotedOperand() && hasLiteralParenthesis(w) {
		if parts := operandWithProcesses(c.unit.SourceOf(w), c.unit.LineOf(w.Pos()), ctx); parts != nil {
			return newWord(parts)
		}
	}
	return newWord(c.parts(w.Parts, ctx))
}

func hasLiteralParenthesis(w *syntax.Word) bool {
	return slices.ContainsFunc(w.Parts, func(p syntax.WordPart) bool {
		lit, ok := p.(*syntax.Lit)
		return ok && strings.Contains(lit.Value, "(")
	})
}

// operandWithProcesses compiles the word of ${name:-<(command)}, which the parser takes for plain text.
// It returns nil if the word has no process substitution.
func operandWithProcesses(source string, line int, ctx wordContext) []part {
	before, subst, after := parse.CutProcessSubstitution(source)
	if subst == "" {
		return nil
	}
	unit, tree, err := parse.ProcessSubstitution(subst, line)
	if err != nil {
		return []part{badPart(err.Error())}
	}
	return slices.Concat(
		compileText(parse.Operand, before, line, ctx).parts,
		compiler{unit: unit}.parts([]syntax.WordPart{tree}, 0),
		compileText(parse.Operand, after, line, ctx).parts,
	)
}

// argument compiles a word that may become several fields, and so has brace expansion.
func (c compiler) argument(w *syntax.Word) *word {
	var ctx wordContext
	if assignmentPrefix(w) > 0 {
		ctx = inAssignment
	}
	compiled := c.word(w, ctx)
	compiled.braces = c.braces(w)
	if compiled.braces != nil {
		compiled.isOneField = false
	}
	return compiled
}

// assignmentPrefix returns the length of the name= or name+= that a word starts with, or 0.
func assignmentPrefix(w *syntax.Word) int {
	lit, ok := w.Parts[0].(*syntax.Lit)
	if !ok {
		return 0
	}
	n := parse.NameLen(lit.Value)
	switch {
	case n == 0:
		return 0
	case strings.HasPrefix(lit.Value[n:], "="):
		return n + len("=")
	case strings.HasPrefix(lit.Value[n:], "+="):
		return n + len("+=")
	}
	return 0
}

// compileText compiles text that was not parsed as a word along with its command, such as a prompt or a subscript.
// A syntax error in it is reported when the word is expanded.
func compileText(kind parse.Kind, source string, line int, ctx wordContext) *word {
	const needsParser = "$`\\'\"~<>"
	if !strings.ContainsAny(source, needsParser) {
		return newWord([]part{&literal{text: source, quoted: ctx.has(inQuotes), split: ctx.isUnquotedOperand()}})
	}
	unit, err := parse.Word(kind, source, line)
	if err != nil {
		return newWord([]part{partForSyntaxError(source, err)})
	}
	return compiler{unit: unit}.word(unit.Word, ctx)
}

// parts compiles the parts of a word, or those inside double quotes.
func (c compiler) parts(source []syntax.WordPart, ctx wordContext) []part {
	var parts []part
	for i := 0; i < len(source); {
		text, count := joinLiterals(source[i:])
		if count == 0 {
			parts = c.appendPart(parts, source, source[i], ctx)
			i++
			continue
		}
		startsWord := i == 0
		i += count
		endsWord := i == len(source)
		parts = appendLiteral(parts, parse.Unmask(text), ctx, startsWord, endsWord)
	}
	return parts
}

// joinLiterals returns the text of the literals that source starts with, and how many there are.
func joinLiterals(source []syntax.WordPart) (text string, count int) {
	for _, p := range source {
		lit, ok := p.(*syntax.Lit)
		if !ok {
			break
		}
		text += lit.Value
		count++
	}
	return text, count
}

// appendPart compiles p, which is no literal, and appends the result to parts. siblings are all the parts of its word.
func (c compiler) appendPart(parts []part, siblings []syntax.WordPart, p syntax.WordPart, ctx wordContext) []part {
	quoted := ctx.has(inQuotes)
	switch p := p.(type) {
	case *syntax.SglQuoted:
		return append(parts, c.singleQuoted(p, ctx)...)
	case *syntax.DblQuoted:
		inner := inQuotes
		if ctx.isQuotedOperand() {
			inner |= inOperand | inInnerQuotes
		}
		return append(parts, doubleQuoted(c.parts(p.Parts, inner)))
	case *syntax.ParamExp:
		return append(parts, c.paramInWord(siblings, p, ctx&^inInnerQuotes))
	case *syntax.CmdSubst:
		if ctx.isQuotedOperand() {
			// Here, as in a here-document, backquotes keep the backslash of \".
			ctx |= inDocument
		}
		return append(parts, c.commandSubstitution(p, ctx))
	case *syntax.ArithmExp:
		return append(parts, c.arithmeticPart(p, quoted))
	case *syntax.ProcSubst:
		return append(parts, c.processSubstitution(p, quoted))
	case *syntax.ExtGlob:
		// The parser leaves the inside of @(a|$b) as text, but it may hold expansions.
		inner := compileText(parse.Operand, parse.Unmask(p.Pattern.Value), c.unit.LineOf(p.Pos()), 0)
		parts = append(parts, &literal{text: p.Op.String(), quoted: quoted})
		parts = append(parts, inner.parts...)
		return append(parts, &literal{text: ")", quoted: quoted})
	}
	return append(parts, badPart(c.unit.SourceOf(p)+": bad substitution"))
}

// singleQuoted compiles '...' or $'...'.
func (c compiler) singleQuoted(p *syntax.SglQuoted, ctx wordContext) []part {
	value := parse.Unmask(p.Value)
	switch {
	case p.Dollar && ctx.has(inDocument):
		// In a here-document, the dollar sign of $'...' is an ordinary character.
		plain := &syntax.SglQuoted{Left: p.Left, Right: p.Right, Value: p.Value}
		return append([]part{&literal{text: "$", quoted: true}}, c.singleQuoted(plain, ctx)...)
	case p.Dollar:
		return []part{ansiCQuoted(value)}
	case ctx.has(inQuotes):
		// In "${x-'$y'}" the single quotes are ordinary characters, and $y is expanded.
		source := "'" + parse.WithoutDoubleQuotes(value) + "'"
		return compileText(parse.Document, source, c.unit.LineOf(p.Pos()), ctx).parts
	}
	return []part{&literal{text: value, quoted: true}}
}

// appendLiteral compiles plain source text, in which backslashes and tildes are still to be read, and appends the
// result to parts. startsWord and endsWord say whether s is the first and the last thing in its word.
func appendLiteral(parts []part, s string, ctx wordContext, startsWord, endsWord bool) []part {
	if ctx.has(inQuotes) {
		return append(parts, &literal{text: unescapeQuoted(s, ctx), quoted: true})
	}
	start := 0 // where the text that has not been appended yet begins
	flush := func(end int) {
		if end > start {
			parts = append(parts, &literal{text: s[start:end], split: ctx.has(inOperand)})
		}
	}
	for i := 0; i < len(s); i++ {
		switch {
		case s[i] == '\\' && i+1 < len(s):
			flush(i)
			i++
			if s[i] != '\n' {
				parts = append(parts, &literal{text: s[i : i+1], quoted: true})
			}
			start = i + 1
		case s[i] == '~' && tildeMayFollow(s[:i], ctx, startsWord):
			if name, ok := tildeName(s[i+1:], endsWord); ok {
				flush(i)
				parts = append(parts, tilde(name))
				start = i + 1 + len(name)
			}
		}
	}
	flush(len(s))
	return parts
}

// tildeMayFollow reports whether a tilde is expanded after the text before. It is at the start of a word, and in an
// assignment also after the = and after each colon, as in PATH=~/bin:~/go/bin.
func tildeMayFollow(before string, ctx wordContext, startsWord bool) bool {
	if before == "" {
		return startsWord
	}
	if !ctx.has(inAssignment) {
		return false
	}
	if strings.HasSuffix(before, ":") {
		return true
	}
	name, assigns := strings.CutSuffix(before, "=")
	return startsWord && assigns && IsName(strings.TrimSuffix(name, "+"))
}

// tildeName returns the name that follows a tilde, up to a slash or a colon. It returns false if a part of the name
// is quoted or expanded, as in ~\root or ~$user, since the tilde then stands for itself.
func tildeName(s string, endsWord bool) (name string, ok bool) {
	name = s
	if end := strings.IndexAny(s, "/:"); end >= 0 {
		name = s[:end]
	} else if !endsWord {
		return "", false
	}
	return name, !strings.Contains(name, `\`)
}

// unescapeQuoted removes the backslashes that escape something inside double quotes or a here-document.
// The others stay: "\$\a" is $\a.
func unescapeQuoted(s string, ctx wordContext) string {
	if !strings.Contains(s, `\`) {
		return s
	}
	escapable := "$`\\\n"
	if ctx.has(inOperand) {
		escapable += `"}`
	} else if !ctx.has(inDocument) {
		escapable += `"`
	}
	escapes := func(c byte) bool { return ctx.has(inInnerQuotes) || strings.IndexByte(escapable, c) >= 0 }

	out := make([]byte, 0, len(s))
	for i := 0; i < len(s); i++ {
		if s[i] == '\\' && i+1 < len(s) && escapes(s[i+1]) {
			i++
			if s[i] == '\n' {
				continue
			}
		}
		out = append(out, s[i])
	}
	return string(out)
}
