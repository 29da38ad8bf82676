package builtins

import "golang.org/x/sys/unix"

// setModes sets a terminal up for read, and returns the way back. If it cannot, read works as on a pipe.
func setModes(fd int, silent, byCharacter bool) (restore func()) {
	saved, err := unix.IoctlGetTermios(fd, getTermios)
	if err != nil {
		return func() {}
	}
	modes := *saved
	if silent {
		modes.Lflag &^= unix.ECHO | unix.ECHONL
	}
	if byCharacter {
		modes.Lflag &^= unix.ICANON
		modes.Cc[unix.VMIN], modes.Cc[unix.VTIME] = 1, 0
	}
	_ = unix.IoctlSetTermios(fd, setTermios, &modes)
	return func() { _ = unix.IoctlSetTermios(fd, setTermios, saved) }
}
