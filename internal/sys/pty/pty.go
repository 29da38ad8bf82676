// Package pty opens pseudo-terminals. Start at [Open].
//
// The usual library, creack/pty (v1.1.24), is not used. It hands the kernel an address on the stack as a plain number,
// so if Go moves the stack at that moment, it opens /dev/pts/0, which is some other terminal, in place of the new one.
package pty

import (
	"fmt"
	"os"
	"os/exec"
	"syscall"

	"golang.org/x/sys/unix"
)

// Open returns the two sides of a new terminal. Both block, and neither becomes the caller's controlling terminal.
func Open() (master, slave *os.File, err error) {
	master, err = openMaster()
	if err != nil {
		return nil, nil, err
	}
	path, err := unlockSlave(int(master.Fd()))
	if err == nil {
		slave, err = os.OpenFile(path, os.O_RDWR|syscall.O_NOCTTY, 0)
	}
	if err != nil {
		master.Close()
		return nil, nil, fmt.Errorf("cannot open a new terminal: %w", err)
	}
	return master, slave, nil
}

// SetSize sets the size of a terminal's window.
func SetSize(master *os.File, columns, rows int) error {
	size := unix.Winsize{Col: uint16(columns), Row: uint16(rows)}
	return unix.IoctlSetWinsize(int(master.Fd()), unix.TIOCSWINSZ, &size)
}

// Attach makes a command start in a session of its own, with slave as its controlling terminal and its three streams.
func Attach(cmd *exec.Cmd, slave *os.File) {
	cmd.Stdin = slave
	cmd.Stdout = slave
	cmd.Stderr = slave
	if cmd.SysProcAttr == nil {
		cmd.SysProcAttr = &syscall.SysProcAttr{}
	}
	cmd.SysProcAttr.Setsid = true
	cmd.SysProcAttr.Setctty = true
}

// Start starts a command on a new terminal, and returns the master.
func Start(cmd *exec.Cmd, columns, rows int) (*os.File, error) {
	master, slave, err := Open()
	if err != nil {
		return nil, err
	}
	defer slave.Close()
	Attach(cmd, slave)
	err = SetSize(master, columns, rows)
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		master.Close()
		return nil, err
	}
	return master, nil
}
