package proc

import (
	"bytes"
	"errors"
	"io"
	"slices"
	"strconv"
	"sync"
	"sync/atomic"
	"syscall"
	"time"

	"golang.org/x/sys/unix"

	"copsh/internal/sys"
)

// File is an open file with a reference count. Its real descriptor has a private number and closes on exec. The
// numbers that a script uses are those of a [Files] table. A nil File is a closed descriptor.
type File struct {
	// HiddenAt is a descriptor number at which programs do not inherit the file, or 0. It is set for the pipes of a
	// coprocess, which would never see the end of its input if other programs held that open.
	HiddenAt int

	fd        int // -1 for a Capture that has no pipe yet
	refs      atomic.Int32
	capture   *Capture
	original  bool         // it is the stdin that the shell started with
	writeMode atomic.Int32 // one of the constants in write.go
	opened    time.Time
	hasEnded  atomic.Bool // a read has found its end

	mu        sync.Mutex // guards what follows
	kind      uint32     // the S_IFMT bits of its mode, once they are known
	readAhead []byte     // what Scan has read past its delimiter
	block     []byte     // the buffer that Scan reads into
}

// firstPrivate is where the shell's own descriptors start. The numbers below are left for what the script opens.
// It is no higher because Linux takes milliseconds to grow the descriptor table of a threaded process past 64.
const firstPrivate = 32

// NewFile takes over a descriptor that closes on exec.
func NewFile(fd int) *File {
	if fd < firstPrivate {
		// Under a low ulimit -n it has to stay where it is.
		if moved, err := duplicate(fd, firstPrivate); err == nil {
			syscall.Close(fd)
			fd = moved
		}
	}
	return fileAt(fd)
}

func fileAt(fd int) *File {
	f := &File{fd: fd, opened: time.Now()}
	f.refs.Store(1)
	return f
}

// duplicate copies a descriptor to the first free number from lowest on. The copy closes on exec.
func duplicate(fd, lowest int) (int, error) {
	return unix.FcntlInt(uintptr(fd), unix.F_DUPFD_CLOEXEC, lowest)
}

// ParseNumber reads a word that consists of digits, as a descriptor's or a signal's number does.
func ParseNumber(s string) (int, bool) {
	if s == "" || s[0] < '0' || s[0] > '9' {
		return 0, false
	}
	n, err := strconv.Atoi(s)
	return n, err == nil
}

// Pipe returns the two ends of a new pipe.
func Pipe() (reader, writer *File, err error) {
	fds, err := newPipe()
	if err != nil {
		return nil, nil, err
	}
	reader = NewFile(fds[0])
	reader.kind = unix.S_IFIFO
	writer = NewFile(fds[1])
	writer.kind = unix.S_IFIFO
	return reader, writer, nil
}

// FileHolding returns a file that reads the given content.
func FileHolding(content []byte) (*File, error) {
	const fitsAnyPipe = 4096
	if len(content) <= fitsAnyPipe {
		fds, err := newPipe()
		if err != nil {
			return nil, err
		}
		defer syscall.Close(fds[1])
		return NewFile(fds[0]), writeAll(fds[1], content)
	}
	fd, err := anonymousFile()
	if err != nil {
		return nil, err
	}
	err = writeAll(fd, content)
	if err == nil {
		_, err = syscall.Seek(fd, 0, io.SeekStart)
	}
	if err != nil {
		syscall.Close(fd)
		return nil, err
	}
	return NewFile(fd), nil
}

// Fd returns the real descriptor, or -1 if there is none.
func (f *File) Fd() int {
	if f == nil {
		return -1
	}
	return f.fd
}

// Name returns the file's current path. For a pipe or a socket it is whatever the system calls that, which may be "".
func (f *File) Name() string { return nameOf(f.Fd()) }

// IsOriginalInput reports whether f is the stdin that the shell started with.
func (f *File) IsOriginalInput() bool { return f != nil && f.original }

// Retain counts one more user, and returns f.
func (f *File) Retain() *File {
	if f != nil {
		f.refs.Add(1)
	}
	return f
}

// Release counts one user less, and closes the file after the last.
func (f *File) Release() {
	if f == nil {
		return
	}
	users := f.refs.Add(-1)
	if users > 0 || f.fd < 0 {
		return
	}
	f.unread()
	syscall.Close(f.fd)
}

// Kind returns the type bits of the file's mode.
func (f *File) Kind() uint32 {
	f.mu.Lock()
	defer f.mu.Unlock()
	var st unix.Stat_t
	if f.kind == 0 && unix.Fstat(f.fd, &st) == nil {
		f.kind = kindOf(&st)
	}
	return f.kind
}

// share prepares f for another process or goroutine. A Capture gets its pipe, and any read-ahead is undone.
func (f *File) share() error {
	if f == nil {
		return nil
	}
	if f.fd < 0 {
		return f.capture.openPipe(f)
	}
	f.unread()
	return nil
}

// Read implements [io.Reader]. It blocks, even on a descriptor that another program has left non-blocking.
func (f *File) Read(p []byte) (int, error) {
	f.unread()
	return read(f.fd, p)
}

func read(fd int, p []byte) (int, error) {
	for {
		n, err := syscall.Read(fd, p)
		switch {
		case errors.Is(err, syscall.EAGAIN):
			sys.Ready(fd, false, sys.Forever)
		case errors.Is(err, syscall.EINTR):
		case err != nil:
			return 0, err
		case n == 0:
			return 0, io.EOF
		default:
			return n, nil
		}
	}
}

// appendAll reads a descriptor to its end.
func appendAll(buf []byte, fd int) ([]byte, error) {
	for {
		buf = slices.Grow(buf, 512)
		n, err := read(fd, buf[len(buf):cap(buf)])
		buf = buf[:len(buf)+n]
		if errors.Is(err, io.EOF) {
			return buf, nil
		}
		if err != nil {
			return buf, err
		}
	}
}

// Scan appends the bytes of a regular file up to a delimiter to buf, and consumes the delimiter too.
// It reads whole blocks for speed. Any other use of the file first seeks back over the surplus; see unread.
func (f *File) Scan(buf []byte, delimiter byte) ([]byte, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.block == nil {
		f.block = make([]byte, 4096)
	}
	for {
		if i := bytes.IndexByte(f.readAhead, delimiter); i >= 0 {
			buf = append(buf, f.readAhead[:i]...)
			f.readAhead = f.readAhead[i+1:]
			return buf, nil
		}
		buf = append(buf, f.readAhead...)
		n, err := read(f.fd, f.block)
		f.readAhead = f.block[:n]
		if err != nil {
			return buf, err
		}
	}
}

// unread moves the file's offset back over what Scan has read too far.
func (f *File) unread() {
	if f == nil {
		return
	}
	f.mu.Lock()
	if len(f.readAhead) > 0 {
		_, _ = syscall.Seek(f.fd, -int64(len(f.readAhead)), io.SeekCurrent)
		f.readAhead = nil
	}
	f.mu.Unlock()
}
