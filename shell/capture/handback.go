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

// handBack leaves the outer terminal as a shell without a relay would. It has its modes again, keys that were typed
// ahead go to the outer shell, and background jobs can still print on it. unsent are keys that the relay has read but
// not passed on. The error says why the keys were lost, if they were.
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

	// The outer terminal now turns "\n" into "\r\n" again, so the inner one must stop doing that.
	modes := r.outer.modes
	modes.Oflag &^= unix.OPOST
	_ = sys.SetTerminalModes(slave, modes)
	r.server.close()
	_ = r.slave.Close()
	r.drain()
	// Reading the master fails once nothing has the slave open. If it has not failed, a job is still running.
	if r.masterFD >= 0 {
		startLingerer(r.masterFD)
	}
	return err
}

// startLingerer starts a process that outlives the relay, to copy the output of the jobs that remain.
func startLingerer(master int) {
	self, err := sys.Self()
	if err != nil {
		return
	}
	// It has a session of its own, so that a later Ctrl-C on the outer terminal does not end it.
	_, _ = syscall.ForkExec(self, []string{"copsh"}, &syscall.ProcAttr{
		Dir:   "/",
		Env:   append(os.Environ(), lingerVariable+"=1"),
		Files: []uintptr{uintptr(master), uintptr(syscall.Stdout), uintptr(syscall.Stderr)},
		Sys:   &syscall.SysProcAttr{Setsid: true},
	})
}

// runLingerer copies its standard input, which is the inner terminal's master, until the last job has closed the
// slave or the outer terminal has gone.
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
