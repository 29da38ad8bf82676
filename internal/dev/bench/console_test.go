package bench_test

import (
	"bytes"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"copsh/internal/dev/harness"
)

const (
	prompt   = "ready>"
	killLine = "\x15" // Ctrl-U
)

// console is a shell on a pty that is read as fast as can be, with no screen to emulate.
type console struct {
	b    *testing.B
	cmd  *exec.Cmd
	pty  *os.File
	seen []byte
}

// open starts a shell, and waits for its prompt.
func open(b *testing.B, h *harness.Home, shell string) *console {
	c := start(b, h, shell, "")
	c.await(prompt)
	return c
}

// start starts a shell in a directory of the home.
func start(b *testing.B, h *harness.Home, shell, dir string) *console {
	c := &console{b: b, cmd: h.Command(shell)}
	c.cmd.Dir = filepath.Join(h.Dir, dir)
	if filepath.Base(shell) == "bash" {
		c.cmd.Args = append(c.cmd.Args, "--norc")
	}
	master, err := h.StartOnPty(c.cmd, 100, 24)
	if err != nil {
		b.Fatal(err)
	}
	c.pty = master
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
	c.press(killLine + " exit\r")
	_, _ = io.Copy(io.Discard, c.pty)
	_ = c.cmd.Wait()
	_ = c.pty.Close()
}
