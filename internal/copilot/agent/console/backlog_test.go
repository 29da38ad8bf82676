package console

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"copsh/internal/dev/harness"
)

// The screen has to be the same as if every byte had been drawn.
func TestLeavingOutLostLinesChangesNothing(t *testing.T) {
	plain := []string{
		"", "a\tb", "\x1b[1;31mred\x1b[m", "10%\r\x1b[K20%", "日本語", strings.Repeat("long ", 9), "x\b\x1b[3G",
	}
	other := []string{
		"\x1b[2A", "\x1b[H", "\x1b[2J", "\x1b[?1049h", "\x1b[?1049l", "\x1b[2;4r", "\x1b[r", "\x1b(0", "end\n",
	}
	leftOut := 0
	for seed := range uint64(20) {
		random := rand.New(rand.NewPCG(seed, 0))
		var output []byte
		for range 3 {
			output = append(output, other[random.IntN(len(other))]...)
			for i := range random.IntN(2 * MaxLines) {
				output = fmt.Appendf(output, "%d %s\r\n", i, plain[random.IntN(len(plain))])
			}
		}
		output = append(output, "Name? "...)

		size := Size{Columns: 20, Rows: 5}
		lazy, eager := newConsole(size), newConsole(size)
		_, _ = eager.screen.emulator.Write(output)
		cut := random.IntN(200)
		lazy.Draw(output[:cut])
		lazy.Prompt()
		lazy.Draw(output[cut:])
		harness.Equal(t, fmt.Sprint("the text for seed ", seed), lazy.Text(), eager.Text())
		harness.Equal(t, "the prompt", lazy.Prompt(), eager.Prompt())
		leftOut += len(withoutLostLines(output, MaxLines+3*size.Rows)) - 1
	}
	harness.Equal(t, "lines were left out", leftOut > 0, true)
}
