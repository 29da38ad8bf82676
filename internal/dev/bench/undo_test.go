package bench_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"copsh/internal/dev/harness"
)

// writeRepository commits some files of 2 kB in p, 50 to a folder.
func writeRepository(h *harness.Home, files int) {
	for i := range files {
		content := strings.Repeat(fmt.Sprintf("// line of %08d\n", i), 100)
		h.Write(fmt.Sprintf("p/src/part%d/file%d.go", i/50, i), content)
	}
	h.Write("done", "DONE")
	// Git does not trust the times of files that are as new as its index.
	h.Prepare("cd p; find . -type f -exec touch -t 202001010000 {} +; git init -q; git add .")
	// Neither git's housekeeping nor the kernel's writing may go on while a benchmark is timed.
	h.Prepare("git -C p -c gc.autoDetach=false -c maintenance.autoDetach=false commit -qm first; sync")
}

// BenchmarkCheckpoint times a typed line in a repository, with undo on and off. The programs are stubs, so the times
// are the shell's own: before-ms is from Enter until the program starts, and ns/op until the next prompt. Each
// checkpoint has a changed file and an untracked one to copy, and is dropped since nothing happens to them.
func BenchmarkCheckpoint(b *testing.B) {
	harness.Need(b, "git")
	for _, files := range []int{1000, 10_000} {
		b.Run(fmt.Sprint(files), func(b *testing.B) {
			each(b, []string{"copsh"}, func(b *testing.B, h *harness.Home, shell string) {
				writeRepository(h, files)
				h.Prepare("cd p; echo changed >src/part0/file0.go; echo new >notes")
				h.Prepare("git init -q other; cp -r p/src other")
				h.Setenv("PS1="+prompt+" ", "COPSH_ASSIST=false")
				for _, name := range []string{"git", "rm", "find"} {
					h.Stub(name, "echo STARTED")
				}
				for _, setup := range []struct{ name, line string }{
					{name: "off", line: "COPSH_UNDO=false git reset --hard"},
					{name: "rm-file", line: "rm notes"},
					{name: "reset", line: "git reset --hard HEAD~3"},
					{name: "clean", line: "git clean -fd"},
					{name: "rm-tracked", line: "rm -r src"},
					{name: "rm-untracked", line: "rm -r ../other/src"},
				} {
					b.Run(setup.name, func(b *testing.B) { timeCheckpoint(b, open(b, h, shell), setup.line) })
				}
			})
		})
	}
}

func timeCheckpoint(b *testing.B, c *console, line string) {
	defer c.close()
	c.run("cd p; cat ~/done")
	var before time.Duration
	for b.Loop() {
		b.StopTimer()
		c.press(line + " #ø")
		c.await("ø")
		b.StartTimer()
		started := time.Now()
		c.press("\r")
		c.await("STARTED")
		before += time.Since(started)
		c.await(prompt)
	}
	b.ReportMetric(before.Seconds()*1000/float64(b.N), "before-ms")
}

// BenchmarkRemoveAndUndo times the real rm of a whole committed folder, with its checkpoint, and then copsh undo.
func BenchmarkRemoveAndUndo(b *testing.B) {
	harness.Need(b, "git")
	for _, files := range []int{1000, 10_000} {
		b.Run(fmt.Sprint(files), func(b *testing.B) {
			each(b, []string{"copsh"}, func(b *testing.B, h *harness.Home, shell string) {
				writeRepository(h, files)
				h.Setenv("PS1="+prompt+" ", "COPSH_ASSIST=false")
				c := open(b, h, shell)
				defer c.close()
				var undoing time.Duration
				for b.Loop() {
					c.run("rm -r p/src; cat done")
					b.StopTimer()
					started := time.Now()
					h.Prepare(shell + " undo --yes")
					undoing += time.Since(started)
					status := h.Prepare("cd p; sleep 0.1; git status --short; " + shell + " undo --clear")
					if strings.Contains(status, "src") {
						b.Fatalf("not all has come back:\n%.300s", status)
					}
					b.StartTimer()
				}
				b.ReportMetric(undoing.Seconds()*1000/float64(b.N), "undo-ms")
			})
		})
	}
}
