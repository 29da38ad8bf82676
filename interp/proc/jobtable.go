package proc

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"syscall"
)

// JobTable holds the jobs of one shell.
type JobTable struct {
	jobs     []*Job
	outer    *JobTable   // the parent's table, which a subshell lists until it starts a job, as in $(jobs -p)
	finished map[int]int // the statuses of jobs that have left the table, by pid
	clock    int         // counts the calls of Add, to order the jobs by how recent they are

	shownAt, shownInLine int // the clock and the line when MarkShown was last called
}

// maxFinishedJobs bounds the finished jobs that are kept in case the script waits for them. Eight times as many
// statuses are kept of jobs that have left the table.
const maxFinishedJobs = 4096

// Spec returns the job's specification, such as %1.
func (j *Job) Spec() string { return "%" + strconv.Itoa(j.number) }

// Number returns the job's number in its table.
func (j *Job) Number() int { return j.number }

// Text returns the job's command.
func (j *Job) Text() string { return strings.TrimSpace(j.Command.Source()) }

// Add puts a job into the table, or makes it the current one if it is there.
func (t *JobTable) Add(j *Job) {
	t.clock++
	j.lastActive = t.clock
	t.outer = nil
	if slices.Contains(t.jobs, j) {
		return
	}
	highest := 0
	for _, other := range slices.Clone(t.jobs) {
		mayDrop := other.Kind == Hidden || len(t.jobs) > maxFinishedJobs
		if mayDrop && other.State() == Done {
			t.Remove(other)
		} else {
			highest = max(highest, other.number)
		}
	}
	if j.Kind != Hidden {
		j.number = highest + 1
	}
	t.jobs = append(t.jobs, j)
}

// Remove takes a job out of the table. If it has ended, wait can still get its status.
func (t *JobTable) Remove(j *Job) {
	i := slices.Index(t.jobs, j)
	if i < 0 {
		return
	}
	t.jobs = slices.Delete(t.jobs, i, i+1)
	if t.finished == nil || len(t.finished) > 8*maxFinishedJobs {
		t.finished = map[int]int{}
	}
	if pid := j.Last().knownPid(); pid != 0 && j.State() == Done {
		t.finished[pid] = j.Status()
	}
}

// ForgetFinished drops the statuses of the jobs that have left the table.
func (t *JobTable) ForgetFinished() { t.finished = nil }

// List returns the jobs that the user can name, in the order of their numbers.
func (t *JobTable) List() []*Job {
	for t.outer != nil {
		t = t.outer
	}
	return slices.DeleteFunc(slices.Clone(t.jobs), func(j *Job) bool { return j.Kind == Hidden })
}

// Own returns the jobs that the shell has started itself, hidden ones too.
func (t *JobTable) Own() []*Job { return slices.Clone(t.jobs) }

// snapshot copies the table for a subshell that runs beside its parent.
func (t *JobTable) snapshot() *JobTable {
	copied := &JobTable{}
	for _, j := range t.List() {
		job := *j
		copied.jobs = append(copied.jobs, &job)
	}
	return copied
}

// recent returns the current job first, then the previous one. Stopped jobs come before running ones.
func (t *JobTable) recent() []*Job {
	rank := func(j *Job) int {
		if j.State() == Stopped {
			return 0
		}
		return 1
	}
	jobs := t.List()
	slices.SortFunc(jobs, func(a, b *Job) int { return cmp.Or(rank(a)-rank(b), b.lastActive-a.lastActive) })
	return jobs
}

// Find returns the job that a specification such as %1 or %vim names.
func (t *JobTable) Find(spec string) (*Job, error) {
	jobs := t.recent()
	name := strings.TrimPrefix(spec, "%")
	switch name {
	case "", "%", "+":
		jobs = jobs[:min(len(jobs), 1)]
	case "-":
		// With only one job, that is the previous one too.
		jobs = jobs[:min(len(jobs), 2)]
		jobs = jobs[max(len(jobs)-1, 0):]
	default:
		jobs = slices.DeleteFunc(jobs, func(j *Job) bool { return !j.hasName(name) })
	}
	switch len(jobs) {
	case 0:
		return nil, errors.New(cmp.Or(spec, "current") + ": no such job")
	case 1:
		return jobs[0], nil
	}
	return nil, errors.New(name + ": ambiguous job spec")
}

// hasName reports whether a job is the one for what follows the %: a number, a prefix, or ? and a substring.
func (j *Job) hasName(name string) bool {
	if number, ok := ParseNumber(name); ok {
		return j.number == number
	}
	if part, anywhere := strings.CutPrefix(name, "?"); anywhere {
		return strings.Contains(j.Text(), part)
	}
	return strings.HasPrefix(j.Text(), name)
}

// ByPid finds one of the shell's own jobs by the pid of any of its commands, or returns nil.
func (t *JobTable) ByPid(pid int) *Job {
	for _, j := range t.jobs {
		if pid > 0 && slices.ContainsFunc(j.children, func(c *Child) bool { return c.knownPid() == pid }) {
			return j
		}
	}
	return nil
}

// markContinued marks a process, or a group if pid is negative, as running. On Darwin, wait4 does not report that.
func (t *JobTable) markContinued(pid int) {
	for _, j := range t.jobs {
		j.owner.host.events.announce(func() {
			for _, c := range j.children {
				inGroup := j.pgid != 0 && j.pgid == -pid
				if c.state == Stopped && (c.pid == pid || inGroup) {
					c.state = Running
				}
			}
		})
	}
}

// Finished returns the status of a job that has left the table, by the pid of its last command.
func (t *JobTable) Finished(pid int) (status int, known bool) {
	status, known = t.finished[pid]
	return status, known
}

// Label returns a label such as "[1]+". The current job has a + and the previous one a -.
func (t *JobTable) Label(j *Job) string {
	mark := " "
	switch slices.Index(t.recent(), j) {
	case 0:
		mark = "+"
	case 1:
		mark = "-"
	}
	return "[" + strconv.Itoa(j.number) + "]" + mark
}

// ListStyle says how Describe words a job.
type ListStyle struct {
	// Long shows the pid, and the signal that has stopped a job.
	Long bool
	// Posix words an exit status and a stop as POSIX asks.
	Posix bool
}

// Describe returns a job's line for jobs. A job that is shown as finished leaves the table.
func (t *JobTable) Describe(j *Job, style ListStyle) string {
	j.reported = j.State()
	text := j.Text()
	pid := ""
	if style.Long {
		pid = fmt.Sprintf("%5d", j.Pid())
	}
	if j.reported == Running {
		text += " &"
	}
	line := fmt.Sprintf("%s %s %-24s%s\n", t.Label(j), pid, j.stateText(style), text)
	if j.reported == Done {
		t.Remove(j)
	}
	return line
}

// stateText describes the state that is being reported, such as "Running" or "Exit 1".
func (j *Job) stateText(style ListStyle) string {
	ending := j.Ending()
	switch {
	case j.reported == Running:
		return "Running"
	case j.reported == Stopped && style.Posix && ending.Signal != 0:
		return "Stopped(SIG" + SignalName(int(ending.Signal)) + ")"
	case j.reported == Stopped && style.Long && ending.Signal != 0:
		return DescribeSignal(ending.Signal)
	case j.reported == Stopped:
		return "Stopped"
	case style.Posix && ending.Signal == 0 && ending.Status != 0:
		return fmt.Sprintf("Done(%d)", ending.Status)
	}
	return ending.String()
}

// Any reports whether some job is in a state.
func (t *JobTable) Any(state State) bool {
	return slices.ContainsFunc(t.List(), func(j *Job) bool { return j.State() == state })
}

// MarkShown notes that the user has been told of the jobs, during the typed line of that number.
func (t *JobTable) MarkShown(line int) {
	t.shownAt = t.clock
	t.shownInLine = line
}

// ShownSince reports whether the user has been told of all the jobs during a typed line, or after it.
func (t *JobTable) ShownSince(line int) bool { return t.shownAt == t.clock && t.shownInLine >= line }

// SkipHangUp keeps the shell from sending a job SIGHUP.
func (j *Job) SkipHangUp() { j.noHangUp = true }

// HangUp sends SIGHUP to the stopped jobs, or to all.
func (t *JobTable) HangUp(all bool) {
	for _, j := range t.List() {
		if !j.noHangUp && (all || j.State() == Stopped) {
			// A job that has just ended needs none.
			_ = j.Signal(syscall.SIGHUP)
		}
	}
}
