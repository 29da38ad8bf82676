package capture

import (
	"errors"
	"syscall"

	"copsh/internal/sys"
)

// copyOutput copies one chunk from the inner terminal to the outer one, and adds it to each client's buffer.
// It reports whether there may be more.
func (r *relay) copyOutput() bool {
	n, err := syscall.Read(r.masterFD, r.chunk[:])
	switch {
	case errors.Is(err, syscall.EINTR):
		return true
	case errors.Is(err, syscall.EAGAIN):
		return false
	case n <= 0:
		// Darwin revokes a terminal when its session's leader ends, though the relay holds the slave.
		r.masterFD = -1
		return false
	}
	chunk := r.chunk[:n]
	_, err = sys.WriteAll(syscall.Stdout, chunk, sys.Forever)
	if err != nil {
		// The outer terminal has gone.
		_ = sys.Signal(r.shell, syscall.SIGHUP)
	}
	for _, c := range r.server.clients {
		_, _ = c.output.Write(chunk)
	}
	return true
}

// drain copies the output that is waiting. It stops at a limit, since a background job may never stop writing.
func (r *relay) drain() {
	const maxChunks = 64
	for range maxChunks {
		if r.masterFD < 0 {
			return
		}
		more := r.copyOutput()
		if !more {
			return
		}
	}
}
