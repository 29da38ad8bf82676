package sys

import (
	"errors"
	"os"
	"syscall"
	"time"
)

// WriteAll writes all of p to a descriptor, which may be in non-blocking mode. It gives up with
// [os.ErrDeadlineExceeded] if the descriptor accepts nothing for the length of the timeout, which may be [Forever].
// With any error, rest is the part of p that was not written.
func WriteAll(fd int, p []byte, timeout time.Duration) (rest []byte, err error) {
	lastProgress := time.Now()
	for len(p) > 0 {
		n, err := syscall.Write(fd, p)
		switch {
		case n > 0:
			p = p[n:]
			lastProgress = time.Now()
		case err != nil && !errors.Is(err, syscall.EAGAIN) && !errors.Is(err, syscall.EINTR):
			return p, err
		case timeout >= 0 && time.Since(lastProgress) >= timeout:
			return p, os.ErrDeadlineExceeded
		default:
			Ready(fd, true, timeout)
		}
	}
	return nil, nil
}
