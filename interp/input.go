package interp

import (
	"errors"
	"io"
	"slices"
	"syscall"
	"time"

	"golang.org/x/sys/unix"

	"copsh/internal/sys"
	"copsh/interp/proc"
)

// Input reads one of the shell's descriptors. It never consumes more than it is asked for, because the rest belongs to
// the next command, as in `{ read header; cat; } <file`. Traps run, and Ctrl-C acts, while it waits.
type Input struct {
	// Deadline, if set, is when reading gives up with [os.ErrDeadlineExceeded].
	Deadline time.Time
	// WhileWaiting, if set, is called at short intervals while there is nothing to read.
	WhileWaiting func()

	sh *Shell
	f  *proc.File
}

// Input returns a reader for a descriptor.
func (sh *Shell) Input(fd int) *Input { return &Input{sh: sh, f: sh.file(fd)} }

// Fd returns the real descriptor, or -1 if it is not open for reading.
func (in *Input) Fd() int { return in.f.Fd() }

// Ready reports whether a read would return at once.
func (in *Input) Ready() bool { return in.Fd() >= 0 && sys.Ready(in.Fd(), false, 0) }

// ReadUntil appends the bytes before the next delimiter to buf, and consumes the delimiter too.
// After an error, such as [io.EOF], the result still holds what was read.
func (in *Input) ReadUntil(buf []byte, delimiter byte) ([]byte, error) {
	if in.Fd() < 0 {
		return buf, syscall.EBADF
	}
	kind := in.f.Kind()
	if kind == unix.S_IFREG {
		return in.f.Scan(buf, delimiter)
	}
	// A trap may close the descriptor meanwhile.
	in.f.Retain()
	defer in.f.Release()
	isPipe := kind == unix.S_IFIFO
	for firstRead := true; ; firstRead = false {
		size, err := in.available(isPipe, firstRead, delimiter)
		if err != nil {
			return buf, err
		}
		buf = slices.Grow(buf, size)
		n, err := in.read(buf[len(buf) : len(buf)+size])
		buf = buf[:len(buf)+n]
		if err != nil {
			return buf, err
		}
		if last := len(buf) - 1; buf[last] == delimiter {
			return buf[:last], nil
		}
	}
}

// available waits for input, and returns how many bytes can be read without passing the delimiter. That is one at a
// time, unless the input is a pipe that can be peeked into.
func (in *Input) available(isPipe, firstRead bool, delimiter byte) (int, error) {
	// A line is often in the pipe already, which saves the wait.
	if isPipe && firstRead && in.Deadline.IsZero() {
		if size := in.sh.proc.PeekPipe(in.f, delimiter); size > 0 {
			return size, nil
		}
	}
	if err := in.wait(); err != nil {
		return 0, err
	}
	if isPipe {
		return max(in.sh.proc.PeekPipe(in.f, delimiter), 1), nil
	}
	return 1, nil
}

// Read implements [io.Reader].
func (in *Input) Read(p []byte) (int, error) {
	if in.Fd() < 0 {
		return 0, syscall.EBADF
	}
	in.f.Retain()
	defer in.f.Release()
	if err := in.wait(); err != nil {
		return 0, err
	}
	return in.read(p)
}

// read does not report the end of the input if Ctrl-C has caused that, by killing the writer.
func (in *Input) read(p []byte) (int, error) {
	n, err := in.f.Read(p)
	if errors.Is(err, io.EOF) {
		in.sh.proc.AfterEndOfInput(in.f)
		in.sh.pollSignals()
	}
	return n, err
}

// wait returns when a read will not block, or the deadline has passed.
func (in *Input) wait() error {
	if in.f.Kind() == unix.S_IFREG && in.Deadline.IsZero() {
		return nil
	}
	return in.sh.proc.AwaitInput(in.f, in.Deadline, func() {
		in.sh.pollSignals()
		if in.WhileWaiting != nil {
			in.WhileWaiting()
		}
	})
}

// readFile returns the content of a file, which may be a pipe that keeps the shell waiting.
func (sh *Shell) readFile(path string) ([]byte, error) {
	f, err := sh.open(path, unix.O_RDONLY)
	if err != nil {
		return nil, err
	}
	defer f.Release()
	return io.ReadAll(&Input{sh: sh, f: f})
}
