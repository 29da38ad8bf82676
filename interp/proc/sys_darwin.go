package proc

import (
	"errors"
	"os"
	"runtime"
	"syscall"
	"unsafe"

	"golang.org/x/sys/unix"
)

const (
	// LastSignal is the highest number of a signal.
	LastSignal    = 31
	firstRealtime = LastSignal + 1

	platformFatal SignalSet = 0
	platformQuiet SignalSet = 1<<(syscall.SIGIO-1) | 1<<(syscall.SIGINFO-1)

	// PipeBuffer is how much can be written to a pipe in one piece.
	PipeBuffer = 512

	// NoKey is the value that turns a special character of a terminal off.
	NoKey = 0xff

	// directoryOpenFlags open a directory without keeping its volume from being unmounted.
	directoryOpenFlags = unix.O_EVTONLY
)

// Name returns nothing here, where a process always has the name of its executable.
func Name() string { return "" }

func newPipe() (fds [2]int, err error) {
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()
	err = unix.Pipe(fds[:])
	if err == nil {
		unix.CloseOnExec(fds[0])
		unix.CloseOnExec(fds[1])
	}
	return fds, err
}

func anonymousFile() (int, error) {
	f, err := os.CreateTemp("", "copsh")
	if err != nil {
		return -1, err
	}
	defer f.Close()
	if err := os.Remove(f.Name()); err != nil {
		return -1, err
	}
	return duplicate(int(f.Fd()), 3)
}

func kindOf(st *unix.Stat_t) uint32 { return uint32(st.Mode) & unix.S_IFMT }

// pathInto returns a path that leads into the directory at a descriptor. Darwin cannot look a name up below
// /dev/fd/N, so this is the directory's present name: it follows a rename, but not a removal.
func pathInto(fd int) string { return nameOf(fd) }

// nameOf returns the path that the file at a descriptor has now.
func nameOf(fd int) string {
	var pinner runtime.Pinner
	defer pinner.Unpin()
	name := new([unix.PathMax]byte)
	pinner.Pin(name)
	if _, err := unix.FcntlInt(uintptr(fd), unix.F_GETPATH, int(uintptr(unsafe.Pointer(name)))); err != nil {
		return ""
	}
	return unix.ByteSliceToString(name[:])
}

func writeWithoutBlocking(int, []byte) (int, error) { return 0, errors.ErrUnsupported }

func setLimitOf(int, int, syscall.Rlimit) error { return errors.ErrUnsupported }

// kernelAction is large enough for the struct that sigaction takes, and for the smaller one that it gives.
type kernelAction struct {
	handler uintptr
	_       [2]uint64
}

// setDefaultAction installs SIG_DFL. os/signal cannot: its Reset restores Go's handler, which drops most signals.
func setDefaultAction(sig syscall.Signal) {
	var action kernelAction
	_, _, _ = syscall.RawSyscall(syscall.SYS_SIGACTION, uintptr(sig), uintptr(unsafe.Pointer(&action)), 0)
}

// handleQueuedSignals can do nothing here, where a signal belongs to one thread as soon as it is sent.
func handleQueuedSignals() {}

func currentHandler(sig syscall.Signal) uintptr {
	var action kernelAction
	_, _, _ = syscall.RawSyscall(syscall.SYS_SIGACTION, uintptr(sig), 0, uintptr(unsafe.Pointer(&action)))
	return action.handler
}

// peeker cannot look into a pipe here.
type peeker struct{}

func (peeker) peek(int, byte) int { return 0 }

// adoptScheduling has nothing to do here, where a priority belongs to the whole process.
func adoptScheduling(int) {}
