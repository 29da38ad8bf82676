// Package console is the agent's terminal: a copsh of its own on a pty, an emulated screen, what the programs there
// are doing, and a keeper process that ends them all when the agent has gone, however it went.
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
	"github.com/creack/pty"
	"golang.org/x/sys/unix"

	"copsh/internal/sys"
)

// environment turns pagers off, which would swallow later steps.
var environment = []string{
	"TERM=xterm-256color", "PAGER=cat", "GIT_PAGER=cat", "MANPAGER=cat", "GH_PAGER=cat", "BAT_PAGER=cat", "PSQL_PAGER=cat",
	"SYSTEMD_PAGER=cat", "AWS_PAGER=",
}

// Console is a running terminal. Its methods are for one goroutine.
type Console struct {
	// Reports brings what the shell says. Ended is closed once the shell and all that it started have ended.
	Reports <-chan Report
	Ended   <-chan struct{}

	master, slave int // neither blocks
	files         []*os.File
	lifeline      *os.File
	listener      net.Listener
	keeper        *exec.Cmd
	orders        *json.Encoder
	shell         int // its pid, and that of the session
	closed        chan struct{}
	screen        *vt.Emulator
	chunk         [32 << 10]byte
}

// Start starts a shell in a directory, on a screen whose size stays as it is.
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
	self, selfErr := sys.Self()
	private, dirErr := os.MkdirTemp("", "copsh")
	if err := errors.Join(selfErr, dirErr); err != nil {
		return err
	}
	socket := filepath.Join(private, "agent")
	if c.listener, err = net.Listen("unix", socket); err != nil {
		return errors.Join(err, os.Remove(private))
	}
	far, near, err := os.Pipe()
	if err != nil {
		return err
	}
	defer far.Close()
	keeper := &exec.Cmd{
		Path: self, Args: []string{"copsh", KeeperFlag, socket}, Dir: dir, Env: slices.Concat(environ, environment, []string{Variable + "=" + socket}),
		Stdin: terminal, Stdout: terminal, Stderr: terminal, ExtraFiles: []*os.File{far}, SysProcAttr: &syscall.SysProcAttr{Setsid: true},
	}
	c.lifeline = near
	if err := keeper.Start(); err != nil {
		return err
	}
	reports, ended := make(chan Report), make(chan struct{})
	c.keeper, c.Reports, c.Ended = keeper, reports, ended
	go func() {
		_ = keeper.Wait() // its state is kept
		close(ended)
	}()
	go c.listen(reports)
	select {
	case first := <-reports:
		c.orders, c.shell = json.NewEncoder(first.from), first.Pid
		return nil
	case <-ended:
		return errors.New("its shell has ended at once")
	}
}

// openTerminal returns the side that the shell gets. The console opens that again for itself, so that programs do not
// share its mode.
func (c *Console) openTerminal() (*os.File, error) {
	master, terminal, err := pty.Open()
	if err != nil {
		return nil, err
	}
	c.files = append(c.files, master, terminal)
	slave, err := os.OpenFile(terminal.Name(), os.O_RDWR|syscall.O_NOCTTY, 0)
	if err != nil {
		return nil, err
	}
	c.files = append(c.files, slave)
	err = pty.Setsize(master, &pty.Winsize{Cols: uint16(c.screen.Width()), Rows: uint16(c.screen.Height())})
	c.master, c.slave = int(master.Fd()), int(slave.Fd())
	// The screen answers a program's questions, such as where the cursor is, and stalls until that is read.
	go func() {
		answer := make([]byte, 256)
		for n, err := c.screen.Read(answer); err == nil; n, err = c.screen.Read(answer) {
			_, _ = master.Write(answer[:n])
		}
	}()
	return terminal, errors.Join(err, unix.SetNonblock(c.master, true), unix.SetNonblock(c.slave, true))
}

// Read returns output that comes within some time, which it has put on the screen. The next call reuses the memory.
func (c *Console) Read(within time.Duration) []byte {
	sys.Ready(c.master, false, max(within, 0))
	n, _ := unix.Read(c.master, c.chunk[:])
	c.Draw(c.chunk[:max(n, 0)])
	return c.chunk[:max(n, 0)]
}

// Draw puts something on the screen that no program wrote.
func (c *Console) Draw(output []byte) { _, _ = c.screen.Write(output) }

// Type sends keys. Those that a full terminal does not soon take are lost, as a person's are. Darwin's is full at
// a kilobyte, before the program has had a turn to read.
func (c *Console) Type(keys string) {
	const maxWait = 200 * time.Millisecond
	_, _ = sys.WriteAll(c.master, []byte(keys), maxWait)
}

// Run has the shell run a line, once the last has ended. Keys that the last left unread are dropped.
func (c *Console) Run(o Order) {
	flushInput(c.slave)
	_ = c.orders.Encode(o) // Ended tells of a shell that has gone
}

// Close ends the shell and all that it has started.
func (c *Console) Close() {
	close(c.closed)
	if c.lifeline != nil {
		c.lifeline.Close()
	}
	if c.keeper != nil {
		// A process cannot end while its last output waits to be read.
		for waits := true; waits; {
			select {
			case <-c.Ended:
				waits = false
			default:
				c.Read(5 * time.Millisecond)
			}
		}
		if !c.keeper.ProcessState.Exited() && c.shell != 0 {
			sweep(c.shell, c.shell)
		}
	}
	if c.listener != nil {
		_, _ = c.listener.Close(), os.Remove(filepath.Dir(c.listener.Addr().String()))
	}
	for _, file := range c.files {
		file.Close()
	}
	// The emulator's own Close races with its Read.
	c.screen.InputPipe().(io.Closer).Close()
}
