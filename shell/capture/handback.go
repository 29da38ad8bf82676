package capture

import (
	"errors"
	"os"
	"syscall"

	"golang.org/x/sys/unix"

	"copsh/internal/sys"
)

// lingerVariable is set for the process that copies the output of jobs which have outlived their shell.
const lingerVariable = "COPSH_RELAY_LINGER"

// handBack leaves the outer terminal as a shell without a relay would: with its modes, with the keys that nothing
// has read, and still showing what any jobs print. It returns why keys were lost, if any were.
func (r *relay) handBack(unsent []byte) error {
	if r.masterFD < 0 || !r.outer.hasShell() {
		r.outer.restore()
		return nil
	}
	slave := int(r.slave.Fd())
	keys := sys.TakeKeys(slave)
	keys = append(keys, unsent...)
	keys = append(keys, sys.TakeKeys(syscall.Stdin)...)
	r.drain()
	r.outer.restore()
	err := sys.ReturnKeys(syscall.Stdin, keys)

	// From now on the outer terminal turns newlines into its own.
	modes := r.outer.modes
	modes.Oflag &^= unix.OPOST
	_ = sys.SetTerminalModes(slave, modes)
	r.server.close()
	_ = r.slave.Close()
	r.drain()
	// With the last slave closed, a read of the master fails. If none has, a job holds one.
	if r.masterFD >= 0 {
		startLingerer(r.masterFD)
	}
	return err
}

func startLingerer(master int) {
	self, err := sys.Self()
	if err != nil {
		return
	}
	// In a session of its own it gets none of the terminal's signals, as the jobs that it serves do not.
	_, _ = syscall.ForkExec(self, []string{"copsh"}, &syscall.ProcAttr{
		Dir:   "/",
		Env:   append(os.Environ(), lingerVariable+"=1"),
		Files: []uintptr{uintptr(master), uintptr(syscall.Stdout), uintptr(syscall.Stderr)},
		Sys:   &syscall.SysProcAttr{Setsid: true},
	})
}

// runLingerer copies the master, its input, until the last job has closed the slave or the outer terminal has gone.
func runLingerer() {
	sys.SetName("copsh")
	chunk := make([]byte, 4096)
	for {
		sys.Ready(syscall.Stdin, false, sys.Forever)
		n, err := syscall.Read(syscall.Stdin, chunk)
		if errors.Is(err, syscall.EINTR) || errors.Is(err, syscall.EAGAIN) {
			continue
		}
		if n <= 0 {
			return
		}
		_, err = sys.WriteAll(syscall.Stdout, chunk[:n], sys.Forever)
		if err != nil {
			return
		}
	}
}
