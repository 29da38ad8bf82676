package capture

import (
	"encoding/binary"
	"io"
	"os"
	"runtime/debug"
	"strconv"
	"sync"
	"syscall"

	"golang.org/x/sys/unix"

	"copsh/internal/copilot/transcript"
	"copsh/internal/sys"
)

// Client is a shell's end of its socket to the relay. It is safe for concurrent use.
type Client struct {
	mu     sync.Mutex
	socket *os.File
	// peeked is output that the relay has handed over, and that Take has yet to return.
	peeked transcript.Buffer
}

// Connect is for the shell that a relay has started. It takes over the descriptor that [Variable] names, and
// returns nil if that is not a socket.
func Connect(descriptor string) *Client {
	fd, err := strconv.Atoi(descriptor)
	if err != nil || fd <= syscall.Stderr {
		return nil
	}
	_, err = syscall.Getsockname(fd)
	if err != nil {
		return nil
	}
	syscall.CloseOnExec(fd)
	// Scripts run `ps -p $$` to learn which shell this is, so it takes the name under which the relay was started.
	sys.SetName(programOf(os.Getppid()).name)
	return newClient(fd)
}

// Join returns a client of the relay whose inner terminal this process writes to, or nil if there is none.
func Join() *Client {
	name, err := addressOf(syscall.Stdout)
	if err != nil {
		return nil
	}
	fd, err := newSocket()
	if err != nil {
		return nil
	}
	if !handshake(fd, name) {
		_ = syscall.Close(fd)
		return nil
	}
	_ = syscall.SetNonblock(fd, false)
	return newClient(fd)
}

// handshake connects, and reports whether a relay answers a first request. It checks that the relay belongs to the
// same user, since anybody could be listening at the name.
func handshake(fd int, name string) bool {
	if err := unix.Connect(fd, &unix.SockaddrUnix{Name: name}); err != nil {
		return false
	}
	relay, err := sys.PeerOf(fd)
	if err != nil || relay.UID != os.Geteuid() {
		return false
	}
	_, err = sys.WriteAll(fd, []byte{requestDiscard}, replyTimeout)
	if err != nil {
		return false
	}
	sys.AwaitInput(fd, replyTimeout)
	var length [lengthSize]byte
	n, _ := syscall.Read(fd, length[:])
	return n == len(length)
}

func newClient(fd int) *Client {
	c := &Client{socket: os.NewFile(uintptr(fd), "relay")}
	// The Go runtime writes a panic to the socket too, which is how the relay knows to start a rescue shell.
	// If this fails, only that is lost.
	_ = debug.SetCrashOutput(c.socket, debug.CrashOptions{})
	return c
}

// Take returns the output since the last Take or Discard. The buffer is empty if the relay has gone, and never nil.
func (c *Client) Take() *transcript.Buffer {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.peeked.Len() == 0 {
		return c.fetch()
	}
	c.peeked.Append(c.fetch())
	return c.peeked.Take()
}

// Peek returns what Take would, and leaves it for Take.
func (c *Client) Peek() *transcript.Buffer {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.peeked.Append(c.fetch())
	copied := &transcript.Buffer{}
	copied.Append(&c.peeked)
	return copied
}

// fetch takes the output that the relay holds.
func (c *Client) fetch() *transcript.Buffer {
	output, err := transcript.Decode(c.request(requestTake))
	if err != nil {
		return &transcript.Buffer{}
	}
	return output
}

// Discard drops the output so far. It also has the relay assume that the terminal shows its main screen, so that a
// full-screen program which was killed before it could switch back does not hide all later output.
func (c *Client) Discard() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.peeked = transcript.Buffer{}
	c.request(requestDiscard)
}

// request sends a request and returns the body of the reply, or nil if the relay has gone. It needs the lock.
func (c *Client) request(kind byte) []byte {
	_, err := c.socket.Write([]byte{kind})
	if err != nil {
		return nil
	}
	var length uint32
	err = binary.Read(c.socket, binary.BigEndian, &length)
	if err != nil || length > transcript.MaxEncodedSize {
		return nil
	}
	body := make([]byte, length)
	_, err = io.ReadFull(c.socket, body)
	if err != nil {
		return nil
	}
	return body
}

// ReleaseForeground must be the last thing that a shell does. It keeps the programs that the shell leaves running
// alive.
//
// When the leader of a session ends, the foreground group of its terminal gets SIGHUP. Without job control, that
// group includes the shell's background jobs. A shell that leads a session only because of the relay therefore first
// gives the foreground away, so that its jobs survive as they would under bash.
func (c *Client) ReleaseForeground() {
	if !leadsSession(os.Getpid()) || leadsSession(os.Getppid()) {
		return
	}
	terminal, err := os.Open("/dev/tty")
	if err != nil {
		return
	}
	defer terminal.Close()
	// The child puts a new group of its own in the foreground, and then fails to execute the empty path.
	_, _ = syscall.ForkExec("", nil, &syscall.ProcAttr{
		Sys: &syscall.SysProcAttr{Foreground: true, Ctty: int(terminal.Fd())},
	})
}

func leadsSession(pid int) bool {
	session, err := unix.Getsid(pid)
	return err == nil && session == pid
}
