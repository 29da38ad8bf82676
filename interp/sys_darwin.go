package interp

import (
	"os"
	"syscall"
	"unsafe"

	"golang.org/x/sys/unix"
)

const (
	vendor = "apple"
	osType = "darwin"

	lastSignal    = 31
	firstRealtime = lastSignal + 1

	getTermios = unix.TIOCGETA
	setTermios = unix.TIOCSETA
	// NoKey is the value that turns a special character of a terminal off.
	NoKey = 0xff
)

func selfPath() string {
	path, _ := os.Executable()
	return path
}

func newPipe() (fds [2]int, err error) {
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()
	if err = unix.Pipe(fds[:]); err == nil {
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
	return unix.FcntlInt(f.Fd(), unix.F_DUPFD_CLOEXEC, 3)
}

func fileMode(st *unix.Stat_t) uint32 { return uint32(st.Mode) }

// setDefaultAction does what os/signal cannot: Go's own default for most signals is to ignore them.
func setDefaultAction(sig syscall.Signal) {
	var action [3]uint64
	_, _, _ = syscall.RawSyscall(syscall.SYS_SIGACTION, uintptr(sig), uintptr(unsafe.Pointer(&action)), 0)
}

// peekPipe cannot look into a pipe here.
func peekPipe(int, byte) int { return 0 }
