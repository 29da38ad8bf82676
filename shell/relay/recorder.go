package relay

import (
	"encoding/binary"
	"io"
	"os"
	"runtime/debug"
	"strconv"
	"syscall"

	"golang.org/x/sys/unix"
	"golang.org/x/term"
)

// The shell's requests, one byte each. Anything else on the socket is the report of a crash.
const (
	requestMark   = 1
	requestOutput = 2
)

// kept is how many bytes of the end of the output the relay holds.
const kept = 64 << 10

// settled is after how many milliseconds without output the relay looks where the foreground is.
const settled = 50

type recorder struct {
	modes   *term.State // of the real terminal, before it was made raw
	master  int
	socket  *os.File
	shell   *os.Process
	chunk   [32 << 10]byte
	tail    []byte
	crashed bool
}

func (r *recorder) serve(master io.Closer) Ending {
	// The pipe gets a byte when the real terminal hangs up, and closes when the shell ends. If there is none to be
	// had, the end of the socket has to do.
	ended, ending, err := os.Pipe()
	if err != nil {
		ended = r.socket
	}
	defer ended.Close()
	waited := make(chan syscall.WaitStatus, 1)
	go func() {
		waited <- r.wait()
		ending.Close()
	}()
	end := int(ended.Fd())
	go func() {
		if r.copyInput(end) {
			_, _ = ending.Write([]byte{0})
		}
	}()
	for socket, timeout := int(r.socket.Fd()), -1; ; {
		switch ready := poll(timeout, socket, end, r.master); {
		case ready[0]:
			if !r.answer() {
				socket = -1
			}
		case ready[1]:
			if n, _ := ended.Read(r.chunk[:1]); n == 0 {
				r.drain()
				return Ending{<-waited, r.crashed}
			}
			// A shell that ignores SIGHUP ends only when its own terminal has gone too.
			_ = master.Close()
			r.master = -1
		case ready[2]:
			r.copyOutput()
			timeout = settled
		default:
			r.follow()
			timeout = -1
		}
	}
}

// follow goes to the directory of what runs in the foreground, since tmux takes a pane's directory from the relay.
// Where there is no /proc, it stays where it began.
func (r *recorder) follow() {
	if group, err := unix.IoctlGetInt(r.master, unix.TIOCGPGRP); err == nil {
		_ = os.Chdir("/proc/" + strconv.Itoa(group) + "/cwd")
	}
}

func (r *recorder) copyOutput() {
	n, _ := syscall.Read(r.master, r.chunk[:])
	if n <= 0 {
		return
	}
	if writeAll(1, r.chunk[:n]) != nil {
		_ = r.shell.Signal(syscall.SIGHUP)
	}
	if len(r.tail)+n > 2*kept {
		r.tail = r.tail[:copy(r.tail, r.tail[len(r.tail)-kept:])]
	}
	r.tail = append(r.tail, r.chunk[:n]...)
}

// drain copies what has been written so far. It is bounded, since a background job may never stop writing.
func (r *recorder) drain() {
	const rounds = 64
	for i := 0; i < rounds && poll(0, r.master)[0]; i++ {
		r.copyOutput()
	}
}

// answer serves a request, and reports whether the socket is still open.
func (r *recorder) answer() bool {
	var request [512]byte
	if n, _ := r.socket.Read(request[:]); n == 0 {
		return false
	}
	if request[0] != requestMark && request[0] != requestOutput {
		r.crashed = true
		return true
	}
	if r.drain(); request[0] == requestMark {
		r.tail = r.tail[:0]
	}
	r.follow()
	output := r.tail[max(len(r.tail)-kept, 0):]
	_, err := r.socket.Write(append(binary.BigEndian.AppendUint32(nil, uint32(len(output))), output...))
	return err == nil
}

// Client is the shell's end of the socket.
type Client struct{ socket *os.File }

// Connect takes over the descriptor that [Variable] names, and returns nil if that is no socket.
func Connect(descriptor string) *Client {
	fd, err := strconv.Atoi(descriptor)
	if err == nil {
		_, err = syscall.Getsockname(fd)
	}
	if err != nil || fd <= 2 {
		return nil
	}
	syscall.CloseOnExec(fd)
	c := &Client{os.NewFile(uintptr(fd), "relay")}
	// Without this report the relay would just not start a rescue shell.
	_ = debug.SetCrashOutput(c.socket, debug.CrashOptions{})
	return c
}

// Mark forgets the output so far.
func (c *Client) Mark() { c.request(requestMark) }

// Output returns the end of the output since Mark, or nothing if the relay has gone.
func (c *Client) Output() []byte { return c.request(requestOutput) }

func (c *Client) request(kind byte) []byte {
	var size uint32
	if _, err := c.socket.Write([]byte{kind}); err != nil || binary.Read(c.socket, binary.BigEndian, &size) != nil {
		return nil
	}
	output := make([]byte, min(size, kept))
	n, _ := io.ReadFull(c.socket, output)
	return output[:n]
}
