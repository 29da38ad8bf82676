package console

import (
	"errors"
	"io"
	"os"
	"os/signal"
	"path/filepath"
	"syscall"

	"copsh/internal/sys"
)

// lifelineFD is the keeper's read end of a pipe that only the agent holds open for writing. The kernel closes the
// other end when the agent goes, even by SIGKILL, and the keeper then reads the end of the file.
const lifelineFD = 3

// RunKeeper is the main function of the keeper process. It starts the shell on the terminal that it was given, waits
// until the shell or the agent has gone, and then ends every process below it. It returns the shell's exit status.
func RunKeeper(socket string) (int, error) {
	if socket != os.Getenv(Variable) {
		return 2, errors.New(KeeperFlag + " is for the agent's own use")
	}
	// An agent that was killed cannot remove its socket.
	defer func() {
		_ = os.Remove(socket)
		_ = os.Remove(filepath.Dir(socket))
	}()
	syscall.CloseOnExec(lifelineFD)
	sys.SetName("copsh")
	adoptOrphans()
	stop := make(chan os.Signal, 1)
	signal.Notify(stop, syscall.SIGHUP, syscall.SIGINT, syscall.SIGTERM)

	shell, err := startShell(socket)
	if err != nil {
		return 1, err
	}
	defer terminateAll(os.Getpid(), shell)
	go func() {
		_, _ = io.Copy(io.Discard, os.NewFile(lifelineFD, "lifeline"))
		stop <- syscall.SIGHUP
	}()
	shellStatus := make(chan int, 1)
	go reap(shell, shellStatus)
	select {
	case status := <-shellStatus:
		return status, nil
	case <-stop:
		return 0, nil
	}
}

// startShell starts the shell in a new session, with the keeper's standard input as its controlling terminal.
func startShell(socket string) (pid int, err error) {
	self, err := sys.Self()
	if err != nil {
		return 0, err
	}
	return syscall.ForkExec(self, []string{"copsh", ShellFlag, socket}, &syscall.ProcAttr{
		Env:   os.Environ(),
		Files: []uintptr{0, 1, 2},
		Sys:   &syscall.SysProcAttr{Setsid: true, Setctty: true},
	})
}

// reap waits for every child, adopted orphans included, and sends the shell's status in the form that $? has.
func reap(shell int, shellStatus chan<- int) {
	const signalBase = 128
	for {
		var raw syscall.WaitStatus
		pid, err := syscall.Wait4(-1, &raw, 0, nil)
		if err != nil && !errors.Is(err, syscall.EINTR) {
			return
		}
		if pid != shell {
			continue
		}
		status := sys.DecodeStatus(raw)
		if status.Change == sys.Killed {
			shellStatus <- signalBase + int(status.Signal)
		} else {
			shellStatus <- status.Code
		}
	}
}
