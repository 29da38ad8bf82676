package interp

import (
	"fmt"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"copsh/interp/parse"
)

// maxBraceWords bounds the words that the braces of one word may give.
const maxBraceWords = 10_000_000

// braces is a word with brace expansions. They work on the source, as bash's do: {$a,b}c reads $ac.
type braces struct {
	unit  *parse.Unit
	parts []syntax.WordPart
}

func (c compiler) braces(w *syntax.Word) *braces {
	split := syntax.Word{Parts: w.Parts}
	if !syntax.SplitBraces(&split) {
		return nil
	}
	return &braces{c.unit, split.Parts}
}

func (b *braces) fields(sh *Shell, fields []string) []string {
	words, size := measure(b.parts)
	if words > maxBraceWords {
		sh.abort("brace expansion gives more than %d words", maxBraceWords)
	}
	sh.checkSize(int(size))
	for _, source := range b.sources(b.parts) {
		fields = sh.sourceFields(source, fields)
	}
	return fields
}

var arguments cache[string, *word]

// sourceFields appends the fields of a word that is given as source.
func (sh *Shell) sourceFields(source string, fields []string) []string {
	if source != "" && !strings.ContainsAny(source, "$`\\'\"~"+globChars) {
		return append(fields, source)
	}
	return arguments.get(source, func() *word { return compileText(parse.Operand, source, sh.line, 0) }).fields(sh, fields)
}

// measure returns how many words some parts give, and a bound on the bytes of them all.
func measure(parts []syntax.WordPart) (words, size float64) {
	words = 1
	for _, p := range parts {
		var n, bytes float64
		switch brace, ok := p.(*syntax.BraceExp); {
		case !ok:
			n, bytes = 1, float64(sourceLen(p))
		case brace.Sequence:
			n = sequenceOf(brace).count()
			bytes = n * float64(max(len(brace.Elems[0].Lit()), len(brace.Elems[1].Lit())))
		default:
			for _, alternative := range brace.Elems {
				more, moreBytes := measure(alternative.Parts)
				n, bytes = n+more, bytes+moreBytes
			}
		}
		words, size = words*n, size*n+words*bytes
	}
	return words, size
}

func sourceLen(p syntax.WordPart) int {
	// The pieces of a literal that was split at its braces keep the positions of the whole.
	if lit, ok := p.(*syntax.Lit); ok {
		return len(lit.Value)
	}
	return int(p.End().Offset()) - int(p.Pos().Offset())
}

// sources joins the words of each half of the parts, so that text is not copied once for every part after it.
func (b *braces) sources(parts []syntax.WordPart) []string {
	switch len(parts) {
	case 0:
		return []string{""}
	case 1:
		return b.alternatives(parts[0])
	}
	heads, tails := b.sources(parts[:len(parts)/2]), b.sources(parts[len(parts)/2:])
	joined := make([]string, 0, len(heads)*len(tails))
	for _, head := range heads {
		for _, tail := range tails {
			joined = append(joined, head+tail)
		}
	}
	return joined
}

func (b *braces) alternatives(p syntax.WordPart) []string {
	switch p := p.(type) {
	case *syntax.Lit:
		return []string{parse.Unmask(p.Value)}
	case *syntax.BraceExp:
		if p.Sequence {
			return sequenceOf(p).words()
		}
		var all []string
		for _, alternative := range p.Elems {
			all = append(all, b.sources(alternative.Parts)...)
		}
		return all
	}
	return []string{b.unit.Of(p)}
}

// sequence is {from..to..step}.
type sequence struct {
	from, to, step int64
	width          int
	letters        bool
}

func sequenceOf(brace *syntax.BraceExp) sequence {
	from, to := brace.Elems[0].Lit(), brace.Elems[1].Lit()
	s := sequence{step: 1}
	var err error
	if s.from, err = strconv.ParseInt(from, 10, 64); err != nil {
		s.from, s.to, s.letters = int64(from[0]), int64(to[0]), true
	} else {
		s.to, _ = strconv.ParseInt(to, 10, 64)
	}
	for _, end := range []string{from, to} {
		if digits := strings.TrimPrefix(end, "-"); len(digits) > 1 && digits[0] == '0' {
			s.width = max(len(from), len(to))
		}
	}
	if len(brace.Elems) > 2 {
		step, _ := strconv.ParseInt(brace.Elems[2].Lit(), 10, 64)
		s.step = max(step, -step, 1)
	}
	if s.to < s.from {
		s.step = -s.step
	}
	return s
}

func (s sequence) count() float64 {
	return float64(uint64(max(s.from, s.to)-min(s.from, s.to))/uint64(max(s.step, -s.step))) + 1
}

func (s sequence) words() []string {
	words := make([]string, int(s.count()))
	for i := range words {
		switch n := s.from + int64(i)*s.step; {
		case s.letters && n == '\\':
			words[i] = "''"
		case s.letters && n == '`':
			words[i] = "\\`"
		case s.letters:
			words[i] = string(rune(n))
		case s.width > 0:
			words[i] = fmt.Sprintf("%0*d", s.width, n)
		default:
			words[i] = strconv.FormatInt(n, 10)
		}
	}
	return words
}
