package capture

import (
	"errors"
	"syscall"

	"copsh/internal/sys"
)

// copyOutput passes on one chunk, and reports whether there may be more.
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
		_ = sys.Signal(r.shell, syscall.SIGHUP)
	}
	for _, c := range r.server.clients {
		_, _ = c.output.Write(chunk)
	}
	return true
}

// drain copies what has been written so far. It is bounded, since a background job may never stop writing.
func (r *relay) drain() {
	const maxChunks = 64
	for range maxChunks {
		if r.masterFD < 0 || !r.copyOutput() {
			return
		}
	}
}
