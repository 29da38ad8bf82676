package console

import (
	"bytes"
	"errors"
	"io"
	"os"
	"os/signal"
	"path/filepath"
	"syscall"
	"time"

	"copsh/internal/sys"
)

// lifelineFD is the keeper's read end of a pipe that only the agent holds open for writing. The kernel closes the
// other end when the agent goes, even by SIGKILL, and the keeper then reads the end of the file.
const lifelineFD = 3

// farewell is what the agent writes to the lifeline before it closes that on purpose.
const farewell = "."

// RunKeeper is the main function of the keeper process. It starts the shell on the terminal that it was given, waits
// until the shell or the agent has gone, and then ends every process below it. It returns the shell's exit status.
func RunKeeper(socket string) (int, error) {
	if socket != os.Getenv(Variable) {
		return 2, errors.New(KeeperFlag + " is for the agent's own use")
	}
	syscall.CloseOnExec(lifelineFD)
	lifeline := os.NewFile(lifelineFD, "lifeline")
	if socket == inSandbox {
		return keepSandbox(lifeline)
	}
	// An agent that was killed cannot remove its socket.
	defer func() {
		_ = os.Remove(socket)
		_ = os.Remove(filepath.Dir(socket))
	}()
	return keep(watchAgent(lifeline), func() (int, error) { return startShell(socket) })
}

// agentWatch is the keeper's view of the agent.
type agentWatch struct {
	hasLeft      chan struct{} // closed at the end of the lifeline
	saidFarewell bool          // valid once hasLeft is closed
}

func watchAgent(lifeline *os.File) *agentWatch {
	agent := &agentWatch{hasLeft: make(chan struct{})}
	go func() {
		lastWords, _ := io.ReadAll(lifeline)
		agent.saidFarewell = bytes.HasSuffix(lastWords, []byte(farewell))
		close(agent.hasLeft)
	}()
	return agent
}

// hasDied reports whether the agent has ended without closing the console. Its death also ends the shell, which the
// keeper may see first, so this waits a moment for the lifeline.
func (a *agentWatch) hasDied() bool {
	const timeout = 500 * time.Millisecond
	select {
	case <-a.hasLeft:
		return !a.saidFarewell
	case <-time.After(timeout):
		return false
	}
}

// keep starts the shell, and returns once all below this process have ended.
func keep(agent *agentWatch, start func() (pid int, err error)) (status int, err error) {
	sys.SetName("copsh")
	adoptOrphans()
	stop := make(chan os.Signal, 1)
	signal.Notify(stop, syscall.SIGHUP, syscall.SIGINT, syscall.SIGTERM)

	shell, err := start()
	if err != nil {
		return 1, err
	}
	defer terminateAll(os.Getpid(), shell)
	shellStatus := make(chan int, 1)
	go reap(shell, shellStatus)
	select {
	case status := <-shellStatus:
		return status, nil
	case <-agent.hasLeft:
		return 0, nil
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
