package sys

import "golang.org/x/sys/unix"

// PeerOf returns the process at the other end of a connected socket.
func PeerOf(socket int) (Peer, error) {
	credentials, err := unix.GetsockoptXucred(socket, unix.SOL_LOCAL, unix.LOCAL_PEERCRED)
	if err != nil {
		return Peer{}, err
	}
	pid, err := unix.GetsockoptInt(socket, unix.SOL_LOCAL, unix.LOCAL_PEERPID)
	return Peer{PID: pid, UID: int(credentials.Uid)}, err
}

// InspectProcess describes a process.
func InspectProcess(pid int) (ProcessInfo, error) {
	const stopped = 4 // SSTOP in sys/proc.h
	info, err := unix.SysctlKinfoProc("kern.proc.pid", pid)
	if err != nil {
		return ProcessInfo{}, err
	}
	name := unix.ByteSliceToString(info.Proc.P_comm[:])
	return ProcessInfo{Name: name, Parent: int(info.Eproc.Ppid), IsStopped: info.Proc.P_stat == stopped}, nil
}
