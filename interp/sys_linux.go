package interp

import (
	"syscall"
	"unsafe"

	"golang.org/x/sys/unix"
)

const (
	vendor = "pc"
	osType = "linux-gnu"

	lastSignal    = 64
	firstRealtime = 34
)

// selfPath leads to this executable even after it has been upgraded or removed.
func selfPath() string { return "/proc/self/exe" }

func newPipe() (fds [2]int, err error) {
	err = unix.Pipe2(fds[:], unix.O_CLOEXEC)
	return fds, err
}

func anonymousFile() (int, error) { return unix.MemfdCreate("copsh", unix.MFD_CLOEXEC) }

func fileMode(st *unix.Stat_t) uint32 { return st.Mode }

// setDefaultAction does what os/signal cannot: Go's own default for most signals is to ignore them.
func setDefaultAction(sig syscall.Signal) {
	var action [4]uint64
	const sigsetSize = 8
	_, _, _ = unix.RawSyscall6(unix.SYS_RT_SIGACTION, uintptr(sig), uintptr(unsafe.Pointer(&action)), 0, sigsetSize, 0, 0)
}
