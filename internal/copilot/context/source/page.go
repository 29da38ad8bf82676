package source

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"copsh/internal/plaintext"
	"copsh/internal/secret"
)

const (
	maxChars        = 6000
	maxExcerptChars = 2000
	maxLineChars    = 200

	// maskMargin is how many lines are masked with an excerpt on each side, since a secret's name may be on another
	// line than its value.
	maskMargin = 20
	// maxLineBytes is the length in bytes past which a line is left out, since it would be slow to search and to mask.
	maxLineBytes = 2000
)

// A span is some lines, counted from 1, with both ends included.
type span struct{ from, to int }

func (s span) length() int { return s.to - s.from + 1 }

func (s span) has(line int) bool { return s.from <= line && line <= s.to }

func (s span) joined(other span) span {
	return span{from: min(s.from, other.from), to: max(s.to, other.to)}
}

// around returns the lines of a span that are nearest to one of them and fit in an excerpt. It prefers those before.
func (f *file) around(line int, all span) span {
	part := span{from: line, to: line}
	costOf := func(n int) int { return min(len(f.lines[n-1]), maxLineChars) + len("1234  \n") }
	for chars := costOf(line); part != all && chars < maxExcerptChars; {
		if part.to == all.to || part.from > all.from && line-part.from <= 2*(part.to-line) {
			part.from--
			chars += costOf(part.from)
		} else {
			part.to++
			chars += costOf(part.to)
		}
	}
	return part
}

type excerpt struct {
	file *file
	span
	labels []string
}

// A page is excerpts that do not overlap, in the order in which they were added.
type page struct {
	mask     func(string) string
	excerpts []excerpt
	masked   map[place]string
	refusals int
}

// isFull reports whether so many excerpts have not fitted that it is no use trying more.
func (p *page) isFull() bool { return p.refusals >= 5 }

// add shows some lines if they fit, and reports whether they do. It joins them to any excerpts that they touch.
func (p *page) add(f *file, lines span, label string) bool {
	if p.isFull() {
		return false
	}
	p.maskLines(f, lines)
	added := excerpt{file: f, span: lines}
	var after []excerpt
	at := len(p.excerpts)
	for i, old := range p.excerpts {
		if old.file != f || old.from > lines.to+1 || lines.from > old.to+1 {
			after = append(after, old)
			continue
		}
		at = min(at, i)
		added.span = added.joined(old.span)
		added.labels = append(added.labels, old.labels...)
	}
	if label := p.mask(plaintext.Safe(label)); !slices.Contains(added.labels, label) {
		added.labels = append(added.labels, label)
	}
	before := p.excerpts
	p.excerpts = slices.Insert(after, at, added)
	if utf8.RuneCountInString(p.String()) <= maxChars {
		return true
	}
	p.excerpts = before
	p.refusals++
	return false
}

// maskLines masks some lines as one text, together with those around them.
func (p *page) maskLines(f *file, lines span) {
	if p.masked == nil {
		p.masked = map[place]string{}
	}
	isMasked := func(line int) bool {
		_, ok := p.masked[place{file: f, line: line}]
		return ok
	}
	for lines.length() > 0 && isMasked(lines.from) {
		lines.from++
	}
	if lines.length() == 0 {
		return
	}
	start := max(lines.from-maskMargin, 1)
	plain := slices.Clone(f.lines[start-1 : min(lines.to+maskMargin, len(f.lines))])
	for i, line := range plain {
		if len(line) > maxLineBytes {
			line = "[a very long line is left out]"
		}
		plain[i] = plaintext.Safe(line)
	}
	masked := strings.Split(p.mask(strings.Join(plain, "\n")), "\n")
	if len(masked) != len(plain) {
		masked = p.realign(plain, masked)
	}
	for n := lines.from; n <= lines.to; n++ {
		if !isMasked(n) {
			p.masked[place{file: f, line: n}] = string(first([]rune(masked[n-start]), maxLineChars))
		}
	}
}

// realign gives masked lines their places again, after a secret of several lines has become one. Those that cannot be
// told from either end are hidden.
func (p *page) realign(plain, masked []string) []string {
	aligned := slices.Repeat([]string{secret.Placeholder}, len(plain))
	count := min(len(plain), len(masked))
	for i := 0; i < count && masked[i] == p.mask(plain[i]); i++ {
		aligned[i] = masked[i]
	}
	for i := 1; i <= count && masked[len(masked)-i] == p.mask(plain[len(plain)-i]); i++ {
		aligned[len(plain)-i] = masked[len(masked)-i]
	}
	return aligned
}

func (p *page) String() string {
	var text strings.Builder
	for _, e := range p.excerpts {
		path := strings.ReplaceAll(plaintext.Safe(e.file.path), "\n", " ")
		fmt.Fprintf(&text, "\n%s, %s:\n", path, strings.Join(e.labels, ", "))
		for n := e.from; n <= e.to; n++ {
			fmt.Fprintf(&text, "%4d  %s\n", n, p.masked[place{file: e.file, line: n}])
		}
	}
	return text.String()
}
