package builtins

import (
	"slices"
	"strconv"
	"strings"

	"copsh/interp"
	"copsh/interp/proc"
)

// statusNoSuchChild is the status of wait when there is nothing to wait for.
const statusNoSuchChild = 127

// waiter is one call of wait.
type waiter struct {
	sh       *interp.Shell
	toTheEnd bool   // -f: a job that stops does not count
	variable string // -p: it gets the pid of the job whose status is returned
}

// wait waits for the named jobs and processes, or for all of them, or with -n for whichever ends next.
func wait(sh *interp.Shell, args []string) int {
	flags, specs, ok := sh.ParseFlags(args, "fnp:")
	if !ok {
		return statusUsage
	}
	w := waiter{sh: sh, toTheEnd: flags.Has('f'), variable: flags.Value('p')}
	if flags.Has('p') && !sh.IsReference(w.variable) {
		return sh.Errorf("wait: `%s': not a valid identifier", w.variable)
	}
	if interp.IsName(w.variable) {
		sh.Unset(w.variable)
	}
	switch {
	case flags.Has('n'):
		return w.waitNext(specs)
	case len(specs) == 0:
		return w.waitAll()
	}
	return w.waitEach(specs)
}

// waitAll waits for every child, and succeeds unless a trapped signal cuts it short.
func (w waiter) waitAll() int {
	for _, j := range w.sh.WaitableJobs() {
		ended, status := w.sh.WaitAny([]*proc.Job{j}, w.toTheEnd)
		if ended == nil {
			return status
		}
	}
	w.sh.Process().Jobs.ForgetFinished()
	return 0
}

// waitEach waits for the named jobs in turn, and returns the status of the last.
func (w waiter) waitEach(specs []string) (status int) {
	for _, spec := range specs {
		var j *proc.Job
		j, status = w.find(spec)
		if j == nil {
			continue
		}
		j, status = w.sh.WaitAny([]*proc.Job{j}, w.toTheEnd)
		if j == nil {
			return status
		}
		w.storePid(j.Last().Pid())
	}
	return status
}

// waitNext waits for the first of the named jobs to end, or of all jobs, and returns its status.
func (w waiter) waitNext(specs []string) int {
	var jobs []*proc.Job
	if len(specs) == 0 {
		jobs = slices.DeleteFunc(w.sh.WaitableJobs(), func(j *proc.Job) bool { return j.Kind == proc.Hidden })
	}
	for _, spec := range specs {
		j := w.ownJob(spec)
		if j == nil {
			w.sh.Errorf("wait: %s: no such job", spec)
			continue
		}
		jobs = append(jobs, j)
	}
	if len(jobs) == 0 {
		return statusNoSuchChild
	}
	j, status := w.sh.WaitAny(jobs, w.toTheEnd)
	if j != nil {
		w.storePid(j.Last().Pid())
	}
	return status
}

// storePid assigns a pid to the variable of -p, if there is one.
func (w waiter) storePid(pid int) {
	if w.variable != "" {
		w.sh.Set(w.variable, strconv.Itoa(pid))
	}
}

// ownJob returns the job that a specification or a pid names, if this shell has started it. A subshell
// can list the jobs of its parent, but cannot wait for them.
func (w waiter) ownJob(spec string) *proc.Job {
	table := &w.sh.Process().Jobs
	if pid, ok := parseInt(spec); ok {
		return table.ByPid(pid)
	}
	j, _ := table.Find(spec)
	if !strings.HasPrefix(spec, "%") || !slices.Contains(table.Own(), j) {
		return nil
	}
	return j
}

// find returns the job to wait for, or else the status that wait gives at once: that of an error, or the
// one that was kept for a process that has already ended.
func (w waiter) find(spec string) (*proc.Job, int) {
	if j := w.ownJob(spec); j != nil {
		return j, 0
	}
	if strings.HasPrefix(spec, "%") {
		w.sh.Errorf("wait: %s: no such job", spec)
		return nil, statusNoSuchChild
	}
	pid, ok := proc.ParseNumber(spec)
	if !ok {
		return nil, w.sh.Errorf("wait: `%s': not a pid or valid job spec", spec)
	}
	status, known := w.sh.Process().Jobs.Finished(pid)
	if !known {
		w.sh.Errorf("wait: pid %d is not a child of this shell", pid)
		return nil, statusNoSuchChild
	}
	w.storePid(pid)
	return nil, status
}
