package console

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"slices"
	"syscall"

	"golang.org/x/sys/unix"

	"copsh/internal/sys/sandbox"
)

// This file starts the shell in a sandbox. The keeper stays outside, and starts bubblewrap in the shell's place.
//
// No Unix socket can be opened in there. So the first process listens on the sandbox's own loopback, hands the listener
// to the agent, and then becomes the shell.

// inSandbox is the keeper's argument in place of a socket's path. The plan of the sandbox then comes over the lifeline.
const inSandbox = "sandbox"

// keeperChannelFD is the keeper's end of the pair of sockets over which the listener is handed to the agent.
const keeperChannelFD = lifelineFD + 1

// StartConfined is like [Start], with the shell in a sandbox. If [Console.Close] has anything to tell the user about
// what was left in the project, it passes that to warn.
func StartConfined(box *sandbox.Sandbox, dir string, environ []string, size Size, warn func(string)) (*Console, error) {
	plan, err := box.Plan(dir, slices.Concat(environ, environment))
	if err != nil {
		return nil, fmt.Errorf("the sandbox cannot be made: %w", err)
	}
	c := newConsole(size)
	c.plan = plan
	c.warn = warn
	if err := c.startConfined(); err != nil {
		c.Close()
		return nil, fmt.Errorf("the sandbox cannot be started: %w", err)
	}
	return c, nil
}

// IsStale reports whether the console's sandbox no longer guards all that it did, and has to be replaced.
func (c *Console) IsStale() bool { return c.plan != nil && c.plan.IsStale() }

func (c *Console) startConfined() error {
	terminal, err := c.openTerminal()
	if err != nil {
		return err
	}
	ours, theirs, err := socketPair()
	if err != nil {
		return err
	}
	defer ours.Close()
	err = c.startKeeper("/", []string{Variable + "=" + inSandbox}, inSandbox, terminal, theirs)
	theirs.Close()
	if err != nil {
		return err
	}
	_ = json.NewEncoder(c.lifeline).Encode(c.plan) // if the keeper has gone, no listener comes

	c.listener, err = receiveListener(ours)
	if err != nil {
		c.lifeline.Close()
		c.waitForKeeper()
		return c.startError()
	}
	if err := c.awaitShell(); err != nil {
		return err
	}
	// The pid that the shell reports is one of the sandbox's own. Here it would be that of some other process.
	c.shell = sessionOf(c.master)
	return nil
}

// tidy clears up after a sandbox, once the keeper has ended.
func (c *Console) tidy() {
	if c.plan == nil {
		return
	}
	for _, note := range c.plan.Tidy() {
		c.warn(note)
	}
}

func socketPair() (ours, theirs *os.File, err error) {
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()
	pair, err := unix.Socketpair(unix.AF_UNIX, unix.SOCK_STREAM, 0)
	if err != nil {
		return nil, nil, err
	}
	syscall.CloseOnExec(pair[0])
	syscall.CloseOnExec(pair[1])
	return os.NewFile(uintptr(pair[0]), "channel"), os.NewFile(uintptr(pair[1]), "channel"), nil
}

// receiveListener returns the listener that [EnterSandbox] sends.
func receiveListener(channel *os.File) (net.Listener, error) {
	conn, err := net.FileConn(channel)
	if err != nil {
		return nil, err
	}
	defer conn.Close()
	const descriptorSize = 4
	control := make([]byte, unix.CmsgSpace(descriptorSize))
	_, size, _, _, err := conn.(*net.UnixConn).ReadMsgUnix(make([]byte, 1), control)
	if err != nil {
		return nil, err
	}
	messages, err := unix.ParseSocketControlMessage(control[:size])
	if err != nil || len(messages) == 0 {
		return nil, io.ErrUnexpectedEOF
	}
	fds, err := unix.ParseUnixRights(&messages[0])
	if err != nil {
		return nil, err
	}
	file := os.NewFile(uintptr(fds[0]), "listener")
	defer file.Close()
	return net.FileListener(file)
}

// keepSandbox is [RunKeeper] for a shell in a sandbox.
func keepSandbox(lifeline *os.File) (int, error) {
	var plan sandbox.Plan
	if err := json.NewDecoder(lifeline).Decode(&plan); err != nil {
		return 1, err
	}
	agent := watchAgent(lifeline)
	status, err := keep(agent, func() (int, error) {
		defer syscall.Close(keeperChannelFD)
		return plan.Start(keeperChannelFD, EntryFlag)
	})
	if agent.hasDied() {
		plan.Tidy()
	}
	return status, err
}

// EnterSandbox is the main function of the first process in a sandbox. It returns only if it cannot become the shell.
func EnterSandbox() error {
	listener, err := net.Listen("tcp4", "127.0.0.1:0")
	if err != nil {
		return err
	}
	file, err := listener.(*net.TCPListener).File()
	if err != nil {
		return err
	}
	err = unix.Sendmsg(sandbox.ChannelFD, []byte{0}, unix.UnixRights(int(file.Fd())), nil, 0)
	if err := errors.Join(err, file.Close(), syscall.Close(sandbox.ChannelFD)); err != nil {
		return fmt.Errorf("%s is for the agent's own use: %w", EntryFlag, err)
	}

	_, _ = syscall.Setsid() // some versions of bubblewrap have done that for this very process
	if err := unix.IoctlSetInt(syscall.Stdin, unix.TIOCSCTTY, 0); err != nil {
		return err
	}
	self, err := os.Executable()
	if err != nil {
		return err
	}
	address := listener.Addr().String()
	if err := os.Setenv(Variable, address); err != nil {
		return err
	}
	return syscall.Exec(self, []string{"copsh", ShellFlag, address}, os.Environ())
}
