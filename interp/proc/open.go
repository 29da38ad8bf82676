package proc

import (
	"errors"
	"net"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"
)

// Path translates a path of the script into one that the real process can use. A relative path starts from p's
// directory, and /dev/fd/N means p's descriptor N. The result is valid until either of those changes.
func (p *Process) Path(path string) string {
	if fd, ok := p.descriptorNamed(path); ok {
		f := p.Files.Get(fd)
		const noSuchFile = "/dev/fd/-"
		if f == nil {
			return noSuchFile
		}
		if err := f.share(); err != nil {
			return noSuchFile
		}
		return "/dev/fd/" + strconv.Itoa(f.fd)
	}
	if p.dir == nil || path == "" || path[0] == '/' {
		return path
	}
	return p.dir.path() + "/" + path
}

// descriptorNamed returns the number in a path such as /dev/stdin, /dev/fd/3 or /proc/self/fd/3.
func (p *Process) descriptorNamed(path string) (int, bool) {
	switch path {
	case "/dev/stdin":
		return 0, true
	case "/dev/stdout":
		return 1, true
	case "/dev/stderr":
		return 2, true
	}
	if number, ok := strings.CutPrefix(path, "/dev/fd/"); ok {
		return ParseNumber(number)
	}
	rest, ok := strings.CutPrefix(path, "/proc/")
	if !ok {
		return 0, false
	}
	owner, number, ok := strings.Cut(rest, "/fd/")
	if !ok {
		return 0, false
	}
	isOwn := owner == "self" || owner == "thread-self" || owner == strconv.Itoa(p.knownID())
	if !isOwn {
		return 0, false
	}
	return ParseNumber(number)
}

// Kind returns the type bits of a file's mode, or 0 if there is no such file.
func (p *Process) Kind(path string) uint32 {
	var st unix.Stat_t
	if unix.Stat(p.Path(path), &st) != nil {
		return 0
	}
	return kindOf(&st)
}

// followLinks resolves a symbolic link that leads to a name such as /dev/stdout, and returns any other path unchanged.
// The kernel would resolve that link to a descriptor of the real process, and not to p's.
// It also returns the type bits of the file, or 0 if there is none.
func (p *Process) followLinks(path string) (string, uint32) {
	const maxLinks = 40
	target := path
	for range maxLinks {
		if _, ok := p.descriptorNamed(target); ok {
			return target, p.Kind(target)
		}
		var st unix.Stat_t
		if unix.Lstat(p.Path(target), &st) != nil {
			break
		}
		if kindOf(&st) != unix.S_IFLNK {
			return path, kindOf(&st)
		}
		next, err := os.Readlink(p.Path(target))
		if err != nil {
			break
		}
		if !filepath.IsAbs(next) {
			next = target[:strings.LastIndexByte(target, '/')+1] + next
		}
		target = next
	}
	if target == path {
		return path, 0
	}
	return path, p.Kind(path)
}

// MayBlock reports whether opening a path may keep the caller waiting for another process.
func (p *Process) MayBlock(path string) bool {
	if path == os.DevNull {
		return false
	}
	if _, ok := p.descriptorNamed(path); ok {
		return false
	}
	return isSocketPath(path) || p.Kind(path) == unix.S_IFIFO
}

func isSocketPath(path string) bool {
	return strings.HasPrefix(path, "/dev/tcp/") || strings.HasPrefix(path, "/dev/udp/")
}

// Open opens a file for a redirection. While it waits for a FIFO or a socket, it calls onSignal whenever a signal may
// have come, which may run traps or panic.
func (p *Process) Open(path string, flags int, onSignal func()) (*File, error) {
	if isSocketPath(path) {
		return p.openInBackground(func() (int, error) { return connect(path) }, func() {}, onSignal)
	}
	// For /dev/fd/N, only a regular file is opened again. Any other is shared: a socket cannot be opened, and a Capture
	// would need a pipe.
	if f := p.nonRegularDescriptor(path); f != nil {
		return f.Retain(), nil
	}
	var kind uint32 = unix.S_IFCHR
	if path != os.DevNull {
		path, kind = p.followLinks(path)
	}
	if f := p.nonRegularDescriptor(path); f != nil {
		return f.Retain(), nil
	}
	if flags != unix.O_RDONLY {
		p.Files.Unread()
	}
	if kind == unix.S_IFIFO {
		return p.openFIFO(path, flags, onSignal)
	}
	p.host.lockUmask(p.Umask)
	fd, err := unix.Open(p.Path(path), flags|unix.O_CLOEXEC, 0o666)
	p.host.unlockUmask()
	if err != nil {
		return nil, err
	}
	f := NewFile(fd)
	if kind == unix.S_IFREG || path == os.DevNull {
		f.writeMode.Store(writePlain)
	}
	return f, nil
}

// nonRegularDescriptor returns the file that path names as one of p's descriptors, unless it is a regular one.
func (p *Process) nonRegularDescriptor(path string) *File {
	fd, ok := p.descriptorNamed(path)
	f := p.Files.Get(fd)
	if !ok || f == nil {
		return nil
	}
	if f.fd >= 0 && f.Kind() == unix.S_IFREG {
		return nil
	}
	return f
}

// openFIFO opens a named pipe, which waits until another process opens its other end.
func (p *Process) openFIFO(path string, flags int, onSignal func()) (*File, error) {
	// A trap may change the directory meanwhile.
	dir := p.dir.retain()
	defer dir.release()
	target := p.Path(path)
	open := func() (int, error) { return unix.Open(target, flags&^unix.O_CREAT|unix.O_CLOEXEC, 0) }
	// An abandoned open would pair up with the next process to open the FIFO. Opening both ends makes it return.
	cancel := func() {
		if fd, err := unix.Open(target, unix.O_RDWR|unix.O_NONBLOCK|unix.O_CLOEXEC, 0); err == nil {
			syscall.Close(fd)
		}
	}
	return p.openInBackground(open, cancel, onSignal)
}

// openInBackground runs open on another goroutine, so that signals are seen meanwhile. If onSignal panics, it calls
// cancel, and the file is dropped.
func (p *Process) openInBackground(open func() (int, error), cancel, onSignal func()) (*File, error) {
	var result struct {
		file            *File
		err             error
		done, abandoned bool
	}
	go func() {
		fd, err := open()
		for errors.Is(err, syscall.EINTR) {
			fd, err = open()
		}
		p.host.events.announce(func() {
			result.done = true
			result.err = err
			if err == nil && result.abandoned {
				syscall.Close(fd)
			} else if err == nil {
				result.file = NewFile(fd)
			}
		})
	}()
	returned := false
	defer func() {
		if returned {
			return
		}
		waiting := false
		p.host.events.announce(func() {
			result.abandoned = true
			waiting = !result.done
			result.file.Release()
		})
		if waiting {
			cancel()
		}
	}()
	p.await(func() bool { return result.done }, onSignal)
	returned = true
	return result.file, result.err
}

// connect opens /dev/tcp/host/port or /dev/udp/host/port.
func connect(path string) (fd int, err error) {
	parts := strings.SplitN(path, "/", 5)
	if len(parts) != 5 {
		return -1, syscall.ENOENT
	}
	conn, err := net.Dial(parts[2], net.JoinHostPort(parts[3], parts[4]))
	if err != nil {
		return -1, err
	}
	defer conn.Close()
	raw, err := conn.(syscall.Conn).SyscallConn()
	if err != nil {
		return -1, err
	}
	controlErr := raw.Control(func(socket uintptr) { fd, err = duplicate(int(socket), 3) })
	if controlErr != nil {
		return -1, controlErr
	}
	if err != nil {
		return -1, err
	}
	return fd, unix.SetNonblock(fd, false)
}
