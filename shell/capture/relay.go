// Package capture captures what commands print without their noticing. The shell runs on a terminal of its own, and a
// small parent process copies bytes between that inner terminal and the outer one, keeping the end of the output.
//
// [Run] is the relay and [Client] is the shell's side. A copsh that starts on an inner terminal, by exec or as a
// command, does not add a relay: it calls [Join] and shares the one that is there.
package capture

import (
	"errors"
	"fmt"
	"os"
	"os/signal"
	"slices"
	"strconv"
	"syscall"

	"github.com/creack/pty"
	"golang.org/x/sys/unix"

	"copsh/internal/sys"
)

// Variable is set in the environment of the shell that a relay starts, to the descriptor of their socket.
const Variable = "COPSH_RELAY_FD"

// Ending is how the shell behind a relay ended.
type Ending struct {
	sys.Status
	// Crashed is set if a fault killed it, or if Go ended it, whose status 2 a script could give too.
	Crashed bool
	// LostKeys is why keys that nothing read could not be handed to the outer shell, if there were any.
	LostKeys error
}

// relay is the state of [Run]. One goroutine copies the input, and [relay.serve] does all the rest.
type relay struct {
	outer         *outerTerminal
	master, slave *os.File
	masterFD      int // does not block; -1 once the inner terminal has gone
	shell         int // its pid, which is also the id of the inner session

	events   *eventQueue
	chunk    [32 << 10]byte // for copying the output
	server   server
	follower follower
}

var forwarded = []os.Signal{
	syscall.SIGWINCH, syscall.SIGHUP, syscall.SIGINT, syscall.SIGQUIT, syscall.SIGTERM,
	syscall.SIGUSR1, syscall.SIGUSR2,
}

// Run starts this executable again on a new terminal, and relays until it ends.
// With an error nothing was started, and the caller should go on without capture.
func Run(args, environ []string, interactive bool) (Ending, error) {
	r := &relay{server: server{listener: -1}}
	defer r.close()
	err := r.open()
	if err != nil {
		return Ending{}, err
	}

	if interactive {
		leave := r.outer.leadGroup()
		defer leave()
	}

	signals := make(chan os.Signal, 8)
	for _, sig := range forwarded {
		// The shell inherits that a signal is ignored, as after nohup, only while the relay leaves it so.
		if !signal.Ignored(sig) {
			signal.Notify(signals, sig)
		}
	}
	defer signal.Stop(signals)
	err = r.startShell(args, environ)
	if err != nil {
		return Ending{}, fmt.Errorf("cannot start the shell: %w", err)
	}

	// From here on the shell is running, and a terminal that fails has hung up, which ends it.
	r.outer.makeRaw()
	input := startInput(r.outer, r.masterFD, r.events)
	go r.forward(signals)
	go r.reap()
	status := r.serve()

	r.follower.dismissAll()
	unsent := input.stop()
	ending := Ending{Status: status, Crashed: r.server.shellCrashed || isFault(status)}
	ending.LostKeys = r.handBack(unsent)
	return ending, nil
}

func isFault(status sys.Status) bool {
	faults := []syscall.Signal{syscall.SIGSEGV, syscall.SIGBUS, syscall.SIGILL, syscall.SIGFPE, syscall.SIGABRT}
	return status.Change == sys.Killed && slices.Contains(faults, status.Signal)
}

// open makes the inner terminal, in the likeness of the outer one.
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
	// The relay keeps the slave open, so that the master never reports an end while the shell lives.
	r.master, r.slave, err = pty.Open()
	if err != nil {
		return err
	}
	r.masterFD = int(r.master.Fd())
	r.resize()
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
	// The shell inherits its end at a number that is free, beside whatever else the relay was given.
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

func (r *relay) forward(signals <-chan os.Signal) {
	for sig := range signals {
		if sig == syscall.SIGWINCH {
			r.resize()
		} else {
			_ = sys.Signal(r.shell, sig.(syscall.Signal))
		}
	}
}

// resize passes the window's size on. Unlike pty.InheritSize, it is safe while the master is being closed.
func (r *relay) resize() {
	size, err := unix.IoctlGetWinsize(syscall.Stdin, unix.TIOCGWINSZ)
	if err != nil {
		return
	}
	conn, err := r.master.SyscallConn()
	if err != nil {
		return
	}
	_ = conn.Control(func(fd uintptr) { _ = unix.IoctlSetWinsize(int(fd), unix.TIOCSWINSZ, size) })
}

// RunHelper runs one of the processes that a relay starts besides the shell, and reports false if this is none.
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
