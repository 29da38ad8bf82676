package capture

import (
	"errors"
	"os"
	"syscall"
	"time"

	"copsh/internal/sys"
)

// input copies keys to the inner terminal. It has a goroutine of its own, so that Ctrl-C gets through while the
// relay is blocked in writing a flood of output.
type input struct {
	outer  *outerTerminal
	master int
	size   *windowSize
	events *eventQueue

	stopReader, stopWriter *os.File    // a pipe that is closed to end the copying
	unsent                 chan []byte // gets the result of copy
}

func startInput(outer *outerTerminal, master int, size *windowSize, events *eventQueue) *input {
	in := &input{outer: outer, master: master, size: size, events: events, unsent: make(chan []byte, 1)}
	// If the pipe cannot be made the copying cannot be ended, and stop times out.
	in.stopReader, in.stopWriter, _ = os.Pipe()
	go func() { in.unsent <- in.copy() }()
	return in
}

// stop ends the copying, and returns the keys that were read but did not fit into the inner terminal.
func (in *input) stop() []byte {
	_ = in.stopWriter.Close()
	select {
	case keys := <-in.unsent:
		return keys
	case <-time.After(time.Second):
		// The goroutine is stuck in a read, because another process took the key that the poll had seen.
		return nil
	}
}

// copy runs until it is stopped or the outer terminal hangs up, and returns the keys that it could not pass on.
func (in *input) copy() (unsent []byte) {
	stopped := int(in.stopReader.Fd())
	buf := make([]byte, 4096)
	for {
		ready := sys.Readable(sys.Forever, syscall.Stdin, stopped)
		hasKeys, isStopped := ready[0], ready[1]
		if isStopped {
			return nil
		}
		if !hasKeys {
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
		// Keys that were typed after a resize may get here before its SIGWINCH has been handled.
		in.size.update()
		unsent = in.send(buf[:n], stopped)
		if len(unsent) > 0 {
			return unsent
		}
	}
}

// send writes keys to the inner terminal, and waits for as long as that is full. If the copying is stopped meanwhile,
// it returns the keys that are left.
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
