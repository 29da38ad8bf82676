package bench_test

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"copsh/internal/dev/harness"
)

const (
	historySize = 100_000
	prompt      = "ready>"
	killLine    = "\x15" // Ctrl-U
)

var interactiveShells = []string{"bash", "fish", "copsh"}

// console is a shell on a pty that is read as fast as can be, with no screen to emulate.
type console struct {
	b    *testing.B
	cmd  *exec.Cmd
	pty  *os.File
	seen []byte
}

// prepare gives each shell the same history, and nothing else but a prompt to wait for.
func prepare(b *testing.B, h *harness.Home, shell string) {
	var lines, fish strings.Builder
	for i := range historySize {
		line := fmt.Sprintf("git commit -m 'change number %d' src/part%d.go", i, i%977)
		fmt.Fprintln(&lines, line)
		fmt.Fprintf(&fish, "- cmd: %s\n  when: %d\n", line, 1700000000+i)
	}
	h.Write(".bash_history", lines.String())
	h.Write(".local/share/fish/fish_history", fish.String())
	h.Write(".local/share/fish/generated_completions/none", "")
	h.Write(".config/fish/config.fish", "set fish_greeting; function fish_prompt; echo -n '"+prompt+" '; end")
	h.Setenv("PS1="+prompt+" ", "PAGER=cat")
	if filepath.Base(shell) == "bash" {
		// By default bash keeps 500 lines. copsh searches its whole history, whatever these are set to.
		h.Setenv(fmt.Sprint("HISTSIZE=", historySize), fmt.Sprint("HISTFILESIZE=", historySize))
	}
	open(b, h, shell).close() // copsh imports them
}

func open(b *testing.B, h *harness.Home, shell string) *console {
	c := &console{b: b, cmd: h.Command(shell)}
	if filepath.Base(shell) == "bash" {
		c.cmd.Args = append(c.cmd.Args, "--norc")
	}
	master, err := h.StartOnPty(c.cmd, 100, 24)
	if err != nil {
		b.Fatal(err)
	}
	c.pty = master
	c.await(prompt)
	return c
}

// await reads until a text has been shown, and forgets all up to its end.
func (c *console) await(text string) {
	chunk := make([]byte, 64<<10)
	for !bytes.Contains(c.seen, []byte(text)) {
		n, err := c.pty.Read(chunk)
		if err != nil {
			c.b.Fatalf("no %q: %v", text, err)
		}
		// Keep only as much of the earlier output as could be the start of the text.
		if len(c.seen) > len(text) {
			c.seen = c.seen[len(c.seen)-len(text):]
		}
		c.seen = append(c.seen, chunk[:n]...)
	}
	_, c.seen, _ = bytes.Cut(c.seen, []byte(text))
}

func (c *console) press(keys string) {
	if _, err := c.pty.WriteString(keys); err != nil {
		c.b.Fatal(err)
	}
}

// run times a line from Enter to the next prompt. The line has to end by printing DONE.
func (c *console) run(line string) {
	c.b.StopTimer()
	// Once the ø is shown, the shell has drawn the whole line.
	c.press(line + " #ø")
	c.await("ø")
	c.b.StartTimer()
	c.press("\r")
	c.await("DONE")
	c.await(prompt)
}

func (c *console) close() {
	c.press(killLine + "exit\r")
	_, _ = io.Copy(io.Discard, c.pty)
	_ = c.cmd.Wait()
	_ = c.pty.Close()
}

// eachConsole runs a benchmark at the prompt of each shell. The file "done" holds the word DONE.
func eachConsole(b *testing.B, f func(b *testing.B, h *harness.Home, c *console)) {
	each(b, interactiveShells, func(b *testing.B, h *harness.Home, shell string) {
		prepare(b, h, shell)
		h.Write("done", "DONE\n")
		c := open(b, h, shell)
		defer c.close()
		f(b, h, c)
	})
}

func BenchmarkFirstPrompt(b *testing.B) {
	each(b, interactiveShells, func(b *testing.B, h *harness.Home, shell string) {
		prepare(b, h, shell)
		for b.Loop() {
			c := open(b, h, shell)
			b.StopTimer()
			c.close()
			b.StartTimer()
		}
	})
}

func BenchmarkCommand(b *testing.B) {
	eachConsole(b, func(b *testing.B, _ *harness.Home, c *console) {
		for b.Loop() {
			c.run("cat done")
		}
	})
}

// BenchmarkKey types letters that no earlier line starts with, so that a search for a suggestion passes them all.
func BenchmarkKey(b *testing.B) {
	eachConsole(b, func(b *testing.B, _ *harness.Home, c *console) {
		letters := []rune("абвгдежзиклмнопрстуф")
		typed := 0
		for b.Loop() {
			letter := string(letters[typed%len(letters)])
			startsLine := typed%len(letters) == 0
			typed++
			if startsLine {
				b.StopTimer()
				c.press(killLine + "cat done\r")
				c.await("DONE")
				c.await(prompt)
				c.press("git commit -m ø")
				c.await("ø")
				b.StartTimer()
			}
			c.press(letter)
			c.await(letter)
		}
	})
}

func BenchmarkCat100MB(b *testing.B) {
	eachConsole(b, func(b *testing.B, h *harness.Home, c *console) {
		h.Write("large", strings.Repeat(strings.Repeat("x", 79)+"\n", 100_000_000/80))
		for b.Loop() {
			c.run("cat large done")
		}
	})
}
