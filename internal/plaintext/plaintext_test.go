package plaintext

import (
	"math/rand/v2"
	"testing"
)

func TestTheShortCutForColoursChangesNothing(t *testing.T) {
	pieces := []string{"\x1b", "\x1b[", "[", "m", "1;3:", "?", "K", "]", "\a", `\`, "text", "é", "\xff", "\n"}
	random := rand.New(rand.NewPCG(1, 0))
	for range 20_000 {
		text := ""
		for range 8 {
			text += pieces[random.IntN(len(pieces))]
		}
		if got, want := withoutEscapes(text), Escapes().ReplaceAllString(text, ""); got != want {
			t.Fatalf("%q gives %q, want %q", text, got, want)
		}
	}
}
