package console

import (
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"syscall"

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

// Start starts a shell in a directory, on a screen whose size never changes.
func Start(dir string, environ []string, size Size) (*Console, error) {
	c := newConsole(size)
	if err := c.start(dir, environ); err != nil {
		c.Close()
		return nil, fmt.Errorf("the agent's terminal cannot be started: %w", err)
	}
	return c, nil
}

func newConsole(size Size) *Console {
	return &Console{closed: make(chan struct{}), screen: newLazyScreen(size)}
}

func (c *Console) start(dir string, environ []string) error {
	terminal, err := c.openTerminal()
	if err != nil {
		return err
	}
	if err := c.openSocket(); err != nil {
		return err
	}
	environ = slices.Concat(environ, environment, []string{Variable + "=" + c.address()})
	if err := c.startKeeper(dir, environ, c.address(), terminal); err != nil {
		return err
	}
	return c.awaitShell()
}

// awaitShell returns once the shell is ready.
func (c *Console) awaitShell() error {
	reports := make(chan Report)
	c.Reports = reports
	go c.acceptConnections(reports)

	// The first report says that the shell is ready. Orders go back over the connection that it came by.
	select {
	case first := <-reports:
		c.orders = first.conn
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
	sizeErr := pty.SetSize(master, c.screen.emulator.Width(), c.Rows())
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
		n, err := c.screen.emulator.Read(reply)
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
	c.listener, err = net.Listen("unix", filepath.Join(dir, socketName))
	if err != nil {
		return errors.Join(err, os.Remove(dir))
	}
	return nil
}

// address returns where the shell finds the agent: the path of a socket, or in a sandbox a port.
func (c *Console) address() string { return c.listener.Addr().String() }

// startKeeper starts the keeper with an argument. Any further files follow the lifeline.
func (c *Console) startKeeper(dir string, environ []string, arg string, terminal *os.File, files ...*os.File) error {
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
		Args:        []string{"copsh", KeeperFlag, arg},
		Dir:         dir,
		Env:         environ,
		Stdin:       terminal,
		Stdout:      terminal,
		Stderr:      terminal,
		ExtraFiles:  append([]*os.File{readEnd}, files...), // the first becomes lifelineFD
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
