package capture

import (
	"encoding/binary"
	"errors"
	"fmt"
	"maps"
	"os"
	"runtime"
	"slices"
	"syscall"
	"time"

	"golang.org/x/sys/unix"

	"copsh/internal/copilot/transcript"
	"copsh/internal/sys"
)

// A shell's requests are one byte each. Anything else on its socket is the Go runtime's report of a crash.
// Each reply is a length of four bytes, followed by a body of that length.
const (
	requestDiscard = 1 // the body is empty
	requestTake    = 2 // the body is an encoded [transcript.Buffer], or empty if there was no output
)

// lengthSize is the size of the length at the start of a reply.
const lengthSize = 4

// replyTimeout is how long the relay waits for a client to read a reply, and [Join] for a relay to send the first.
const replyTimeout = 2 * time.Second

// server is the relay's end of the sockets of the shells on its terminal.
type server struct {
	listener     int // -1 if there is none
	address      string
	clients      map[int]*client // by descriptor
	shellCrashed bool
}

// client is what the relay keeps for one shell.
type client struct {
	pid    int
	output transcript.Buffer // what it has not yet taken or discarded
	modes  unix.Termios      // of the inner terminal when it connected
}

// address returns the name of the socket at which the relay of a terminal listens. The name includes the version of
// the protocol, since `exec copsh` after an upgrade puts a newer shell behind an older relay. On Linux it is an
// abstract name, which needs no file.
func address(goos string, uid int, filesystem, device uint64) string {
	name := fmt.Sprintf("copsh-relay2-%d-%x-%x", uid, filesystem, device)
	if goos == "linux" {
		return "@" + name
	}
	return "/tmp/" + name
}

// addressOf returns the [address] for the terminal that a descriptor is open on.
func addressOf(fd int) (string, error) {
	var stat unix.Stat_t
	err := unix.Fstat(fd, &stat)
	//nolint:unconvert // the types differ between systems
	return address(runtime.GOOS, os.Geteuid(), uint64(stat.Dev), uint64(stat.Rdev)), err
}

// listen lets later shells on a terminal find this relay. If it fails, each of them starts one of its own.
func (s *server) listen(terminal int) {
	name, err := addressOf(terminal)
	if err != nil {
		return
	}
	fd, err := newSocket()
	if err != nil {
		return
	}
	// The terminal has only just been made, so a file of this name was left by a relay that has gone.
	removeSocketFile(name)
	const backlog = 8
	err = unix.Bind(fd, &unix.SockaddrUnix{Name: name})
	if err == nil {
		err = unix.Listen(fd, backlog)
	}
	if err != nil {
		_ = syscall.Close(fd)
		return
	}
	s.listener = fd
	s.address = name
}

func removeSocketFile(address string) {
	if address[0] == '/' {
		_ = syscall.Unlink(address)
	}
}

// newSocket returns a non-blocking socket. The flags are set afterwards, because Darwin has no SOCK_NONBLOCK.
func newSocket() (int, error) {
	fd, err := unix.Socket(unix.AF_UNIX, unix.SOCK_STREAM, 0)
	if err != nil {
		return -1, err
	}
	syscall.CloseOnExec(fd)
	_ = syscall.SetNonblock(fd, true)
	return fd, nil
}

func (s *server) sockets() []int { return slices.Collect(maps.Keys(s.clients)) }

func (s *server) drop(fd int) {
	delete(s.clients, fd)
	_ = syscall.Close(fd)
}

func (s *server) close() {
	for fd := range s.clients {
		s.drop(fd)
	}
	if s.listener >= 0 {
		removeSocketFile(s.address)
		_ = syscall.Close(s.listener)
		s.listener = -1
	}
}

// accept adds a client if it is a process of the same user in the inner terminal's session. Any other is refused,
// since it could otherwise read what the user's commands print.
func (r *relay) accept() {
	fd, _, err := unix.Accept(r.server.listener)
	if err != nil {
		return
	}
	syscall.CloseOnExec(fd)
	peer, err := sys.PeerOf(fd)
	if err != nil || peer.UID != os.Geteuid() || peer.PID <= 0 {
		_ = syscall.Close(fd)
		return
	}
	session, err := unix.Getsid(peer.PID)
	if err != nil || session != r.shell {
		_ = syscall.Close(fd)
		return
	}
	// The client is not given what was printed before it connected.
	r.drain()
	r.addClient(fd, peer.PID)
}

func (r *relay) addClient(fd, pid int) {
	// A client that is stopped in the middle of a request must not stop the relay.
	_ = syscall.SetNonblock(fd, true)
	modes, _ := sys.TerminalModes(int(r.slave.Fd()))
	if r.server.clients == nil {
		r.server.clients = map[int]*client{}
	}
	r.server.clients[fd] = &client{pid: pid, modes: modes}
}

// serveRequest reads one request from a client, and replies once the output so far has been copied.
func (r *relay) serveRequest(fd int) {
	c := r.server.clients[fd]
	var request [1]byte
	n, err := syscall.Read(fd, request[:])
	switch {
	case errors.Is(err, syscall.EINTR) || errors.Is(err, syscall.EAGAIN):
		return
	case n <= 0:
		r.server.drop(fd)
		return
	case request[0] != requestDiscard && request[0] != requestTake:
		r.noteCrash(c)
		r.server.drop(fd)
		return
	}

	r.drain()
	r.catchUp()
	var body []byte
	if request[0] == requestTake {
		taken := c.output.Take()
		if taken.Len() > 0 {
			body = taken.Encode()
		}
	} else {
		c.output = transcript.Buffer{}
	}
	reply := binary.BigEndian.AppendUint32(nil, uint32(len(body)))
	_, err = sys.WriteAll(fd, append(reply, body...), replyTimeout)
	if err != nil {
		r.server.drop(fd)
	}
}

// noteCrash deals with a client that has panicked. If it is the relay's own shell, the user will need a rescue shell.
// A nested copsh just returns to its parent, but its line editor may have left the terminal raw.
func (r *relay) noteCrash(c *client) {
	if c.pid == r.shell {
		r.server.shellCrashed = true
	} else {
		_ = sys.SetTerminalModes(int(r.slave.Fd()), c.modes)
	}
}
