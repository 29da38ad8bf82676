package interp

import (
	"net"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"
)

// connect opens /dev/tcp/host/port or /dev/udp/host/port.
func (sh *Shell) connect(path string) (*file, error) {
	parts := strings.SplitN(path, "/", 5)
	if len(parts) != 5 {
		return nil, syscall.ENOENT
	}
	return sh.await(func() (fd int, err error) {
		conn, err := net.Dial(parts[2], net.JoinHostPort(parts[3], parts[4]))
		if err != nil {
			return -1, err
		}
		defer conn.Close()
		raw, err := conn.(syscall.Conn).SyscallConn()
		if err != nil {
			return -1, err
		}
		if failed := raw.Control(func(socket uintptr) { fd, err = unix.FcntlInt(socket, unix.F_DUPFD_CLOEXEC, 3) }); failed != nil {
			return -1, failed
		}
		if err == nil {
			err = unix.SetNonblock(fd, false)
		}
		return fd, err
	})
}
