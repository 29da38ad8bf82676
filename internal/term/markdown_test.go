package term

import (
	"math/rand/v2"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"copsh/internal/plaintext"
)

// drawn returns the styled text with «» around bold and ‹› around code, however it was cut into pieces.
func drawn(pieces []string) string {
	m, out := &Markdown{}, ""
	for _, piece := range pieces {
		out += m.Add(piece)
	}
	out += m.End()
	for _, style := range [][3]string{{styleBold, "«", "»"}, {styleCode, "‹", "›"}} {
		for strings.Contains(out, style[0]) {
			before, rest, _ := strings.Cut(out, style[0])
			out = before + style[1] + strings.Replace(rest, styleOff, style[2], 1)
		}
	}
	return strings.NewReplacer("»«", "", "›‹", "").Replace(out)
}

func TestMarkdownIsTheSameInAnyPieces(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for text, want := range map[string]string{
		"## Undo\nUse **git reset** or `git revert`.": "«Undo»\nUse «git reset» or ‹git revert›.\n",
		"- one\n  * two *.go **/a_b_c\n---\n\n2 ** 3": "• one\n  • two *.go **/a_b_c\n---\n\n2 ** 3\n",
		"```sh\n# a\n- **b** `c`\n```\n**Fix:** é":    "‹# a›\n‹- **b** `c`›\n«Fix:» é\n",
		"````\n```\n````\n``a`b`` **open\nplain `":    "‹```›\n‹a`b› «open»\nplain `\n",
		"-1 is `**`\n": "-1 is ‹**›\n",
	} {
		for range 50 {
			var pieces []string
			for rest := []rune(text); len(rest) > 0; {
				n := 1 + random.IntN(min(len(rest), 6))
				pieces, rest = append(pieces, string(rest[:n])), rest[n:]
			}
			if got := drawn(pieces); got != want {
				t.Fatalf("%q: got %q", pieces, got)
			}
		}
	}
}

func FuzzNoEscapeGetsThrough(f *testing.F) {
	f.Add("a\x1b]0;title\a\x1b[2", "J\u202eb\r\x9b\u009b")
	f.Add("```\n\x1b\x1b[0m[2J", "**\xc2")
	f.Fuzz(func(t *testing.T, first, second string) {
		outputs := []string{
			plaintext.Safe(first) + plaintext.Safe(second),
			plaintext.FromOutput([]byte(first + second)),
			drawn([]string{first, second}),
		}
		for _, out := range outputs {
			moves := func(r rune) bool {
				return r != '\n' && r != '\t' && (unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r))
			}
			if !utf8.ValidString(out) || strings.ContainsFunc(out, moves) {
				t.Errorf("got %q", out)
			}
		}
	})
}

func FuzzAMirrorOnlyDraws(f *testing.F) {
	f.Add("a\x1b]52;c;e", "A==\a\x1b[6n\x1b[1;31mb\xc3")
	f.Add("\x1b[?10", "49h\x1bP+q\x1b\\\x1b[>c\x05")
	f.Fuzz(func(t *testing.T, first, second string) {
		var out strings.Builder
		m := Mirror{UI: New(&out, &Keyboard{Redraws: true}, true)}
		m.Write([]byte(first))
		m.Write([]byte(second))
		withoutDrawing := func(escape string) string { return drawing().ReplaceAllString(escape, "") }
		rest := plaintext.Escapes().ReplaceAllStringFunc(out.String(), withoutDrawing)
		rest = strings.NewReplacer("\r", "", "\b", "").Replace(rest)
		if plaintext.Safe(rest) != rest {
			t.Errorf("got %q", out.String())
		}
	})
}
