package sys

import (
	"errors"
	"runtime"
	"syscall"

	"golang.org/x/sys/unix"
)

// TerminalModes returns the modes of a terminal.
func TerminalModes(fd int) (unix.Termios, error) {
	modes, err := unix.IoctlGetTermios(fd, getTermios)
	if err != nil {
		return unix.Termios{}, err
	}
	return *modes, nil
}

// SetTerminalModes changes the modes of a terminal at once, and keeps the keys that wait in it.
func SetTerminalModes(fd int, modes unix.Termios) error {
	for {
		// A process in the background is stopped here, and Darwin then gives EINTR where Linux tries again.
		err := unix.IoctlSetTermios(fd, setTermios, &modes)
		if !errors.Is(err, syscall.EINTR) {
			return err
		}
	}
}

// HasHungUp reports whether a descriptor that was a terminal has lost its other end.
func HasHungUp(fd int) bool { return hasHungUp(runtime.GOOS, fd) }

// hasHungUp uses poll, except on Darwin, where poll does not work on /dev/tty and select cannot tell a hangup from a
// key. There it writes zero bytes, which fails if the terminal has lost its master or has been revoked.
func hasHungUp(goos string, fd int) bool {
	if goos == "darwin" {
		_, err := syscall.Write(fd, nil)
		return errors.Is(err, syscall.EIO) || errors.Is(err, syscall.ENXIO)
	}
	watched := []unix.PollFd{{Fd: int32(fd), Events: unix.POLLIN}}
	_, _ = unix.Poll(watched, 0)
	return watched[0].Revents&unix.POLLHUP != 0
}

// TakeKeys reads all the keys that are waiting in a terminal, including an unfinished line. It does not block.
func TakeKeys(fd int) []byte {
	modes, err := TerminalModes(fd)
	if err != nil {
		return nil
	}
	immediate := modes
	immediate.Lflag &^= unix.ICANON
	immediate.Cc[unix.VMIN] = 0
	immediate.Cc[unix.VTIME] = 0
	if err := SetTerminalModes(fd, immediate); err != nil {
		return nil
	}
	defer func() { _ = SetTerminalModes(fd, modes) }()

	const maxKeys = 1 << 20 // something may be typing without end
	var keys []byte
	chunk := make([]byte, 4096)
	for len(keys) < maxKeys {
		n, _ := syscall.Read(fd, chunk)
		if n <= 0 {
			break
		}
		keys = append(keys, chunk[:n]...)
	}
	return keys
}

// ErrTooManyKeys is the error for more keys than a terminal can hold.
var ErrTooManyKeys = errors.New("the terminal cannot hold that many")

// ReturnKeys puts keys back into the controlling terminal, in front of those that wait there, for whatever reads
// next. They are not echoed again. A Linux kernel may be set to refuse, with dev.tty.legacy_tiocsti.
func ReturnKeys(fd int, keys []byte) error {
	if len(keys) == 0 {
		return nil
	}
	modes, err := TerminalModes(fd)
	if err != nil {
		return err
	}
	silent := modes
	silent.Lflag &^= unix.ECHO | unix.ECHONL | unix.ISIG
	silent.Iflag &^= unix.IXON
	err = SetTerminalModes(fd, silent)
	if err != nil {
		return err
	}
	defer func() { _ = SetTerminalModes(fd, modes) }()

	keys = append(keys, TakeKeys(fd)...)
	// A line that was cut short could run as another command.
	if len(keys) > maxTypeAhead {
		return ErrTooManyKeys
	}
	for _, key := range keys {
		// TIOCSTI reads the integer's first byte. With the key in all four, the byte order does not matter.
		const everyByte = 0x01010101
		err = unix.IoctlSetPointerInt(fd, unix.TIOCSTI, int(key)*everyByte)
		if err != nil {
			return err
		}
	}
	return nil
}
