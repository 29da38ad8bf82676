package proc

import (
	"errors"
	"fmt"
	"syscall"

	"copsh/internal/sys"
)

// State is how far a child or a job has got.
type State uint8

// The states. Their order matters: the state of a job is the lowest of its children's.
const (
	Running State = iota
	Stopped
	Done
)

// statusUnknown is the status of a child that cannot be waited for.
const statusUnknown = 127

// followStops are the options that make wait4 also report a child that stops or continues.
const followStops = syscall.WUNTRACED | syscall.WCONTINUED

// Child is one command of a job. It is a real process, a subshell on a goroutine, or a command that failed to start.
// Once it is watched, the lock of the host's events guards its fields.
type Child struct {
	host     *host
	parent   *Process // the shell whose SIGCHLD trap runs when it ends, or nil
	subshell *Process // nil unless it is a goroutine
	direct   bool     // it is a child of the real process, which has to wait for it
	pid      int      // 0 until it has had one

	state  State
	status int
	signal syscall.Signal // what ended or stopped it
	core   bool           // it has dumped core
}

// Pid returns the child's pid. A child that has none yet gets that of a new stand-in. If the child has already ended,
// the stand-in is ended at once, so that `kill -0 $!` fails as it should.
func (c *Child) Pid() int {
	if pid := c.knownPid(); pid != 0 {
		return pid
	}
	subshell := c.subshell
	if subshell == nil {
		subshell = &Process{host: c.host, parent: c.host.owner, ended: true}
	}
	pid := subshell.ensureOwnID()
	c.host.events.Lock()
	defer c.host.events.Unlock()
	if pid == 0 {
		// No stand-in can be made. A fake pid works for the wait builtin, and is too high to be any real process's.
		const firstFakePid = 1 << 23
		c.host.fakePids++
		pid = firstFakePid + c.host.fakePids
	}
	c.pid = pid
	return pid
}

func (c *Child) knownPid() int {
	c.host.events.Lock()
	defer c.host.events.Unlock()
	return c.pid
}

// watch follows a child of the real process until it ends. It calls changed, under the lock, after each change.
func (c *Child) watch(options int, changed func()) {
	ended := false
	for !ended {
		var raw syscall.WaitStatus
		_, err := syscall.Wait4(c.pid, &raw, options, nil)
		if errors.Is(err, syscall.EINTR) {
			continue
		}
		status := sys.DecodeStatus(raw)
		if err != nil {
			status = sys.Status{Change: sys.Exited, Code: statusUnknown}
		}
		c.host.events.announce(func() {
			c.record(status)
			changed()
			ended = c.state == Done
		})
	}
}

// record notes a change. The caller holds the lock.
func (c *Child) record(s sys.Status) {
	switch s.Change {
	case sys.Continued:
		c.state = Running
	case sys.Stopped:
		c.state = Stopped
		c.signal = s.Signal
		c.status = SignalStatus(s.Signal)
	case sys.Killed:
		c.state = Done
		c.signal = s.Signal
		c.status = SignalStatus(s.Signal)
		c.core = s.Core
	case sys.Exited:
		c.state = Done
		c.signal = 0
		c.status = s.Code
	}
	if c.state == Done && c.parent != nil {
		c.parent.childEnded()
	}
}

// realProcess returns the Child whose state counts for c: c itself, or the stand-in of a subshell under job control.
// It returns nil for any other running subshell, which cannot be stopped. The caller holds the lock.
func (c *Child) realProcess() *Child {
	s := c.subshell
	switch {
	case s == nil || c.state == Done:
		return c
	case s.job != nil && s.standIn != nil && s.standIn.child.state != Done:
		return s.standIn.child
	}
	return nil
}

// Ending is how a child has ended.
type Ending struct {
	Pid    int // 0 if it has had none
	Status int
	Signal syscall.Signal // 0 if it has exited by itself
	Core   bool
}

// ending returns how the child has ended. The caller holds the lock.
func (c *Child) ending() Ending {
	e := Ending{Pid: c.pid, Status: c.status, Signal: c.signal, Core: c.core}
	if c.subshell != nil && e.Pid == 0 {
		e.Pid = c.subshell.id
	}
	return e
}

// String describes the ending as bash's jobs does.
func (e Ending) String() string {
	switch {
	case e.Core:
		return DescribeSignal(e.Signal) + " (core dumped)"
	case e.Signal != 0:
		return DescribeSignal(e.Signal)
	case e.Status != 0:
		return fmt.Sprintf("Exit %d", e.Status)
	}
	return "Done"
}
