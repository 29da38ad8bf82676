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

// braces is a word with brace expansions, such as a{b,c} or {1..9}. As in bash, they work on the source text, before
// any other expansion: {$a,b}c reads the variable ac.
type braces struct {
	unit  *parse.Unit
	parts []syntax.WordPart
}

// braces returns the brace expansions of a word, or nil if it has none.
func (c compiler) braces(w *syntax.Word) *braces {
	split := syntax.Word{Parts: w.Parts}
	if !syntax.SplitBraces(&split) {
		return nil
	}
	return &braces{unit: c.unit, parts: split.Parts}
}

// fields expands the braces, and appends the fields of each word that they give.
func (b *braces) fields(sh *Shell, fields []string) []string {
	words, size := measureBraces(b.parts)
	if words > maxBraceWords {
		sh.abortf("brace expansion gives more than %d words", maxBraceWords)
	}
	sh.checkSize(int(size))
	for _, source := range b.sources(b.parts) {
		fields = sh.expandSourceWord(source, fields)
	}
	return fields
}

var argumentCache cache[string, *word]

// expandSourceWord appends the fields of a word that is given as source.
func (sh *Shell) expandSourceWord(source string, fields []string) []string {
	const specialChars = "$`\\'\"~" + globChars
	if source != "" && !strings.ContainsAny(source, specialChars) {
		return append(fields, source)
	}
	w := argumentCache.get(source, func() *word { return compileText(parse.Operand, source, sh.line, 0) })
	return w.fields(sh, fields)
}

// measureBraces returns how many words some parts give, and a bound on their total bytes, without building them.
// It counts in floating point so that a huge product cannot wrap around.
func measureBraces(parts []syntax.WordPart) (words, size float64) {
	words = 1
	for _, p := range parts {
		partWords, partSize := measureBracePart(p)
		// Every word so far is joined with every word of this part.
		size = size*partWords + words*partSize
		words *= partWords
	}
	return words, size
}

func measureBracePart(p syntax.WordPart) (words, size float64) {
	brace, ok := p.(*syntax.BraceExp)
	if !ok {
		return 1, float64(sourceLen(p))
	}
	if brace.Sequence {
		words = newBraceSequence(brace).count()
		longest := max(len(brace.Elems[0].Lit()), len(brace.Elems[1].Lit()))
		return words, words * float64(longest)
	}
	for _, alternative := range brace.Elems {
		moreWords, moreSize := measureBraces(alternative.Parts)
		words += moreWords
		size += moreSize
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

// sources returns the source of each word that some parts give. It works on halves, because going from left to right
// would copy the start of each word once for every later part.
func (b *braces) sources(parts []syntax.WordPart) []string {
	switch len(parts) {
	case 0:
		return []string{""}
	case 1:
		return b.alternatives(parts[0])
	}
	middle := len(parts) / 2
	heads := b.sources(parts[:middle])
	tails := b.sources(parts[middle:])
	joined := make([]string, 0, len(heads)*len(tails))
	for _, head := range heads {
		for _, tail := range tails {
			joined = append(joined, head+tail)
		}
	}
	return joined
}

// alternatives is sources for a single part.
func (b *braces) alternatives(p syntax.WordPart) []string {
	switch p := p.(type) {
	case *syntax.Lit:
		return []string{parse.Unmask(p.Value)}
	case *syntax.BraceExp:
		if p.Sequence {
			return newBraceSequence(p).words()
		}
		var all []string
		for _, alternative := range p.Elems {
			all = append(all, b.sources(alternative.Parts)...)
		}
		return all
	}
	return []string{b.unit.SourceOf(p)}
}

// braceSequence is {from..to} or {from..to..step}.
type braceSequence struct {
	from, to int64
	step     int64 // never 0, and negative if the sequence counts down
	width    int   // to which numbers are padded with zeros, as in {01..10}; 0 for no padding
	letters  bool  // from and to are characters, as in {a..z}
}

func newBraceSequence(brace *syntax.BraceExp) braceSequence {
	from := brace.Elems[0].Lit()
	to := brace.Elems[1].Lit()
	s := braceSequence{step: 1}
	if n, err := strconv.ParseInt(from, 10, 64); err == nil {
		s.from = n
		s.to, _ = strconv.ParseInt(to, 10, 64)
	} else {
		s.letters = true
		s.from = int64(from[0])
		s.to = int64(to[0])
	}
	if isZeroPadded(from) || isZeroPadded(to) {
		s.width = max(len(from), len(to))
	}
	if len(brace.Elems) > 2 {
		// bash ignores the sign of the step, and takes 0 for 1.
		step, _ := strconv.ParseInt(brace.Elems[2].Lit(), 10, 64)
		s.step = max(abs(step), 1)
	}
	if s.to < s.from {
		s.step = -s.step
	}
	return s
}

func isZeroPadded(number string) bool {
	digits := strings.TrimPrefix(number, "-")
	return len(digits) > 1 && digits[0] == '0'
}

func abs(n int64) int64 {
	if n < 0 {
		return -n
	}
	return n
}

func (s braceSequence) count() float64 {
	// The distance between two int64s may only fit an unsigned number.
	distance := uint64(max(s.from, s.to) - min(s.from, s.to))
	return float64(distance/uint64(abs(s.step))) + 1
}

// words returns the members of the sequence as source text, which is still to be expanded.
func (s braceSequence) words() []string {
	words := make([]string, int(s.count()))
	for i := range words {
		words[i] = s.format(s.from + int64(i)*s.step)
	}
	return words
}

func (s braceSequence) format(n int64) string {
	switch {
	case s.letters && n == '\\':
		// {Z..a} passes the backslash, for which bash gives an empty word.
		return "''"
	case s.letters && n == '`':
		return "\\`"
	case s.letters:
		return string(rune(n))
	case s.width > 0:
		return fmt.Sprintf("%0*d", s.width, n)
	}
	return strconv.FormatInt(n, 10)
}
