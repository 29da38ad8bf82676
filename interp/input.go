package interp

import (
	"bytes"
	"errors"
	"io"
	"os"
	"slices"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// Input reads one of the shell's descriptors and takes no byte more than it is asked for,
// since the next command may be the one to read on. Traps run, and Ctrl-C acts, while it waits.
type Input struct {
	// Deadline, if set, is when reading gives up with [os.ErrDeadlineExceeded].
	Deadline time.Time

	sh *Shell
	f  *file
}

// Input returns a reader for a descriptor.
func (sh *Shell) Input(fd int) *Input { return &Input{sh: sh, f: sh.file(fd)} }

// Fd returns the real descriptor, or -1 if it is not open for reading.
func (in *Input) Fd() int {
	if in.f == nil {
		return -1
	}
	return in.f.fd
}

// Ready reports whether a read would return at once.
func (in *Input) Ready() bool { return in.Fd() >= 0 && waitReady(in.f.fd, false, 0) }

// ReadUntil appends the bytes before the next delimiter, and consumes that too.
func (in *Input) ReadUntil(buf []byte, delimiter byte) ([]byte, error) {
	if in.Fd() < 0 {
		return buf, syscall.EBADF
	}
	kind := in.f.fileKind()
	if kind == unix.S_IFREG {
		return in.f.scan(buf, delimiter)
	}
	for first := true; ; first = false {
		size, err := in.available(kind == unix.S_IFIFO, first, delimiter)
		if err != nil {
			return buf, err
		}
		buf = slices.Grow(buf, size)
		n, err := read(in.f.fd, buf[len(buf):len(buf)+size])
		if buf = buf[:len(buf)+n]; err != nil {
			return buf, err
		}
		if last := len(buf) - 1; buf[last] == delimiter {
			return buf[:last], nil
		}
	}
}

// available returns how many bytes can be read without passing the delimiter.
func (in *Input) available(pipe, first bool, delimiter byte) (int, error) {
	if pipe && first && in.Deadline.IsZero() {
		if size := peekPipe(in.f.fd, delimiter); size > 0 {
			return size, nil
		}
	}
	if err := in.wait(); err != nil {
		return 0, err
	}
	if pipe {
		return max(peekPipe(in.f.fd, delimiter), 1), nil
	}
	return 1, nil
}

// Read implements [io.Reader].
func (in *Input) Read(p []byte) (int, error) {
	if in.Fd() < 0 {
		return 0, syscall.EBADF
	}
	in.f.giveBack()
	if err := in.wait(); err != nil {
		return 0, err
	}
	return read(in.f.fd, p)
}

// wait blocks until there is input. Go restarts system calls after a signal, so it looks up at intervals.
func (in *Input) wait() error {
	const interval = 50 * time.Millisecond
	for !in.Deadline.IsZero() || signals.catching.Load() {
		timeout := interval
		if !in.Deadline.IsZero() {
			if timeout = min(timeout, time.Until(in.Deadline)); timeout <= 0 {
				return os.ErrDeadlineExceeded
			}
		}
		ready := waitReady(in.f.fd, false, timeout)
		if in.sh.poll(); ready {
			break
		}
	}
	return nil
}

// waitReady waits until a descriptor can be read or written, for ever if the timeout is negative.
func waitReady(fd int, writing bool, timeout time.Duration) bool {
	fds := []unix.PollFd{{Fd: int32(fd), Events: unix.POLLIN}}
	if writing {
		fds[0].Events = unix.POLLOUT
	}
	milliseconds := int((timeout + time.Millisecond - 1) / time.Millisecond)
	if timeout < 0 {
		milliseconds = -1
	}
	n, err := unix.Poll(fds, milliseconds)
	return n > 0 || err != nil && !errors.Is(err, syscall.EINTR)
}

func (f *file) fileKind() uint32 {
	f.mu.Lock()
	defer f.mu.Unlock()
	var st unix.Stat_t
	if f.kind == 0 && unix.Fstat(f.fd, &st) == nil {
		f.kind = fileMode(&st) & unix.S_IFMT
	}
	return f.kind
}

// scan reads a regular file by blocks. What it reads too far is given back before anyone else can notice.
func (f *file) scan(buf []byte, delimiter byte) ([]byte, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	for {
		if i := bytes.IndexByte(f.ahead, delimiter); i >= 0 {
			buf, f.ahead = append(buf, f.ahead[:i]...), f.ahead[i+1:]
			return buf, nil
		}
		if buf = append(buf, f.ahead...); f.block == nil {
			f.block = make([]byte, 4096)
		}
		n, err := read(f.fd, f.block)
		if f.ahead = f.block[:n]; err != nil {
			return buf, err
		}
	}
}

func (f *file) giveBack() {
	if f == nil {
		return
	}
	f.mu.Lock()
	if len(f.ahead) > 0 {
		_, _ = syscall.Seek(f.fd, -int64(len(f.ahead)), io.SeekCurrent)
		f.ahead = nil
	}
	f.mu.Unlock()
}
