package interp

import (
	"errors"
	"io"
	"os"
	"slices"
	"strconv"
	"sync"
	"sync/atomic"
	"syscall"
	"unsafe"

	"golang.org/x/sys/unix"
)

// file is an open file. Each shell has a table from its descriptor numbers to files; the real descriptor
// is private and closes on exec, and a program is given its own numbering when it starts.
type file struct {
	fd   int // -1 while it is only memory
	refs atomic.Int32
	mem  *memory
	// private is the number at which programs do not get it, or 0. A coprocess must see its input end.
	private int

	mu    sync.Mutex // guards what follows
	kind  uint32     // the type bits, once they are known
	ahead []byte     // read from a regular file and not yet used
	block []byte
}

// memory collects the output of a command substitution. It needs a pipe only once another process,
// or another goroutine, is to write to it.
type memory struct {
	buf  []byte
	done chan struct{} // closed at the end of the pipe, if there is one
}

// maxDescriptor bounds the numbers that a redirection may name.
const maxDescriptor = 1 << 16

func newFile(fd int, mem *memory) *file {
	f := &file{fd: fd, mem: mem}
	f.refs.Store(1)
	return f
}

// inheritedFiles takes over the descriptors that the process was started with.
func inheritedFiles() []*file {
	files := []*file{newFile(0, nil), newFile(1, nil), newFile(2, nil)}
	dir, err := unix.Open("/dev/fd", unix.O_RDONLY|unix.O_CLOEXEC, 0)
	if err != nil {
		return files
	}
	list := os.NewFile(uintptr(dir), "/dev/fd")
	defer list.Close()
	names, _ := list.Readdirnames(0)
	for _, name := range names {
		fd, ok := descriptorNumber(name)
		if flags, err := unix.FcntlInt(uintptr(fd), unix.F_GETFD, 0); ok && fd > 2 && err == nil && flags&unix.FD_CLOEXEC == 0 {
			syscall.CloseOnExec(fd)
			files = append(files, make([]*file, max(fd+1-len(files), 0))...)
			files[fd] = newFile(fd, nil)
		}
	}
	return files
}

func descriptorNumber(s string) (int, bool) {
	if s == "" || s[0] < '0' || s[0] > '9' {
		return 0, false
	}
	n, err := strconv.Atoi(s)
	return n, err == nil
}

func (f *file) retain() *file {
	if f != nil {
		f.refs.Add(1)
	}
	return f
}

func (f *file) release() {
	if f == nil || f.refs.Add(-1) > 0 || f.fd < 0 {
		return
	}
	f.giveBack()
	if f.fd > 2 {
		syscall.Close(f.fd)
	} else if null, err := unix.Open(os.DevNull, unix.O_RDWR|unix.O_CLOEXEC, 0); err == nil {
		// The first three numbers stay taken, or a file opened later would receive Go's own messages.
		_ = unix.Dup2(null, f.fd)
		syscall.Close(null)
	}
}

func retainAll(files []*file) []*file {
	for len(files) > 3 && files[len(files)-1] == nil {
		files = files[:len(files)-1]
	}
	for _, f := range files {
		f.retain()
	}
	return slices.Clone(files)
}

func releaseAll(files []*file) {
	for _, f := range files {
		f.release()
	}
}

// PinStandardFiles keeps the process's first three descriptors open, whatever exec does with the shell's.
func (sh *Shell) PinStandardFiles() { retainAll(sh.fds[:3]) }

func (sh *Shell) closeFiles() {
	releaseAll(sh.fds)
	sh.fds = nil
}

func (sh *Shell) file(fd int) *file {
	if 0 <= fd && fd < len(sh.fds) {
		return sh.fds[fd]
	}
	return nil
}

// swapFile puts f at a number, taking over the caller's reference, and returns what was there with its own.
func (sh *Shell) swapFile(fd int, f *file) *file {
	if fd >= len(sh.fds) {
		sh.fds = append(sh.fds, make([]*file, fd+1-len(sh.fds))...)
	}
	old := sh.fds[fd]
	sh.fds[fd] = f
	return old
}

func (sh *Shell) setFile(fd int, f *file) { sh.swapFile(fd, f).release() }

func (sh *Shell) pipe() (r, w *file) {
	fds, err := newPipe()
	sh.check(err)
	return newFile(fds[0], nil), newFile(fds[1], nil)
}

// materialize readies f for use by others: it gets a real descriptor, at the offset that the script has reached.
func (f *file) materialize() error {
	if f == nil {
		return nil
	}
	if f.giveBack(); f.fd >= 0 {
		return nil
	}
	fds, err := newPipe()
	if err != nil {
		return err
	}
	f.fd, f.mem.done = fds[1], make(chan struct{})
	go func() {
		defer close(f.mem.done)
		defer syscall.Close(fds[0])
		f.mem.buf, _ = appendAll(f.mem.buf, fds[0])
	}()
	return nil
}

func (m *memory) contents(sh *Shell) []byte {
	for m.done != nil {
		changed := events.next()
		sh.pollInterrupt()
		select {
		case <-m.done:
			return m.buf
		case <-changed:
		}
	}
	return m.buf
}

func appendAll(buf []byte, fd int) ([]byte, error) {
	for {
		buf = slices.Grow(buf, 512)
		n, err := read(fd, buf[len(buf):cap(buf)])
		if buf = buf[:len(buf)+n]; errors.Is(err, io.EOF) {
			return buf, nil
		} else if err != nil {
			return buf, err
		}
	}
}

func (f *file) readAll() ([]byte, error) {
	f.giveBack()
	return appendAll(nil, f.fd)
}

// read blocks even on a descriptor that another program has left non-blocking.
func read(fd int, p []byte) (int, error) {
	for {
		switch n, err := syscall.Read(fd, p); {
		case err == syscall.EAGAIN:
			waitReady(fd, false, -1)
		case err == syscall.EINTR:
		case err != nil:
			return 0, err
		case n == 0:
			return 0, io.EOF
		default:
			return n, nil
		}
	}
}

func (f *file) write(p []byte) error {
	switch {
	case f == nil:
		return syscall.EBADF
	case f.fd < 0:
		f.mem.buf = append(f.mem.buf, p...)
		return nil
	}
	f.giveBack()
	for len(p) > 0 {
		switch n, err := syscall.Write(f.fd, p); err {
		case nil:
			p = p[n:]
		case syscall.EAGAIN:
			waitReady(f.fd, true, -1)
		case syscall.EINTR:
		default:
			return err
		}
	}
	return nil
}

// Write writes a builtin's output to stdout, and returns its status. A closed pipe acts as SIGPIPE would.
func (sh *Shell) Write(builtin string, p []byte) int {
	err := sh.file(1).write(p)
	if err == nil {
		return 0
	}
	if errors.Is(err, syscall.EPIPE) {
		sh.brokenPipe()
	}
	return sh.Errorf("%s: write error: %s", builtin, Reason(err))
}

// Print is Write for a string.
func (sh *Shell) Print(builtin, s string) int {
	return sh.Write(builtin, unsafe.Slice(unsafe.StringData(s), len(s)))
}

// Warn writes to stderr, where a failure has nowhere to be reported.
func (sh *Shell) Warn(s string) { _ = sh.file(2).write([]byte(s)) }

// Writer returns one of the shell's descriptors as a writer.
func (sh *Shell) Writer(fd int) io.Writer { return fileWriter{sh.file(fd)} }

type fileWriter struct{ *file }

func (w fileWriter) Write(p []byte) (int, error) {
	if err := w.write(p); err != nil {
		return 0, err
	}
	return len(p), nil
}
