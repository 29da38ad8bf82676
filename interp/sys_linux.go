package interp

import (
	"bytes"
	"sync"
	"syscall"
	"unsafe"

	"golang.org/x/sys/unix"
)

const (
	vendor = "pc"
	osType = "linux-gnu"

	lastSignal    = 64
	firstRealtime = 34

	getTermios = unix.TCGETS
	setTermios = unix.TCSETS
	// NoKey is the value that turns a special character of a terminal off.
	NoKey = 0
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

// mirror is a pipe of the shell's own, into which tee(2) copies what another holds without taking it.
var mirror struct {
	sync.Mutex
	fds   [2]int
	block [512]byte
}

// peekPipe returns how many bytes a pipe can give at once without going past a delimiter, or 0 if that is not known.
// It spares read a system call for each byte.
func peekPipe(fd int, delimiter byte) int {
	mirror.Lock()
	defer mirror.Unlock()
	if mirror.fds[1] == 0 {
		mirror.fds, _ = newPipe()
	}
	if copied, _ := unix.Tee(fd, mirror.fds[1], len(mirror.block), unix.SPLICE_F_NONBLOCK); copied <= 0 {
		return 0
	}
	n, _ := read(mirror.fds[0], mirror.block[:])
	if i := bytes.IndexByte(mirror.block[:n], delimiter); i >= 0 {
		return i + 1
	}
	return n
}
