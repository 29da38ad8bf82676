package display

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/charmbracelet/x/vt"

	"copsh/internal/term"
)

// emulator is a terminal that answers no questions.
type emulator struct{ *vt.Emulator }

func (emulator) AskForCursor() (term.CursorReport, bool) { return term.CursorReport{}, false }

func (e emulator) rows() []string {
	rows := strings.Split(e.String(), "\n")
	for i, row := range rows {
		rows[i] = strings.TrimRight(row, " ")
	}
	return rows
}

func (e emulator) text() string { return strings.TrimRight(strings.Join(e.rows(), "\n"), "\n") }

func newScreen(width, height int) (*Screen, emulator) {
	e := emulator{Emulator: vt.NewEmulator(width, height)}
	return &Screen{Out: e, Terminal: e}, e
}

func viewOf(prompt string, text []rune, cursor int) View {
	look := func(position int) (rune, string) {
		if text[position] == 'b' {
			return 'b', "\x1b[31m"
		}
		return text[position], plain
	}
	return View{Prompt: prompt, Continuation: "> ", Text: text, Cursor: cursor, Look: look}
}

func TestLayout(t *testing.T) {
	for _, c := range []struct {
		name, prompt, text, suggestion, want string
		cursor                               point
	}{
		{name: "a full row", prompt: "$ ", text: "12345678", want: "$ 12345678", cursor: point{row: 1}},
		{name: "a full row and a newline", prompt: "$ ", text: "12345678\nx", want: "$ 12345678\n> x",
			cursor: point{row: 1, column: 3}},
		{name: "a wide character at the edge", prompt: "$ ", text: "1234567日", want: "$ 1234567\n日",
			cursor: point{row: 1, column: 2}},
		{name: "a tab", prompt: "$ ", text: "a\tc", want: "$ a     c", cursor: point{column: 9}},
		{name: "a combining mark", prompt: "$ ", text: "α\u0301x", want: "$ α\u0301x", cursor: point{column: 4}},
		{name: "hidden parts", prompt: "\x01\x1b]0;title\a\x1b[1m\x02$ \x1b[0m", text: "a", want: "$ a",
			cursor: point{column: 3}},
		{name: "a wide prompt", prompt: "top\n0123456789ab ", text: "c", want: "top\n0123456789\nab c",
			cursor: point{row: 2, column: 4}},
		{name: "a tall text", prompt: "$ ", text: "1\n2\n3\n4\n5", want: "> 3\n> 4\n> 5",
			cursor: point{row: 2, column: 3}},
		{name: "a tall suggestion", prompt: "$ ", text: "1", suggestion: "\n2\n3\n4", want: "$ 1\n> 2\n> 3…",
			cursor: point{column: 3}},
	} {
		screen, terminal := newScreen(10, 3)
		view := viewOf(c.prompt, []rune(c.text), len([]rune(c.text)))
		view.Suggestion = []rune(c.suggestion)
		screen.Draw(view)
		at := terminal.CursorPosition()
		if terminal.text() != c.want || (point{row: at.Y, column: at.X}) != c.cursor {
			t.Errorf("%s: got the cursor at %v in\n%s", c.name, at, terminal.text())
		}
	}
}

// randomView returns a view that is a small change of a text.
func randomView(random *rand.Rand, text []rune) View {
	prompts := []string{"$ ", "$ ", "$ ", "", "\x01\x1b[32m\x02top\n$ \x01\x1b[0m\x02", "0123456789", "0123456789abc "}
	additions := []string{"a", "b", "abab", " ", "\t", "\n", "日", "本語", "0123456789"}
	at := random.IntN(len(text) + 1)
	if random.IntN(3) == 0 {
		text = slices.Concat(text[:at], text[min(at+random.IntN(9), len(text)):])
	} else {
		text = slices.Concat(text[:at], []rune(additions[random.IntN(len(additions))]), text[at:])
	}
	view := viewOf(prompts[random.IntN(len(prompts))], text, random.IntN(len(text)+1))
	switch random.IntN(6) {
	case 0:
		view.Cursor = len(text)
		view.Suggestion = []rune(strings.Repeat("s日\n", random.IntN(9)))
	case 1:
		rows := slices.Repeat([]string{"\x1b[7mwidget\x1b[0m rows are cut"}, random.IntN(9))
		view.Below = func(int, int) []string { return rows }
	}
	return view
}

// endsInWideCharacter finds the rows that the emulator gets wrong: unlike a terminal, it does not wrap after them.
func endsInWideCharacter(r row) bool {
	return r.wraps && len(r.cells) > 0 && r.cells[len(r.cells)-1].width == 2
}

func TestDrawingTheDifferenceIsLikeDrawingAfresh(t *testing.T) {
	const width, height = 11, 6
	random := rand.New(rand.NewPCG(1, 2))
	for range 30 {
		screen, terminal := newScreen(width, height)
		fresh, want := newScreen(width, height)
		var view View
		for range 40 {
			view = randomView(random, view.Text)
			_, _ = want.WriteString("\x1b[H\x1b[J")
			fresh.Forget()
			fresh.top = screen.top
			fresh.Draw(view)
			if slices.ContainsFunc(fresh.shown.rows, endsInWideCharacter) {
				continue
			}
			screen.Draw(view)
			if terminal.text() != want.text() || terminal.CursorPosition() != want.CursorPosition() {
				t.Fatalf("%q at %d: got\n%s\nwant\n%s", string(view.Text), view.Cursor, terminal.text(), want.text())
			}
			if lost := terminal.Scrollback().Len(); lost > 0 {
				t.Fatalf("%q: %d rows have scrolled away", string(view.Text), lost)
			}
		}

		narrow := strings.NewReplacer("日", "xx", "本", "xx", "語", "xx").Replace(string(view.Text))
		view = viewOf(view.Prompt, []rune(narrow), 0)
		fresh, want = newScreen(width, height)
		fresh.Finish(view)
		screen.Finish(view)
		if terminal.text() != want.text() || terminal.Scrollback().Len() != want.Scrollback().Len() {
			t.Fatalf("%q when finished: got\n%s\nwant\n%s", string(view.Text), terminal.text(), want.text())
		}
	}
}
