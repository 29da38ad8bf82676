package proc

import (
	"runtime"
	"slices"
	"syscall"

	"golang.org/x/sys/unix"

	"copsh/internal/sys"
)

// JobKind says how a job relates to the shell.
type JobKind uint8

// The kinds.
const (
	// Foreground is waited for at once.
	Foreground JobKind = iota
	// Background is listed by jobs.
	Background
	// Hidden is a process substitution. The wait builtin can wait for it, but jobs does not list it.
	Hidden
)

// Command gives the text of a job. It is an interface so that the text is only built if it is shown.
type Command interface{ Source() string }

// JobOptions describe a new job.
type JobOptions struct {
	Kind    JobKind
	Command Command
	// Grouped gives it a process group of its own, for job control.
	Grouped  bool
	Pipefail bool
}

// Job is a pipeline. Its commands are added in order, and then it is launched.
type Job struct {
	JobOptions

	owner     *Process
	children  []*Child
	pgid      int
	unstarted []func() // the subshells whose goroutines Launch has to start
	watched   bool     // goroutines follow its processes

	savedModes bool // the modes of the terminal have been saved for it
	number     int
	noHangUp   bool          // it gets no SIGHUP
	reported   State         // the state that the user was last told of
	lastActive int           // when it was last started or stopped, by the clock of its table
	modes      *unix.Termios // the terminal's, when it stopped
}

// NewJob returns a job with no commands yet.
func (p *Process) NewJob(options JobOptions) *Job { return &Job{JobOptions: options, owner: p} }

// Start adds a program to the job, and starts it. If that fails, the caller adds its status with AddEnded.
func (j *Job) Start(program *Program) error { return j.startFrom(j.owner, program) }

// startFrom is Start for a program that is to be the child of a given process.
func (j *Job) startFrom(parent *Process, program *Program) error {
	h := j.owner.host
	if j.Kind == Foreground {
		// Ctrl-C must not kill the shell at once. It only does if the child dies of it; see PropagateInterrupt.
		h.postpone(syscall.SIGINT)
	}
	var attributes *syscall.SysProcAttr
	if j.Grouped {
		attributes = &syscall.SysProcAttr{Setpgid: true, Pgid: j.pgid}
	}
	if t := j.terminal(); t != nil {
		h.terminalLock.Lock()
		defer h.terminalLock.Unlock()
		t.saveModes(j)
		if j.Grouped {
			attributes.Foreground = true
			attributes.Ctty = t.fd
		}
	}
	child := &Child{host: h, parent: j.owner}
	if err := parent.start(program, attributes, child); err != nil {
		return err
	}
	parent.noteProgram(child)
	if program.readiness != nil && j.Kind != Foreground {
		h.followStartup(child.pid, program.readiness.Retain())
	}
	if j.Grouped && j.pgid == 0 {
		j.pgid = child.pid
	}
	j.children = append(j.children, child)
	return nil
}

// AddEnded adds a command that was over before it could start.
func (j *Job) AddEnded(status int) {
	j.children = append(j.children, &Child{host: j.owner.host, state: Done, status: status})
}

// AddToGroup gives a subshell a stand-in that will join the job's process group, so that the terminal can stop it and
// end it as it would a process. It reports false if that cannot be done.
func (j *Job) AddToGroup(subshell *Process) bool {
	subshell.job = j
	s := subshell.ensureStandIn()
	if s == nil {
		subshell.job = nil
		return false
	}
	return true
}

// AddSubshell adds a detached subshell to the job. run runs it on a goroutine, ends it and returns its status.
func (j *Job) AddSubshell(subshell *Process, run func() int) {
	h := j.owner.host
	child := &Child{host: h, parent: j.owner, subshell: subshell}
	j.children = append(j.children, child)
	if j.Kind == Foreground {
		h.postpone(syscall.SIGINT)
	}
	h.goroutines.Add(1)
	body := func() {
		status := run()
		end := sys.Status{Change: sys.Exited, Code: status}
		if death := subshell.Death(); death.Signal != 0 {
			end = sys.Status{Change: sys.Killed, Signal: death.Signal, Core: death.Core}
		}
		h.goroutines.Add(-1)
		h.events.announce(func() { child.record(end) })
	}
	if subshell.job != j {
		go body()
		// Let this command start before the next one does, as it would in bash. Otherwise the echo of
		// `echo a | true` would often find its pipe closed.
		runtime.Gosched()
		return
	}
	j.join(subshell.ID())
	j.unstarted = append(j.unstarted, body)
}

// join puts a stand-in into the job's process group. The first one creates the group, and gets the terminal.
func (j *Job) join(pid int) {
	if j.pgid != 0 {
		j.admit(pid)
		return
	}
	j.pgid = pid
	j.admit(pid)
	if t := j.terminal(); t != nil {
		t.host.terminalLock.Lock()
		defer t.host.terminalLock.Unlock()
		t.saveModes(j)
		t.give(j.pgid)
	}
}

// admit puts a stand-in into the job's group, if there is one yet.
func (j *Job) admit(pid int) {
	if j.pgid != 0 {
		// This only fails once the whole group has ended, when there is nothing left to be part of.
		_ = syscall.Setpgid(pid, j.pgid)
	}
}

// Launch is called after the last command has been added. No child may be reaped before that, since a process
// can only join the job's group while the leader of that exists.
func (j *Job) Launch() {
	for _, body := range j.unstarted {
		go body()
	}
	j.unstarted = nil
	// The shell can wait for a lone program by itself, unless a signal may have to end the wait.
	deadly := SignalSet(j.owner.host.dispositions.deadly.Load()) &^ interruptSignal
	j.watched = j.Kind != Foreground || len(j.children) > 1 || j.Grouped || deadly != 0
	for _, c := range j.children {
		if j.watched && c.direct {
			go c.watch(followStops, c.host.jobChanged)
		}
	}
}

// State returns how far the job has got.
func (j *Job) State() State {
	j.owner.host.events.Lock()
	defer j.owner.host.events.Unlock()
	return j.state()
}

// state is State for a caller that holds the lock.
func (j *Job) state() State {
	state := Done
	hasGoroutine := false
	for _, c := range j.children {
		if process := c.realProcess(); process != nil {
			state = min(state, process.state)
		} else {
			// A goroutine cannot stop. It waits on its pipe while the others are stopped.
			hasGoroutine = true
		}
	}
	if state == Done && hasGoroutine {
		return Running
	}
	return state
}

// Statuses returns the status of each command.
func (j *Job) Statuses() []int {
	j.owner.host.events.Lock()
	defer j.owner.host.events.Unlock()
	statuses := make([]int, len(j.children))
	for i, c := range j.children {
		statuses[i] = c.status
	}
	return statuses
}

// StatusIndex returns the index of the command whose status is the job's: the last one, or with pipefail the last one
// that failed.
func (j *Job) StatusIndex() int {
	for i, status := range slices.Backward(j.Statuses()) {
		if status != 0 || !j.Pipefail {
			return i
		}
	}
	return len(j.children) - 1
}

// Status returns the job's status.
func (j *Job) Status() int { return j.Statuses()[j.StatusIndex()] }

// Last returns the job's last command.
func (j *Job) Last() *Child { return j.children[len(j.children)-1] }

// Ending returns how the job's last command has ended.
func (j *Job) Ending() Ending {
	j.owner.host.events.Lock()
	defer j.owner.host.events.Unlock()
	return j.Last().ending()
}

// Pid returns the pid of the job's first command.
func (j *Job) Pid() int { return j.children[0].Pid() }

// Signal sends a signal to a job. After SIGTERM or SIGHUP a stopped job is also continued, so that it can die.
func (j *Job) Signal(sig syscall.Signal) error {
	for _, c := range j.children {
		j.owner.host.awaitStartup(c.knownPid())
	}
	wake := j.State() == Stopped && (sig == syscall.SIGTERM || sig == syscall.SIGHUP)
	if sig == syscall.SIGCONT {
		return j.resume()
	}
	err := j.send(sig)
	if err == nil && wake {
		// A job that the first signal has ended has nothing left to continue.
		_ = j.resume()
	}
	return err
}

// send signals the job's group or, without job control, each of its programs.
func (j *Job) send(sig syscall.Signal) (err error) {
	if j.pgid != 0 {
		return sys.SignalGroup(j.pgid, sig)
	}
	j.owner.host.events.Lock()
	defer j.owner.host.events.Unlock()
	for _, c := range j.children {
		if c.subshell == nil && c.state != Done {
			err = sys.Signal(c.pid, sig)
		}
	}
	return err
}

// Continue resumes a stopped job. If kind is Foreground, the job gets the terminal and the caller has to Wait for it.
func (j *Job) Continue(kind JobKind) {
	j.Kind = kind
	j.reported = Running
	if t := j.terminal(); t != nil {
		t.giveToStoppedJob(j)
	}
	// A job that has just ended has nothing left to continue.
	_ = j.resume()
}

// resume sends SIGCONT. It marks the job as running by itself, since on Darwin that signal wakes no wait4.
func (j *Job) resume() error {
	j.owner.host.events.announce(func() {
		for _, c := range j.children {
			if process := c.realProcess(); process != nil && process.state == Stopped {
				process.state = Running
			}
		}
	})
	return j.send(syscall.SIGCONT)
}
