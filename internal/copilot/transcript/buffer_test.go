package transcript

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
)

func bufferOf(chunks ...string) *Buffer {
	b := &Buffer{}
	for _, chunk := range chunks {
		_, _ = b.Write([]byte(chunk))
	}
	return b
}

func inChunks(text string, size int) []string {
	var chunks []string
	for chunk := range slices.Chunk([]byte(text), size) {
		chunks = append(chunks, string(chunk))
	}
	return chunks
}

// numberedLines returns lines of 13 bytes, a length that does not divide the size of an end.
func numberedLines(count int) string {
	var text strings.Builder
	for i := range count {
		fmt.Fprintf(&text, "line %07d\n", i)
	}
	return text.String()
}

// splitAtNotice returns the text on each side of the line about what is left out, and the number in that line.
func splitAtNotice(t *testing.T, text string) (head string, omitted int, tail string) {
	t.Helper()
	span := regexp.MustCompile(`(?m)^\[(\d+) bytes are left out\]\n`).FindStringSubmatchIndex(text)
	if span == nil {
		t.Fatalf("no notice in %d bytes of text", len(text))
	}
	omitted, _ = strconv.Atoi(text[span[2]:span[3]])
	return text[:span[0]], omitted, text[span[1]:]
}

func TestTextIsWhatStayedOnTheMainScreen(t *testing.T) {
	tests := []struct{ name, output, want string }{
		{"nothing", "", ""},
		{"colours", "\x1b[31mred\x1b[0m\r\n", "red\n"},
		{"a progress bar", "10%\r100%\r\n", "100%\n"},
		{"mode 1049", "a\x1b[?1049hvim\x1b[?1049lb", "ab"},
		{"mode 1047", "a\x1b[?1047hvim\x1b[?1047lb", "ab"},
		{"mode 47", "a\x1b7\x1b[?47hvim\x1b[?47l\x1b8b", "ab"},
		{"several modes", "a\x1b[?25;1049;1hvim\x1b[?1049;25lb", "ab"},
		{"twice", "a\x1b[?1049hx\x1b[?1049lb\x1b[?1049hy\x1b[?1049lc", "abc"},
		{"another mode inside", "a\x1b[?1049hx\x1b[?25ly\x1b[?1049lb", "ab"},
		{"never left", "a\x1b[?1049hvim", "a"},
		{"left by a reset", "a\x1b[?1049hvim\x1bcb", "ab"},
		{"left without entering", "a\x1b[?1049lb", "ab"},
		{"an abandoned sequence", "a\x1b[?1049hx\x1b[?10\x1b[?1049lb", "ab"},
		{"similar modes", "a\x1b[?147hb\x1b[?10490hc\x1b[1049hd\x1b[?1049$pe", "abcde"},
		{"a mode that would overflow to 47", "a\x1b[?18446744073709551663hb", "ab"},
	}
	for _, test := range tests {
		for size := 1; size <= len(test.output)+1; size++ {
			b := bufferOf(inChunks(test.output, size)...)
			if got := b.Text(); got != test.want || b.Len() != int64(len(test.output)) {
				t.Errorf("%s, in chunks of %d: got %q from %d bytes", test.name, size, got, b.Len())
			}
		}
	}
}

func TestOneMiBIsKeptWhole(t *testing.T) {
	output := strings.Repeat("x", 1<<20)
	if got := bufferOf(output).Text(); got != output {
		t.Errorf("got %d bytes", len(got))
	}
}

func TestLongOutputIsCutBetweenLines(t *testing.T) {
	output := numberedLines(250_000)
	for _, size := range []int{1000, 32 << 10, len(output)} {
		head, omitted, tail := splitAtNotice(t, bufferOf(inChunks(output, size)...).Text())
		if !strings.HasPrefix(output, head) || !strings.HasSuffix(output, "\n"+tail) {
			t.Errorf("in chunks of %d: the ends are not whole lines of the output", size)
		}
		kept := len(head) + len(tail)
		if kept > 1<<20 || kept < 1<<20-100 || kept+omitted != len(output) {
			t.Errorf("in chunks of %d: kept %d and left out %d of %d", size, kept, omitted, len(output))
		}
	}
}

func TestOneLongLineIsCutBetweenWordsOrCharacters(t *testing.T) {
	for _, unit := range []string{"secret ", "€"} {
		output := strings.Repeat(unit, 500_000) + "\n"
		head, _, tail := splitAtNotice(t, bufferOf(output).Text())
		for _, end := range []string{head, tail} {
			if rest := strings.ReplaceAll(end, unit, ""); rest != "\n" || len(end) < maxEndBytes-10 {
				t.Errorf("%q: an end of %d bytes has %q besides", unit, len(end), rest)
			}
		}
	}
}

func TestAppendingIsLikeWritingItAll(t *testing.T) {
	lineCounts := []int{0, 3, 50_000, 100_000}
	for _, firstCount := range lineCounts {
		for _, secondCount := range lineCounts {
			first, second := numberedLines(firstCount), numberedLines(secondCount)
			got, want := bufferOf(first), bufferOf(first, second)
			got.Append(bufferOf(second))
			if got.Text() != want.Text() || got.Len() != want.Len() {
				t.Errorf("%d lines and then %d differ", firstCount, secondCount)
			}
		}
	}
}

func TestTakeRemembersTheAlternateScreen(t *testing.T) {
	b := bufferOf("before\x1b[?1049hvim")
	first := b.Take()
	_, _ = b.Write([]byte("more of vim\x1b[?1049lafter"))
	if first.Text() != "before" || b.Text() != "after" {
		t.Errorf("got %q and then %q", first.Text(), b.Text())
	}
}

func TestDecodeUndoesEncode(t *testing.T) {
	for _, count := range []int{0, 3, 100_000} {
		want := bufferOf(numberedLines(count))
		data := want.Encode()
		got, err := Decode(data)
		if err != nil {
			t.Fatal(err)
		}
		if got.Text() != want.Text() || got.Len() != want.Len() || len(data) > MaxEncodedSize {
			t.Errorf("%d lines differ", count)
		}
	}
	if _, err := Decode([]byte("short")); err == nil {
		t.Error("a truncated buffer was decoded")
	}
}

func BenchmarkWrite(b *testing.B) {
	lines := map[string]string{"plain": "an ordinary line\r\n", "coloured": "a \x1b[31mred\x1b[0m word\r\n"}
	for name, line := range lines {
		b.Run(name, func(b *testing.B) {
			chunk := []byte(strings.Repeat(line, 200))
			var buffer Buffer
			b.SetBytes(int64(len(chunk)))
			for b.Loop() {
				_, _ = buffer.Write(chunk)
			}
		})
	}
}
