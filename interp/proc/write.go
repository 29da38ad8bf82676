package proc

import (
	"errors"
	"syscall"

	"golang.org/x/sys/unix"
	xterm "golang.org/x/term"

	"copsh/internal/sys"
)

// The ways to write to a file without getting stuck in the kernel.
const (
	writeUnknown  = iota
	writePlain    // it never keeps a writer waiting for long
	writeNoWait   // the kernel can be told not to wait
	writeInPieces // only as much is written as poll has promised room for
)

// Write writes all of data to f. If it is kept waiting when a signal comes that p has to act on, it gives up with
// EINTR, as bash does: a trap has to run after the command's redirections have been undone.
func (p *Process) Write(f *File, data []byte) error {
	if f == nil {
		return syscall.EBADF
	}
	if f.fd < 0 {
		f.capture.buf = append(f.capture.buf, data...)
		return nil
	}
	f.unread()
	if !p.mayBeSignalled() || f.howToWrite() == writePlain {
		return writeAll(f.fd, data)
	}
	for len(data) > 0 {
		n, err := f.writeSome(data)
		if err != nil {
			return err
		}
		data = data[n:]
		if n > 0 {
			continue
		}
		hasRoom := sys.Ready(f.fd, true, pollInterval)
		if !hasRoom && p.isInterrupted() {
			return syscall.EINTR
		}
	}
	return nil
}

func (p *Process) isInterrupted() bool {
	p.host.events.Lock()
	defer p.host.events.Unlock()
	return p.interruptingSignal() != 0
}

// howToWrite returns the mode for writing to f, which it works out the first time.
func (f *File) howToWrite() int32 {
	if mode := f.writeMode.Load(); mode != writeUnknown {
		return mode
	}
	var mode int32 = writePlain
	kind := f.Kind()
	switch {
	case kind == unix.S_IFIFO || kind == unix.S_IFSOCK:
		mode = writeNoWait
	case kind == unix.S_IFCHR && xterm.IsTerminal(f.fd):
		mode = writeInPieces
	}
	f.writeMode.Store(mode)
	return mode
}

// writeSome writes what there is room for now, which may be nothing.
func (f *File) writeSome(data []byte) (n int, err error) {
	if f.howToWrite() == writeNoWait {
		n, err = writeWithoutBlocking(f.fd, data)
		// Linux can do this for a socket, and since 6.4 for a pipe without a name.
		if errors.Is(err, errors.ErrUnsupported) || errors.Is(err, syscall.EPERM) {
			f.writeMode.Store(writeInPieces)
			return f.writeSome(data)
		}
	} else if f.isWritable() {
		n, err = syscall.Write(f.fd, data[:min(len(data), PipeBuffer)])
	}
	if errors.Is(err, syscall.EAGAIN) || errors.Is(err, syscall.EINTR) {
		return 0, nil
	}
	return max(n, 0), err
}

// isWritable reports whether a write would not block. One to a descriptor that is only open for reading fails at once.
func (f *File) isWritable() bool {
	if sys.Ready(f.fd, true, 0) {
		return true
	}
	flags, err := unix.FcntlInt(uintptr(f.fd), unix.F_GETFL, 0)
	return err != nil || flags&unix.O_ACCMODE == unix.O_RDONLY
}

// writeAll blocks, even on a descriptor that another program has left non-blocking.
func writeAll(fd int, data []byte) error {
	for len(data) > 0 {
		n, err := syscall.Write(fd, data)
		switch {
		case err == nil:
			data = data[n:]
		case errors.Is(err, syscall.EAGAIN):
			sys.Ready(fd, true, sys.Forever)
		case !errors.Is(err, syscall.EINTR):
			return err
		}
	}
	return nil
}
