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

	"golang.org/x/sys/unix"

	"copsh/internal/sys"
)

// File is an open file, with a count of those who use it. Its real descriptor is private and closes on exec;
// a program is given its own numbering when it starts. A nil File is a closed descriptor.
type File struct {
	// HiddenAt is the number at which programs do not get it, or 0. A coprocess has to see its input end.
	HiddenAt int

	fd        int // -1 while it is only memory
	refs      atomic.Int32
	capture   *Capture
	original  bool         // it is the stdin that the shell started with
	writeMode atomic.Int32 // one of the constants in write.go

	mu    sync.Mutex // guards what follows
	kind  uint32     // the type bits, once they are known
	ahead []byte     // read from a regular file and not yet used
	block []byte     // the memory that Scan reads into
}

// firstPrivate is where the shell's own descriptors start. The numbers below are left for what the script opens.
// It is not higher because Linux takes milliseconds to let a process with threads have more than 64.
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
	f := &File{fd: fd}
	f.refs.Store(1)
	return f
}

// duplicate copies a descriptor to the first free number from lowest on. The copy closes on exec.
func duplicate(fd, lowest int) (int, error) {
	return unix.FcntlInt(uintptr(fd), unix.F_DUPFD_CLOEXEC, lowest)
}

// Number reads a word that consists of digits, as a descriptor's or a signal's number does.
func Number(s string) (int, bool) {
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

// Name returns the path that the file has now, or else what the system calls it, which may be nothing.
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
	f.giveBack()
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

// share readies f for use by others: it gets a real descriptor, at the offset that the script has reached.
func (f *File) share() error {
	if f == nil {
		return nil
	}
	if f.fd < 0 {
		return f.capture.openPipe(f)
	}
	f.giveBack()
	return nil
}

// Read implements [io.Reader]. It blocks, even on a descriptor that another program has left non-blocking.
func (f *File) Read(p []byte) (int, error) {
	f.giveBack()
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

// Scan appends the bytes of a regular file up to a delimiter, and consumes that too.
// It reads by blocks. What it has read too far is given back before anyone else can notice.
func (f *File) Scan(buf []byte, delimiter byte) ([]byte, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.block == nil {
		f.block = make([]byte, 4096)
	}
	for {
		if i := bytes.IndexByte(f.ahead, delimiter); i >= 0 {
			buf = append(buf, f.ahead[:i]...)
			f.ahead = f.ahead[i+1:]
			return buf, nil
		}
		buf = append(buf, f.ahead...)
		n, err := read(f.fd, f.block)
		f.ahead = f.block[:n]
		if err != nil {
			return buf, err
		}
	}
}

// giveBack moves the file's offset back over what Scan has read too far.
func (f *File) giveBack() {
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
