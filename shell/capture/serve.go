package capture

import (
	"errors"
	"os"
	"os/signal"
	"slices"
	"syscall"

	"copsh/internal/sys"
)

// event is news for [relay.serve] from another goroutine: a hangup, or else a change in the shell.
type event struct {
	hungUp bool
	shell  sys.Status
}

// eventQueue is a channel that can be waited for together with descriptors: its pipe has a byte for each event.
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
		ready := sys.Readable(r.follower.untilNextLook(), watched...)
		// What is done for one descriptor may close another, so only the last that is ready is served.
		// The master, which may always be ready, comes first in the list for that reason.
		fd := lastReady(watched, ready)
		switch {
		case fd < 0:
		case fd == r.masterFD:
			r.copyOutput()
			r.follower.lookSoon()
		case fd == events:
			status, ended := r.handle(r.events.receive())
			if ended {
				return status
			}
		case fd == r.server.listener:
			r.accept()
		case r.server.clients[fd] != nil:
			r.answer(fd)
		default:
			r.follower.hear(fd)
			r.resize()
		}
		if r.follower.untilNextLook() == 0 {
			r.follow()
		}
	}
}

func lastReady(fds []int, ready []bool) int {
	for i, fd := range slices.Backward(fds) {
		if ready[i] {
			return fd
		}
	}
	return -1
}

func (r *relay) handle(e event) (status sys.Status, ended bool) {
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

// reap waits for every child until the shell has ended. As process 1 of a container, the relay has the orphans too.
func (r *relay) reap() {
	for {
		var raw syscall.WaitStatus
		pid, err := syscall.Wait4(-1, &raw, syscall.WUNTRACED, nil)
		if errors.Is(err, syscall.EINTR) || err == nil && pid != r.shell {
			continue
		}
		status := sys.DecodeStatus(raw)
		r.events.send(event{shell: status})
		if status.Change != sys.Stopped {
			return
		}
	}
}

// stopWithShell stops the relay too, if an outer shell can continue it, and then continues the shell. With none,
// the shell stays stopped behind a running relay, for whoever stopped it to continue.
func (r *relay) stopWithShell() {
	// Process 1 cannot stop itself.
	if !r.outer.hasShell() || os.Getpid() == 1 {
		return
	}
	r.follower.dismissAll()
	r.outer.restore()
	// Another thread may take the signal, and this one must not go on before that.
	continued := make(chan os.Signal, 1)
	signal.Notify(continued, syscall.SIGCONT)
	defer signal.Stop(continued)
	if sys.SignalOwnGroup(syscall.SIGSTOP) == nil {
		<-continued
	}
	r.outer.makeRaw()
	r.resize()
	_ = sys.SignalGroup(r.shell, syscall.SIGCONT)
}
