// Package sys wraps the system calls that copsh makes for its own purposes, and hides the differences between Linux and
// macOS: sending signals safely, decoding a wait status, waiting for a descriptor, and setting a terminal's modes.
// Start with [Signal].
package sys

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"syscall"
)

// ErrUnsafeTarget is the error for a process id that copsh never has a reason to signal.
var ErrUnsafeTarget = errors.New("refusing to signal it")

// Signal sends a signal to one process, and refuses an id such as 0 or -1 that would reach many.
//
// Every signal that copsh sends goes through a function in this file, and the linter enforces that. The one exception
// is the kill builtin, which has to do whatever the user says.
func Signal(pid int, sig syscall.Signal) error {
	err := checkTarget(pid)
	if err != nil {
		return err
	}
	return syscall.Kill(pid, sig)
}

// SignalGroup sends a signal to each process of a group.
func SignalGroup(pgid int, sig syscall.Signal) error {
	err := checkTarget(pgid)
	if err != nil {
		return err
	}
	return syscall.Kill(-pgid, sig)
}

// SignalProcess is like Signal, for a child that package os has started. If the child has already been waited for, it
// returns os.ErrProcessDone. Its id could belong to another process by then.
func SignalProcess(process *os.Process, sig syscall.Signal) error {
	if process == nil {
		return checkTarget(0)
	}
	err := checkTarget(process.Pid)
	if err != nil {
		return err
	}
	return process.Signal(sig)
}

// CommandContext is like exec.CommandContext, but kills the program through SignalProcess.
func CommandContext(ctx context.Context, program string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Cancel = func() error { return SignalProcess(cmd.Process, syscall.SIGKILL) }
	return cmd
}

// SignalSelf sends a signal to this process. Unlike Signal it works when that is process 1, as in a container,
// though the kernel then drops a signal that has no handler.
func SignalSelf(sig syscall.Signal) error {
	return syscall.Kill(os.Getpid(), sig)
}

// SignalOwnGroup sends a signal to the group of this process. Only this process gets it if the group is led
// by init, or if the group reaches outside the PID namespace and so has no id in it.
func SignalOwnGroup(sig syscall.Signal) error {
	return syscall.Kill(ownGroupTarget(os.Getpid(), syscall.Getpgrp()), sig)
}

// ownGroupTarget returns what SignalOwnGroup passes to kill(2). It names the caller's group as 0 and not as
// -pgid, because for group 1 that would be -1, which means every process.
func ownGroupTarget(pid, pgid int) int {
	if pgid > 1 || pgid == pid {
		return 0
	}
	return pid
}

// checkTarget refuses the ids that kill(2) reads in a special way: 0, which an unset variable holds, means the
// caller's whole group, -1 means every process, and 1 is init. As root, either of the last two stops the machine.
func checkTarget(id int) error {
	if id <= 1 {
		return fmt.Errorf("process %d: %w", id, ErrUnsafeTarget)
	}
	return nil
}
