package capture

import (
	"errors"
	"os"
	"os/signal"
	"syscall"
	"time"

	"golang.org/x/sys/unix"

	"copsh/internal/sys"
)

// namesake is an idle process on the outer terminal that has the name and the directory of a program on the inner
// one. While vim runs, for example, the relay starts a copy of copsh that calls itself vim. `pkill vim` then reaches
// both, and killing the namesake does no harm.
//
// Its standard input and output are a socket to the relay. It writes a byte (a notice) once it has taken its name,
// and another for each SIGWINCH, which it gets in place of the relay while it is in the foreground. When it reads a
// byte it changes to the relay's directory, and when the socket is closed it exits.
type namesake struct {
	program program
	pid     int
	socket  int // -1 if it could not be started, or has ended
}

// startNamesake always returns a namesake. One that could not be started has no socket, and is not tried again.
func startNamesake(p program) *namesake {
	s := &namesake{program: p, socket: -1}
	self, err := sys.Self()
	if err != nil || p.name == "" {
		return s
	}
	pair, err := unix.Socketpair(unix.AF_UNIX, unix.SOCK_STREAM, 0)
	if err != nil {
		return s
	}
	syscall.CloseOnExec(pair[0])
	syscall.CloseOnExec(pair[1])
	defer syscall.Close(pair[1])
	// Its standard error is closed, or a SIGQUIT would make Go print its stacks on the terminal.
	const closed = ^uintptr(0)
	s.pid, err = syscall.ForkExec(self, []string{p.command}, &syscall.ProcAttr{
		Env:   []string{sys.NamesakeVariable + "=" + p.name},
		Files: []uintptr{uintptr(pair[1]), uintptr(pair[1]), closed},
		Sys:   &syscall.SysProcAttr{Setpgid: true},
	})
	if err != nil {
		_ = syscall.Close(pair[0])
		return s
	}
	s.socket = pair[0]
	_ = syscall.SetNonblock(s.socket, true)
	return s
}

// readNotices reads what the namesake has written, without waiting, and reports whether it is still alive.
func (s *namesake) readNotices() bool {
	var notices [64]byte
	n, err := syscall.Read(s.socket, notices[:])
	return n > 0 || errors.Is(err, syscall.EAGAIN) || errors.Is(err, syscall.EINTR)
}

func (s *namesake) followDirectory() { _, _ = syscall.Write(s.socket, []byte{0}) }

// stop ends the process, and waits briefly for it to go, so that a pgrep in the next command does not find it.
func (s *namesake) stop() {
	if s.socket < 0 {
		return
	}
	const timeout = 100 * time.Millisecond
	_ = syscall.Shutdown(s.socket, syscall.SHUT_WR)
	deadline := time.Now().Add(timeout)
	alive := s.readNotices()
	for alive && time.Now().Before(deadline) {
		sys.Ready(s.socket, false, max(time.Until(deadline), 0))
		alive = s.readNotices()
	}
	if alive {
		// It may have been stopped, as by `pkill -STOP vim`.
		_ = sys.Signal(s.pid, syscall.SIGKILL)
	}
	_ = syscall.Close(s.socket)
	s.socket = -1
}

// runNamesake is the main function of a [namesake].
func runNamesake(name string) {
	sys.SetName(name)
	notices := make(chan os.Signal, 1)
	notices <- syscall.SIGWINCH // for the first notice, which says that the name is set
	signal.Notify(notices, syscall.SIGWINCH)
	go func() {
		for range notices {
			_, _ = os.Stdout.Write([]byte{0})
		}
	}()
	request := make([]byte, 64)
	for {
		_, err := os.Stdin.Read(request)
		if err != nil {
			// pgrep finds a process until it has been reaped, so this one gives up the name first.
			sys.SetName("copsh")
			return
		}
		_ = os.Chdir(procFile(os.Getppid(), "cwd"))
	}
}
