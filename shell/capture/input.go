package capture

import (
	"errors"
	"os"
	"syscall"
	"time"

	"copsh/internal/sys"
)

// input copies keys to the inner terminal. It has a goroutine of its own, so that Ctrl-C gets through while the
// outer terminal takes no output.
type input struct {
	outer  *outerTerminal
	master int
	events *eventQueue

	stopped, stopper *os.File // a pipe that is closed to end the copying
	unsent           chan []byte
}

func startInput(outer *outerTerminal, master int, events *eventQueue) *input {
	in := &input{outer: outer, master: master, events: events, unsent: make(chan []byte, 1)}
	// Without a pipe there is only no end to the copying, which stop allows for.
	in.stopped, in.stopper, _ = os.Pipe()
	go func() { in.unsent <- in.copy() }()
	return in
}

// stop ends the copying, and returns the keys that were read but did not fit into the inner terminal.
func (in *input) stop() []byte {
	_ = in.stopper.Close()
	select {
	case keys := <-in.unsent:
		return keys
	case <-time.After(time.Second):
		// Another process took the key that a read was started for.
		return nil
	}
}

func (in *input) copy() (unsent []byte) {
	stopped := int(in.stopped.Fd())
	buf := make([]byte, 4096)
	for {
		ready := sys.Readable(sys.Forever, syscall.Stdin, stopped)
		if ready[1] {
			return nil
		}
		if !ready[0] {
			continue
		}
		n, err := in.outer.read(buf)
		if errors.Is(err, syscall.EINTR) || errors.Is(err, syscall.EAGAIN) {
			continue
		}
		if n <= 0 {
			in.events.send(event{hungUp: true})
			return nil
		}
		unsent = in.send(buf[:n], stopped)
		if len(unsent) > 0 {
			return unsent
		}
	}
}

// send waits for as long as the inner terminal is full, and returns what is left if the copying is stopped first.
func (in *input) send(keys []byte, stopped int) (unsent []byte) {
	const checkInterval = 50 * time.Millisecond
	for {
		rest, err := sys.WriteAll(in.master, keys, checkInterval)
		if !errors.Is(err, os.ErrDeadlineExceeded) || sys.Ready(stopped, false, 0) {
			return rest
		}
		keys = rest
	}
}
