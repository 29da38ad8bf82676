package interp

import (
	"errors"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"
	"syscall"
)

type state uint8

const (
	running state = iota
	stopped
	done
)

// process is a stage that has started. Once it is watched, events guards its fields.
type process struct {
	pid    int
	real   bool
	args   []string
	state  state
	status int
	signal syscall.Signal // what ended or stopped it
	core   bool
}

// pretendPids numbers the stages that are no process, above any real pid, so that wait can name them.
var pretendPids atomic.Int32

const firstPretendPid = 1 << 23

// startJob starts the stages, in a process group of their own under job control.
func (sh *Shell) startJob(j *Job, stages []*stage) {
	j.pipefail = sh.opts[optPipefail]
	if !j.background && !j.hidden {
		outliveInterrupts()
		sh.terminal.remember()
	}
	for _, st := range stages {
		p := &process{pid: firstPretendPid + int(pretendPids.Add(1)), state: done, status: st.status}
		j.procs = append(j.procs, p)
		if st.program != nil {
			sh.startProgram(j, p, st)
		} else if st.code != nil {
			p.state = running
			goroutineStages.Add(1)
			go func() {
				status := st.sh.subshell(st.code.compiled().run)
				goroutineStages.Add(-1)
				events.announce(func() { p.state, p.status = done, status })
			}()
			// A forked stage has a head start, which spares the echo of `echo a | true` a closed pipe.
			runtime.Gosched()
		}
	}
	// Only now may a process be reaped: until the last has joined, the group needs its leader.
	if j.watched = j.background || j.hidden || len(j.procs) > 1 || j.pgid != 0 || signals.deadly.Load() != 0; j.watched {
		for _, p := range j.procs {
			if p.real {
				go p.watch(syscall.WUNTRACED | syscall.WCONTINUED)
			}
		}
	}
}

func (sh *Shell) startProgram(j *Job, p *process, st *stage) {
	defer releaseAll(st.program.files)
	var attributes *syscall.SysProcAttr
	grouped := sh.controlsJobs() && !j.hidden
	if grouped {
		attributes = &syscall.SysProcAttr{Setpgid: true, Pgid: j.pgid}
		if sh.terminal != nil && !j.background {
			attributes.Foreground, attributes.Ctty = true, sh.terminal.fd
		}
	} else if ownsTerminal.Load() {
		// Nobody would be there to continue it.
		st.program.ignored |= bit(syscall.SIGTSTP)
	}
	p.args = st.program.args
	pid, err := st.program.start(attributes)
	if err != nil {
		p.status = st.program.explain(sh, err)
		return
	}
	if p.pid, p.real, p.state = pid, true, running; grouped && j.pgid == 0 {
		j.pgid = pid
	}
}

// watch follows a process until it ends.
func (p *process) watch(options int) {
	for over := false; !over; {
		var ws syscall.WaitStatus
		_, err := syscall.Wait4(p.pid, &ws, options, nil)
		if errors.Is(err, syscall.EINTR) {
			continue
		}
		events.announce(func() {
			switch {
			case err != nil:
				p.state, p.status = done, 127
			case ws.Continued():
				p.state = running
			case ws.Stopped():
				p.state, p.signal, p.status = stopped, ws.StopSignal(), signalStatus(ws.StopSignal())
			case ws.Signaled():
				p.state, p.signal, p.status, p.core = done, ws.Signal(), signalStatus(ws.Signal()), ws.CoreDump()
			default:
				p.state, p.signal, p.status = done, 0, ws.ExitStatus()
			}
			over = p.state == done
		})
	}
}

// waitForeground waits until a job has ended or stopped, and returns its status.
func (sh *Shell) waitForeground(j *Job) int {
	if !j.watched && j.procs[0].real {
		j.procs[0].watch(0)
	}
	for {
		changed := events.next()
		if s := j.state(); s == done || s == stopped && j.pgid != 0 {
			break
		}
		// Ctrl-C is the job's to answer. Other deadly signals do not wait for it.
		if signals.pending.Load()&signals.deadly.Load()&^bit(syscall.SIGINT) != 0 {
			if j.pgid != 0 {
				sh.jobs.add(j)
			}
			sh.pollInterrupt()
		}
		<-changed
	}
	sh.terminal.reclaim(j)
	if j.state() == stopped {
		j.background, j.reported = true, stopped
		sh.jobs.add(j)
		sh.Warn("\n" + sh.DescribeJob(j, false))
		if sh.loops > 0 {
			sh.flow, sh.flowLevels = flowBreak, sh.loops
		}
		return signalStatus(syscall.SIGTSTP)
	}
	sh.jobs.remove(j)
	sh.followSignals(j)
	return j.procs[j.decisive()].status
}

// followSignals deals with what killed a foreground job, and with what reached the shell meanwhile.
func (sh *Shell) followSignals(j *Job) {
	byInterrupt := slices.ContainsFunc(j.procs, func(p *process) bool {
		return p.signal == syscall.SIGINT || !p.real && p.status == signalStatus(syscall.SIGINT)
	})
	if byInterrupt || signals.trapped.Load() != 0 {
		settleSignals()
	}
	if byInterrupt && j.pgid == 0 {
		awaitInterrupt()
	}
	switch {
	case byInterrupt && j.pgid != 0 && sh.Interactive():
		raise(syscall.SIGINT)
	case !byInterrupt && j.pgid == 0 && !sh.concurrent() && signals.trapped.Load()&bit(syscall.SIGINT) == 0:
		// The program took Ctrl-C for itself, as an editor does.
		signals.pending.And(^bit(syscall.SIGINT))
	}
	sh.reportSignal(j)
	if sh.parent == nil && signals.trapped.Load()&bit(syscall.SIGCHLD) != 0 {
		raise(syscall.SIGCHLD)
	}
	sh.pollInterrupt()
}

// reportSignal says what killed a job, where bash would.
func (sh *Shell) reportSignal(j *Job) {
	last := j.procs[len(j.procs)-1]
	switch {
	case last.signal == 0 || last.signal == syscall.SIGINT || last.signal == syscall.SIGPIPE || sh.evals > 0 && sh.level > 0:
	case j.background && last.signal == syscall.SIGTERM:
	case sh.interactive || last.signal == syscall.SIGTERM:
		sh.Warn(last.condition() + "\n")
	default:
		sh.Errorf("%5d %-24s%s", last.pid, last.condition(), j.Text())
	}
}

// concurrent reports whether this shell, or one above it, runs beside its parent.
func (sh *Shell) concurrent() bool {
	return sh != nil && (sh.detached || sh.parent.concurrent())
}

// condition words the state of a process.
func (p *process) condition() string {
	switch {
	case p.state == running:
		return "Running"
	case p.state == stopped:
		return "Stopped"
	case p.core:
		return describeSignal(p.signal) + " (core dumped)"
	case p.signal != 0:
		return describeSignal(p.signal)
	case p.status != 0:
		return fmt.Sprintf("Exit %d", p.status)
	}
	return "Done"
}

func describeSignal(sig syscall.Signal) string {
	return strings.ToUpper(sig.String()[:1]) + sig.String()[1:]
}
