package proc

import (
	"bytes"
	"os"
	"runtime"
	"strconv"
	"sync"
	"syscall"
	"unsafe"

	"golang.org/x/sys/unix"
)

const (
	// LastSignal is the highest number of a signal.
	LastSignal    = 64
	firstRealtime = 34
	// platformFatal are the signals besides Terminating that end a process by default, but that Go would drop.
	// The first real-time signal is left out, since Go reserves it for the C library.
	platformFatal SignalSet = 1<<(syscall.SIGIO-1) | 1<<(syscall.SIGPWR-1) | (1<<LastSignal - 1<<firstRealtime)
	platformQuiet SignalSet = 0

	// PipeBuffer is how much can be written to a pipe in one piece.
	PipeBuffer = 4096

	// NoKey is the value that turns a special character of a terminal off.
	NoKey = 0

	// directoryOpenFlags open a directory that may be searched and not read.
	directoryOpenFlags = unix.O_PATH
)

// Name returns the name that ps and pgrep know the real process by.
func Name() string {
	name, _ := os.ReadFile("/proc/self/comm")
	return string(bytes.TrimSuffix(name, []byte("\n")))
}

func newPipe() (fds [2]int, err error) {
	err = unix.Pipe2(fds[:], unix.O_CLOEXEC)
	return fds, err
}

func anonymousFile() (int, error) { return unix.MemfdCreate("copsh", unix.MFD_CLOEXEC) }

func kindOf(st *unix.Stat_t) uint32 { return st.Mode & unix.S_IFMT }

// pathInto returns a path that leads into the directory at a descriptor, whatever has become of its name.
func pathInto(fd int) string { return "/proc/self/fd/" + strconv.Itoa(fd) }

// nameOf returns the path that the file at a descriptor has now.
func nameOf(fd int) string {
	name, _ := os.Readlink(pathInto(fd))
	return name
}

// writeWithoutBlocking writes without waiting, and without changing the flags that other processes share.
func writeWithoutBlocking(fd int, data []byte) (int, error) {
	return unix.Pwritev2(fd, [][]byte{data}, -1, unix.RWF_NOWAIT)
}

func setLimitOf(pid, resource int, value syscall.Rlimit) error {
	return unix.Prlimit(pid, resource, &unix.Rlimit{Cur: value.Cur, Max: value.Max}, nil)
}

// kernelAction is the struct sigaction of the system call. Its zero value is the default action.
type kernelAction struct {
	handler uintptr
	_       [3]uint64
}

const sigsetSize = 8

// setDefaultAction installs SIG_DFL. os/signal cannot: its Reset restores Go's handler, which drops most signals.
func setDefaultAction(sig syscall.Signal) {
	var action kernelAction
	_, _, _ = unix.RawSyscall6(unix.SYS_RT_SIGACTION,
		uintptr(sig), uintptr(unsafe.Pointer(&action)), 0, sigsetSize, 0, 0)
}

// handleQueuedSignals handles, on this thread, the signals that the kernel holds for the process. The thread that it
// has woken for them may have to wait for a core. A thread that unblocks a queued signal is given it at once.
func handleQueuedSignals() {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	all := unix.Sigset_t{}
	all.Val[0] = ^all.Val[0]
	var before unix.Sigset_t
	if err := unix.PthreadSigmask(unix.SIG_BLOCK, &all, &before); err == nil {
		_ = unix.PthreadSigmask(unix.SIG_SETMASK, &before, nil)
	}
}

func currentHandler(sig syscall.Signal) uintptr {
	var action kernelAction
	_, _, _ = unix.RawSyscall6(unix.SYS_RT_SIGACTION,
		uintptr(sig), 0, uintptr(unsafe.Pointer(&action)), sigsetSize, 0, 0)
	return action.handler
}

// peeker looks at the data in a pipe without consuming it. It uses tee(2) to copy the data into a pipe of its own.
type peeker struct {
	mu             sync.Mutex
	reader, writer *File
	block          [512]byte
}

func (p *peeker) peek(fd int, delimiter byte) int {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.writer == nil {
		p.reader, p.writer, _ = Pipe()
	}
	copied, _ := unix.Tee(fd, p.writer.Fd(), len(p.block), unix.SPLICE_F_NONBLOCK)
	if copied <= 0 {
		return 0
	}
	n, _ := read(p.reader.fd, p.block[:])
	if i := bytes.IndexByte(p.block[:n], delimiter); i >= 0 {
		return i + 1
	}
	return n
}
