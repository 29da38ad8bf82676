package capture

import (
	"runtime"

	"golang.org/x/sys/unix"
)

// setForeground makes a process group the foreground of a terminal. A process in the background that does this is
// stopped by SIGTTOU, so the signal is blocked on this thread meanwhile.
func setForeground(terminal, group int) error {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	var blocked, before unix.Sigset_t
	blocked.Val[0] = 1 << (unix.SIGTTOU - 1)
	err := unix.PthreadSigmask(unix.SIG_BLOCK, &blocked, &before)
	if err != nil {
		return err
	}
	defer func() { _ = unix.PthreadSigmask(unix.SIG_SETMASK, &before, nil) }()
	return unix.IoctlSetPointerInt(terminal, unix.TIOCSPGRP, group)
}
