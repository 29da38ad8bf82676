package history

import (
	"strings"
	"testing"

	"copsh/interp/text"
)

// Expansion only rewrites text, and the list stays in memory.
func FuzzExpand(f *testing.F) {
	for _, line := range []string{
		"!! !-2:1-$ !1:* !ec:0- !?b?:%", "^a^b^", "!$:h:t:r:e:p !#:q:x", `!!:gs/a/&\&/:G& "!^" '!!' \!`,
		"cat <<A # !!\n!!\nA\n$(!*) ${!a} [!a] !(b)",
		"!!" + strings.Repeat(":q", 64), "!!" + strings.Repeat(":x", 64),
		"a" + strings.Repeat(" !#", 64), "!!" + strings.Repeat(":gs/a/aaaa/", 64),
	} {
		f.Add(line, `echo a/b.c 'd e' 2>&1 $(f g)|h`, true)
	}
	f.Fuzz(func(t *testing.T, line, past string, extglob bool) {
		list := &List{Entries: []Entry{{Line: "ls -l b"}, {Line: past}}}
		expand := func(s string) string {
			expanded, _, _ := list.Expand("", s, Syntax{ExtGlob: extglob, Chars: UsualChars})
			return expanded
		}
		expanded := expand(line)
		if len(expanded) > maxExpansion+len(line) {
			t.Errorf("the line grew to %d bytes", len(expanded))
		}
		if !strings.Contains(line, "!") && !strings.HasPrefix(line, "^") && expanded != line {
			t.Errorf("a line without a reference became %q", expanded)
		}
		if quoted := text.SingleQuote(line); expand(quoted) != quoted {
			t.Errorf("the quoted line became %q", expand(quoted))
		}
		if expand("!!") != past {
			t.Errorf("!! is %q", expand("!!"))
		}
		noBlanks := strings.NewReplacer(" ", "", "\t", "", "\n", "").Replace
		if words := Words(past); noBlanks(strings.Join(words, "")) != noBlanks(past) {
			t.Errorf("the words are %q", words)
		}
	})
}
