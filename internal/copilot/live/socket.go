package live

import (
	"encoding/json"
	"errors"
	"io"
	"os"
	"syscall"
	"time"

	"golang.org/x/sys/unix"

	"copsh/internal/sys"
)

// A connection carries one request and one reply, each a JSON object. A shell may be older than the copsh that asks
// it, so an operation or a field keeps its meaning for good.
const (
	askLines   = "lines"
	askOutput  = "output"
	askMask    = "mask"
	askReprint = "reprint"
	tellNested = "nested"
)

type request struct {
	Operation string
	Number    int
	Texts     []string
}

type reply struct {
	Error    string
	Lines    []Line
	StateDir string
	Texts    []string
	Reprint  Reprint
}

const (
	// maxMessageBytes has room for an output of 1 MiB that masking and JSON have made longer.
	maxMessageBytes = 64 << 20
	// timeout is the time for a whole exchange.
	timeout = 30 * time.Second
	// lowestDescriptor leaves the numbers below it to the shell's redirections, as the interpreter does.
	lowestDescriptor = 32
)

// openPrivately calls a function that opens a socket. It returns a copy that has a high number, does not block, and is
// inherited by no program. Package net would leave it at a low number.
func openPrivately(open func() (int, error)) (int, error) {
	// The lock keeps a program from starting while the first descriptor would be inherited.
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()
	first, err := open()
	if err != nil {
		return -1, err
	}
	defer syscall.Close(first)
	err = syscall.SetNonblock(first, true)
	if err != nil {
		return -1, err
	}
	return unix.FcntlInt(uintptr(first), unix.F_DUPFD_CLOEXEC, lowestDescriptor)
}

func newSocket() (int, error) {
	return openPrivately(func() (int, error) { return unix.Socket(unix.AF_UNIX, unix.SOCK_STREAM, 0) })
}

// connection is a socket whose other end belongs to the same user.
type connection struct {
	file *os.File
	peer sys.Peer
}

// newConnection takes over a connected socket.
func newConnection(fd int) (connection, error) {
	peer, err := sys.PeerOf(fd)
	if err == nil && peer.UID != os.Geteuid() {
		err = errors.New("the socket's other end belongs to another user")
	}
	if err != nil {
		_ = syscall.Close(fd)
		return connection{}, err
	}
	file := os.NewFile(uintptr(fd), "the shell's socket")
	_ = file.SetDeadline(time.Now().Add(timeout)) // any socket that does not block can have one
	return connection{file: file, peer: peer}, nil
}

func (c connection) receive(message any) error {
	return json.NewDecoder(io.LimitReader(c.file, maxMessageBytes)).Decode(message)
}

// send does not use write, which raises SIGPIPE if the other end has gone. That would run the shell's trap for it.
func (c connection) send(message any) error {
	rest, err := json.Marshal(message)
	if err != nil {
		return err
	}
	raw, err := c.file.SyscallConn()
	if err != nil {
		return err
	}
	var sendErr error
	err = raw.Write(func(fd uintptr) (done bool) {
		for len(rest) > 0 {
			n, err := unix.SendmsgN(int(fd), rest, nil, nil, unix.MSG_NOSIGNAL)
			switch {
			case err == nil:
				rest = rest[n:]
			case errors.Is(err, unix.EAGAIN):
				return false
			case !errors.Is(err, unix.EINTR):
				sendErr = err
				return true
			}
		}
		return true
	})
	return errors.Join(err, sendErr)
}
