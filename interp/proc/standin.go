package proc

import (
	"errors"
	"syscall"
	"time"

	"copsh/internal/sys"
)

// standIn is the shell's side of the process that lends its pid to a subshell. standin_raw.go is the other side.
// The lock of the host's events guards its fields.
type standIn struct {
	subshell *Process
	child    *Child // the stand-in itself, as a child of the real process
	memory   *sharedMemory

	busy      bool           // an order has not been answered yet
	starting  *Child         // the program that the order is to start
	programs  map[int]*Child // those that it has started and that still run, by pid
	usage     Usage          // of those that have ended
	replaced  bool           // it has become a program, and takes no more orders
	dismissed bool
}

// standIns is what the stand-ins of a host share. The lock of the host's events guards it.
type standIns struct {
	byPid       map[int]*standIn
	reports     *File // the end of the pipe that they all write to
	unavailable bool  // the system cannot make any
}

// order is what a stand-in is asked to do.
type order uint32

const (
	noOrder      order = iota
	orderFlush         // only report the signals so far
	orderStart         // start a program as its child
	orderReplace       // become a program
)

// orderSignal tells a stand-in that it has an order. The C library keeps this signal for itself, so no script uses it.
const orderSignal = syscall.Signal(33)

// report is a message from a stand-in.
type report struct {
	from         int32
	kind         reportKind
	pid          int32 // of the program that has started or changed
	value        int32 // a signal, a wait status or an errno
	user, system int64 // the microseconds that a program which has ended has used
}

type reportKind int32

const (
	reportSignal reportKind = iota
	reportProgram
	reportAnswer
)

// errStandInLost is the error for an order to a stand-in that has been killed.
var errStandInLost = errors.New("the subshell has been killed")

// CanStandIn reports whether a subshell inside the process can get a pid of its own, as far as is known.
func (p *Process) CanStandIn() bool {
	p.host.events.Lock()
	defer p.host.events.Unlock()
	return hasStandIns && !p.host.standIns.unavailable
}

// liveStandIn returns p's stand-in if it has one that takes orders.
func (p *Process) liveStandIn() *standIn {
	if p.parent == nil {
		return nil
	}
	p.host.events.Lock()
	defer p.host.events.Unlock()
	if p.standIn.takesOrders() {
		return p.standIn
	}
	return nil
}

// takesOrders reports whether there is a stand-in, and it has neither ended nor become a program.
// The caller holds the lock.
func (s *standIn) takesOrders() bool { return s != nil && s.child.state != Done && !s.replaced }

// ensureStandIn returns a subshell's stand-in, which it makes if there is none. It returns nil if that cannot be done.
func (p *Process) ensureStandIn() *standIn {
	if s := p.liveStandIn(); s != nil || p.parent == nil || !p.CanStandIn() {
		return s
	}
	// From here on Ctrl-C goes to the subshell first, so it must not end the real process.
	p.host.postpone(syscall.SIGINT)

	p.host.events.Lock()
	s := p.makeStandIn()
	ended := p.ended
	p.host.events.Unlock()
	if s != nil && ended {
		// The subshell has ended, and the stand-in was only made to get a pid for $!.
		s.dismiss()
	}
	return s
}

// makeStandIn does the work of ensureStandIn. The caller holds the lock, so that no report from the new stand-in is
// handled before it is in byPid.
func (p *Process) makeStandIn() *standIn {
	h := p.host
	if p.standIn.takesOrders() {
		return p.standIn
	}
	s := &standIn{subshell: p, programs: map[int]*Child{}}
	pid, err := s.spawn()
	if err != nil {
		// An emulator or a sandbox may refuse this kind of process. Other errors, such as ENOMEM, are temporary.
		h.standIns.unavailable = errors.Is(err, syscall.EINVAL) || errors.Is(err, syscall.EPERM) ||
			errors.Is(err, syscall.ENOSYS)
		return nil
	}
	if p.job != nil {
		p.job.admit(pid)
	}
	s.child = &Child{host: h, pid: pid}
	h.standIns.byPid[pid] = s
	// A Ctrl-C that came before the stand-in existed still counts.
	p.signals.pending |= p.fatalSignals() & interruptSignal
	p.standIn = s
	if p.id == 0 {
		p.id = pid
	}
	go s.child.watch(followStops, s.changed)
	return s
}

// changed is called when the stand-in itself has stopped, continued or ended. If it was killed from outside, the
// subshell has to die too. The caller holds the lock.
func (s *standIn) changed() {
	h := s.subshell.host
	if s.child.state == Done {
		delete(h.standIns.byPid, s.child.pid)
		// Nobody is left to tell how its programs end.
		for _, orphan := range s.programs {
			orphan.record(sys.Status{Change: sys.Exited, Code: statusUnknown})
		}
	}
	if s.dismissed || s.replaced {
		return
	}
	if s.child.state == Done {
		s.subshell.signals.pending |= SetOf(syscall.SIGKILL)
	}
	h.alerts.Add(1)
}

// handleReport acts on a report. The caller holds the lock.
func (s *standIn) handleReport(r report) {
	switch r.kind {
	case reportSignal:
		s.subshell.receive(syscall.Signal(r.value))
	case reportAnswer:
		s.busy = false
		if s.starting != nil && r.value == 0 {
			s.starting.pid = int(r.pid)
			s.programs[int(r.pid)] = s.starting
		}
		s.starting = nil
	case reportProgram:
		program := s.programs[int(r.pid)]
		if program == nil {
			return
		}
		program.record(sys.DecodeStatus(syscall.WaitStatus(r.value)))
		if program.state == Done {
			delete(s.programs, program.pid)
			s.usage.User += time.Duration(r.user) * time.Microsecond
			s.usage.System += time.Duration(r.system) * time.Microsecond
		}
	}
}

// sendOrder waits until the stand-in is idle, gives it an order and waits for the answer. starting is the child for
// orderStart. Both waits end early if giveUp, which runs under the lock, reports true.
func (s *standIn) sendOrder(o order, starting *Child, giveUp func() bool) error {
	events := &s.subshell.host.events
	free := func() bool { return !s.busy || s.child.state == Done }
	events.waitUntil(func() bool { return free() || giveUp() })

	events.Lock()
	sent := !s.busy && s.child.state != Done
	if sent {
		s.busy = true
		s.starting = starting
		s.memory.setOrder(o, s.subshell.stoppable())
		err := sys.Signal(s.child.pid, orderSignal)
		// ESRCH says that it has been killed and reaped, and that its watcher is waiting for the lock to record that.
		// The wait below lasts until then, so that the subshell runs no command after its SIGKILL.
		sent = err == nil || errors.Is(err, syscall.ESRCH)
	}
	events.Unlock()

	answered := false
	events.waitUntil(func() bool {
		answered = sent && !s.busy
		return !sent || free() || giveUp()
	})
	if !answered {
		return errStandInLost
	}
	return nil
}

func never() bool { return false }

// stoppable returns the signals that are to stop p's stand-in. The caller holds the lock.
func (p *Process) stoppable() SignalSet {
	return Stopping &^ (p.signals.trapped | p.signals.ignored | p.stopSignalsToIgnore(false))
}

// flush waits until the signals that were sent to the stand-in are pending for its subshell. If the stand-in is
// stopped, that lasts until it is continued.
func (s *standIn) flush() { s.flushFor(s.subshell) }

// flushFor is flush on behalf of p, and stops waiting if p gets a fatal signal.
func (s *standIn) flushFor(p *Process) {
	// A stand-in that has been lost has left SIGKILL pending, which says all that the error would.
	_ = s.sendOrder(orderFlush, nil, func() bool { return p.fatalSignals()&^interruptSignal != 0 })
}

// passOnPending is called after the stand-in has exec'd a program. It sends that program the signals that the subshell
// had received and not yet acted on.
func (s *standIn) passOnPending() {
	p := s.subshell
	p.host.events.Lock()
	defer p.host.events.Unlock()
	for sig := range p.signals.pending.All() {
		if s.child.state != Done {
			_ = sys.Signal(s.child.pid, sig)
		}
	}
	p.signals.pending = 0
}

// dismiss ends the stand-in, and waits until its pid is gone. Programs that still run become orphans, as in bash.
func (s *standIn) dismiss() {
	events := &s.subshell.host.events
	events.Lock()
	killed := false
	if s.takesOrders() {
		s.dismissed = true
		err := sys.Signal(s.child.pid, syscall.SIGKILL)
		killed = err == nil
	}
	events.Unlock()
	if killed {
		events.waitUntil(func() bool { return s.child.state == Done })
	}
}
