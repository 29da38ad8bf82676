package sys

import (
	"bytes"
	"fmt"
	"os"

	"golang.org/x/sys/unix"
)

// PeerOf returns the process at the other end of a connected socket.
func PeerOf(socket int) (Peer, error) {
	credentials, err := unix.GetsockoptUcred(socket, unix.SOL_SOCKET, unix.SO_PEERCRED)
	if err != nil {
		return Peer{}, err
	}
	return Peer{PID: int(credentials.Pid), UID: int(credentials.Uid)}, nil
}

// InspectProcess describes a process. It needs /proc.
func InspectProcess(pid int) (ProcessInfo, error) {
	stat, err := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
	if err != nil {
		return ProcessInfo{}, err
	}
	// The state and the parent follow the name, which is in parentheses and may have any character in it.
	nameEnd := bytes.LastIndexByte(stat, ')')
	_, name, _ := bytes.Cut(stat[:max(nameEnd, 0)], []byte("("))
	afterName := stat[nameEnd+1:]
	var state string
	var parent int
	_, err = fmt.Sscan(string(afterName), &state, &parent)
	return ProcessInfo{Name: string(name), Parent: parent, IsStopped: state == "T"}, err
}
