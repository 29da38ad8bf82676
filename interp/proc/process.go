// Package proc is the side of a shell that faces the kernel: descriptors, the directory, limits, signals, programs,
// jobs and the terminal. It knows nothing of the language. Start with [Process].
//
// Go cannot fork, so most subshells run inside the process of their shell, and each has a Process that imitates one
// of its own. The comments use these terms:
//   - The real process, or host, is the one that the operating system sees. Its owner is the top-level shell.
//   - A program is an external command.
//   - A stand-in is a tiny extra process that lends its pid to a subshell. It is the parent of the subshell's
//     programs, and reports the signals that it is sent. A subshell gets one when it first starts a program, traps a
//     signal or is asked for its pid.
//   - "The lock" is that of host.events, unless another is named.
//
// The files fall into four groups: descriptors (file.go, files.go, open.go), signals (signals.go, disposition.go),
// programs and jobs (program.go, job.go, jobtable.go), and stand-ins (standin.go).
package proc

import (
	"os"
	"sync"
	"sync/atomic"
	"syscall"
)

// Process is the state that the kernel would keep for a shell or a subshell if each were a real process.
// It belongs to that shell's goroutine.
type Process struct {
	// Files are its descriptors.
	Files Files
	// Jobs are the pipelines that it has left running or stopped.
	Jobs JobTable
	// Umask is its file creation mask.
	Umask int

	host       *host
	parent     *Process   // nil for the shell that owns the real process
	concurrent bool       // it has a goroutine of its own, and its parent goes on meanwhile
	job        *Job       // the job under job control that it is a part of, if any
	dir        *directory // nil while it is in the directory of the real process
	limits     []limit    // those that differ from the real process's; never changed in place
	deadline   *deadline  // see [Process.KillAfter]; nil if it has none
	alertsSeen uint64     // the value of host.alerts when p last had nothing to act on

	// The lock of host.events guards the rest.
	standIn *standIn
	id      int // 0 until it has had a pid
	ended   bool
	signals signalState
}

// host is the real process, which a shell shares with the subshells inside it.
type host struct {
	events events
	// alerts counts the changes that some Process may have to act on. Thanks to it, the check for signals between
	// two commands is one atomic load.
	alerts atomic.Uint64

	owner        *Process // the top-level shell
	dispositions dispositions
	standIns     standIns
	published    published
	peeker       peeker
	terminal     *terminal        // nil without job control
	terminalLock sync.Mutex       // held while the terminal changes hands, or a subshell asks the user something
	goroutines   atomic.Int32     // how many subshells are running beside their parents
	realDir      *directory       // the real directory, once a subshell has needed to hold on to it
	fakePids     int              // how many fake pids have been given out; the lock of events guards it
	startups     map[int]*startup // by pid; the lock of events guards it

	umaskLock sync.Mutex
	umask     int // the real mask

	onJobChange func() // see [Process.OnJobChange]; guarded by the lock of events
}

// Adopt takes over the real process: its descriptors, its directory and its signals. It is called once.
func Adopt() *Process {
	p := Isolated()
	p.id = os.Getpid()
	p.Umask = syscall.Umask(0)
	syscall.Umask(p.Umask)
	p.host.umask = p.Umask
	p.adoptFiles()
	p.adoptSignals()
	return p
}

// Isolated returns a Process that has no descriptors, and has taken nothing over.
func Isolated() *Process {
	p := &Process{host: &host{}}
	p.host.owner = p
	return p
}

// Fork returns the Process of a subshell that runs while p waits. The caller has to End it.
func (p *Process) Fork() *Process {
	sub := &Process{
		Files:      p.Files.clone(),
		Jobs:       JobTable{outer: &p.Jobs},
		Umask:      p.Umask,
		host:       p.host,
		parent:     p,
		job:        p.job,
		dir:        p.dir.retain(),
		limits:     p.limits,
		deadline:   p.deadline,
		alertsSeen: p.alertsSeen,
	}
	// Only p's own goroutine changes this set, so it can be read here without the lock.
	sub.signals.ignored = p.signals.ignored
	return sub
}

// Detach readies a subshell for a goroutine of its own, on which it runs while the shells above it go on.
func (p *Process) Detach() error {
	if err := p.Files.share(); err != nil {
		return err
	}
	if p.dir == nil {
		p.dir = p.host.realDirectory().retain()
	}
	p.Jobs = JobTable{outer: p.Jobs.snapshot()}
	p.concurrent = true
	return nil
}

// End gives up what a subshell holds. Its pid is gone when End returns. It may be called again.
func (p *Process) End() {
	p.Files.CloseAll()
	p.dir.release()
	p.dir = nil

	p.host.events.Lock()
	p.ended = true
	s := p.standIn
	p.host.events.Unlock()
	if s != nil {
		s.dismiss()
	}
}

// IsConcurrent reports whether p, or a subshell above it, runs beside its parent.
func (p *Process) IsConcurrent() bool {
	for ; p != nil; p = p.parent {
		if p.concurrent {
			return true
		}
	}
	return false
}

// IsInJob reports whether p is a part of a job under job control.
func (p *Process) IsInJob() bool { return p.job != nil }

// HasConcurrentSubshells reports whether subshells are running on other goroutines, which an exec would end.
func (p *Process) HasConcurrentSubshells() bool { return p.host.goroutines.Load() > 0 }

// ID returns p's pid. Any goroutine may call it. A subshell that can get no stand-in uses the pid of the real process.
func (p *Process) ID() int {
	id := p.ensureOwnID()
	if id == 0 {
		return p.host.owner.id
	}
	return id
}

// ensureOwnID returns a pid that is p's alone, or 0 if there can be none. It starts a stand-in if that is needed.
func (p *Process) ensureOwnID() int {
	if p.parent != nil && p.knownID() == 0 {
		p.ensureStandIn()
	}
	return p.knownID()
}

// knownID returns p's pid, or 0 if it has needed none so far.
func (p *Process) knownID() int {
	p.host.events.Lock()
	defer p.host.events.Unlock()
	return p.id
}

// lockUmask puts a mask in force in the real process, until unlockUmask.
func (h *host) lockUmask(mask int) {
	h.umaskLock.Lock()
	if h.umask != mask {
		h.umask = mask
		syscall.Umask(mask)
	}
}

func (h *host) unlockUmask() { h.umaskLock.Unlock() }
