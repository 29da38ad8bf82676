package sys

// Peer is the process at the other end of a Unix socket. Its PID is 0 if it is in a PID namespace that is out of sight.
type Peer struct{ PID, UID int }

// ProcessInfo is what the system says of any process.
type ProcessInfo struct {
	// Name is the start of its program's name.
	Name   string
	Parent int
	// IsStopped is set while a signal such as SIGSTOP holds it.
	IsStopped bool
}
