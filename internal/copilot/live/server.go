package live

import (
	"errors"
	"fmt"
	"os"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// Server answers for a shell's board, on goroutines of its own.
type Server struct {
	board    *Board
	stateDir string

	// ready is closed once the fields below are set. The listener is nil if listening has failed.
	ready    chan struct{}
	listener *os.File
	path     string
}

// Listen starts to serve a board to the processes of the same user, and returns at once. stateDir is where the shell
// stores its history. A failure is not reported: the shell works all the same, and whoever looks for it is told.
func Listen(board *Board, home, stateDir string) *Server {
	return listenIn(socketDir(), board, home, stateDir)
}

func listenIn(dir string, board *Board, home, stateDir string) *Server {
	s := &Server{board: board, stateDir: stateDir, ready: make(chan struct{})}
	go func() {
		outer, outerErr := enclosingIn(dir)
		if s.listen(newAddress(dir, home)) == nil {
			go s.acceptAll()
			go removeStale(dir, home)
		}
		if outerErr == nil {
			_, _ = outer.ask(request{Operation: tellNested}) // one that does not answer serves nothing either
		}
		close(s.ready)
	}()
	return s
}

// AwaitReady returns once the server listens, or has failed to.
func (s *Server) AwaitReady() {
	// It takes well under a millisecond, unless the home's file server or an outer shell hangs.
	const maxWait = time.Second
	select {
	case <-s.ready:
	case <-time.After(maxWait):
	}
}

// Close stops listening, and removes the socket.
func (s *Server) Close() {
	s.AwaitReady()
	select {
	case <-s.ready:
		if s.listener != nil {
			_ = os.Remove(s.path)
			_ = s.listener.Close()
		}
	default:
	}
}

func (s *Server) listen(address Shell) error {
	const backlog = 128
	err := makeDir(address.dir)
	if err != nil {
		return err
	}
	fd, err := newSocket()
	if err != nil {
		return err
	}
	// A socket that does not listen yet would be removed as stale, so it gets its name last.
	draft := address.dir + "/new." + address.Name
	err = unix.Bind(fd, &unix.SockaddrUnix{Name: draft})
	if err != nil {
		_ = syscall.Close(fd)
		return err
	}
	err = errors.Join(os.Chmod(draft, 0o600), unix.Listen(fd, backlog))
	if err == nil {
		err = os.Rename(draft, address.path())
	}
	if err != nil {
		_ = os.Remove(draft)
		_ = syscall.Close(fd)
		return err
	}
	s.path = address.path()
	s.listener = os.NewFile(uintptr(fd), s.path)
	return nil
}

// acceptAll serves each connection until the listener is closed.
func (s *Server) acceptAll() {
	// This is the pause after an error that may pass, such as a lack of descriptors.
	const retryInterval = 100 * time.Millisecond
	raw, err := s.listener.SyscallConn()
	for err == nil {
		var fd int
		var acceptErr error
		err = raw.Read(func(listener uintptr) (done bool) {
			fd, acceptErr = openPrivately(func() (int, error) {
				accepted, _, err := unix.Accept(int(listener))
				return accepted, err
			})
			return !errors.Is(acceptErr, unix.EAGAIN)
		})
		switch {
		case err != nil:
		case acceptErr != nil:
			time.Sleep(retryInterval)
		default:
			go s.serve(fd)
		}
	}
}

func (s *Server) serve(fd int) {
	c, err := newConnection(fd)
	if err != nil {
		return
	}
	defer c.file.Close()
	var r request
	if c.receive(&r) != nil {
		return
	}
	answer, err := s.answer(r, c.peer.PID)
	if err != nil {
		answer = reply{Error: err.Error()}
	}
	_ = c.send(answer) // there is nobody left to tell
}

func (s *Server) answer(r request, caller int) (answer reply, err error) {
	// A fault here must cost one request, and not the user's shell.
	defer func() {
		if fault := recover(); fault != nil {
			err = errors.New("internal error in the shell")
		}
	}()
	switch r.Operation {
	case askLines:
		return reply{Lines: s.board.sharedLines(), StateDir: s.stateDir}, nil
	case askOutput:
		output, err := s.board.sharedOutput(r.Number)
		return reply{Texts: []string{output}}, err
	case askMask:
		return reply{Texts: s.board.mask(r.Texts)}, nil
	case tellNested:
		s.board.noteNestedShell()
		return reply{}, nil
	case askReprint:
		// This alone is not masked, so it is only for what runs on the shell's own terminal.
		if !isInOwnSession(caller) {
			return reply{}, ErrNoShell
		}
		group, _ := unix.Getpgid(caller) // a caller that has gone needs no answer
		reprint, err := s.board.Reprint(r.Number, group)
		return reply{Reprint: reprint}, err
	}
	return reply{}, fmt.Errorf("the shell is an older copsh, which does not know the request %q", r.Operation)
}

func isInOwnSession(pid int) bool {
	own, ownErr := unix.Getsid(0)
	other, otherErr := unix.Getsid(pid)
	return pid > 0 && ownErr == nil && otherErr == nil && own == other
}
