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
// never guessed from a prompt.
package console

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"syscall"
	"time"

	"github.com/charmbracelet/x/vt"
	"golang.org/x/sys/unix"

	"copsh/internal/sys"
	"copsh/internal/sys/pty"
)

// environment names the emulated terminal and turns pagers off, since the model would have to quit each of them.
var environment = []string{
	"TERM=xterm-256color",
	"PAGER=cat", "GIT_PAGER=cat", "MANPAGER=cat", "GH_PAGER=cat", "BAT_PAGER=cat", "PSQL_PAGER=cat",
	"SYSTEMD_PAGER=cat", "AWS_PAGER=",
}

// Console is a running terminal with its shell. It is not safe for concurrent use.
type Console struct {
	// Reports delivers the shell's messages.
	Reports <-chan Report
	// Ended is closed once the shell and all that it started have ended.
	Ended <-chan struct{}

	master, slave int        // the two sides of the pty; neither blocks
	slavePath     string     // such as /dev/pts/3
	files         []*os.File // what has to be closed at the end
	screen        *vt.Emulator
	chunk         [32 << 10]byte

	keeper   *exec.Cmd
	lifeline *os.File // the write end of a pipe; the keeper ends everything when it is closed
	shell    int      // the shell's pid, which is also the id of its session

	listener net.Listener
	orders   *json.Encoder
	closed   chan struct{} // closed by Close, to end the goroutines that deliver Reports
}

// Start starts a shell in a directory, on a screen whose size never changes.
func Start(dir string, environ []string, columns, rows int) (*Console, error) {
	c := &Console{closed: make(chan struct{}), screen: vt.NewEmulator(columns, rows)}
	c.screen.SetScrollbackSize(MaxLines + rows)
	if err := c.start(dir, environ); err != nil {
		c.Close()
		return nil, fmt.Errorf("the agent's terminal cannot be started: %w", err)
	}
	return c, nil
}

func (c *Console) start(dir string, environ []string) error {
	terminal, err := c.openTerminal()
	if err != nil {
		return err
	}
	if err := c.openSocket(); err != nil {
		return err
	}
	if err := c.startKeeper(dir, environ, terminal); err != nil {
		return err
	}
	reports := make(chan Report)
	c.Reports = reports
	go c.acceptConnections(reports)

	// The first report says that the shell is ready. Orders go back over the connection that it came by.
	select {
	case first := <-reports:
		c.orders = json.NewEncoder(first.conn)
		c.shell = first.Pid
		return nil
	case <-c.Ended:
		return c.startError()
	}
}

// startError describes a shell that has ended before its first report. Its reason is on the terminal.
func (c *Console) startError() error {
	c.Read(0)
	return fmt.Errorf("its shell has ended at once, with status %d: %s", c.Status(), c.Text())
}

// openTerminal opens the pty, and returns the slave side for the shell. The console opens the slave a second time
// for itself, so that its own descriptor can be non-blocking while those of the programs are not.
func (c *Console) openTerminal() (*os.File, error) {
	master, terminal, err := pty.Open()
	if err != nil {
		return nil, err
	}
	c.files = append(c.files, master, terminal)
	c.slavePath = terminal.Name()
	slave, err := os.OpenFile(c.slavePath, os.O_RDWR|syscall.O_NOCTTY, 0)
	if err != nil {
		return nil, err
	}
	c.files = append(c.files, slave)
	sizeErr := pty.SetSize(master, c.screen.Width(), c.screen.Height())
	c.master = int(master.Fd())
	c.slave = int(slave.Fd())
	go c.forwardScreenReplies(master)
	return terminal, errors.Join(sizeErr, unix.SetNonblock(c.master, true), unix.SetNonblock(c.slave, true))
}

// forwardScreenReplies passes on the emulator's replies to programs that ask, for example, where the cursor is.
// The emulator blocks until each reply has been read.
func (c *Console) forwardScreenReplies(master *os.File) {
	reply := make([]byte, 256)
	for {
		n, err := c.screen.Read(reply)
		if err != nil {
			return
		}
		_, _ = master.Write(reply[:n])
	}
}

// openSocket listens in a new directory, which only this user can enter.
func (c *Console) openSocket() error {
	dir, err := os.MkdirTemp("", "copsh")
	if err != nil {
		return err
	}
	c.listener, err = net.Listen("unix", filepath.Join(dir, "agent"))
	if err != nil {
		return errors.Join(err, os.Remove(dir))
	}
	return nil
}

func (c *Console) socketPath() string { return c.listener.Addr().String() }

func (c *Console) startKeeper(dir string, environ []string, terminal *os.File) error {
	self, err := sys.Self()
	if err != nil {
		return err
	}
	readEnd, writeEnd, err := os.Pipe()
	if err != nil {
		return err
	}
	defer readEnd.Close()
	c.lifeline = writeEnd

	keeper := &exec.Cmd{
		Path:        self,
		Args:        []string{"copsh", KeeperFlag, c.socketPath()},
		Dir:         dir,
		Env:         slices.Concat(environ, environment, []string{Variable + "=" + c.socketPath()}),
		Stdin:       terminal,
		Stdout:      terminal,
		Stderr:      terminal,
		ExtraFiles:  []*os.File{readEnd}, // becomes lifelineFD
		SysProcAttr: &syscall.SysProcAttr{Setsid: true},
	}
	if err := keeper.Start(); err != nil {
		return err
	}
	ended := make(chan struct{})
	c.keeper = keeper
	c.Ended = ended
	go func() {
		_ = keeper.Wait() // the result is in keeper.ProcessState
		close(ended)
	}()
	return nil
}

// Read waits up to a timeout for output, puts it on the screen, and returns it. The next call reuses the memory.
func (c *Console) Read(timeout time.Duration) []byte {
	sys.Ready(c.master, false, max(timeout, 0))
	n, err := unix.Read(c.master, c.chunk[:])
	if err != nil {
		return nil
	}
	c.Draw(c.chunk[:n])
	return c.chunk[:n]
}

// Draw puts output on the screen as if a program had written it.
func (c *Console) Draw(output []byte) { _, _ = c.screen.Write(output) }

// Type sends keys to the programs. If the terminal's input is full it waits briefly, and then drops the rest. On
// Darwin the input is full at a kilobyte, which may be before the program has had a turn to read.
func (c *Console) Type(keys string) {
	const timeout = 200 * time.Millisecond
	_, _ = sys.WriteAll(c.master, []byte(keys), timeout)
}

// Run has the shell run a line. The previous line must have ended, and any keys that it left unread are dropped.
func (c *Console) Run(o RunRequest) {
	flushInput(c.slave)
	_ = c.orders.Encode(o) // if the shell has gone, Ended says so
}

// Status returns the exit status of a shell that has Ended, or -1 if the keeper was killed.
func (c *Console) Status() int { return c.keeper.ProcessState.ExitCode() }

// Close ends the shell and all that it has started. It also cleans up after a start that failed half way.
func (c *Console) Close() {
	close(c.closed)
	if c.lifeline != nil {
		c.lifeline.Close()
	}
	if c.keeper != nil {
		c.waitForKeeper()
		// A keeper that was killed could not end the processes itself.
		if !c.keeper.ProcessState.Exited() && c.shell != 0 {
			terminateAll(c.shell, c.shell)
		}
	}
	if c.listener != nil {
		_ = c.listener.Close()
		_ = os.Remove(filepath.Dir(c.socketPath()))
	}
	for _, file := range c.files {
		file.Close()
	}
	// This ends forwardScreenReplies. The emulator's own Close would race with the Read there.
	c.screen.InputPipe().(io.Closer).Close()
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
