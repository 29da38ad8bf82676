package pty

import (
	"os"
	"syscall"
	"unsafe"

	"golang.org/x/sys/unix"
)

// openMaster avoids os.OpenFile, which would have kqueue watch the file. That is not reliable for a terminal.
func openMaster() (*os.File, error) {
	const path = "/dev/ptmx"
	fd, err := unix.Open(path, unix.O_RDWR|unix.O_NOCTTY|unix.O_CLOEXEC, 0)
	if err != nil {
		return nil, &os.PathError{Op: "open", Path: path, Err: err}
	}
	return os.NewFile(uintptr(fd), path), nil
}

// unlockSlave does the work of grantpt(3), unlockpt(3) and ptsname(3).
func unlockSlave(master int) (path string, err error) {
	for _, request := range []uint{unix.TIOCPTYGRANT, unix.TIOCPTYUNLK} {
		err = unix.IoctlSetInt(master, request, 0)
		if err != nil {
			return "", err
		}
	}
	var name [128]byte // the size that TIOCPTYGNAME fills
	// Go keeps the array in place only because its address is converted in the call of Syscall itself.
	_, _, errno := syscall.Syscall(syscall.SYS_IOCTL, uintptr(master), unix.TIOCPTYGNAME, uintptr(unsafe.Pointer(&name)))
	if errno != 0 {
		return "", errno
	}
	return unix.ByteSliceToString(name[:]), nil
}
