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

// namesake is an idle process on the outer terminal, with the name and the directory of a program on the inner one.
// A signal that is sent by that name reaches it too, and does no harm.
//
// Its standard input and output are a socket. It writes a byte when it has its name, and for each SIGWINCH, which
// the terminal sends to the foreground. It goes to the relay's directory for each byte that it reads, and ends with
// the socket.
type namesake struct {
	program program
	pid     int
	socket  int // -1 if it could not be started, or has ended
}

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
	const closed = ^uintptr(0) // or Go would print its stacks on the terminal at a SIGQUIT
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

// hear reads what the namesake has written, and reports whether it is still there.
func (s *namesake) hear() bool {
	var notices [64]byte
	n, err := syscall.Read(s.socket, notices[:])
	return n > 0 || errors.Is(err, syscall.EAGAIN) || errors.Is(err, syscall.EINTR)
}

func (s *namesake) followDirectory() { _, _ = syscall.Write(s.socket, []byte{0}) }

// end waits a moment for the process to go, so that a pgrep which comes next does not find it.
func (s *namesake) end() {
	if s.socket < 0 {
		return
	}
	const maxWait = 100 * time.Millisecond
	_ = syscall.Shutdown(s.socket, syscall.SHUT_WR)
	for deadline := time.Now().Add(maxWait); s.hear() && time.Now().Before(deadline); {
		sys.Ready(s.socket, false, max(time.Until(deadline), 0))
	}
	if s.hear() {
		// Something has stopped it.
		_ = sys.Signal(s.pid, syscall.SIGKILL)
	}
	_ = syscall.Close(s.socket)
	s.socket = -1
}

func runNamesake(name string) {
	sys.SetName(name)
	notices := make(chan os.Signal, 1)
	notices <- syscall.SIGWINCH
	signal.Notify(notices, syscall.SIGWINCH)
	go func() {
		for range notices {
			_, _ = os.Stdout.Write([]byte{0})
		}
	}()
	for request := make([]byte, 64); ; {
		_, err := os.Stdin.Read(request)
		if err != nil {
			// The system takes a while to clear a process away, and it can be found by its name until then.
			sys.SetName("copsh")
			return
		}
		_ = os.Chdir(procFile(os.Getppid(), "cwd"))
	}
}
