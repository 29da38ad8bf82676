package shell_test

import (
	"os"
	"strings"
	"testing"

	"copsh/internal/dev/harness"
)

func TestKeysWorkWhileASearchIsSlow(t *testing.T) {
	h := newHome(t)
	h.Write(".bash_history", "")
	file, err := os.OpenFile(h.Dir+"/.bash_history", os.O_WRONLY, 0)
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	// No search gets to the end of the hole before these lines, which takes no room on the disk.
	const holeBytes = 1 << 39
	lines := "\n" + strings.Repeat("echo filler\n", 20_000) + "echo the needle\n"
	if _, err := file.WriteAt([]byte(lines), holeBytes); err != nil {
		t.Fatal(err)
	}
	term := h.Shell()

	term.Type(ctrlR + "needle")
	term.Expect("❯ echo the needle", "searching…")
	term.Check("", "the needle\n")

	term.Type(ctrlR + "zq")
	term.Expect("`zq'", "searching…")
	term.Type("\x7fxy")
	term.Expect("`zxy'")
	harness.Lacks(t, term.Recent(), "failed", "no match")
	term.Check("\x07echo back", "back\n")

	term.Type(ctrlR + "needlez\r")
	term.Expect("Ctrl-C cancels")
	term.Type("\x03")
	harness.Lacks(t, term.Prompt(), "the needle\n")
	term.Check("echo on", "on\n")
}
