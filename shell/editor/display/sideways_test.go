package display

import (
	"strings"
	"testing"
)

func TestScrollingSidewaysKeepsTheCursorsCharacterInOneRow(t *testing.T) {
	text := []rune("echo 日本語のテキスト a\tb " + strings.Repeat("0123456789", 6) + "語")
	for _, prompt := range []string{"", "$ ", "top\n" + strings.Repeat("long ", 9)} {
		for width := 24; width < 50; width++ {
			for cursor := range len(text) + 1 {
				view := viewOf(prompt, text, cursor)
				view.ScrollsSideways = true
				view.Suggestion = []rune(" and more of it")
				if rows := view.frame(width, 9, 0).rows; len(rows) != 1+strings.Count(prompt, "\n") {
					t.Fatalf("prompt %q, width %d, cursor %d: %d rows", prompt, width, cursor, len(rows))
				}
				shown := view.inOneRow(width)
				if cursor == len(text) {
					continue
				}
				if got, _ := shown.Look(shown.Cursor); got != text[cursor] {
					t.Fatalf("prompt %q, width %d, cursor %d: it is on %q", prompt, width, cursor, got)
				}
			}
		}
	}
}
