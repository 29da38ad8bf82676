// Package capture records what commands print without their noticing. A pipe would not do, since programs behave
// differently when their output is not a terminal. So the shell runs on a pty of its own, the inner terminal, and a
// small parent process, the relay, copies bytes between that and the user's, the outer terminal:
//
//	outer terminal <-> relay <-> inner terminal <-> shell and its commands
//
// Start at [Run], which is the relay, and [Client], with which the shell asks it for the output. A copsh that starts
// on an inner terminal, by exec or as a command, does not add a relay: it calls [Join] and shares the one there.
//
// The rest of the package hides the relay from the outside. follow.go shows tmux and ps which program is running, and
// handback.go leaves the outer terminal as a shell without a relay would.
package capture

import (
	"errors"
	"fmt"
	"os"
	"os/signal"
	"slices"
	"strconv"
	"syscall"

	"golang.org/x/sys/unix"

	"copsh/internal/sys"
	"copsh/internal/sys/pty"
)

// Variable is set in the environment of the shell that a relay starts, to the descriptor of their socket.
const Variable = "COPSH_RELAY_FD"

// Ending is how the shell behind a relay ended.
type Ending struct {
	sys.Status
	// Crashed is set if a fault such as SIGSEGV killed it, or if it panicked. The status alone cannot tell that, since
	// a panic gives 2, and so does `exit 2`.
	Crashed bool
	// LostKeys is set if keys were typed ahead and could not be handed back to the outer terminal.
	LostKeys error
}

// relay is the state of [Run]. One goroutine copies the input, and [relay.serve] does all the rest.
type relay struct {
	outer         *outerTerminal
	master, slave *os.File
	masterFD      int // does not block; -1 once the inner terminal has gone
	shell         int // its pid, which is also the id of the inner session

	size     *windowSize
	events   *eventQueue
	chunk    [32 << 10]byte // for copying the output
	server   server
	follower follower
}

// forwardedSignals are passed on to the shell, since whoever sends one to the relay takes that for the shell.
var forwardedSignals = []os.Signal{
	syscall.SIGWINCH, syscall.SIGHUP, syscall.SIGINT, syscall.SIGQUIT, syscall.SIGTERM,
	syscall.SIGUSR1, syscall.SIGUSR2,
}

// Run starts this executable again, as the shell on a new inner terminal, and relays until that ends.
// If it returns an error, nothing was started and the caller should go on without capture.
func Run(args, environ []string, interactive bool) (Ending, error) {
	r := &relay{server: server{listener: -1}}
	defer r.close()
	err := r.open()
	if err != nil {
		return Ending{}, err
	}

	if interactive {
		undo := r.outer.leadGroup()
		defer undo()
	}

	signals := make(chan os.Signal, 8)
	for _, sig := range forwardedSignals {
		// A signal that is ignored, as SIGHUP is after nohup, must stay so for the shell to inherit that.
		if !signal.Ignored(sig) {
			signal.Notify(signals, sig)
		}
	}
	defer signal.Stop(signals)
	err = r.startShell(args, environ)
	if err != nil {
		return Ending{}, fmt.Errorf("cannot start the shell: %w", err)
	}

	// From here on errors of the terminal are not returned. They mean that it has hung up, which ends the shell.
	r.outer.makeRaw()
	input := startInput(r.outer, r.masterFD, r.size, r.events)
	go r.forwardSignals(signals)
	go r.reap()
	status := r.serve()

	r.follower.stopNamesakes()
	unsent := input.stop()
	ending := Ending{Status: status, Crashed: r.server.shellCrashed || isFault(status)}
	ending.LostKeys = r.handBack(unsent)
	return ending, nil
}

func isFault(status sys.Status) bool {
	faults := []syscall.Signal{syscall.SIGSEGV, syscall.SIGBUS, syscall.SIGILL, syscall.SIGFPE, syscall.SIGABRT}
	return status.Change == sys.Killed && slices.Contains(faults, status.Signal)
}

// open makes the inner terminal, with the size and the modes of the outer one.
func (r *relay) open() error {
	var err error
	r.outer, err = newOuterTerminal()
	if err != nil {
		return err
	}
	r.follower.outer = r.outer
	r.events, err = newEventQueue()
	if err != nil {
		return err
	}
	// The relay keeps the slave open, so that reading the master does not fail if the shell closes its own.
	r.master, r.slave, err = pty.Open()
	if err != nil {
		return err
	}
	r.masterFD = int(r.master.Fd())
	r.size = &windowSize{master: r.master}
	r.size.update()
	r.server.listen(int(r.slave.Fd()))
	return errors.Join(
		sys.SetTerminalModes(int(r.slave.Fd()), r.outer.modes),
		syscall.SetNonblock(r.masterFD, true),
	)
}

func (r *relay) close() {
	r.server.close()
	_ = r.slave.Close()
	_ = r.master.Close()
}

func (r *relay) startShell(args, environ []string) error {
	self, err := sys.Self()
	if err != nil {
		return err
	}
	// The shell inherits its end of the socket at whatever number it has here. Putting it in Files would make it
	// descriptor 3, and so overwrite one that the user passed, as in `copsh 3<file`.
	pair, err := unix.Socketpair(unix.AF_UNIX, unix.SOCK_STREAM, 0)
	if err != nil {
		return err
	}
	defer syscall.Close(pair[1])
	syscall.CloseOnExec(pair[0])
	slave := r.slave.Fd()
	r.shell, err = syscall.ForkExec(self, args, &syscall.ProcAttr{
		Env:   append(slices.Clip(environ), Variable+"="+strconv.Itoa(pair[1])),
		Files: []uintptr{slave, slave, slave},
		Sys:   &syscall.SysProcAttr{Setsid: true, Setctty: true},
	})
	r.addClient(pair[0], r.shell)
	return err
}

func (r *relay) forwardSignals(signals <-chan os.Signal) {
	for sig := range signals {
		if sig == syscall.SIGWINCH {
			r.size.update()
		} else {
			_ = sys.Signal(r.shell, sig.(syscall.Signal))
		}
	}
}

// RunHelper is the main function of the other processes that a relay starts: a [namesake], or the one that copies
// the output of jobs after the shell has ended. It returns false at once if this process is neither.
func RunHelper(getenv func(name string) string) bool {
	name := getenv(sys.NamesakeVariable)
	switch {
	case name != "":
		runNamesake(name)
	case getenv(lingerVariable) != "":
		runLingerer()
	default:
		return false
	}
	return true
}
