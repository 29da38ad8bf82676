package pty

import (
	"os"
	"strconv"
	"syscall"

	"golang.org/x/sys/unix"
)

func openMaster() (*os.File, error) { return os.OpenFile("/dev/ptmx", os.O_RDWR|syscall.O_NOCTTY, 0) }

// unlockSlave does the work of unlockpt(3) and ptsname(3).
func unlockSlave(master int) (path string, err error) {
	err = unix.IoctlSetPointerInt(master, unix.TIOCSPTLCK, 0)
	if err != nil {
		return "", err
	}
	number, err := unix.IoctlGetUint32(master, unix.TIOCGPTN)
	if err != nil {
		return "", err
	}
	return "/dev/pts/" + strconv.Itoa(int(number)), nil
}
