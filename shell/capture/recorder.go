package capture

import (
	"errors"
	"syscall"

	"copsh/internal/sys"
)

// maxOutput is how many bytes of the end of the output the relay holds.
const maxOutput = 64 << 10

// recorder keeps the end of the output.
type recorder struct {
	chunk [32 << 10]byte
	tail  []byte
	total int64 // the length of all the output so far
}

func (r *recorder) add(output []byte) {
	if len(r.tail)+len(output) > 2*maxOutput {
		kept := copy(r.tail, r.tail[len(r.tail)-maxOutput:])
		r.tail = r.tail[:kept]
	}
	r.tail = append(r.tail, output...)
	r.total += int64(len(output))
}

// since returns the end of what came after the total was at some mark.
func (r *recorder) since(mark int64) []byte {
	length := int(min(r.total-mark, maxOutput))
	return r.tail[len(r.tail)-length:]
}

// copyOutput passes on one chunk, and reports whether there may be more.
func (r *relay) copyOutput() bool {
	n, err := syscall.Read(r.masterFD, r.output.chunk[:])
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
	chunk := r.output.chunk[:n]
	_, err = sys.WriteAll(syscall.Stdout, chunk, sys.Forever)
	if err != nil {
		_ = sys.Signal(r.shell, syscall.SIGHUP)
	}
	r.output.add(chunk)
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
