//go:build !race

package shell_test

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"
	"testing"

	"copsh/internal/dev/harness"
	"copsh/internal/sys/pty"
)

// endure types a script into a shell whose terminal is read as fast as possible. Each time the script calls the
// shell function note, that runs the given commands. endure returns the numbers that each of those calls printed.
func endure(t *testing.T, h *harness.Home, note, script string) (notes [][]int) {
	harness.Endurance(t)
	harness.Need(t, "/proc/self/fd")
	h.Timeout *= 5
	h.Write(".bashrc", "HISTSIZE=100; note() { { "+note+"; } >>notes; echo >>notes end; }")
	cmd := h.Command(harness.Copsh)
	master, err := pty.Start(cmd, 100, 24)
	if err != nil {
		t.Fatal(err)
	}
	defer master.Close()
	// Each line waits for its prompt, since a terminal holds only so much that is typed ahead.
	output := bufio.NewReaderSize(master, 64<<10)
	for line := range strings.Lines(script + "exit\n") {
		for mark := false; !mark; {
			_, err := output.ReadSlice('\a')
			if err != nil && !errors.Is(err, bufio.ErrBufferFull) {
				t.Fatal(err)
			}
			next, _ := output.Peek(min(output.Buffered(), len("\x1b]133;A")))
			mark = string(next) == "\x1b]133;A"
		}
		_, _ = master.WriteString(line)
	}
	_, _ = io.Copy(io.Discard, master)
	harness.Equal(t, "its end", cmd.Wait(), nil)
	for text := range strings.SplitSeq(strings.TrimSuffix(h.Read("notes"), "end\n"), "end\n") {
		var numbers []int
		for field := range strings.FieldsSeq(text) {
			n, _ := strconv.Atoi(field)
			numbers = append(numbers, n)
		}
		notes = append(notes, numbers)
	}
	t.Log(notes)
	return notes
}

func TestTenThousandCommandsLeakNothing(t *testing.T) {
	h := newHome(t)
	h.Model("Hm.")
	kinds := []string{
		"/bin/true %d", "echo %d | cat >/dev/null", "x=$(echo %d); y=$(/bin/echo)", "cat <(echo %d) <<<here >out",
		"/bin/true %d & wait", "f() { local a=%d; }; f; (cd /; :)", "sh -c 'exit 3' %d || :",
		"exec 7>out; echo %d >&7; exec 7>&-", "[[ %d =~ ^1.* ]] || ls >out", ": %d",
	}
	lines := func(from, to int) (script string) {
		for n := from; n < to; n++ {
			line := fmt.Sprintf(kinds[n%len(kinds)], n)
			if n%100 == 9 {
				line = "?? why"
			}
			script += line + "\n"
		}
		return script
	}
	notes := endure(t, h, `set -- /proc/$$/fd/*; echo $#; cat /proc/$$/task/*/children | wc -w; go-holds`,
		lines(0, 1000)+"note\n"+lines(1000, 11000)+"note\n")
	before, after := notes[0], notes[1]
	harness.Equal(t, "descriptors", after[0], before[0])
	harness.Equal(t, "children beside the two that count them", max(after[1], 2), 2)
	// A goroutine or two may be on the way out.
	harness.Equal(t, "goroutines stay", after[2] <= before[2]+2, true)
	const perLine = 150 // the list of the history may keep the line
	harness.Equal(t, "the heap stays", after[3] <= before[3]+10000*perLine, true)
}

func TestAGigabyteOfOutputLeavesMemoryFlat(t *testing.T) {
	h := newHome(t)
	notes := endure(t, h, `awk '/VmHWM/ { print $2 }' /proc/$$/status /proc/$PPID/status`,
		"head -c 10000000 /dev/zero\nnote\nhead -c 1000000000 /dev/zero\nnote\n")
	const slack = 8 << 10 // KiB
	harness.Equal(t, "the shell's peak stays", notes[1][0] <= notes[0][0]+slack, true)
	harness.Equal(t, "the relay's peak stays", notes[1][1] <= notes[0][1]+slack, true)
}
