package capture

import (
	"errors"
	"os"
	"os/signal"
	"slices"
	"syscall"

	"copsh/internal/sys"
)

// event is a message to [relay.serve] from another goroutine. Either the outer terminal has hung up, or the shell
// has stopped or ended.
type event struct {
	hungUp bool
	shell  sys.Status
}

// eventQueue is a channel that one poll can wait for together with descriptors. Each event also puts a byte in a pipe.
type eventQueue struct {
	events         chan event
	reader, writer *os.File
}

func newEventQueue() (*eventQueue, error) {
	reader, writer, err := os.Pipe()
	return &eventQueue{events: make(chan event, 4), reader: reader, writer: writer}, err
}

func (q *eventQueue) send(e event) {
	q.events <- e
	_, _ = q.writer.Write([]byte{0})
}

func (q *eventQueue) receive() event {
	_, _ = q.reader.Read(make([]byte, 1))
	return <-q.events
}

// serve copies the output and answers requests until the shell has ended.
func (r *relay) serve() sys.Status {
	events := int(r.events.reader.Fd())
	for {
		watched := slices.Concat(
			[]int{r.masterFD, events, r.server.listener},
			r.server.sockets(),
			r.follower.sockets(),
		)
		ready := sys.Readable(r.follower.untilNextPoll(), watched...)
		// Serving one descriptor may close another, so only one is served for each poll: the last that is ready.
		// The master comes first in the list, so that a flood of output cannot keep the others waiting.
		fd := lastReady(watched, ready)
		if fd == events {
			status, ended := r.handleEvent(r.events.receive())
			if ended {
				return status
			}
		} else if fd >= 0 {
			r.serveDescriptor(fd)
		}
		if r.follower.untilNextPoll() == 0 {
			r.follow()
		}
	}
}

// serveDescriptor reads from the inner terminal, the listener, a client or a namesake.
func (r *relay) serveDescriptor(fd int) {
	switch {
	case fd == r.masterFD:
		r.copyOutput()
		r.follower.pollSoon()
	case fd == r.server.listener:
		r.accept()
	case r.server.clients[fd] != nil:
		r.serveRequest(fd)
	default:
		// A namesake in the foreground gets the SIGWINCH that the relay would, and writes to say so.
		r.follower.handleNotice(fd)
		r.size.update()
	}
}

// lastReady returns the last descriptor that is ready, or -1.
func lastReady(fds []int, ready []bool) int {
	for i, fd := range slices.Backward(fds) {
		if ready[i] {
			return fd
		}
	}
	return -1
}

// handleEvent reports whether the shell has ended, and if so how.
func (r *relay) handleEvent(e event) (status sys.Status, ended bool) {
	switch {
	case e.hungUp:
		_ = sys.Signal(r.shell, syscall.SIGHUP)
		// A shell that ignores SIGHUP ends only when its own terminal has gone too.
		_ = r.master.Close()
		r.masterFD = -1
	case e.shell.Change == sys.Stopped:
		r.drain()
		r.stopWithShell()
	default:
		r.drain()
		return e.shell, true
	}
	return sys.Status{}, false
}

// reap waits for every child until the shell has ended, and sends an event when the shell stops or ends. The other
// children are namesakes, and all orphans if the relay is process 1 of a container.
func (r *relay) reap() {
	for {
		var raw syscall.WaitStatus
		pid, err := syscall.Wait4(-1, &raw, syscall.WUNTRACED, nil)
		isOtherChild := err == nil && pid != r.shell
		if isOtherChild || errors.Is(err, syscall.EINTR) {
			continue
		}
		status := sys.DecodeStatus(raw)
		r.events.send(event{shell: status})
		if status.Change != sys.Stopped {
			return
		}
	}
}

// stopWithShell makes `suspend` work. The relay stops too, so that the outer shell shows its prompt, and when that
// continues the relay with `fg`, the relay continues the shell. If there is no outer shell, the relay goes on running
// and the shell stays stopped until somebody continues it.
func (r *relay) stopWithShell() {
	// Process 1 cannot stop itself.
	if !r.outer.hasShell() || os.Getpid() == 1 {
		return
	}
	r.follower.stopNamesakes()
	r.outer.restore()
	// SIGSTOP may take effect only after kill has returned, so this goroutine waits for the SIGCONT that follows.
	continued := make(chan os.Signal, 1)
	signal.Notify(continued, syscall.SIGCONT)
	defer signal.Stop(continued)
	if err := sys.SignalOwnGroup(syscall.SIGSTOP); err == nil {
		<-continued
	}
	r.outer.makeRaw()
	r.size.update()
	_ = sys.SignalGroup(r.shell, syscall.SIGCONT)
}
