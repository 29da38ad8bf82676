package match

import (
	"slices"
	"strings"
	"testing"
	"unicode/utf8"
)

// The targets match strings and never file names, so they touch nothing outside the process.

func FuzzPatternsAgree(f *testing.F) {
	for _, pattern := range []string{
		"a*b?c", "*[!a-c]*", "[]a-]", "[[:upper:][.-.][=a=]]*", `\*\`, "[a", "@(a|b*)c", "!(*.c)",
		"+(a|ab)*(c)?(é)", "*(|[)])", "\xc3*", "É?", "[[:a:]", "+(!(*(a|?)b)|!(+(c)))",
	} {
		for _, flags := range []Flags{0, Extended, Extended | FoldCase, Extended | Bytes} {
			f.Add(pattern, "abéc\xc3.c", uint8(flags))
		}
	}
	f.Fuzz(func(t *testing.T, pattern, s string, bits uint8) {
		// Each answer is checked against every cut of s, which costs the cube of its length.
		s = s[:min(len(s), 24)]
		flags := Flags(bits)
		if !Compile(string(Quote(nil, pattern)), flags).Match(pattern) || HasMeta(string(Quote(nil, pattern)), flags) {
			t.Error("the quoted pattern is not its own text")
		}
		if flags&FoldCase == 0 && Compile(string(Quote(nil, pattern)), flags).Match(s) != (s == pattern) {
			t.Error("the quoted pattern matches another text")
		}
		p := Compile(pattern, flags)
		cuts := p.boundaries(s, 0)
		// The matcher for groups can do all that the one for segments can, so it is the judge.
		judge := &Pattern{flags: flags, items: p.items}
		prefixes := slices.DeleteFunc(slices.Clone(cuts), func(at int) bool { return !judge.Match(s[:at]) })
		suffixes := slices.DeleteFunc(slices.Clone(cuts), func(at int) bool { return !judge.Match(s[at:]) })
		shortPrefix, longPrefix := extremes(prefixes)
		longSuffix, shortSuffix := extremes(suffixes)
		got := []int{p.Prefix(s, false), p.Prefix(s, true), p.Suffix(s, false), p.Suffix(s, true)}
		if want := []int{shortPrefix, longPrefix, shortSuffix, longSuffix}; !slices.Equal(got, want) {
			t.Errorf("the prefixes and suffixes are %v, not %v", got, want)
		}
		if p.Match(s) != (longPrefix == len(s)) {
			t.Errorf("Match is %v, and the longest prefix %d", p.Match(s), longPrefix)
		}
		start, end := p.Find(s)
		if wantStart, wantEnd := judge.Find(s); start != wantStart || end != wantEnd {
			t.Errorf("found %d to %d, not %d to %d", start, end, wantStart, wantEnd)
		}
	})
}

// Each of these would never end if work were repeated at every level or bracket.
func TestPatternsThatInviteBacktracking(t *testing.T) {
	nest := func(open, inside string) string { return strings.Repeat(open, 60) + inside + strings.Repeat(")", 60) }
	letters, brackets := strings.Repeat("a", 30), strings.Repeat("[.", 20_000)
	for _, c := range []struct {
		pattern, s string
		want       bool
	}{
		{nest("+(", "a"), letters, true},
		{nest("*(a|", "aa"), letters + "b", false},
		{nest("!(*", "b"), letters, false},
		{brackets, brackets, true},
	} {
		if got := Compile(c.pattern, Extended).Match(c.s); got != c.want {
			t.Errorf("%.20s gives %v", c.pattern, got)
		}
	}
}

func extremes(offsets []int) (first, last int) {
	if len(offsets) == 0 {
		return -1, -1
	}
	return offsets[0], offsets[len(offsets)-1]
}

func FuzzRegexpTranslation(f *testing.F) {
	for _, expr := range []string{
		`^(a|b)+c{,2}$`, `[]a[:alpha:]\]`, `\<\w\>\'`, `a)`, `(a)\1`, `[^`, `(*a)`, `é\é`,
		`a{1000}{1000}`, `\(?`, `\\(?P<a>)`,
	} {
		f.Add(expr, "abc é", uint8(0))
	}
	f.Fuzz(func(t *testing.T, expr, s string, bits uint8) {
		flags := Flags(bits)
		if re, err := Regexp(expr, flags); err == nil && strings.Join(re.SubexpNames(), "") != "" {
			t.Errorf("Go's own syntax got through as %s", re)
		}
		if !utf8.ValidString(expr) || !utf8.ValidString(s) {
			return
		}
		re, err := Regexp(string(QuoteRegexp(nil, expr)), flags&^FoldCase)
		if err != nil {
			t.Fatalf("the quoted expression is refused: %v", err)
		}
		if re.FindString(expr) != expr || re.MatchString(s) != strings.Contains(s, expr) {
			t.Errorf("the quoted expression became %s, which does not match just its text", re)
		}
	})
}
