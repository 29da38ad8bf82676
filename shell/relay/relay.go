// Package relay captures what commands print without their noticing. The shell runs on a terminal of its own,
// and a small parent process copies bytes between that and the real one, keeping the end of the output.
package relay

import (
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"slices"
	"strconv"
	"syscall"

	"github.com/creack/pty"
	"golang.org/x/sys/unix"
	"golang.org/x/term"
)

// Variable is set in the environment of the shell that a relay starts, to the descriptor of their socket.
const Variable = "COPSH_RELAY_FD"

// Ending is how the shell behind a relay ended.
type Ending struct {
	syscall.WaitStatus
	// Crashed is set if Go ended it, whose status 2 a script could give too.
	Crashed bool
}

var forwarded = []os.Signal{
	syscall.SIGWINCH, syscall.SIGHUP, syscall.SIGINT, syscall.SIGQUIT, syscall.SIGTERM, syscall.SIGUSR1, syscall.SIGUSR2,
}

// Run starts this executable again on a new terminal, and relays until it ends.
// With an error nothing was started, and the caller should go on without capture.
func Run(args, environ []string) (Ending, error) {
	modes, err := term.GetState(0)
	if err != nil {
		return Ending{}, err
	}
	master, slave, err := pty.Open()
	if err != nil {
		return Ending{}, err
	}
	defer master.Close()
	// The relay keeps the slave open, so that the master never reports an end while the shell lives.
	defer slave.Close()
	if err := errors.Join(term.Restore(int(slave.Fd()), modes), pty.InheritSize(os.Stdin, master)); err != nil {
		return Ending{}, err
	}
	notices := make(chan os.Signal, 8)
	for _, sig := range forwarded {
		// The shell inherits that a signal is ignored, as after nohup, only while the relay leaves it so.
		if !signal.Ignored(sig) {
			signal.Notify(notices, sig)
		}
	}
	defer signal.Stop(notices)
	shell, socket, err := start(args, environ, slave)
	if err != nil {
		return Ending{}, err
	}
	defer socket.Close()
	// From here on the shell is running, and a terminal that fails has hung up, which ends it.
	_, _ = term.MakeRaw(0)
	defer func() { _ = term.Restore(0, modes) }()
	r := &recorder{modes: modes, master: int(master.Fd()), socket: socket, shell: shell.Process}
	go forward(notices, master, shell.Process)
	return r.serve(master), nil
}

func start(args, environ []string, slave *os.File) (*exec.Cmd, *os.File, error) {
	self, err := os.Executable()
	if err != nil {
		return nil, nil, err
	}
	// The shell inherits its end at a number that is free, beside whatever else the relay was given.
	pair, err := unix.Socketpair(unix.AF_UNIX, unix.SOCK_STREAM, 0)
	if err != nil {
		return nil, nil, err
	}
	defer syscall.Close(pair[1])
	syscall.CloseOnExec(pair[0])
	socket := os.NewFile(uintptr(pair[0]), "relay")
	shell := &exec.Cmd{
		Path: self, Args: args, Env: append(slices.Clip(environ), Variable+"="+strconv.Itoa(pair[1])),
		Stdin: slave, Stdout: slave, Stderr: slave, SysProcAttr: &syscall.SysProcAttr{Setsid: true, Setctty: true},
	}
	if err := shell.Start(); err != nil {
		return nil, nil, errors.Join(fmt.Errorf("cannot start the shell: %w", err), socket.Close())
	}
	return shell, socket, nil
}

func forward(notices <-chan os.Signal, master *os.File, shell *os.Process) {
	for sig := range notices {
		if sig == syscall.SIGWINCH {
			resize(master)
		} else {
			_ = shell.Signal(sig)
		}
	}
}

// resize passes the window's size on. Unlike pty.InheritSize, it is safe while the master is being closed.
func resize(master *os.File) {
	size, sizeErr := unix.IoctlGetWinsize(0, unix.TIOCGWINSZ)
	if conn, err := master.SyscallConn(); err == nil && sizeErr == nil {
		_ = conn.Control(func(fd uintptr) { _ = unix.IoctlSetWinsize(int(fd), unix.TIOCSWINSZ, size) })
	}
}

// wait waits for the shell to end. When it stops, as after suspend, the relay does too if a parent shell can
// continue it.
func (r *recorder) wait() (status syscall.WaitStatus) {
	continued := make(chan os.Signal, 1)
	for {
		_, err := syscall.Wait4(r.shell.Pid, &status, syscall.WUNTRACED, nil)
		if !errors.Is(err, syscall.EINTR) && !status.Stopped() {
			return status
		}
		if session, _ := unix.Getsid(0); err != nil || session == syscall.Getpgrp() {
			continue
		}
		signal.Notify(continued, syscall.SIGCONT)
		_ = term.Restore(0, r.modes)
		_ = syscall.Kill(0, syscall.SIGSTOP)
		<-continued
		signal.Stop(continued)
		_, _ = term.MakeRaw(0)
		_ = syscall.Kill(os.Getpid(), syscall.SIGWINCH)
		_ = syscall.Kill(-r.shell.Pid, syscall.SIGCONT)
	}
}

// copyInput passes keys on until the shell has ended, and takes none after that. It reports whether the real
// terminal hung up first.
func (r *recorder) copyInput(ended int) (hungUp bool) {
	buf := make([]byte, 4096)
	for {
		ready := poll(-1, 0, ended)
		if ready[1] {
			return false
		}
		n, err := syscall.Read(0, buf)
		switch {
		case errors.Is(err, syscall.EINTR) || errors.Is(err, syscall.EAGAIN):
		case n <= 0:
			_ = r.shell.Signal(syscall.SIGHUP)
			return true
		case writeAll(r.master, buf[:n]) != nil:
			return false
		}
	}
}

// poll reports which descriptors can be read. It waits for one for some milliseconds, or for ever if they are negative.
func poll(timeout int, fds ...int) []bool {
	watched := make([]unix.PollFd, len(fds))
	for i, fd := range fds {
		watched[i] = unix.PollFd{Fd: int32(fd), Events: unix.POLLIN}
	}
	for {
		if _, err := unix.Poll(watched, timeout); !errors.Is(err, syscall.EINTR) {
			break
		}
	}
	ready := make([]bool, len(fds))
	for i, w := range watched {
		ready[i] = w.Revents != 0
	}
	return ready
}

func writeAll(fd int, p []byte) error {
	for len(p) > 0 {
		n, err := syscall.Write(fd, p)
		switch {
		case errors.Is(err, syscall.EAGAIN):
			_, _ = unix.Poll([]unix.PollFd{{Fd: int32(fd), Events: unix.POLLOUT}}, -1)
		case errors.Is(err, syscall.EINTR):
		case err != nil:
			return err
		case n == 0:
			return io.ErrShortWrite
		default:
			p = p[n:]
		}
	}
	return nil
}
