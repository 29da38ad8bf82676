// Package console is the agent's terminal. It runs a copsh of its own on a pty, emulates the screen, and finds out
// what the programs there are waiting for.
//
// Start at [Start] and [Console]. Three processes take part:
//
//	the agent    holds the Console, with the master side of the pty
//	the keeper   see [RunKeeper]; ends everything below it when the agent goes, even if the agent is killed
//	the shell    see [Serve]; runs the agent's lines on the slave side
//
// The agent and the shell talk over a Unix socket (protocol.go), so the end of a command is reported by the shell and
// never guessed from a prompt. With [StartConfined], bubblewrap stands between the keeper and the shell.
package console

import (
	"encoding/json"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"time"

	"golang.org/x/sys/unix"

	"copsh/internal/sys"
	"copsh/internal/sys/sandbox"
)

// Console is a running terminal with its shell. It is not safe for concurrent use.
type Console struct {
	// Reports delivers the shell's messages.
	Reports <-chan Report
	// Ended is closed once the shell and all that it started have ended.
	Ended <-chan struct{}

	master, slave int        // the two sides of the pty; neither blocks
	slavePath     string     // such as /dev/pts/3
	files         []*os.File // what has to be closed at the end
	screen        lazyScreen
	chunk         [32 << 10]byte

	keeper   *exec.Cmd
	lifeline *os.File // the write end of a pipe; the keeper ends everything when it is closed
	shell    int      // the shell's pid, which is also the id of its session

	listener net.Listener
	orders   net.Conn      // to the shell
	closed   chan struct{} // closed by Close, to end the goroutines that deliver Reports

	plan *sandbox.Plan // nil unless the shell is in a sandbox
	warn func(string)  // see StartConfined
}

// Size is that of a screen.
type Size struct{ Columns, Rows int }

// Read waits up to a timeout for output, puts it on the screen, and returns it. The next call reuses the memory.
func (c *Console) Read(timeout time.Duration) []byte {
	sys.Ready(c.master, false, max(timeout, 0))
	n, err := unix.Read(c.master, c.chunk[:])
	if err != nil {
		// A program may have fallen silent because it waits for the emulator's reply.
		if timeout > 0 {
			c.screen.drawn()
		}
		return nil
	}
	c.Draw(c.chunk[:n])
	return c.chunk[:n]
}

// Draw puts output on the screen as if a program had written it.
func (c *Console) Draw(output []byte) { c.screen.write(output) }

// Type sends keys to the programs. If the terminal's input is full it waits briefly, and then drops the rest. On
// Darwin the input is full at a kilobyte, which may be before the program has had a turn to read.
func (c *Console) Type(keys string) {
	const timeout = 200 * time.Millisecond
	_, _ = sys.WriteAll(c.master, []byte(keys), timeout)
}

// Run has the shell run a line. The previous line must have ended, and any keys that it left unread are dropped.
func (c *Console) Run(o RunRequest) {
	flushInput(c.slave)
	_ = json.NewEncoder(c.orders).Encode(o) // if the shell has gone, Ended says so
}

// Status returns the exit status of a shell that has Ended, or -1 if the keeper was killed.
func (c *Console) Status() int { return c.keeper.ProcessState.ExitCode() }

// Close ends the shell and all that it has started. It also cleans up after a start that failed half way. A
// second call does nothing.
func (c *Console) Close() {
	select {
	case <-c.closed:
		return
	default:
		close(c.closed)
	}
	// A shell that is waiting for a line ends when this is closed, and need not be killed after a delay.
	if c.orders != nil {
		c.orders.Close()
	}
	if c.lifeline != nil {
		_, _ = c.lifeline.WriteString(farewell)
		c.lifeline.Close()
	}
	if c.keeper != nil {
		c.waitForKeeper()
		// A keeper that was killed could not end the processes itself.
		if !c.keeper.ProcessState.Exited() && c.shell != 0 {
			terminateAll(c.shell, c.shell)
		}
	}
	c.tidy()
	if c.listener != nil {
		_ = c.listener.Close()
		if c.plan == nil {
			_ = os.Remove(filepath.Dir(c.address()))
		}
	}
	for _, file := range c.files {
		file.Close()
	}
	// This ends forwardScreenReplies. The emulator's own Close would race with the Read there.
	c.screen.emulator.InputPipe().(io.Closer).Close()
}

// waitForKeeper goes on reading meanwhile, because a process cannot end while its last output waits to be read.
func (c *Console) waitForKeeper() {
	for {
		select {
		case <-c.Ended:
			return
		default:
			c.Read(pollInterval)
		}
	}
}
