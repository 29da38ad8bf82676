package capture

import (
	"errors"

	"golang.org/x/sys/unix"
)

func peerOf(socket int) (peer, error) {
	credentials, err := unix.GetsockoptXucred(socket, unix.SOL_LOCAL, unix.LOCAL_PEERCRED)
	if err != nil {
		return peer{}, err
	}
	pid, err := unix.GetsockoptInt(socket, unix.SOL_LOCAL, unix.LOCAL_PEERPID)
	return peer{pid: pid, uid: int(credentials.Uid)}, err
}

// setForeground is not supported. It only serves to show tmux another name, and on Darwin a process cannot change its
// name.
func setForeground(int, int) error { return errors.ErrUnsupported }
