package live

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"

	"copsh/internal/sys"
)

var (
	// ErrNoShell means that this process was not started on the terminal of an interactive copsh.
	ErrNoShell = errors.New("this was not started from an interactive copsh, so there is no output to print again")
	// ErrEnded means that a shell has ended, or has been replaced with exec.
	ErrEnded = errors.New("the shell has ended")
	// ErrStopped means that a shell cannot answer until it is continued.
	ErrStopped = errors.New("the shell is suspended")
)

// Find returns the shells of this user that have a home. Some of them may have ended.
func Find(home string) ([]Shell, error) { return findIn(socketDir(), home) }

func findIn(dir, home string) ([]Shell, error) {
	shells, err := shellsIn(dir)
	hash := hashOfHome(home)
	return slices.DeleteFunc(shells, func(s Shell) bool { return s.homeHash != hash }), err
}

// removeStale removes the sockets of shells that were killed. Those of another home are tried only if their process
// has gone, since a home may have been a temporary one.
func removeStale(dir, home string) {
	shells, _ := shellsIn(dir) // the directory has just been checked
	hash := hashOfHome(home)
	for _, s := range shells {
		if _, err := sys.InspectProcess(s.PID); err != nil || s.homeHash == hash {
			s.isListening()
		}
	}
}

// Enclosing returns the shell that has started this process, directly or not.
func Enclosing() (Shell, error) { return enclosingIn(socketDir()) }

func enclosingIn(dir string) (Shell, error) {
	shells, err := shellsIn(dir)
	if err != nil {
		return Shell{}, err
	}
	if len(shells) == 0 {
		return Shell{}, ErrNoShell
	}
	// A process whose parent has ended is still in the session of its shell, which leads that.
	leader, _ := unix.Getsid(0)
	for _, pid := range append(ancestors(), leader) {
		for _, s := range shells {
			if s.PID == pid && s.isListening() {
				return s, nil
			}
		}
	}
	return Shell{}, ErrNoShell
}

// ancestors returns the parent of this process, the parent of that, and so on.
func ancestors() (pids []int) {
	for pid := os.Getppid(); pid > 0 && !slices.Contains(pids, pid); {
		pids = append(pids, pid)
		info, _ := sys.InspectProcess(pid) // without it, the list ends here
		pid = info.Parent
	}
	return pids
}

// isListening reports whether the process that the socket names listens there. One in another PID namespace does not
// count, since its number means another process here.
func (s Shell) isListening() bool {
	c, err := s.connect()
	if err != nil {
		return false
	}
	defer c.file.Close()
	return c.peer.PID == s.PID
}

// connect does not wait for the shell to accept. It removes a socket at which nothing listens.
func (s Shell) connect() (connection, error) {
	fd, err := newSocket()
	if err != nil {
		return connection{}, err
	}
	err = unix.Connect(fd, &unix.SockaddrUnix{Name: s.path()})
	if err == nil {
		return newConnection(fd)
	}
	_ = syscall.Close(fd)
	if errors.Is(err, unix.ECONNREFUSED) || errors.Is(err, unix.ENOENT) {
		// Darwin also refuses once too many connections wait, as they do for a shell that has long been stopped.
		if !s.isStopped() {
			_ = os.Remove(s.path())
		}
		return connection{}, ErrEnded
	}
	return connection{}, err
}

func (s Shell) isStopped() bool {
	info, err := sys.InspectProcess(s.PID)
	return err == nil && info.IsStopped
}

func (s Shell) ask(r request) (reply, error) {
	if s.isStopped() {
		return reply{}, ErrStopped
	}
	c, err := s.connect()
	if err != nil {
		return reply{}, err
	}
	defer c.file.Close()
	var answer reply
	err = c.send(r)
	if err == nil {
		err = c.receive(&answer)
	}
	switch {
	case err != nil && !errors.Is(err, os.ErrDeadlineExceeded) && !s.isListening():
		return reply{}, ErrEnded
	case err != nil:
		return reply{}, fmt.Errorf("the shell with pid %d does not answer: %w", s.PID, err)
	case answer.Error != "":
		return reply{}, errors.New(answer.Error)
	}
	return answer, nil
}

// Lines returns the lines that the shell serves, the oldest first, and the directory of its store.
func (s Shell) Lines() (lines []Line, stateDir string, err error) {
	answer, err := s.ask(request{Operation: askLines})
	return answer.Lines, answer.StateDir, err
}

// Output returns what a line has printed so far, masked.
func (s Shell) Output(number int) (string, error) {
	answer, err := s.ask(request{Operation: askOutput, Number: number})
	return strings.Join(answer.Texts, ""), err
}

// Mask has the shell hide its secrets in some texts, so that the secrets need not leave it.
func (s Shell) Mask(texts []string) ([]string, error) {
	answer, err := s.ask(request{Operation: askMask, Texts: texts})
	if err == nil && len(answer.Texts) != len(texts) {
		err = fmt.Errorf("the shell with pid %d has masked %d texts of %d", s.PID, len(answer.Texts), len(texts))
	}
	return answer.Texts, err
}

// Reprint is [Board.Reprint] for a process on the shell's terminal.
func (s Shell) Reprint(n int) (Reprint, error) {
	answer, err := s.ask(request{Operation: askReprint, Number: n})
	return answer.Reprint, err
}
