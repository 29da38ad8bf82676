package console

import (
	"errors"
	"io"
	"os"
	"os/signal"
	"path/filepath"
	"slices"
	"syscall"
	"time"

	"copsh/internal/sys"
)

// Keep is the keeper. It starts the shell on the terminal that it was given, and when the shell ends or descriptor 3
// does, which only the agent holds open, it ends every process below it. It returns the shell's status.
func Keep(socket string) (int, error) {
	const lifeline = 3
	if socket != os.Getenv(Variable) {
		return 2, errors.New(KeeperFlag + " is for the agent's own use")
	}
	defer func() { _, _ = os.Remove(socket), os.Remove(filepath.Dir(socket)) }()
	syscall.CloseOnExec(lifeline)
	sys.SetName("copsh")
	adoptOrphans()
	over := make(chan os.Signal, 1)
	signal.Notify(over, syscall.SIGHUP, syscall.SIGINT, syscall.SIGTERM)
	self, err := sys.Self()
	if err != nil {
		return 1, err
	}
	shell, err := syscall.ForkExec(self, []string{"copsh", ShellFlag, socket}, &syscall.ProcAttr{
		Env: os.Environ(), Files: []uintptr{0, 1, 2}, Sys: &syscall.SysProcAttr{Setsid: true, Setctty: true},
	})
	if err != nil {
		return 1, err
	}
	defer sweep(os.Getpid(), shell)
	go func() {
		_, _ = io.Copy(io.Discard, os.NewFile(lifeline, "lifeline"))
		over <- syscall.SIGHUP
	}()
	ended := make(chan int, 1)
	go reap(shell, ended)
	select {
	case status := <-ended:
		return status, nil
	case <-over:
		return 0, nil
	}
}

// reap waits for each child, the adopted ones too, and tells the status of one.
func reap(shell int, ended chan<- int) {
	for {
		var raw syscall.WaitStatus
		pid, err := syscall.Wait4(-1, &raw, 0, nil)
		status := sys.DecodeStatus(raw)
		switch {
		case err != nil && !errors.Is(err, syscall.EINTR):
			return
		case pid == shell && status.Change == sys.Killed:
			ended <- 128 + int(status.Signal)
		case pid == shell:
			ended <- status.Code
		}
	}
}

// process is a row of the system's table.
type process struct {
	pid, parent, group, session int
	// sleeps is set if it waits for something outside itself, and dead if it only waits to be reaped.
	sleeps, dead bool
}

// below returns the living processes of a session, and the descendants of those and of a process.
func below(ancestor, session int) (pids []int) {
	table := processes()
	found := map[int]bool{ancestor: true}
	for grew := true; grew; {
		grew = false
		table = slices.DeleteFunc(table, func(p process) bool {
			belongs := found[p.parent] || p.session == session
			if belongs && !p.dead && p.pid != os.Getpid() {
				pids = append(pids, p.pid)
			}
			found[p.pid], grew = found[p.pid] || belongs, grew || belongs
			return belongs
		})
	}
	return pids
}

// sweep asks those processes to end, and after a moment kills them. It gives up on any that it may not signal.
func sweep(ancestor, session int) {
	const grace, patience = 500 * time.Millisecond, 3 * time.Second
	for _, pid := range below(ancestor, session) {
		for _, sig := range []syscall.Signal{syscall.SIGHUP, syscall.SIGTERM, syscall.SIGCONT} {
			_ = sys.Signal(pid, sig)
		}
	}
	for start := time.Now(); time.Since(start) < patience; time.Sleep(5 * time.Millisecond) {
		left := below(ancestor, session)
		if len(left) == 0 {
			return
		}
		for _, pid := range left {
			if time.Since(start) > grace {
				_ = sys.Signal(pid, syscall.SIGKILL)
			}
		}
	}
}

// Status returns that of a shell that has Ended.
func (c *Console) Status() int { return c.keeper.ProcessState.ExitCode() }
