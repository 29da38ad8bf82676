package interp

import (
	"cmp"
	"errors"
	"fmt"
	"math/bits"
	"slices"
	"strconv"
	"strings"
	"syscall"

	"golang.org/x/term"
)

// Job is a pipeline that has started.
type Job struct {
	id, pgid int
	site     *site
	procs    []*process
	pipefail bool

	background bool
	hidden     bool // a process substitution, which only wait knows of
	watched    bool // goroutines follow its processes
	keep       bool // it gets no SIGHUP
	reported   state
	touched    int         // when it was last started or stopped
	modes      *term.State // the terminal's, when it stopped
}

// Text returns the job's command.
func (j *Job) Text() string { return strings.TrimSpace(j.site.source()) }

// Spec returns the job's number as a command takes it.
func (j *Job) Spec() string { return "%" + strconv.Itoa(j.id) }

// Pid returns the pid of the job's first process.
func (j *Job) Pid() int { return j.procs[0].pid }

// Stopped reports whether the job is stopped.
func (j *Job) Stopped() bool { return j.state() == stopped }

// Running reports whether the job is running.
func (j *Job) Running() bool { return j.state() == running }

func (j *Job) state() state {
	events.Lock()
	defer events.Unlock()
	// A goroutine cannot stop. It waits on its pipe while the processes are stopped.
	s, busy := done, false
	for _, p := range j.procs {
		if p.real {
			s = min(s, p.state)
		} else {
			busy = busy || p.state == running
		}
	}
	if s == done && busy {
		return running
	}
	return s
}

func (j *Job) statuses() []int {
	events.Lock()
	defer events.Unlock()
	statuses := make([]int, len(j.procs))
	for i, p := range j.procs {
		statuses[i] = p.status
	}
	return statuses
}

// decisive returns the stage whose status is the job's.
func (j *Job) decisive() int {
	for i, status := range slices.Backward(j.statuses()) {
		if status != 0 || !j.pipefail {
			return i
		}
	}
	return len(j.procs) - 1
}

func (j *Job) status() int { return j.statuses()[j.decisive()] }

// jobTable holds the jobs of one shell.
type jobTable struct {
	jobs     []*Job
	outer    *jobTable   // a subshell lists these until it has its own, for $(jobs -p)
	finished map[int]int // the statuses of jobs that have left the table, by pid
	clock    int
	warnedAt int // the clock when exit last warned of stopped jobs
}

// maxFinishedJobs bounds the jobs, and then the statuses, that are kept for a wait that may never come.
const maxFinishedJobs = 4096

func (t *jobTable) add(j *Job) {
	t.clock++
	if j.touched, t.outer = t.clock, nil; slices.Contains(t.jobs, j) {
		return
	}
	if j.id = 1; j.hidden {
		j.id = 0
	}
	for _, other := range slices.Clone(t.jobs) {
		if (other.hidden || len(t.jobs) > maxFinishedJobs) && other.state() == done {
			t.remove(other)
		} else if !j.hidden {
			j.id = max(j.id, other.id+1)
		}
	}
	t.jobs = append(t.jobs, j)
}

func (t *jobTable) remove(j *Job) {
	i := slices.Index(t.jobs, j)
	if i < 0 {
		return
	}
	t.jobs = slices.Delete(t.jobs, i, i+1)
	if t.finished == nil || len(t.finished) > 8*maxFinishedJobs {
		t.finished = map[int]int{}
	}
	if j.state() == done {
		t.finished[j.procs[len(j.procs)-1].pid] = j.status()
	}
}

// Jobs returns the jobs in the order of their numbers.
func (sh *Shell) Jobs() []*Job {
	t := sh.jobs
	for t.outer != nil {
		t = t.outer
	}
	return slices.DeleteFunc(slices.Clone(t.jobs), func(j *Job) bool { return j.hidden })
}

// snapshotJobs copies the table for a subshell that runs beside its parent.
func (sh *Shell) snapshotJobs() *jobTable {
	t := &jobTable{}
	for _, j := range sh.Jobs() {
		copied := *j
		t.jobs = append(t.jobs, &copied)
	}
	return &jobTable{outer: t}
}

// recentJobs returns the current job first, then the previous one.
func (sh *Shell) recentJobs() []*Job {
	jobs := sh.Jobs()
	slices.SortFunc(jobs, func(a, b *Job) int { return cmp.Or(failure(b.Stopped())-failure(a.Stopped()), b.touched-a.touched) })
	return jobs
}

// FindJob returns the job that a specification such as %1 or %vim names.
func (sh *Shell) FindJob(spec string) (*Job, error) {
	jobs := sh.recentJobs()
	name := strings.TrimPrefix(spec, "%")
	switch number, isNumber := descriptorNumber(name); name {
	case "", "%", "+":
		jobs = jobs[:min(len(jobs), 1)]
	case "-":
		jobs = jobs[:min(len(jobs), 2)]
		jobs = jobs[max(len(jobs)-1, 0):]
	default:
		jobs = slices.DeleteFunc(jobs, func(j *Job) bool {
			if isNumber {
				return j.id != number
			}
			part, anywhere := strings.CutPrefix(name, "?")
			return !strings.HasPrefix(j.Text(), name) && (!anywhere || !strings.Contains(j.Text(), part))
		})
	}
	switch len(jobs) {
	case 0:
		return nil, errors.New(cmp.Or(spec, "current") + ": no such job")
	case 1:
		return jobs[0], nil
	}
	return nil, errors.New(name + ": ambiguous job spec")
}

func (sh *Shell) jobLabel(j *Job) string {
	mark := " "
	if i := slices.Index(sh.recentJobs(), j); i == 0 || i == 1 {
		mark = "+-"[i : i+1]
	}
	return "[" + strconv.Itoa(j.id) + "]" + mark
}

// DescribeJob returns a job's line for jobs. A job that is shown as finished leaves the table.
func (sh *Shell) DescribeJob(j *Job, withPid bool) string {
	j.reported = j.state()
	events.Lock()
	last := *j.procs[len(j.procs)-1]
	events.Unlock()
	pid, text := "", j.Text()
	if withPid {
		pid = fmt.Sprintf("%5d", j.Pid())
	}
	if last.state = j.reported; last.state == running {
		text, last.core = text+" &", false
	}
	line := fmt.Sprintf("%s %s %-24s%s\n", sh.jobLabel(j), pid, last.condition(), text)
	if j.reported == done {
		sh.jobs.remove(j)
	}
	return line
}

// JobNotices returns the lines for the jobs that have ended or stopped since they were last shown.
func (sh *Shell) JobNotices() string {
	var notices strings.Builder
	for _, j := range sh.Jobs() {
		if s := j.state(); s != j.reported && s != running {
			if line := sh.DescribeJob(j, false); j.pgid != 0 {
				notices.WriteString(line)
			}
		}
	}
	return notices.String()
}

// Signal sends a signal to a job.
func (j *Job) Signal(sig syscall.Signal) (err error) {
	targets := []int{-j.pgid}
	if j.pgid == 0 {
		targets = nil
		events.Lock()
		for _, p := range j.procs {
			if p.real && p.state != done {
				targets = append(targets, p.pid)
			}
		}
		events.Unlock()
	}
	wake := j.Stopped() && (sig == syscall.SIGTERM || sig == syscall.SIGHUP)
	for _, pid := range targets {
		if err = syscall.Kill(pid, sig); err == nil && wake {
			err = syscall.Kill(pid, syscall.SIGCONT)
		}
	}
	return err
}

// Continue resumes a job in the foreground, and returns its status, or else in the background.
func (sh *Shell) Continue(j *Job, foreground bool) int {
	if foreground {
		sh.Print("fg", j.Text()+"\n")
		sh.terminal.lend(j)
	} else {
		sh.Print("bg", sh.jobLabel(j)+" "+j.Text()+" &\n")
	}
	events.announce(func() {
		for _, p := range j.procs {
			if p.state == stopped {
				p.state = running
			}
		}
	})
	// A job that has just ended has nothing left to continue.
	_ = j.Signal(syscall.SIGCONT)
	if j.reported = running; foreground {
		return sh.waitForeground(j)
	}
	return 0
}

// Disown takes a job out of the table, or only spares it the shell's SIGHUP.
func (sh *Shell) Disown(j *Job, keepListed bool) {
	if j.keep = true; !keepListed {
		sh.jobs.remove(j)
	}
}

func (sh *Shell) hangUpJobs() {
	for _, j := range sh.Jobs() {
		if !j.keep {
			_ = j.Signal(syscall.SIGHUP)
		}
	}
}

// Child finds one of this shell's own jobs by a pid. If the job has left the table, only its status is known.
func (sh *Shell) Child(pid int) (j *Job, status int, known bool) {
	for _, j := range sh.jobs.jobs {
		if slices.ContainsFunc(j.procs, func(p *process) bool { return p.pid == pid }) {
			return j, 0, true
		}
	}
	status, known = sh.jobs.finished[pid]
	return nil, status, known
}

// Children returns the jobs that this shell can wait for.
func (sh *Shell) Children() []*Job {
	return slices.DeleteFunc(slices.Clone(sh.jobs.jobs), func(j *Job) bool {
		return j.hidden && j.Pid() != sh.lastPid || j.Stopped() && sh.controlsJobs()
	})
}

// WaitAny waits for the first of some jobs to end, and returns it with its status.
// If a trapped signal comes first, the job is nil and the status is that of the signal.
func (sh *Shell) WaitAny(jobs []*Job) (*Job, int) {
	for {
		changed := events.next()
		for _, j := range jobs {
			if s := j.state(); s == done || s == stopped && sh.controlsJobs() {
				if s == done {
					sh.jobs.remove(j)
					sh.reportSignal(j)
				}
				return j, j.status()
			}
		}
		sh.pollInterrupt()
		if pending := signals.pending.Load() &^ bit(syscall.SIGCHLD); pending != 0 && sh.parent == nil && sh.trapStatus < 0 {
			return nil, signalStatus(syscall.Signal(bits.TrailingZeros64(pending) + 1))
		}
		<-changed
	}
}
