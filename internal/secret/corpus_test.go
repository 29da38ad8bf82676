package secret

import (
	"encoding/base64"
	"encoding/hex"
	"math/rand/v2"
	"os"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"copsh/internal/dev/harness"
)

// readCases returns the texts in a file of testdata, whose first lines describe its format.
func readCases(t testing.TB, name string) (cases []string) {
	content, err := os.ReadFile("testdata/" + name)
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.SplitSeq(string(content), "\n") {
		if line != "" && !strings.HasPrefix(line, "## ") {
			cases = append(cases, strings.ReplaceAll(line, "⏎", "\n"))
		}
	}
	return cases
}

// madeUp returns a secret of a kind that planted.txt names.
func madeUp(kind string, r *rand.Rand) string {
	const alphabet = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"
	generate := func(length int) []byte {
		text := make([]byte, length)
		for i := range text {
			text[i] = alphabet[r.IntN(len(alphabet))]
		}
		return text
	}
	choices := []string{"hunter22", "Tr0ub4dor!3", "plum-4471-otter", "Wint3r#2031", string(generate(14)) + "7"}
	switch kind {
	case "word":
		choices = append(choices, "swordfish", "quince-otter-lamp")
	case "key":
		choices = []string{
			string(generate(32)), hex.EncodeToString(generate(16)), base64.StdEncoding.EncodeToString(generate(31)),
		}
	case "human":
	default:
		length, _ := strconv.Atoi(kind[1:])
		return string(generate(length))
	}
	return choices[r.IntN(len(choices))]
}

var slot = regexp.MustCompile(`«\w+»`)

// plant fills the slots of a case. A case with a secret of its own names that after ⇒.
func plant(template string, r *rand.Rand) (text string, secrets []string) {
	if text, own, found := strings.Cut(template, "⇒"); found {
		return text, []string{own}
	}
	text = slot.ReplaceAllStringFunc(template, func(kind string) string {
		secrets = append(secrets, madeUp(strings.Trim(kind, "«»"), r))
		return secrets[len(secrets)-1]
	})
	return text, secrets
}

// showsPartOf reports whether a text has six bytes in a row of one of some secrets.
func showsPartOf(text string, secrets []string) bool {
	for _, secret := range secrets {
		for i := 0; i+distinctiveLength <= len(secret); i++ {
			if strings.Contains(text, secret[i:i+distinctiveLength]) {
				return true
			}
		}
	}
	return false
}

func TestPlantedSecretsAreMasked(t *testing.T) {
	const rounds = 24
	for _, template := range readCases(t, "planted.txt") {
		r := rand.New(rand.NewPCG(1, uint64(len(template))))
		for round := range rounds {
			text, secrets := plant(template, r)
			if round%2 == 1 {
				text = strings.ReplaceAll("first line\n"+text+"\nlast line\n", "\n", "\r\n")
			}
			m := &Masker{}
			masked := m.Mask(text)
			harness.Equal(t, "masking again", m.Mask(masked), masked)
			goesTooFar := strings.Contains(text, "last line") && !strings.Contains(masked, "last line")
			if showsPartOf(masked, secrets) || goesTooFar {
				t.Errorf("%q became %q", text, masked)
				break
			}
		}
	}
}

func TestOrdinaryTextStaysReadable(t *testing.T) {
	for _, text := range readCases(t, "readable.txt") {
		if masked := new(Masker).Mask(text); masked != text {
			t.Errorf("%q became %q", text, masked)
		}
	}
}

func TestSplicedTextsAreMaskedOnceAndForAll(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	cases := append(readCases(t, "planted.txt"), readCases(t, "readable.txt")...)
	cases = append(cases, "plum-4471-otter", Placeholder, "$API_TOKEN")
	for range 20000 {
		text := ""
		for range 1 + r.IntN(4) {
			piece, _ := plant(cases[r.IntN(len(cases))], r)
			from := r.IntN(len(piece)) * r.IntN(2)
			text += piece[from : from+1+r.IntN(len(piece)-from)]
		}
		m := &Masker{}
		m.AddVariable("API_TOKEN", "plum-4471-otter")
		masked := m.Mask(text)
		harness.Equal(t, text, m.Mask(masked), masked)
		harness.Lacks(t, masked, "plum-4471-otter")
	}
}

func TestLongSecretIsReadOnce(t *testing.T) {
	const maxFinds = 10
	if found := findShapes(strings.Repeat("auth:", 2000)); len(found) > maxFinds {
		t.Errorf("its end was found %d times", len(found))
	}
}

// FuzzScanner checks that no text makes the scanner panic, or is masked further by a second call.
func FuzzScanner(f *testing.F) {
	r := rand.New(rand.NewPCG(1, 2))
	for _, template := range readCases(f, "planted.txt") {
		text, _ := plant(template, r)
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		m := newMasker()
		// What a program prints may be cut off anywhere.
		for end := len(text); end > max(len(text)-200, 0); end-- {
			masked := m.Mask(text[:end])
			harness.Equal(t, text[:end], m.Mask(masked), masked)
		}
	})
}

func BenchmarkMask(b *testing.B) {
	const size = 50 << 10
	const ordinary = "   Compiling serde_json v1.0.117\nsrc/app/main.go:41:9: undefined: loadConfig\n" +
		"npm warn deprecated inflight@1.0.6: This module is not supported\n 2 files changed, 14 insertions(+)\n"
	for name, unit := range map[string]string{
		"ordinary output": ordinary,
		"one secret":      strings.Repeat(ordinary, 300) + "password=hunter22\n",
		"about secrets":   strings.Join(readCases(b, "readable.txt"), "\n"),
		"only names":      "key=",
		"only logins":     "auth:",
		"only programs":   "curl ",
	} {
		text := strings.Repeat(unit, size/len(unit)+1)
		b.Run(name, func(b *testing.B) {
			b.SetBytes(int64(len(text)))
			for b.Loop() {
				newMasker().Mask(text)
			}
		})
	}
}
